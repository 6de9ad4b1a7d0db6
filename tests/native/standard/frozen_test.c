// Pausing a coroutine freezes its timed waits and tweens, while its scope's clock runs on.
#include "cast.h"

#include <framewise/detail/standard.h>

#include <math.h>

/// Starts the task, and has it paused from 1 s to 4 s.
static fw_handle start_with_a_break(fw_task task) {
    static fw_handle handle;
    fw_start(acts_after(1, fw_pause, &handle));
    fw_start(acts_after(4, fw_resume, &handle));
    handle = fw_start(task);
    return handle;
}

static FW_COROUTINE(waits_in_many_ways) {
    float x = 0;
    fw_spawn(says_after("spawned", 1.5));
    fw_start(says_after("free", 1.5));
    FW_ALL(says_after("tied", 1), fw_tween_task(&x, 1, 2, FW_EASE_LINEAR));
    note_time("tweened");
}

static void freezes_a_family(double dt) {
    start_with_a_break(waits_in_many_ways());
    play(6, dt);
    CHECK_LOG("free@1.5 tied@4 spawned@4.5 tweened@5");
}

TEST(a_pause_freezes_the_timers_of_all_that_is_owned_at_any_frame_rate) {
    at_each_frame_rate(freezes_a_family);
}

TEST(unscaled_seconds_and_frames_freeze_too) {
    fw_handle handles[] = {fw_start(unscaled_sleeper("unscaled", 3)),
                           fw_start(frame_sleeper("frames", 3))};
    update_by(2, 1);
    for (int i = 0; i < 2; i++) fw_pause(handles[i]);
    update_by(5, 1);
    CHECK_TEXT(wait_words(handles[0]), "unscaled: 2 s of 3 s");
    CHECK_TEXT(wait_words(handles[1]), "1 of 3 frames");
    for (int i = 0; i < 2; i++) fw_resume(handles[i]);
    update_by(2, 1);
    CHECK_LOG("unscaled@8 frames@9");
}

static FW_COROUTINE(gives_up_after, (double, seconds)) {
    note_time(fw_status_name(fw_timeout(seconds, fw_delay(HUGE_VAL), FW_DISCARD, NULL)));
}

TEST(a_timeout_freezes_with_its_waiter) {
    fw_handle handle = start_with_a_break(gives_up_after(2));
    update_by(1, 3);
    CHECK_TEXT(wait_words(handle), "timeout: 1 s of 2 s");
    update_by(1, 3);
    CHECK_LOG("FW_TIMEOUT@5");
}

static FW_COROUTINE(pauses_itself_then_waits) {
    fw_pause(fw_self());
    fw_wait_seconds(1);
    note_time("on");
}

TEST(a_wait_that_begins_under_a_pause_begins_frozen) {
    fw_handle handle = fw_start(pauses_itself_then_waits());
    update_by(1, 5);
    fw_resume(handle);
    update_by(1, 5);
    CHECK_LOG("on@6");
}

TEST(a_coroutines_pause_and_its_scopes_are_not_counted_twice) {
    fw_scope scope = fw_scope_create(FW_ROOT_SCOPE);
    fw_handle handle = fw_scope_start(scope, sleeper("a", 2));
    update_by(1, 1);
    fw_pause(handle);
    fw_scope_pause_for(scope, 2);
    update_by(3, 1);
    fw_resume(handle);
    update_by(3, 1);
    CHECK_LOG("a@5");
}

static FW_COROUTINE(beats, (double, period)) {
    fw_ticker ticker = fw_ticker_make(period);
    for (;;) {
        int periods = fw_ticker_wait(&ticker);
        note("%d@%g", periods, fw_time());
    }
}

TEST(a_frozen_ticker_goes_on_from_where_it_was_with_no_backlog) {
    start_with_a_break(beats(0.75));
    update_by(1, 5.5);
    CHECK_LOG("1@0.75 1@4.5 1@5.25");
}

TEST(a_paused_tween_keeps_its_value_and_goes_on_from_there) {
    float x = 0;
    double value = 0;
    fw_handle handle = fw_start(fw_tween_task(&x, 100, 2, FW_EASE_LINEAR));
    update_by(1, 0.5);
    fw_pause(handle);
    update_by(1, 1);
    CHECK(x == 25 && fw_inspect_tween(handle, &value) && value == 25);
    fw_resume(handle);
    CHECK(x == 25);
    update_by(1, 0.5);
    CHECK(x == 50);
    CHECK_INT(updates_until_end(handle, 0.5), 2);
    CHECK(!fw_inspect_tween(handle, &value));
}

TEST(a_sampled_tween_goes_on_from_where_it_was) {
    fw_tween tween = fw_tween_make(0, 4, 4, FW_EASE_LINEAR);
    fw_handle handle = fw_start(sampler(&tween));
    update_by(1, 1);
    fw_pause(handle);
    update_by(5, 1);
    CHECK_TEXT(wait_words(handle), "tween: 1 s of 4 s");
    fw_resume(handle);
    updates_until_end(handle, 1);
    CHECK_LOG("0 1 2 3 4");
}
