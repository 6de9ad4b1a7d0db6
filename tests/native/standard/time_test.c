// The clock, and waits for seconds, frames and conditions.
#include "cast.h"

#include <float.h>
#include <math.h>

/// How many updates of `dt` pass between the start of a wait and its end.
static int updates_to_wait(double seconds, double dt) {
    int updates = updates_until_end(fw_start(fw_eager(sleeper("", seconds))), dt);
    take_log();
    return updates;
}

static void check_a_second_is_exact(void) {
    CHECK_INT(updates_to_wait(1, 1.0 / 60), 60);
    CHECK_INT(updates_to_wait(1, 0.1), 10);
    CHECK_INT(updates_to_wait(1, (double)0.01F), 100);
    CHECK_INT(updates_to_wait(1, 1.0 / 144), 144);
}

TEST(a_second_is_an_exact_number_of_updates_however_long_the_runner_has_been_up) {
    const double uptimes[] = {0, 1234.567, 86400.0 * 365, 1e12, 4e15};
    for (size_t i = 0; i < COUNT_OF(uptimes); i++) {
        set_context("after %g s", uptimes[i]);
        update_by(1, uptimes[i]);
        check_a_second_is_exact();
    }
}

TEST(a_scaled_wait_stays_exact_after_years) {
    fw_set_time_scale(0.3);
    update_by(1, 1e13);
    for (int i = 0; i < 10; i++) CHECK_INT(updates_to_wait(0.3, 1.0 / 60), 60);
}

TEST(a_deadline_missed_by_more_than_a_microsecond_takes_another_update) {
    CHECK_INT(updates_to_wait(1 + 1.1e-6, 0.1), 11);
    // That microsecond is of the host's time.
    fw_set_time_scale(1000);
    CHECK_INT(updates_to_wait(1000 + 1.1e-3, 0.1), 11);
}

TEST(zero_or_less_waits_one_update) {
    const double durations[] = {0, -0.0, -3, -HUGE_VAL, 1e-12};
    for (size_t i = 0; i < COUNT_OF(durations); i++) {
        CHECK_INT(updates_to_wait(durations[i], 0.1), 1);
        CHECK_INT(updates_to_wait(durations[i], 0), 1);
    }
}

TEST(infinity_waits_for_ever_on_any_clock) {
    fw_handle handle = fw_start(sleeper("never", HUGE_VAL));
    update(1);
    update_by(3, 1e30);
    fw_set_time_scale(DBL_MAX);
    update_by(3, 1e30);
    CHECK(fw_is_running(handle));
    CHECK(isfinite(fw_time()) && isfinite(fw_delta_time()));
}

TEST(timers_due_together_wake_by_deadline_then_by_age) {
    fw_start(sleeper("c", 0.3));
    fw_start(sleeper("a", 0.1));
    fw_start(unscaled_sleeper("b1", 0.2));
    fw_start(sleeper("b2", 0.2));
    fw_start(unscaled_sleeper("b3", 0.2));
    update_by(2, 1);
    CHECK_LOG("a@1 b1@1 b2@1 b3@1 c@1");
}

TEST(deadlines_that_are_equal_but_for_rounding_tie) {
    update_by(1, 0);
    fw_start(sleeper("older", 0.1 + 0.2));
    fw_start(sleeper("younger", 0.3));
    update_by(1, 0);
    update_by(1, 1);
    CHECK_LOG("older@3 younger@3");
}

typedef struct nap {
    double seconds;
    double *latest;
    bool slept;
} nap;

static fw_step step_nap(void *state) {
    nap *self = state;
    if (!self->slept) {
        self->slept = true;
        return fw_step_seconds(self->seconds);
    }
    CHECK(self->seconds >= *self->latest);
    CHECK(fabs(fw_time() - self->seconds) < 1e-9);
    *self->latest = self->seconds;
    return FW_STEP_DONE;
}

TEST(thousands_of_timers_wake_on_time_and_in_order_while_others_are_cancelled) {
    static fw_handle handles[5000];
    double latest = 0;
    uint32_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(handles); i++) {
        seed = seed * 1664525 + 1013904223;
        nap state = {.seconds = (1 + (seed >> 16) % 1000) / 100.0, .latest = &latest};
        handles[i] = fw_start(fw_task_step(step_nap, &state, sizeof state));
    }
    update_by(1, 0);
    for (size_t frame = 0; frame < 40; frame++) {
        for (size_t i = frame; i < COUNT_OF(handles); i += 120) fw_stop(handles[i]);
        update_by(1, 0.25);
    }
    CHECK_INT(fw_runner_count(runner), 0);
    CHECK_NEAR(latest, 10, 0.02);
}

TEST(time_is_the_sum_of_dt_times_the_scale) {
    update_by(2, 0.25);
    CHECK(fw_time() == 0.5 && fw_delta_time() == 0.25);
    CHECK(fw_set_time_scale(0.5));
    CHECK(fw_time() == 0.5);
    update_by(1, 1);
    CHECK(fw_time() == 1 && fw_delta_time() == 0.5);
    CHECK(fw_time_unscaled() == 1.5 && fw_delta_time_unscaled() == 1);
}

TEST(delta_time_keeps_the_scale_that_the_frame_began_with) {
    fw_set_time_scale(2);
    update_by(1, 0.5);
    fw_set_time_scale(0);
    CHECK(fw_delta_time() == 1);
    update_by(1, 0.5);
    CHECK(fw_delta_time() == 0);
}

TEST(a_change_of_scale_affects_pending_timers_but_not_unscaled_ones) {
    fw_start(sleeper("scaled", 1));
    fw_start(unscaled_sleeper("unscaled", 1));
    update_by(6, 0.1);
    fw_set_time_scale(0);
    update_by(10, 0.1);
    CHECK_LOG("unscaled@10");
    fw_set_time_scale(2.5);
    update_by(5, 0.1);
    CHECK_LOG("scaled@18");
}

static void freeze_time(void *user, double dt) {
    (void)user, (void)dt;
    if (fw_runner_frame(runner) == 2) fw_set_time_scale(0);
}

TEST(a_hook_that_stops_the_clock_does_so_before_the_updates_time_passes) {
    fw_runner_add_hooks(runner, &(fw_hooks){.before_update = freeze_time}, NULL);
    fw_start(sleeper("due", 1));
    fw_start(sleeper("never", 1.5));
    update_by(3, 1);
    CHECK_LOG("due@1");
    CHECK(fw_time() == 1);
}

static FW_COROUTINE(counts_frames, (int, frames)) {
    uint64_t before = fw_runner_frame(runner);
    fw_wait_frames(frames);
    note("%d", (int)(fw_runner_frame(runner) - before));
}

static FW_COROUTINE(counts_frames_in_a_child, (int, frames)) {
    fw_await(counts_frames(frames));
}

static FW_COROUTINE(counts_frames_in_a_staged_slot, (int, frames)) {
    while (fw_inspect_runner(runner).free > 0) fw_spawn(fw_delay(HUGE_VAL));
    fw_handle child = fw_spawn(counts_frames(frames));
    fw_slot_info slot;
    CHECK(fw_inspect(runner, child, &slot) && slot.state == FW_SLOT_STAGED);
    fw_wait_for(child);
}

TEST(a_wait_for_frames_takes_exactly_that_many_from_any_slot) {
    fw_task (*const ways[])(int) = {counts_frames, counts_frames, counts_frames_in_a_child,
                                    counts_frames_in_a_staged_slot};
    const int counts[] = {0, 1, 2, 10};
    for (size_t way = 0; way < COUNT_OF(ways); way++) {
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            CHECK_INT(updates_until_end(fw_start(ways[way](counts[i])), 0), counts[i] + 1);
        }
        CHECK_LOG("0 1 2 10");
    }
}

TEST(frames_are_counted_whatever_the_scale_and_wake_after_seconds) {
    fw_set_time_scale(0);
    fw_start(unscaled_sleeper("seconds", 3));
    fw_start(frame_sleeper("frames", 2));
    fw_start(frame_sleeper("never", INT64_MAX));
    update_by(5, 1);
    CHECK_LOG("seconds@3 frames@3");
}

static bool is_set(void *flag) {
    note("?");
    return *(bool *)flag;
}

static FW_COROUTINE(waits_for_on_then_off, (bool *, flag)) {
    fw_wait_until(is_set, flag);
    note_frame("on");
    fw_wait_while(is_set, flag);
    note_frame("off");
}

TEST(until_and_while_always_suspend_and_test_once_per_update) {
    bool flag = true;
    fw_start(waits_for_on_then_off(&flag));
    update(3);
    flag = false;
    update(2);
    CHECK_LOG("? on@2 ? ? off@4");
}

static FW_COROUTINE(waits_for, (fw_handle, other)) {
    fw_wait_for(other);
    note_frame("over");
}

TEST(wait_for_ends_with_the_other_coroutine_or_at_once) {
    fw_handle other = fw_start(fw_delay(2));
    fw_start(waits_for(other));
    update_by(3, 1);
    fw_start(waits_for(other));
    update(1);
    CHECK_LOG("over@2 over@4");
}

static fw_step step_through_timers(void *state) {
    int *stage = state;
    note_frame("step");
    switch ((*stage)++) {
    case 0: return fw_step_seconds(1);
    case 1: return fw_step_seconds_unscaled(1);
    case 2: return fw_step_frames(0);
    case 3: return fw_step_frames(3);
    default: return FW_STEP_DONE;
    }
}

TEST(a_step_has_the_same_timers) {
    fw_set_time_scale(0.5);
    fw_start(fw_task_step(step_through_timers, &(int){0}, sizeof(int)));
    update_by(10, 1);
    CHECK_LOG("step@1 step@2 step@3 step@3 step@6");
}

static FW_COROUTINE(misuses_time) {
    fw_wait_seconds(NAN);
    fw_wait_seconds_unscaled(NAN);
    fw_wait_frames(-1);
    fw_wait_until(NULL, NULL);
    fw_wait_for(fw_self());
    fw_step_seconds(1);
    note_frame("on");
}

TEST(a_senseless_wait_is_misuse_and_does_nothing) {
    fw_start(misuses_time());
    update(1);
    CHECK_LOG("on@1");
    CHECK_MISUSE("fw_wait_seconds", "NaN");
    CHECK_MISUSE("fw_wait_seconds_unscaled", "NaN");
    CHECK_MISUSE("fw_wait_frames", "negative");
    CHECK_MISUSE("fw_wait_until", "NULL");
    CHECK_MISUSE("fw_wait_for", "itself");
    CHECK_MISUSE("fw_step_seconds", "step");
}

TEST(time_needs_a_runner_and_a_wait_needs_a_coroutine) {
    fw_wait_frames(0);
    CHECK_MISUSE("fw_wait_frames", "coroutine");
    fw_runner_activate(NULL);
    CHECK(fw_time() == 0);
    CHECK_MISUSE("fw_time", "runner");
}

TEST(a_scale_must_be_finite) {
    const double scales[] = {-HUGE_VAL, NAN, HUGE_VAL};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        CHECK(!fw_set_time_scale(scales[i]));
        CHECK_MISUSE("fw_set_time_scale", "finite");
    }
    CHECK_INT(updates_to_wait(1, 0.1), 10);
}

TEST(a_negative_scale_counts_as_zero_and_warns_once) {
    update_by(1, 1);
    CHECK(fw_set_time_scale(-0.1) && fw_set_time_scale(-2));
    CHECK_WARNING(FW_WARNING_NEGATIVE_SCALE, "counts as 0");
    update_by(1, 1);
    CHECK(fw_time() == 1 && fw_delta_time() == 0 && fw_time_unscaled() == 2);
}

TEST(a_negative_dt_counts_as_zero_and_each_runner_warns_once) {
    for (int round = 0; round < 2; round++) {
        renew_runner((fw_runner_options){0});
        fw_start(frame_sleeper("on", 2));
        update_by(1, 1);
        update_by(2, -0.003);
        CHECK_WARNING(FW_WARNING_NEGATIVE_DT, "counts as 0");
        CHECK_LOG("on@3");
        CHECK(fw_time() == 1 && fw_delta_time() == 0 && fw_runner_dt(runner) == 0);
    }
}

TEST(timed_waits_say_how_far_they_have_come) {
    fw_handle seconds = fw_start(sleeper("", 2));
    fw_handle unscaled = fw_start(unscaled_sleeper("", 0.75));
    fw_handle endless = fw_start(fw_delay(HUGE_VAL));
    fw_handle frames = fw_start(frame_sleeper("", 10));
    update_by(1, 0);
    update_by(4, 0.1);
    CHECK_TEXT(wait_words(seconds), "0.4 s of 2 s");
    CHECK_TEXT(wait_words(unscaled), "unscaled: 0.4 s of 0.75 s");
    CHECK_TEXT(wait_words(endless), "0.4 s of for ever");
    CHECK_TEXT(wait_words(frames), "4 of 10 frames");
}
