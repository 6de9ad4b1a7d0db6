// Fixed steps: those that updates take, and those of a host's own physics loop.
#include "cast.h"

#include <math.h>

static bool configure(double fixed_seconds) {
    return fw_loop_configure(runner, &(fw_loop_options){.fixed_seconds = fixed_seconds});
}

static FW_COROUTINE(notes_steps, (const char *, name)) {
    for (;;) {
        fw_wait_phase(FW_PHASE_FIXED);
        note_time(name);
    }
}

static FW_COROUTINE(sums_steps, (double *, sum)) {
    for (;;) {
        fw_wait_phase(FW_PHASE_FIXED);
        *sum += fw_delta_time();
    }
}

static FW_COROUTINE(notes_its_deltas) {
    fw_wait_phase(FW_PHASE_FIXED);
    note("%g/%g@%g", fw_delta_time(), fw_delta_time_unscaled(), fw_time());
    fw_wait_phase(FW_PHASE_LATE);
    note("%g", fw_delta_time());
}

static double read_clock(void *seconds) {
    return *(double *)seconds;
}

TEST(a_second_of_physics_sums_to_one_at_any_frame_rate) {
    static const int rates[] = {30, 50, 144};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        set_context("%d frames a second", rates[i]);
        renew_runner((fw_runner_options){0});
        double now = 0, sum = 0;
        fw_loop_options options = {.now = read_clock, .user = &now, .fixed_seconds = 0.02};
        CHECK(fw_loop_configure(runner, &options));
        fw_start(sums_steps(&sum));
        for (int frame = 0; frame <= rates[i]; frame++) {
            now = (double)frame / rates[i];
            fw_run_frame(runner);
        }
        CHECK_NEAR(sum, 1, 1e-9);
    }
}

TEST(the_step_is_a_fiftieth_of_a_second_unless_it_is_configured) {
    CHECK(fw_fixed_seconds() == 0.02);
    CHECK(configure(0.25) && fw_fixed_seconds() == 0.25);
    CHECK(configure(0) && fw_fixed_seconds() == 0.02);
}

static FW_COROUTINE(steps_after, (const char *, name), (double, seconds)) {
    fw_wait_seconds(seconds);
    fw_wait_phase(FW_PHASE_FIXED);
    note_time(name);
}

TEST(a_wait_ends_at_the_next_later_multiple_of_the_step) {
    configure(0.25);
    fw_handle between = fw_start(steps_after("between", 0.3));
    fw_start(steps_after("on", 0.5));
    update_by(1, 0.4);
    CHECK_TEXT(wait_words(between), "fixed phase");
    update_by(1, 1);
    CHECK_LOG("between@0.5 on@0.75");
}

static FW_COROUTINE(dashes, (double *, x)) {
    for (;;) {
        fw_wait_phase(FW_PHASE_FIXED);
        *x += 100 * fw_delta_time();
    }
}

static FW_COROUTINE(dashes_briefly, (double *, x)) {
    FW_RACE(fw_delay(0.08), dashes(x));
}

static void dashes_once(double dt) {
    double x = 0;
    updates_until_end(fw_start(dashes_briefly(&x)), dt);
    CHECK_NEAR(x, 8, 1e-12);
}

TEST(a_dash_goes_as_far_at_any_frame_rate) {
    at_each_frame_rate(dashes_once);
}

static FW_COROUTINE(jumps, (double *, top)) {
    double speed = 600;
    while (speed > 0) {
        fw_wait_phase(FW_PHASE_FIXED);
        *top += speed * fw_delta_time();
        CHECK(fw_delta_time() == 0.02);
        speed -= 2000 * fw_delta_time();
    }
}

TEST(a_scale_makes_steps_rarer_or_more_frequent_so_a_jump_is_as_high) {
    const double scales[] = {0.5, 1, 2, 3};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        renew_runner((fw_runner_options){0});
        fw_set_time_scale(scales[i]);
        double top = 0;
        CHECK_INT(updates_until_end(fw_start(jumps(&top)), 0.01), lround(30 / scales[i]));
        CHECK_NEAR(top, 96, 1e-9);
    }
}

static FW_COROUTINE(notes_delta, (fw_event *, after)) {
    if (after) fw_event_wait(after);
    note("%g/%g", fw_delta_time(), fw_delta_time_unscaled());
}

static FW_COROUTINE(steps_and_rouses, (fw_event *, bell)) {
    fw_wait_phase(FW_PHASE_FIXED);
    fw_await(notes_delta(NULL));
    fw_start(notes_delta(NULL));
    fw_event_fire(bell);
    fw_wait_seconds(0.25);
    fw_await(notes_delta(NULL));
}

TEST(the_delta_time_is_the_step_for_all_that_the_waiter_starts_or_wakes) {
    configure(0.25);
    fw_set_time_scale(2);
    fw_event *bell = fw_event_create();
    fw_start(notes_delta(bell));
    fw_start(steps_and_rouses(bell));
    update_by(1, 1);
    CHECK_LOG("0.25/0.125 0.25/0.125 0.25/0.125 1.5/0.75");
    fw_event_destroy(bell);
}

TEST(each_scope_steps_by_its_own_clock) {
    configure(1);
    fw_scope fast = fw_scope_create(FW_ROOT_SCOPE), still = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope_set_time_scale(fast, 2.5);
    fw_scope_set_time_scale(still, 0);
    fw_start(notes_steps("root"));
    fw_scope_start(fast, notes_steps("fast"));
    fw_scope_start(still, notes_steps("still"));
    update_by(1, 1.5);
    CHECK_LOG("fast@1 fast@2 root@1 fast@3");
}

TEST(a_paused_waiter_misses_steps_and_stays_on_the_grid) {
    configure(1);
    fw_handle handle = fw_start(notes_steps("a"));
    fw_start(acts_after(1.25, fw_pause, &handle));
    fw_start(acts_after(3.5, fw_resume, &handle));
    update_by(1, 5);
    CHECK_LOG("a@1 a@4 a@5");
}

static FW_COROUTINE(stuns_in_a_step, (fw_scope, scope)) {
    fw_wait_phase(FW_PHASE_FIXED);
    fw_scope_pause_for(scope, 0.5);
}

TEST(a_scope_that_is_paused_at_a_step_takes_that_step_when_it_goes_on) {
    configure(1);
    fw_scope scope = fw_scope_create(FW_ROOT_SCOPE);
    fw_start(stuns_in_a_step(scope));
    fw_scope_start(scope, notes_steps("a"));
    update_by(1, 1.4);
    CHECK_LOG("");
    update_by(1, 1.1);
    CHECK_LOG("a@1 a@2");
}

TEST(steps_keep_their_rate_after_years) {
    update_by(1, 1e9);
    double sum = 0;
    fw_start(sums_steps(&sum));
    update(600);
    CHECK_NEAR(sum, 10, 0.02 + 1e-9);
}

TEST(a_skip_plays_fixed_steps) {
    double x = 0;
    fw_scope scene = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope_start(scene, dashes_briefly(&x));
    fw_scope_fast_forward(scene, 600);
    CHECK_NEAR(x, 8, 1e-12);
}

TEST(a_step_that_is_tiny_negative_or_not_finite_is_misuse) {
    const double wrong[] = {1e-7, -0.02, NAN, HUGE_VAL};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        CHECK(!configure(wrong[i]));
        CHECK_MISUSE("fw_loop_configure", "fixed_seconds");
    }
    CHECK(fw_fixed_seconds() == 0.02);
}

// A host's own physics loop

TEST(within_a_hosts_phase_the_delta_time_is_its_length_times_the_scales_and_no_clock_moves) {
    configure(FW_FIXED_BY_HOST);
    fw_scope scope = fw_scope_create(FW_ROOT_SCOPE);
    fw_set_time_scale(2);
    fw_scope_set_time_scale(scope, 3);
    fw_scope_start(scope, notes_its_deltas());
    update_by(1, 1);
    CHECK(fw_run_phase_for(runner, FW_PHASE_FIXED, 0.25));
    fw_run_phase(runner, FW_PHASE_LATE);
    CHECK_LOG("1.5/0.25@6 6");
}

TEST(no_update_loop_or_skip_takes_steps_that_are_the_hosts) {
    double now = 0;
    fw_loop_options options = {.now = read_clock, .user = &now, .fixed_seconds = FW_FIXED_BY_HOST};
    fw_loop_configure(runner, &options);
    fw_handle handle = fw_start(notes_steps("a"));
    fw_start(fw_delay(1));
    fw_run_frame(runner);
    now = 0.1;
    fw_run_frame(runner);
    fw_scope_fast_forward(FW_ROOT_SCOPE, 600);
    CHECK_LOG("");
    CHECK_TEXT(wait_words(handle), "fixed phase, which has never been run");
    fw_run_phase_for(runner, FW_PHASE_FIXED, 0.125);
    CHECK_LOG("a@1");
    CHECK(fw_fixed_seconds() == 0.125);
}

TEST(any_other_run_of_the_fixed_phase_is_misuse_that_gives_both_cures) {
    fw_start(fw_eager(notes_steps("never")));
    fw_run_phase(runner, FW_PHASE_FIXED);
    CHECK_MISUSE("fw_run_phase", "delete this call");
    CHECK(!fw_run_phase_for(runner, FW_PHASE_FIXED, 0.02));
    CHECK_MISUSE("fw_run_phase_for", "FW_FIXED_BY_HOST");
    renew_runner((fw_runner_options){0});
    configure(FW_FIXED_BY_HOST);
    fw_run_phase(runner, FW_PHASE_FIXED);
    CHECK_MISUSE("fw_run_phase", "call fw_run_phase_for");
    CHECK_LOG("");
}

TEST(who_runs_the_phase_cannot_change_once_somebody_has_waited_for_it) {
    for (int by_host = 0; by_host < 2; by_host++) {
        renew_runner((fw_runner_options){0});
        configure(by_host ? FW_FIXED_BY_HOST : 0);
        fw_start(fw_eager(notes_steps("a")));
        CHECK(configure(by_host ? FW_FIXED_BY_HOST : 0.5));
        CHECK(!configure(by_host ? 0 : FW_FIXED_BY_HOST));
        CHECK_MISUSE("fw_loop_configure", "too late");
    }
}

TEST(a_hosts_length_must_be_finite_and_a_negative_one_counts_as_zero) {
    configure(FW_FIXED_BY_HOST);
    fw_start(fw_eager(notes_its_deltas()));
    CHECK(!fw_run_phase_for(runner, FW_PHASE_FIXED, NAN));
    CHECK_MISUSE("fw_run_phase_for", "finite");
    CHECK(!fw_run_phase_for(runner, FW_PHASE_FIXED, HUGE_VAL));
    CHECK_MISUSE("fw_run_phase_for", "finite");
    CHECK(fw_run_phase_for(runner, FW_PHASE_FIXED, -1));
    CHECK_WARNING(FW_WARNING_NEGATIVE_DT, "counts as 0");
    CHECK_LOG("0/0@0");
}
