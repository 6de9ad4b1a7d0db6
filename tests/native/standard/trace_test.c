// What the recorder writes. tests/wasm/inspector checks that it is JSON, and what it adds up to.
#include "rewinding.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static char text[1 << 20];
static size_t length;
static size_t room;
static double now;

static bool keep_text(void *user, const char *part, size_t size) {
    (void)user;
    if (length + size >= room) return false;
    memcpy(text + length, part, size);
    length += size;
    text[length] = '\0';
    return true;
}

static double read_clock(void *user) {
    (void)user;
    return now;
}

static void forget_text(void) {
    length = 0;
    text[0] = '\0';
}

static fw_trace *record(fw_trace_options options) {
    forget_text();
    room = sizeof text;
    now = 0;
    fw_loop_configure(runner, &(fw_loop_options){.now = read_clock});
    return fw_trace_stream(runner, keep_text, NULL, &options);
}

static void finish(fw_trace *trace) {
    CHECK_STATUS(fw_trace_close(trace, NULL), FW_OK);
}

static int occurrences(const char *part) {
    int count = 0;
    for (const char *at = strstr(text, part); at; at = strstr(at + 1, part)) count++;
    return count;
}

static FW_COROUTINE(brief) {}

static FW_COROUTINE(spinner) {
    for (;;) fw_yield();
}

static FW_COROUTINE(sleeper) {
    fw_wait_seconds(100);
}

static FW_COROUTINE(slow, (double, seconds)) {
    now += seconds;
}

static FW_COROUTINE_OF(int, answer) {
    return 42;
}

static FW_COROUTINE_OF(double, half) {
    return 0.5;
}

static FW_COROUTINE(doomed) {
    fw_fail(7, "no \"map\"");
}

static fw_step step_once(void *state) {
    (void)state;
    return FW_STEP_DONE;
}

TEST(a_trace_gives_each_start_resume_and_end) {
    fw_trace *trace = record((fw_trace_options){0});
    fw_start(slow(0.002));
    update(1);
    finish(trace);
    CHECK_CONTAINS(text, "{\"otherData\":{\"format\":\"framewise\",\"version\":2},");
    CHECK_CONTAINS(text, "\"b\",\"cat\":\"coroutine\",\"name\":\"slow\",\"ts\":0,"
                         "\"id2\":{\"local\":\"0x100000000\"},");
    CHECK_CONTAINS(text, "\"cat\":\"resume\",\"name\":\"slow\",\"ts\":0,\"dur\":2000,");
    CHECK_CONTAINS(text, "\"frame\":1,\"resumes\":1,\"spent\":2000,");
    CHECK_CONTAINS(text, "\"dt\":16666.667,");
    CHECK_TEXT(text + length - 4, "\n]}\n");
}

TEST(a_trace_begins_with_the_coroutines_that_exist_already) {
    fw_start(sleeper());
    fw_fork(answer());
    update(3);
    finish(record((fw_trace_options){0}));
    CHECK_INT(occurrences("\"ph\":\"b\""), 2);
    CHECK_INT(occurrences("\"ph\":\"e\""), 1);
    CHECK_CONTAINS(text, "\"changes\":[0,1,4,0,0,1,1,6,2,0]");
}

TEST(results_and_errors_are_put_into_words) {
    fw_trace *trace = record((fw_trace_options){0});
    fw_start(answer());
    fw_start(half());
    fw_start(doomed());
    update(1);
    finish(trace);
    CHECK_REPORT(7, "doomed");
    CHECK_CONTAINS(text, "42, read as an integer");
    CHECK_CONTAINS(text, "0.5, read as double");
    CHECK_CONTAINS(text, "\"status\":\"failed\",\"outcome\":\"no \\\"map\\\"");
    CHECK_CONTAINS(text, "code 7, at trace_test.c:");
}

TEST(names_are_escaped_and_made_valid_utf8) {
    static const char *const cases[][2] = {
        {"a\"b\\c\n\x01", "\"a\\\"b\\\\c\\u000a\\u0001\""},
        {"caf\xc3\xa9 \xf0\x9f\x90\x89", "\"caf\xc3\xa9 \xf0\x9f\x90\x89\""},
        {"caf\xe9!", "\"caf\\ufffd!\""},
        {"cut\xe2\x82", "\"cut\\ufffd\\ufffd\""},
        {"long\xc0\xaf", "\"long\\ufffd\\ufffd\""},
        {"half\xed\xa0\x80", "\"half\\ufffd\\ufffd\\ufffd\""},
    };
    fw_trace *trace = record((fw_trace_options){0});
    for (size_t i = 0; i < COUNT_OF(cases); i++) fw_start(fw_named(brief(), cases[i][0]));
    finish(trace);
    for (size_t i = 0; i < COUNT_OF(cases); i++) CHECK_CONTAINS(text, cases[i][1]);
}

TEST(a_flush_writes_only_what_has_changed) {
    fw_handle handle = fw_start(spinner());
    update(1);
    fw_trace *trace = record((fw_trace_options){0});
    fw_trace_flush(trace);
    forget_text();
    CHECK_STATUS(fw_trace_flush(trace), FW_OK);
    CHECK_TEXT(text, "");
    fw_pause(handle);
    fw_trace_flush(trace);
    CHECK_CONTAINS(text, "\"changes\":[0,1,5,0,0]");
    finish(trace);
}

TEST(a_scope_is_described_whenever_it_changes) {
    fw_trace *trace = record((fw_trace_options){0});
    fw_scope level = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope_set_name(level, "level");
    fw_scope_start(fw_scope_create(level), sleeper());
    update(5);
    fw_scope_set_time_scale(level, 0.25);
    fw_scope_pause(level);
    update(5);
    fw_scope_destroy(level);
    finish(trace);
    CHECK_INT(occurrences("\"cat\":\"scope\",\"name\":\"level\""), 2);
    CHECK_CONTAINS(text, "\"timeScale\":0.250,\"paused\":true");
}

static FW_COROUTINE(typewriter, (int, letters)) {
    for (int i = 0; i < letters; i++) fw_wait_seconds(0.1);
}

TEST(several_resumes_in_one_update_are_counted_however_few_are_listed) {
    fw_trace *trace = record((fw_trace_options){.detail = 2});
    fw_start(typewriter(100));
    fw_start(typewriter(3));
    fw_runner_update(runner, 1);
    fw_trace_flush(trace);
    CHECK_CONTAINS(text, "\"changes\":[0,1,4,2561,0,"); // It ran, and ten times more.
    CHECK_CONTAINS(text, "\"runs\":4,\"status\":\"done\"");
    forget_text();
    fw_runner_update(runner, 0.1);
    finish(trace);
    CHECK_CONTAINS(text, "\"changes\":[0,1,4,1,0]");
}

TEST(slightly_wrong_numbers_are_recorded_as_warnings_of_their_own_kinds) {
    fw_trace *trace = record((fw_trace_options){0});
    update_by(1, -1);
    fw_set_time_scale(-1);
    fw_ticker_make(0);
    finish(trace);
    CHECK_WARNING(FW_WARNING_NEGATIVE_DT, "");
    CHECK_WARNING(FW_WARNING_NEGATIVE_SCALE, "");
    CHECK_WARNING(FW_WARNING_NO_PERIOD, "");
    CHECK_INT(occurrences("negative-dt"), 1);
    CHECK_INT(occurrences("negative-scale"), 1);
    CHECK_INT(occurrences("no-period"), 1);
}

TEST(a_scope_that_is_paused_for_a_while_is_recorded_as_paused) {
    fw_trace *trace = record((fw_trace_options){0});
    fw_scope scope = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope_start(scope, sleeper());
    fw_scope_pause_for(scope, 100);
    update(2);
    finish(trace);
    CHECK_CONTAINS(text, "\"timeScale\":1,\"paused\":true");
}

static FW_COROUTINE(skips_and_leaves, (fw_scope, inner)) {
    fw_scope_fast_forward(inner, 600);
    fw_wait_seconds(0.5);
    now += 0.001;
    fw_scope_destroy(fw_scope_current());
}

TEST(skips_are_marked_even_when_nested_and_destroyed_midway) {
    fw_trace *trace = record((fw_trace_options){0});
    fw_scope outer = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope inner = fw_scope_create(outer);
    fw_scope_set_name(outer, "intro");
    fw_scope_set_name(inner, "speech");
    fw_scope_start(inner, typewriter(10));
    fw_scope_start(outer, skips_and_leaves(inner));
    fw_scope_fast_forward(outer, 600);
    finish(trace);
    CHECK_INT(occurrences("\"cat\":\"skip\""), 2);
    CHECK_CONTAINS(text, "\"name\":\"speech\",");
    // The outer skip has played the first frame of the speech.
    CHECK_CONTAINS(text, "{\"id\":\"0x100000002\",\"frames\":59,\"played\":983333.333}");
    CHECK_CONTAINS(text, "\"name\":\"intro\",\"ts\":0,\"dur\":1000,");
}

TEST(a_closed_trace_hears_of_no_skip) {
    finish(record((fw_trace_options){0}));
    forget_text();
    fw_start(typewriter(1));
    fw_scope_fast_forward(FW_ROOT_SCOPE, 1);
    CHECK_TEXT(text, "");
}

TEST(a_flood_of_short_coroutines_is_counted_as_dropped_but_survivors_are_listed) {
    fw_trace *trace = record((fw_trace_options){.detail = 2});
    for (int i = 0; i < 100; i++) fw_start(fw_task_step(step_once, NULL, 0));
    fw_start(sleeper());
    fw_fork(answer());
    update(1);
    finish(trace);
    CHECK_INT(occurrences("\"ph\":\"b\""), 16 + 2);
    CHECK_INT(occurrences("\"ph\":\"e\""), 16 + 1);
    CHECK_CONTAINS(text, "\"dropped\":84,");
    CHECK_CONTAINS(text, "\"resumes\":102,\"resumesDropped\":100");
}

TEST(coroutines_take_turns_to_be_sampled_unless_focused) {
    fw_start(fw_named(spinner(), "first"));
    fw_start(fw_named(spinner(), "second"));
    fw_handle third = fw_start(fw_named(spinner(), "third"));
    fw_trace *trace = record((fw_trace_options){.detail = 2});
    fw_trace_focus(trace, third, true);
    fw_trace_flush(trace);
    forget_text();
    update(9);
    fw_trace_flush(trace);
    CHECK_INT(occurrences("\"n\",\"cat\":\"coroutine\",\"name\":\"first\""), 5);
    CHECK_INT(occurrences("\"n\",\"cat\":\"coroutine\",\"name\":\"third\""), 9);
    finish(trace);
}

TEST(a_resume_longer_than_a_frame_is_a_warning) {
    fw_trace *trace = record((fw_trace_options){0});
    fw_start(slow(0.016));
    fw_start(fw_named(slow(0.040), "hog"));
    update(1);
    finish(trace);
    CHECK_INT(occurrences("\"name\":\"overrun\""), 1);
    CHECK_CONTAINS(text, "\"coroutine\":\"hog\",\"message\":\"One resume took 40 ms;");
}

TEST(an_overrun_by_a_hair_is_given_to_enough_decimals) {
    fw_trace *trace = record((fw_trace_options){0});
    fw_start(slow(0.01668));
    update(1);
    finish(trace);
    CHECK_CONTAINS(text, "took 16.68 ms; a whole frame has 16.67 ms");
}

TEST(resumes_that_the_clock_cannot_measure_lie_side_by_side) {
    fw_trace *trace = record((fw_trace_options){0});
    fw_start(fw_named(brief(), "a"));
    fw_start(fw_named(brief(), "b"));
    update(2);
    finish(trace);
    CHECK_CONTAINS(text, "\"name\":\"a\",\"ts\":0,\"dur\":0.001,");
    CHECK_CONTAINS(text, "\"name\":\"b\",\"ts\":0.001,\"dur\":0.001,");
    CHECK_CONTAINS(text, "\"name\":\"update\",\"ts\":0,\"dur\":0.002,");
    CHECK_CONTAINS(text, "\"name\":\"update\",\"ts\":0.002,\"dur\":0.001,");
}

static FW_COROUTINE(noted_sleeper) {
    fw_note_wait("src/levels/castle.c", 12);
    fw_wait_frames(100);
}

TEST(a_sample_gives_a_waits_place_its_beginning_and_its_pauser) {
    update_by(2, 0.5);
    fw_trace *trace = record((fw_trace_options){0});
    fw_handle handle = fw_start(noted_sleeper());
    update_by(2, 0.5);
    forget_text();
    fw_pause(handle);
    fw_trace_flush(trace);
    CHECK_CONTAINS(text, "\"file\":\"castle.c\",\"line\":12,\"sinceFrame\":3,"
                         "\"sinceTime\":1000000,\"pausedBy\":\"0x100000000\"}");
    CHECK_CONTAINS(text, "\"gameTime\":2000000,");
    fw_stop(handle);
    finish(trace);
    CHECK_CONTAINS(text, "\"stopped\",\"file\":\"castle.c\",\"line\":12}");
}

TEST(updates_past_the_size_limit_are_counted_as_dropped) {
    fw_start(spinner());
    update(1);
    for (uint64_t most = 1000; most < 5000; most += 37) {
        fw_trace *trace = record((fw_trace_options){.max_bytes = most});
        update(20);
        CHECK_INT(occurrences("\"cat\":\"limit\""), 1);
        finish(trace);
        char ending[32];
        int whole_updates = occurrences("\"cat\":\"slots\"") - 1;
        (void)snprintf(ending, sizeof ending, "{\"after\":%d}}\n]}\n",
                       whole_updates > 0 ? 20 - whole_updates : 20);
        CHECK_CONTAINS(text, ending);
        CHECK(length <= most);
    }
}

TEST(the_size_limit_holds_within_one_crowded_record) {
    for (int i = 0; i < 3000; i++) fw_start(fw_delay(100));
    finish(record((fw_trace_options){0}));
    const uint64_t whole = length;
    // The first falls among the starts, and the second within the list of changes.
    const uint64_t limits[] = {whole / 2, whole - 10000};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        finish(record((fw_trace_options){.max_bytes = limits[i]}));
        CHECK(length <= limits[i]);
        CHECK_INT(occurrences("\"changes\""), 0);
        CHECK_CONTAINS(text, "\"args\":{}}\n]}\n");
    }
}

TEST(a_long_name_is_cut_between_characters_and_ends_in_an_ellipsis) {
    static char name[4096];
    memset(name, 'x', sizeof name - 1);
    name[127] = '\xc3';
    name[128] = '\xa9';
    fw_trace *trace = record((fw_trace_options){0});
    fw_start(fw_named(brief(), name));
    update(1);
    finish(trace);
    CHECK_INT(occurrences("x\\u2026\""), 3);
    CHECK(length < 3000);
}

TEST(each_update_is_handed_over_as_it_ends_unless_flushing_is_off) {
    fw_trace *trace = record((fw_trace_options){0});
    CHECK_INT(occurrences("\"cat\":\"slots\""), 1);
    fw_start(spinner());
    update(3);
    CHECK_INT(occurrences("\"cat\":\"slots\""), 4);
    CHECK_TEXT(text + length - 3, "]}}");
    fw_trace_set_flushing(trace, false);
    forget_text();
    update(3);
    CHECK_TEXT(text, "");
    finish(trace);
    CHECK_INT(occurrences("\"dt\""), 3);
}

static FW_COROUTINE(joins_in_an_all, (const fw_handle *, other)) {
    FW_ALL(fw_join_task(*other, 0), fw_delay(9));
}

TEST(deadlocks_are_listed_at_first_and_then_whenever_they_change) {
    static fw_handle a, b;
    fw_trace *trace = record((fw_trace_options){0});
    CHECK_CONTAINS(text, "\"cycles\":[]");
    forget_text();
    fw_start(spinner());
    a = fw_start(joins_in_an_all(&b));
    b = fw_start(joins_in_an_all(&a));
    update(5);
    CHECK_INT(occurrences("\"cycles\""), 1);
    CHECK_CONTAINS(text, "\"cycles\":[[1,3,2,5]]");
    forget_text();
    fw_scope_stop(FW_ROOT_SCOPE);
    finish(trace);
    CHECK_CONTAINS(text, "\"cycles\":[]");
}

TEST(a_long_recording_takes_no_more_memory_than_a_short_one) {
    if (!can_warm_up()) return;
    fw_trace *trace = record((fw_trace_options){0});
    size_t warmed_up = 0;
    for (int frame = 0; frame < 1000; frame++) {
        if (frame == 10) warmed_up = memory.requests;
        fw_start(fw_task_step(step_once, NULL, 0));
        update(1);
        forget_text();
    }
    CHECK_INT(memory.requests, warmed_up);
    finish(trace);
}

TEST(a_trace_outlives_its_runner_and_gives_the_ends_of_its_coroutines) {
    fw_trace *trace = record((fw_trace_options){0});
    fw_scope_start(fw_scope_create(FW_ROOT_SCOPE), sleeper());
    update(1);
    destroy_runner();
    CHECK_STATUS(fw_trace_flush(trace), FW_CLOSED);
    finish(trace);
    CHECK_CONTAINS(text, "\"status\":\"stopped\"");
    CHECK_CONTAINS(text, "\"running\":0,\"firstFree\":1,\"changes\":[0,2,0,0,0]");
}

static FW_COROUTINE(self_recorder) {
    fw_trace *trace = record((fw_trace_options){0});
    fw_yield();
    fw_yield();
    finish(trace);
}

TEST(a_coroutine_may_open_and_close_a_trace) {
    fw_start(self_recorder());
    update(4);
    CHECK_INT(occurrences("\"cat\":\"resume\""), 1);
    CHECK_TEXT(text + length - 4, "\n]}\n");
}

TEST(a_refused_write_is_reported_and_the_runner_carries_on) {
    fw_trace *trace = record((fw_trace_options){0});
    room = 0;
    fw_handle handle = fw_start(spinner());
    update(200);
    CHECK(fw_is_running(handle));
    CHECK_STATUS(fw_trace_flush(trace), FW_FAILED);
    fw_error error;
    CHECK_STATUS(fw_trace_close(trace, &error), FW_FAILED);
    CHECK_CONTAINS(error.message, "write function failed");
}

TEST(a_trace_with_no_memory_does_not_open) {
    size_t granted = 0;
    fw_trace *trace = NULL;
    while (!trace) {
        refuse_memory(granted++, SIZE_MAX);
        trace = record((fw_trace_options){0});
    }
    refuse_memory(0, 0);
    CHECK(granted > 2);
    finish(trace);
}

static void refuse_all_memory(void *user, fw_handle handle, fw_handle parent) {
    (void)user, (void)handle, (void)parent;
    refuse_memory(0, SIZE_MAX);
}

TEST(running_out_of_memory_ends_the_recording_with_an_error) {
    fw_start(fw_task_step(step_once, NULL, 0));
    // Ahead of the trace's hooks, so that the start below is served and its record is not.
    fw_runner_add_hooks(runner, &(fw_hooks){.started = refuse_all_memory}, NULL);
    fw_trace *trace = record((fw_trace_options){0});
    fw_scope scope = FW_ROOT_SCOPE;
    for (int i = 0; i < 100; i++) scope = fw_scope_create(FW_ROOT_SCOPE);
    update(1);
    fw_scope_start(scope, fw_task_step(step_once, NULL, 0));
    refuse_memory(0, 0);
    fw_error error;
    CHECK_STATUS(fw_trace_close(trace, &error), FW_FAILED);
    CHECK_INT(error.code, FW_ERROR_NO_MEMORY);
}

TEST(a_file_holds_the_whole_trace) {
    const char *path = "trace_test.json";
    fw_trace *trace = fw_trace_open(runner, path, NULL, NULL);
    fw_start(spinner());
    update(100);
    finish(trace);

    FILE *file = fopen(path, "rb");
    if (!file) {
        CHECK(file != NULL);
        return;
    }
    length = fread(text, 1, sizeof text - 1, file);
    text[length] = '\0';
    CHECK(fclose(file) == 0 && remove(path) == 0);
    CHECK_INT(occurrences("\"dt\""), 100);
    CHECK_TEXT(text + length - 4, "\n]}\n");
}

static FW_COROUTINE(camera) {
    for (;;) fw_wait_phase(FW_PHASE_LATE);
}

TEST(a_late_phase_is_written_out_as_it_ends_if_anything_ran_in_it) {
    fw_trace *trace = record((fw_trace_options){0});
    fw_start(spinner());
    fw_run_frame(runner);
    CHECK_INT(occurrences("phaseResumes"), 0);
    fw_start(camera());
    fw_run_frame(runner);
    fw_run_frame(runner);
    CHECK_INT(occurrences("\"phaseResumes\":1"), 2);
    finish(trace);
}

TEST(a_file_that_cannot_be_made_is_named_with_the_cause) {
    fw_error error;
    CHECK(!fw_trace_open(runner, "no/such/folder/trace.json", NULL, &error));
    CHECK_INT(error.code, ENOENT);
    CHECK_CONTAINS(error.message, "no/such/folder/trace.json: No such file");
}

TEST(a_full_disk_is_reported_on_closing) {
#ifdef __linux__
    fw_trace *trace = fw_trace_open(runner, "/dev/full", NULL, NULL);
    update(200);
    fw_error error;
    CHECK_STATUS(fw_trace_close(trace, &error), FW_FAILED);
    CHECK_INT(error.code, ENOSPC);
#else
    skip("needs /dev/full");
#endif
}

TEST(null_arguments_are_misuse) {
    CHECK(!fw_trace_open(runner, NULL, NULL, NULL));
    CHECK_MISUSE("fw_trace_open", "path");
    CHECK(!fw_trace_stream(NULL, keep_text, NULL, NULL));
    CHECK_MISUSE("fw_trace_stream", "runner");
    CHECK_STATUS(fw_trace_close(NULL, NULL), FW_OK);
}

TEST(a_restore_ends_those_that_it_takes_away_and_starts_those_that_it_brings_back) {
    renew_rewindable_runner();
    fw_start(fw_named(fw_delay(100), "stays"));
    fw_handle returning = fw_start(fw_named(fw_delay(100), "returns"));
    update(1);
    fw_checkpoint *earlier = save_now();
    fw_stop(returning);
    fw_start(fw_named(fw_delay(100), "goes"));
    fw_trace *trace = record((fw_trace_options){0});
    update(2);
    forget_text();
    fw_checkpoint_restore(earlier, runner);
    update(1);
    finish(trace);
    fw_checkpoint_destroy(earlier);
    CHECK_CONTAINS(text, "\"runnerFrame\":1");
    CHECK_INT(occurrences("\"b\",\"cat\":\"coroutine\",\"name\":\"returns\""), 1);
    CHECK_INT(occurrences("\"e\",\"cat\":\"coroutine\",\"name\":\"goes\""), 1);
    CHECK_INT(occurrences("taken back by a restore"), 1);
    CHECK_CONTAINS(text, "\"frame\":4");
}
