// The order within an update, and what the clocks read at a deadline. tests/timing tries the
// promise that these rules add up to.
#include "cast.h"

#include <math.h>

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
        double typed = 0, moved = 0;
        fw_start(tweens_often(20, 0.11, &moved));
        int updates = updates_until_end(fw_start(waits_often(200, 0.02, &typed)), 1 / rates[i]);
        CHECK_INT(updates, ceil(4 * rates[i]));
        CHECK_NEAR(typed, 4, 1e-9);
        CHECK_NEAR(moved, 2.2, 1e-9);
    }
}

static FW_COROUTINE(says_each_frame) {
    for (;; fw_yield()) note_time("frame");
}

static FW_COROUTINE(starts_after, (double, seconds)) {
    fw_wait_seconds(seconds);
    fw_start(says_after("started", 0));
    fw_start(says_after("its-timer", 0.25));
}

static void note_hook(void *name, double dt) {
    (void)dt;
    note_time(name);
}

TEST(an_update_runs_hooks_then_starts_then_deadlines_then_frames) {
    fw_start(says_each_frame());
    update_by(1, 1);
    CHECK_LOG("frame@0");
    fw_runner_add_hooks(runner, &(fw_hooks){.before_update = note_hook}, "hook");
    fw_start(says_after("late", 0.9));
    fw_start(starts_after(0.5));
    fw_start(says_after("host", 0));
    update_by(1, 1);
    CHECK_LOG("hook@1 host@1 started@1.5 its-timer@1.75 late@1.9 frame@2");
}

TEST(a_flush_or_a_phase_runs_a_start_and_moves_no_clock) {
    update_by(1, 2);
    fw_start(says_after("flushed", 0));
    fw_runner_flush(runner);
    fw_start(says_after("phased", 0));
    fw_run_phase_for(runner, FW_PHASE_LATE, 0.5);
    CHECK_LOG("flushed@2 phased@2");
}

static FW_COROUTINE(times_out, (double, limit), (double, work)) {
    note_time(fw_status_name(fw_timeout(limit, says_after("work", work), FW_DISCARD, NULL)));
}

TEST(deadlines_within_a_nanosecond_tie_oldest_first_and_timeouts_last) {
    fw_start(times_out(1, 5));
    fw_start(says_after("older", 1 + 5e-10));
    fw_start(says_after("newer", 1));
    fw_start(says_after("sooner", 1 - 1e-8));
    fw_start(times_out(2, 2 + 5e-10));
    update_by(1, 3);
    CHECK_LOG("sooner@1 older@1 newer@1 FW_TIMEOUT@1 work@2 FW_OK@2");
}

TEST(a_deadline_just_past_the_update_is_served_and_no_clock_goes_back) {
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

TEST(frames_conditions_and_zero_seconds_mean_a_later_update) {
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

TEST(a_scale_holds_from_its_moment_and_the_delta_time_follows_it) {
    fw_scope scope = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope_start(scope, rescales_halfway(scope));
    update_by(1, 1);
    CHECK_LOG("1 1.5 1.25/0.75");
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
    fw_scope scope = fw_scope_create(FW_ROOT_SCOPE);
    fw_start(pauses_a_while(scope, 1, 2));
    fw_scope_start(scope, says_after("tied", 1));
    fw_scope_start(scope, says_after("inside", 1.5));
    fw_start(says_after("before", 2.9));
    fw_start(says_after("between", 3.4));
    update_by(1, 10);
    CHECK_LOG("before@2.9 tied@1 between@3.4 inside@1.5");
}

static FW_COROUTINE(notes_delta_after, (double, seconds)) {
    fw_wait_seconds(seconds);
    note("%g/%g", fw_delta_time(), fw_delta_time_unscaled());
}

static FW_COROUTINE(notes_delta_in_each_frame) {
    for (;; fw_yield()) note("frame:%g", fw_delta_time());
}

TEST(the_delta_time_at_a_deadline_is_what_is_left_of_the_update) {
    fw_set_time_scale(2);
    fw_start(notes_delta_in_each_frame());
    fw_start(notes_delta_after(2.5));
    fw_start(notes_delta_after(4));
    update_by(2, 1);
    CHECK_LOG("frame:2 1.5/0.75 0/0 frame:2");
    CHECK(fw_delta_time() == 2);
}

enum { MOST_BULLETS = 300 };

typedef struct gun {
    double cooldown, bullets[MOST_BULLETS];
    int shots;
} gun;

static fw_step step_bullet(void *x) {
    **(double **)x += 100 * fw_delta_time();
    return FW_STEP_YIELD;
}

static FW_COROUTINE(fires, (gun *, self)) {
    while (self->shots < MOST_BULLETS) {
        fw_wait_seconds(self->cooldown);
        double *x = &self->bullets[self->shots++];
        fw_spawn(fw_task_step(step_bullet, (void *)&x, sizeof(double *)));
    }
}

static void fires_for_ten_seconds(double dt) {
    gun rifle = {.cooldown = 0.04};
    fw_handle handle = fw_start(fires(&rifle));
    play(10, dt);
    fw_stop(handle);
    CHECK_INT(rifle.shots, 250);
    for (int i = 0; i < rifle.shots; i++) {
        if (!CHECK_NEAR(rifle.bullets[i], 4 * (249 - i), 1e-6)) return;
    }
}

TEST(a_gun_keeps_its_rate_of_fire_and_its_bullets_are_evenly_spaced_at_any_frame_rate) {
    at_each_frame_rate(fires_for_ten_seconds);
}

static FW_COROUTINE(relays_a_step) {
    fw_wait_phase(FW_PHASE_FIXED);
    note("step");
    fw_start(says_after("from-step", 0));
}

static FW_COROUTINE(relays_a_timer) {
    fw_wait_seconds(0.02);
    note("timer");
    fw_start(says_after("from-timer", 0));
}

TEST(at_one_moment_steps_then_timers_then_timeouts_run_each_with_all_that_it_starts) {
    fw_start(times_out(0.02, 1));
    for (int i = 0; i < 2; i++) fw_start(relays_a_timer());
    for (int i = 0; i < 2; i++) fw_start(relays_a_step());
    update_by(1, 1);
    CHECK_LOG("step step from-step@0.02 from-step@0.02 "
              "timer timer from-timer@0.02 from-timer@0.02 FW_TIMEOUT@0.02");
}

TEST(the_wake_limit_bounds_a_loop_of_tiny_waits) {
    renew_runner((fw_runner_options){.max_wakes = 50});
    double ended = 0;
    CHECK_INT(updates_until_end(fw_start(waits_often(80, 1e-6, &ended)), 1), 3);
    CHECK_WARNING(FW_WARNING_WAKE_LIMIT, "woken");
}
