// Easings and tweens.
#include "cast.h"

#include <math.h>

TEST(every_easing_runs_from_exactly_zero_to_exactly_one_without_a_jump) {
    for (int easing = FW_EASE_LINEAR; easing <= FW_EASE_IN_OUT_BOUNCE; easing++) {
        set_context("easing %d", easing);
        CHECK(fw_ease(easing, -1) == 0 && fw_ease(easing, 0) == 0);
        CHECK(fw_ease(easing, 1) == 1 && fw_ease(easing, 2) == 1);
        for (int i = 0; i < 2000; i++) {
            double step = fw_ease(easing, (i + 1) / 2000.0) - fw_ease(easing, i / 2000.0);
            if (!CHECK_NEAR(step, 0, 0.04)) break;
        }
    }
}

TEST(the_easings_have_their_usual_shapes) {
    // In, out and in-out at 0.3, worked out from Robert Penner's equations.
    static const double expected[][3] = {
        {0.09, 0.51, 0.18},
        {0.027, 0.657, 0.108},
        {0.0081, 0.7599, 0.0648},
        {0.00243, 0.83193, 0.03888},
        {0.108993, 0.453990, 0.206107},
        {0.007813, 0.875, 0.03125},
        {0.046061, 0.714143, 0.1},
        {-0.080200, 0.907132, -0.078833},
        {-0.003906, 0.875, 0.023939},
        {0.069375, 0.680625, 0.045},
    };
    CHECK(fw_ease(FW_EASE_LINEAR, 0.3) == 0.3);
    for (int i = 0; i < 30; i++) {
        set_context("easing %d", FW_EASE_IN_QUAD + i);
        CHECK_NEAR(fw_ease(FW_EASE_IN_QUAD + i, 0.3), expected[i / 3][i % 3], 1e-6);
    }
}

static FW_COROUTINE(moves_float, (float *, value), (float, to), (double, seconds)) {
    fw_tween_float(value, to, seconds, FW_EASE_LINEAR);
}

static FW_COROUTINE(moves_double, (double *, value), (double, to), (fw_easing, easing)) {
    fw_tween_double(value, to, 1, easing);
}

TEST(a_tween_writes_once_per_update_and_says_how_far_it_has_come) {
    float value = 10;
    fw_handle handle = fw_start(moves_float(&value, 20, 1));
    for (int i = 0; i < 6; i++) {
        update_by(1, 0.25);
        note("%g", (double)value);
        if (i == 0) CHECK_TEXT(wait_words(handle), "tween: 0.25 s of 1 s");
    }
    CHECK_LOG("12.5 15 17.5 20 20 20");
}

TEST(every_tween_lands_exactly_on_its_end_when_a_timed_wait_would_end) {
    for (int easing = FW_EASE_LINEAR; easing <= FW_EASE_IN_OUT_BOUNCE; easing++) {
        double value = 1e9;
        CHECK_INT(updates_until_end(fw_start(moves_double(&value, 0.1, easing)), 1.0 / 60), 60);
        CHECK(value == 0.1);
    }
}

TEST(a_tween_of_no_length_writes_at_once_and_waits_for_the_next_update) {
    float value = 0;
    fw_handle handle = fw_start(fw_eager(moves_float(&value, 1, 0)));
    CHECK(value == 1);
    CHECK_TEXT(wait_words(handle), "tween: 0 s of 0 s");
    value = 5;
    fw_runner_flush(runner);
    CHECK_INT(updates_until_end(handle, 0), 1);
    CHECK(value == 5);
}

TEST(a_tween_follows_its_scopes_clock_and_writes_nothing_once_stopped) {
    fw_scope scope = fw_scope_create(FW_ROOT_SCOPE);
    float value = 0;
    fw_scope_start(scope, fw_tween_task(&value, 8, 8, FW_EASE_LINEAR));
    update_by(2, 1);
    fw_scope_pause(scope);
    update_by(5, 1);
    CHECK(value == 2);
    fw_scope_resume(scope);
    fw_scope_set_time_scale(scope, 3);
    update_by(1, 1);
    fw_scope_stop(scope);
    update_by(5, 1);
    CHECK(value == 5);
}

static FW_COROUTINE(moves_both, (float *, x), (float *, y)) {
    FW_ALL(fw_tween_task(x, 1, 1, FW_EASE_OUT_BACK), fw_tween_task(y, 2, 2, FW_EASE_IN_SINE));
}

TEST(tween_tasks_run_side_by_side) {
    float x = 0;
    float y = 0;
    CHECK_INT(updates_until_end(fw_start(moves_both(&x, &y)), 0.5), 4);
    CHECK(x == 1 && y == 2);
}

TEST(a_step_samples_a_tween_of_its_own) {
    fw_tween tween = fw_tween_make(0, 16, 4, FW_EASE_IN_QUAD);
    fw_start(sampler(&tween));
    update_by(6, 1);
    CHECK_LOG("0 1 4 9 16");
}

TEST(a_senseless_tween_is_misuse_and_moves_nothing) {
    float value = 3;
    double other = 3;
    fw_start(moves_float(&value, 1, NAN));
    fw_start(moves_float(NULL, 1, 1));
    fw_start(moves_double(&other, 1, FW_EASE_IN_OUT_BOUNCE + 1));
    update_by(3, 1);
    CHECK(value == 3 && other == 3);
    CHECK_MISUSE("fw_tween_float", "NaN");
    CHECK_MISUSE("fw_tween_float", "NULL");
    CHECK_MISUSE("fw_tween_double", "easing");
    fw_tween tween = fw_tween_make(3, 1, NAN, FW_EASE_LINEAR);
    CHECK_MISUSE("fw_tween_make", "NaN");
    CHECK(fw_tween_sample(&tween, &other) && other == 3);
    fw_ease(FW_EASE_IN_OUT_BOUNCE + 1, 0.5);
    CHECK_MISUSE("fw_ease", "easing");
}

static FW_COROUTINE(moves_a_menu, (float *, x), (double *, y)) {
    fw_tween_float_unscaled(x, 4, 2, FW_EASE_LINEAR);
    fw_tween_double_unscaled(y, 8, 2, FW_EASE_LINEAR);
    fw_await(fw_tween_task_unscaled(x, 0, 2, FW_EASE_LINEAR));
}

TEST(an_unscaled_tween_moves_while_time_stands_still) {
    float x = 0;
    double y = 0;
    fw_set_time_scale(0);
    fw_start(moves_a_menu(&x, &y));
    for (int frame = 0; frame < 7; frame++) {
        update_by(1, 1);
        note("%g,%g", x, y);
    }
    CHECK_LOG("2,0 4,0 4,4 4,8 2,8 0,8 0,8");
}

static bool note_below(void *limit, double value, bool has_ended) {
    note("%g%s", value, has_ended ? "!" : "");
    return value < *(double *)limit;
}

static FW_COROUTINE(writes_each, (double, limit)) {
    fw_tween tween = fw_tween_make(0, 30, 3, FW_EASE_LINEAR);
    fw_tween_each(&tween, note_below, &limit);
    note_frame("done");
}

TEST(a_writer_is_given_each_value_and_may_end_the_tween_early) {
    updates_until_end(fw_start(writes_each(99)), 1);
    CHECK_LOG("10 20 30 30! done@3");
    updates_until_end(fw_start(writes_each(15)), 1);
    CHECK_LOG("10 20 done@5");
}

TEST(no_easing_jumps_at_either_end) {
    for (int easing = FW_EASE_LINEAR; easing <= FW_EASE_IN_OUT_BOUNCE; easing++) {
        set_context("easing %d", easing);
        // Over 10,000 pixels, this is a tenth of one.
        CHECK_NEAR(fw_ease(easing, 1e-12), 0, 1e-5);
        CHECK_NEAR(fw_ease(easing, 1 - 1e-12), 1, 1e-5);
    }
}

static double there_and_back(double progress) {
    return sin(progress * 3.14159265358979323846);
}

static FW_COROUTINE(hops, (float *, x), (double *, y)) {
    fw_tween_options options = {.curve = there_and_back, .easing = FW_EASE_IN_QUAD};
    fw_tween_float_with(x, 9, 2, options);
    fw_tween_double_with(y, 9, 2, options);
    options.unscaled = true;
    fw_set_time_scale(0);
    fw_await(fw_tween_task_with(x, 5, 2, options));
}

TEST(a_curve_of_the_users_replaces_the_easing_and_may_end_where_it_began) {
    float x = 1;
    double y = 0;
    fw_start(hops(&x, &y));
    for (int frame = 0; frame < 6; frame++) {
        update_by(1, 1);
        note("%g,%g", x, y);
    }
    CHECK_LOG("9,0 1,0 1,9 1,0 5,0 1,0");
}

TEST(a_sampled_tween_takes_options_too) {
    fw_tween curved = fw_tween_make_with(0, 8, 2, (fw_tween_options){.curve = there_and_back});
    fw_tween unscaled = fw_tween_make_unscaled(0, 8, 2, FW_EASE_LINEAR);
    fw_set_time_scale(2);
    update_by(1, 0.5);
    double value = 0;
    CHECK(!fw_tween_sample(&curved, &value) && value == 8);
    CHECK(!fw_tween_sample(&unscaled, &value) && value == 2);
    update_by(1, 0.5);
    CHECK(fw_tween_sample(&curved, &value) && value == 0);
}

static bool sets_the_scale(void *unused, double value, bool has_ended) {
    (void)unused, (void)has_ended;
    return fw_set_time_scale(value);
}

static FW_COROUTINE(stops_time_and_restarts_it, (fw_easing, easing)) {
    for (int to = 0; to < 2; to++) {
        fw_tween ramp = fw_tween_make_unscaled(1 - to, to, 1, easing);
        fw_tween_each(&ramp, sets_the_scale, NULL);
    }
}

TEST(an_unscaled_tween_takes_the_time_scale_to_zero_and_back_even_if_it_overshoots) {
    CHECK_INT(updates_until_end(fw_start(stops_time_and_restarts_it(FW_EASE_LINEAR)), 0.1), 20);
    CHECK_INT(updates_until_end(fw_start(stops_time_and_restarts_it(FW_EASE_OUT_BACK)), 0.1), 20);
    CHECK_WARNING(FW_WARNING_NEGATIVE_SCALE, "counts as 0");
    update_by(1, 1);
    CHECK(fw_delta_time() == 1);
}
