// Exact time, rule by rule. tests/timing tries the promise that they add up to.
#include "cast.h"

#include <math.h>

static void use_exact_time(void) {
}

static void note_time(const char *name) {
    note("%s@%g", name, fw_time());
}

static FW_COROUTINE(waits_often, (int, count), (double, seconds), (double *, ended)) {
    while (count-- > 0) fw_wait_seconds(seconds);
    *ended = fw_time();
}

static FW_COROUTINE(tweens_often, (int, count), (double, seconds), (double *, ended)) {
    float x = 0;
    while (count-- > 0) fw_tween_float(&x, x + 1, seconds, FW_EASE_OUT_QUAD);
    *ended = fw_time();
}

TEST(a_chain_of_waits_or_tweens_takes_its_sum_at_any_frame_rate) {
    static const double rates[] = {0.1, 30, 60, 144};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        set_context("%g frames a second", rates[i]);
        renew_runner((fw_runner_options){0});
        use_exact_time();
        double typed = 0, moved = 0;
        fw_start(tweens_often(20, 0.11, &moved));
        int updates = updates_until_end(fw_start(waits_often(200, 0.02, &typed)), 1 / rates[i]);
        CHECK_INT(updates, ceil(4 * rates[i]));
        CHECK_NEAR(typed, 4, 1e-9);
        CHECK_NEAR(moved, 2.2, 1e-9);
    }
}

static FW_COROUTINE(says_after, (const char *, name), (double, seconds)) {
    fw_wait_seconds(seconds);
    note_time(name);
}

static FW_COROUTINE(says_at_once, (const char *, name)) {
    note_time(name);
}

static FW_COROUTINE(says_each_frame) {
    for (;; fw_yield()) note_time("frame");
}

static FW_COROUTINE(starts_after, (double, seconds)) {
    fw_wait_seconds(seconds);
    fw_start(says_at_once("started"));
    fw_start(says_after("its-timer", 0.25));
}

static void note_hook(void *name, double dt) {
    (void)dt;
    note_time(name);
}

TEST(an_update_runs_hooks_then_starts_then_deadlines_then_frames) {
    use_exact_time();
    fw_start(says_each_frame());
    update_by(1, 1);
    CHECK_LOG("frame@0");
    fw_runner_add_hooks(runner, &(fw_hooks){.before_update = note_hook}, "hook");
    fw_start(says_after("late", 0.9));
    fw_start(starts_after(0.5));
    fw_start(says_at_once("host"));
    update_by(1, 1);
    CHECK_LOG("hook@1 host@1 started@1.5 its-timer@1.75 late@1.9 frame@2");
}

TEST(a_flush_or_a_phase_runs_a_start_and_moves_no_clock) {
    use_exact_time();
    update_by(1, 2);
    fw_start(says_at_once("flushed"));
    fw_runner_flush(runner);
    fw_start(says_at_once("phased"));
    fw_run_phase_for(runner, FW_PHASE_FIXED, 0.5);
    CHECK_LOG("flushed@2 phased@2");
}

static FW_COROUTINE(times_out, (double, limit), (double, work)) {
    note_time(fw_status_name(fw_timeout(limit, says_after("work", work), FW_DISCARD, NULL)));
}

TEST(deadlines_within_a_nanosecond_tie_oldest_first_and_timeouts_last) {
    use_exact_time();
    fw_start(times_out(1, 5));
    fw_start(says_after("older", 1 + 5e-10));
    fw_start(says_after("newer", 1));
    fw_start(says_after("sooner", 1 - 1e-8));
    fw_start(times_out(2, 2 + 5e-10));
    update_by(1, 3);
    CHECK_LOG("sooner@1 older@1 newer@1 FW_TIMEOUT@1 work@2 FW_OK@2");
}

TEST(a_deadline_just_past_the_update_is_served_and_no_clock_goes_back) {
    use_exact_time();
    fw_start(says_after("near", 1 + 4e-7));
    fw_start(says_after("far", 1 + 7e-7));
    update_by(1, 1);
    CHECK_LOG("near@1");
    CHECK_NEAR(fw_time(), 1 + 4e-7, 1e-12);
    update_by(1, 0);
    CHECK_NEAR(fw_time(), 1 + 4e-7, 1e-12);
    update_by(1, 1);
    CHECK_LOG("far@1");
    CHECK_NEAR(fw_time(), 2, 1e-12);
}

static bool holds(void *context) {
    (void)context;
    return true;
}

static FW_COROUTINE(waits_for_frames) {
    fw_wait_seconds(0.5);
    fw_yield();
    note_frame("yield");
    fw_wait_frames(2);
    note_frame("frames");
    fw_wait_until(holds, NULL);
    note_frame("condition");
    fw_wait_seconds(0);
    note_frame("zero");
}

TEST(frames_conditions_and_zero_seconds_still_mean_a_later_update) {
    use_exact_time();
    updates_until_end(fw_start(waits_for_frames()), 1);
    CHECK_LOG("yield@2 frames@4 condition@5 zero@6");
}

static FW_COROUTINE(rescales_halfway, (fw_scope, scope)) {
    note("%g", fw_delta_time());
    fw_wait_seconds(0.5);
    fw_scope_set_time_scale(scope, 3);
    note("%g", fw_delta_time());
    fw_wait_seconds(0.75);
    note("%g/%g", fw_time(), fw_time_unscaled());
}

TEST(a_scale_holds_from_its_moment_and_the_delta_time_forecasts_the_whole_update) {
    use_exact_time();
    fw_scope scope = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope_start(scope, rescales_halfway(scope));
    update_by(1, 1);
    CHECK_LOG("1 2 1.25/0.75");
    fw_scope_info info;
    CHECK(fw_inspect_scope(runner, scope, &info) && info.time == 2 && info.delta_time == 2);
}

static FW_COROUTINE(pauses_a_while, (fw_scope, scope), (double, from), (double, seconds)) {
    fw_wait_seconds(from);
    fw_scope_pause(scope);
    fw_wait_seconds(seconds);
    fw_scope_resume(scope);
}

TEST(a_pause_holds_from_its_moment_even_one_that_ties_with_a_deadline) {
    use_exact_time();
    fw_scope scope = fw_scope_create(FW_ROOT_SCOPE);
    fw_start(pauses_a_while(scope, 1, 2));
    fw_scope_start(scope, says_after("tied", 1));
    fw_scope_start(scope, says_after("inside", 1.5));
    fw_start(says_after("before", 2.9));
    fw_start(says_after("between", 3.4));
    update_by(1, 10);
    CHECK_LOG("before@2.9 tied@1 between@3.4 inside@1.5");
}

static FW_COROUTINE(stops_after, (double, seconds), (fw_handle, other)) {
    fw_wait_seconds(seconds);
    fw_stop(other);
}

static FW_COROUTINE(moves_twice, (float *, x)) {
    fw_tween_float(x, 10, 0.5, FW_EASE_LINEAR);
    note("%g@%g", *x, fw_time());
    fw_tween_float(x, 20, 1, FW_EASE_LINEAR);
}

TEST(a_tween_ends_at_its_deadline_and_the_next_shows_its_value_for_the_updates_end) {
    use_exact_time();
    float x = 0;
    fw_start(moves_twice(&x));
    update_by(1, 1);
    CHECK_LOG("10@0.5");
    CHECK_NEAR(x, 15, 1e-6);
}

TEST(a_tween_stopped_at_a_deadline_first_writes_its_value_for_that_moment) {
    use_exact_time();
    float x = 0, y = 0;
    fw_start(stops_after(0.25, fw_start(fw_tween_task(&x, 100, 1, FW_EASE_LINEAR))));
    fw_handle stopped_by_host = fw_start(fw_tween_task(&y, 100, 1, FW_EASE_LINEAR));
    update_by(1, 0.5);
    y = -1;
    fw_stop(stopped_by_host);
    CHECK(x == 25 && y == -1);
}

static FW_COROUTINE(beats_then_dawdles) {
    fw_ticker ticker = fw_ticker_make(1);
    for (int beat = 0; beat < 5; beat++) {
        int periods = fw_ticker_wait(&ticker);
        note("%d@%g", periods, fw_time());
        if (beat == 0) fw_wait_seconds(2.5);
    }
}

TEST(a_ticker_gives_every_beat_singly_and_missed_ones_at_once) {
    use_exact_time();
    fw_start(beats_then_dawdles());
    update_by(1, 10);
    CHECK_LOG("1@1 1@3.5 1@3.5 1@4 1@5");
}

static fw_task successor(int *count);

static FW_COROUTINE(starts_a_successor, (int *, count)) {
    ++*count;
    fw_start(successor(count));
}

static fw_task successor(int *count) {
    return starts_a_successor(count);
}

TEST(the_wake_limit_bounds_a_chain_of_starts_and_of_tiny_waits) {
    renew_runner((fw_runner_options){.max_wakes = 50});
    use_exact_time();
    int count = 0;
    fw_start(successor(&count));
    update(1);
    CHECK_INT(count, 50);
    CHECK_WARNING(FW_WARNING_WAKE_LIMIT, "chain");

    renew_runner((fw_runner_options){.max_wakes = 50});
    use_exact_time();
    double ended = 0;
    CHECK_INT(updates_until_end(fw_start(waits_often(80, 1e-6, &ended)), 1), 3);
    CHECK_WARNING(FW_WARNING_WAKE_LIMIT, "woken");
}

TEST(exact_time_is_chosen_before_the_first_start) {
    use_exact_time();
    fw_start(says_after("framed", 0.5));
    update_by(2, 1);
    CHECK_LOG("framed@2");
}
