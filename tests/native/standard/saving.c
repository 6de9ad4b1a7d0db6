#include "saving.h"

#include <stdlib.h>

fw_progress *progress;

void new_game(void) {
    end_game();
    renew_runner((fw_runner_options){0});
    progress = fw_progress_create();
}

void end_game(void) {
    fw_progress_destroy(progress);
    progress = NULL;
}

void take_save(saved_bytes *save) {
    save->size = fw_progress_save(progress, save->bytes, sizeof save->bytes);
    if (!CHECK(save->size <= sizeof save->bytes)) save->size = 0;
}

bool saves_are_equal(const saved_bytes *a, const saved_bytes *b) {
    return a->size == b->size && memcmp(a->bytes, b->bytes, a->size) == 0;
}

void load_save(const void *bytes, size_t size) {
    end_game();
    fw_error error;
    progress = fw_progress_load(bytes, size, &error);
    if (!progress) CHECK_TEXT(error.message, "");
}

void restart(void) {
    static saved_bytes before, after;
    take_save(&before);
    destroy_runner();
    take_save(&after);
    CHECK(saves_are_equal(&before, &after));
    end_game();
    renew_runner((fw_runner_options){0});
    load_save(before.bytes, before.size);
}

fw_handle play_script(fw_task script) {
    fw_handle handle = fw_start(script);
    CHECK(fw_progress_attach(progress, handle));
    fw_runner_flush(runner);
    return handle;
}

FW_COROUTINE(effect, (const char *, name)) {
    note("%s", name);
}

void check_part_error(const char *file, int line, const char *words) {
    fw_error error = {0};
    take_report(&error, NULL);
    check_int(file, line, "the error's code", error.code, FW_ERROR_PART);
    check_contains(file, line, "the error's message", error.message, words);
}

unsigned random_below(uint64_t *state, unsigned bound) {
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (unsigned)(*state >> 33) % bound;
}

unsigned case_count(unsigned usual) {
    const char *given = getenv("FW_SAVE_CASES");
    return given ? (unsigned)strtoul(given, NULL, 10) : usual;
}
