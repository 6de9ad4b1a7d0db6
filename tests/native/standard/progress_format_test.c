// A save as bytes: the kept fixture, and all that the loader refuses.
#include "progress_v1.h"
#include "saving.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static double gate;

static FW_COROUTINE_OF(int32_t, rolls) {
    return 1;
}

static FW_COROUTINE(flashes) {
    fw_once("flash", fw_frames_task(9));
    note_frame("flash");
}

static FW_COROUTINE(act) {
    FW_ALL(flashes(), FW_ONCE_TASK("gate", fw_tween_double_task(&gate, 0, 4, FW_EASE_LINEAR)));
    fw_wait_seconds(HUGE_VAL);
}

/// The script that the fixture is a save of.
static FW_COROUTINE(saga) {
    fw_once("intro", effect("intro"));
    note("%d", (int)FW_ONCE(int32_t, "roll", rolls()));
    fw_task bribe = FW_TIMEOUT_TASK(1, effect("bribe"));
    note("%s", fw_status_name(fw_try_await(fw_once_task("bribe", &bribe), FW_DISCARD, NULL)));
    fw_try_await(FW_ONCE_TASK("siege", FW_TIMEOUT_TASK(300, FW_ONCE_TASK("act", act()))),
                 FW_DISCARD, NULL);
    note_time("end");
}

TEST(a_save_of_version_1_loads_and_is_written_back_byte_for_byte) {
    static saved_bytes save;
    load_save(progress_v1, sizeof progress_v1);
    play_script(saga());
    take_save(&save);
    CHECK(save.size == sizeof progress_v1 && memcmp(save.bytes, progress_v1, save.size) == 0);
    update_by(1, 1);
    CHECK_NEAR(gate, 4, 0);
    update_by(200, 1);
    CHECK_LOG("1234 FW_FAILED flash@2 end@200.5");
    end_game();
}

TEST(a_buffer_that_is_too_small_is_left_alone) {
    unsigned char buffer[sizeof progress_v1 - 1] = {0}, zeroes[sizeof buffer] = {0};
    load_save(progress_v1, sizeof progress_v1);
    CHECK_INT(fw_progress_save(progress, buffer, sizeof buffer), sizeof progress_v1);
    CHECK(memcmp(buffer, zeroes, sizeof buffer) == 0);
    end_game();
}

/// Why the loader refuses the bytes, or "" if it loads them. They are copied to a block of their
/// own size, so that a sanitizer sees any read past the end.
static const char *refusal_of(const void *bytes, size_t size) {
    static fw_error error;
    error = (fw_error){0};
    void *copy = size > 0 ? memcpy(malloc(size), bytes, size) : NULL;
    size_t blocks = memory.blocks;
    fw_progress *loaded = fw_progress_load(copy, size, &error);
    CHECK_INT(error.code, loaded ? 0 : FW_ERROR_SAVE);
    fw_progress_destroy(loaded);
    free(copy);
    CHECK_INT(memory.blocks, blocks);
    return error.message;
}

TEST(a_save_that_is_cut_anywhere_or_has_any_bit_changed_is_refused) {
    unsigned char bytes[sizeof progress_v1 + 1] = {0};
    memcpy(bytes, progress_v1, sizeof progress_v1);
    CHECK_TEXT(refusal_of(bytes, 0), "the save is empty");
    CHECK_CONTAINS(refusal_of(bytes, sizeof bytes),
                   "damaged: it has 173 bytes, and should have 172");
    for (size_t size = 1; size < sizeof progress_v1; size++) {
        CHECK_CONTAINS(refusal_of(bytes, size), "cut short");
    }
    for (size_t bit = 0; bit < 8 * sizeof progress_v1; bit++) {
        bytes[bit / 8] ^= (unsigned char)(1 << bit % 8);
        CHECK_CONTAINS(refusal_of(bytes, sizeof progress_v1), bit < 96 ? "save" : "checksum");
        bytes[bit / 8] = progress_v1[bit / 8];
    }
}

TEST(the_header_alone_refuses_what_is_newer_too_large_or_something_else) {
    CHECK_TEXT(refusal_of("FWSV\2\0\0\0", 8),
               "the save is newer than this program: its version is 2, not 1");
    CHECK_CONTAINS(refusal_of("FWSV\1\0\0\0\1\0\0\1", 12), "too large");
    CHECK_CONTAINS(refusal_of("FWSV\1\0\0\0\14\0\0\0", 12), "its header is wrong");
    CHECK_CONTAINS(refusal_of("{\"version\":1}", 13), "this is not a save");
    CHECK(!fw_progress_load(NULL, 99, NULL));
}

// Saves whose checksum is right, though their records are not

static void put_u32(unsigned char *to, size_t number) {
    for (int i = 0; i < 4; i++) to[i] = (unsigned char)(number >> 8 * i);
}

/// Writes the header and the checksum of a save of that size.
static void seal(unsigned char *bytes, size_t size) {
    memcpy(bytes, progress_v1, 8);
    put_u32(bytes + 8, size);
    uint32_t sum = UINT32_MAX;
    for (size_t i = 0; i < size - 4; i++) {
        sum ^= bytes[i];
        for (int bit = 0; bit < 8; bit++) sum = sum & 1 ? sum >> 1 ^ 0xEDB88320U : sum >> 1;
    }
    put_u32(bytes + size - 4, ~sum);
}

static const char *refusal_of_records(const char *records, size_t size) {
    unsigned char bytes[512];
    memcpy(bytes + 12, records, size);
    seal(bytes, size + 16);
    return refusal_of(bytes, size + 16);
}

#define REFUSAL(records) refusal_of_records(records, sizeof(records) - 1)
#define NO_NAME "\0\0\0\0"
#define ZERO "\0\0\0\0\0\0\0\0"

TEST(each_fault_of_a_record_is_told_with_its_place) {
    CHECK_TEXT(REFUSAL(""), "");
    CHECK_TEXT(REFUSAL("\1\0" NO_NAME "\1\0" NO_NAME),
               "the save is damaged: the part at byte 18 repeats a name");
    CHECK_CONTAINS(REFUSAL("\0\0" NO_NAME), "has no parent");
    CHECK_CONTAINS(REFUSAL("\2\0" NO_NAME), "has no parent");
    CHECK_CONTAINS(REFUSAL("\1\5" NO_NAME "\2\0" NO_NAME), "is inside a finished part");
    CHECK_CONTAINS(REFUSAL("\1\6" NO_NAME), "no known kind");
    CHECK_CONTAINS(REFUSAL("\1\4" NO_NAME "\4" NO_NAME), "no known kind");
    CHECK_CONTAINS(REFUSAL("\1\0\xFF\xFF\xFF\xFF"), "runs past the end");
    CHECK_TEXT(REFUSAL("\1\1" NO_NAME ZERO ZERO), "");
    CHECK_CONTAINS(REFUSAL("\1\1" NO_NAME "\0\0\0\0\0\0\xF0\xBF" ZERO), "impossible time");
    CHECK_CONTAINS(REFUSAL("\1\1" NO_NAME "\0\0\0\0\0\0\0\x80" ZERO), "impossible time");
    CHECK_CONTAINS(REFUSAL("\1\1" NO_NAME "\0\0\0\0\0\0\xF8\x7F" ZERO), "impossible time");
    CHECK_CONTAINS(REFUSAL("\1\1" NO_NAME ZERO "\0\0\0\0\0\0\xF0\x43"), "impossible time");
    CHECK_CONTAINS(REFUSAL("\1\3" NO_NAME ZERO ZERO ZERO ZERO "\0" NO_NAME), "impossible time");

    char chain[6 * (FW_PROGRESS_MAX_DEPTH + 1)] = {0};
    for (size_t i = 0; i <= FW_PROGRESS_MAX_DEPTH; i++) chain[6 * i] = (char)(i + 1);
    CHECK_TEXT(refusal_of_records(chain, sizeof chain - 6), "");
    CHECK_CONTAINS(refusal_of_records(chain, sizeof chain), "is nested too deep");
}

TEST(a_load_with_no_memory_says_so_and_keeps_nothing) {
    size_t blocks = memory.blocks, granted = 0;
    for (; !progress; granted++) {
        fw_error error;
        refuse_memory(granted, SIZE_MAX);
        progress = fw_progress_load(progress_v1, sizeof progress_v1, &error);
        if (!progress) CHECK(error.code == FW_ERROR_NO_MEMORY && memory.blocks == blocks);
    }
    CHECK(granted > 7);
    refuse_memory(0, 0);
    end_game();
}

/// Changes a byte, removes some, or repeats some. Returns the new size.
static size_t mutate(unsigned char *bytes, size_t size, uint64_t *random) {
    static const unsigned char telling[] = {0, 1, 2, 3, 4, 5, 64, 65, 0x7F, 0xF0, 0xFF};
    size_t at = random_below(random, (unsigned)size), span = 1 + random_below(random, 60);
    if (span > size - at) span = size - at;
    switch (random_below(random, 6)) {
    case 0:
        if (size - span < 16) return size;
        memmove(bytes + at, bytes + at + span, size - at - span);
        return size - span;
    case 1: memmove(bytes + at + span, bytes + at, size - at); return size + span;
    case 2: bytes[at] = (unsigned char)random_below(random, 256); return size;
    default: bytes[at] = telling[random_below(random, sizeof telling)]; return size;
    }
}

TEST(a_mutated_save_is_refused_or_else_is_written_back_the_same_and_can_be_played) {
    static saved_bytes save, again;
    unsigned cases = case_count(100) * 30, loaded = 0;
    for (uint64_t seed = 1; seed <= cases; seed++) {
        set_context("seed %u", (unsigned)seed);
        uint64_t random = seed;
        save.size = sizeof progress_v1;
        memcpy(save.bytes, progress_v1, save.size);
        for (unsigned left = 1 + random_below(&random, 3); left > 0; left--) {
            save.size = mutate(save.bytes, save.size, &random);
        }
        seal(save.bytes, save.size);
        if (*refusal_of(save.bytes, save.size)) continue;
        loaded++;
        load_save(save.bytes, save.size);
        take_save(&again);
        CHECK(saves_are_equal(&save, &again));
        fw_handle script = play_script(saga());
        update_by(3, 2);
        fw_stop(script);
        take_save(&again);
        CHECK_TEXT(refusal_of(again.bytes, again.size), "");
        for (fw_error error; take_report(&error, NULL);) CHECK_INT(error.code, FW_ERROR_PART);
        take_log();
    }
    CHECK(loaded > cases / 10 && loaded < cases / 2);
    end_game();
}

static FW_COROUTINE_OF(int, is_number, (int, number)) {
    return number;
}

static FW_COROUTINE(has_many_parts, (int, first), (int *, sum)) {
    for (int i = 0; i < 10000; i++) {
        char name[16];
        snprintf(name, sizeof name, "chest %d", i);
        *sum += FW_ONCE(int, name, is_number(first + i)) == i;
    }
}

TEST(ten_thousand_results_all_come_back) {
    static unsigned char bytes[300000];
    int sum = 0;
    new_game();
    play_script(has_many_parts(0, &sum));
    load_save(bytes, fw_progress_save(progress, bytes, sizeof bytes));
    play_script(has_many_parts(1, &sum));
    CHECK_INT(sum, 20000);
    end_game();
}
