// Phases that stand for a length of time, and the loop that runs them as often as real time asks.
#include "cast.h"

#include <math.h>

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

TEST(within_a_phase_the_delta_time_is_its_length_times_the_scales_and_no_clock_moves) {
    fw_scope scope = fw_scope_create(FW_ROOT_SCOPE);
    fw_set_time_scale(2);
    fw_scope_set_time_scale(scope, 3);
    fw_scope_start(scope, notes_its_deltas());
    update_by(1, 1);
    CHECK(fw_run_phase_for(runner, FW_PHASE_FIXED, 0.25));
    fw_run_phase(runner, FW_PHASE_LATE);
    CHECK_LOG("1.5/0.25@6 6");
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

TEST(a_length_that_is_negative_or_not_finite_is_misuse) {
    const double wrong[] = {-1, NAN, HUGE_VAL};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        CHECK(!fw_run_phase_for(runner, FW_PHASE_FIXED, wrong[i]));
        CHECK_MISUSE("fw_run_phase_for", "finite and not negative");
        CHECK(!fw_loop_configure(runner, &(fw_loop_options){.fixed_seconds = wrong[i]}));
        CHECK_MISUSE("fw_loop_configure", "fixed_seconds");
    }
}
