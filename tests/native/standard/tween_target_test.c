// When a tween writes its target and when it does not: updates, stops, deadlines and takeovers.
#include "cast.h"

static fw_task linear(float *x, float to, double seconds) {
    return fw_tween_task(x, to, seconds, FW_EASE_LINEAR);
}

static FW_COROUTINE(looks_after, (double, seconds), (const float *, x)) {
    fw_wait_seconds(seconds);
    note("%g@%g", *x, fw_time());
}

static FW_COROUTINE(looks_each_frame, (const float *, x)) {
    for (;; fw_yield()) note("%g", *x);
}

static FW_COROUTINE(tweens_after, (double, delay), (float *, x), (float, to), (double, seconds)) {
    fw_wait_seconds(delay);
    fw_tween_float(x, to, seconds, FW_EASE_LINEAR);
    note("%g@%g", *x, fw_time());
}

// Updates

TEST(tweens_write_their_values_for_the_updates_end_before_any_deadline) {
    float x = 0;
    fw_start(looks_after(0.25, &x));
    fw_start(linear(&x, 100, 2));
    update_by(1, 1);
    CHECK_LOG("50@0.25");
}

static FW_COROUTINE(rescales_after, (double, seconds), (fw_scope, scope), (double, scale)) {
    fw_wait_seconds(seconds);
    fw_scope_set_time_scale(scope, scale);
}

TEST(a_frame_waiter_sees_tweens_that_began_or_were_rescaled_in_this_update_up_to_date) {
    float begun = 0, rescaled = 0;
    fw_scope outer = fw_scope_create(FW_ROOT_SCOPE);
    fw_start(fw_eager(looks_each_frame(&begun)));
    fw_start(fw_eager(looks_each_frame(&rescaled)));
    take_log();
    fw_start(tweens_after(0.75, &begun, 8, 8));
    fw_scope_start(fw_scope_create(outer), linear(&rescaled, 8, 8));
    fw_start(rescales_after(0.5, outer, 3));
    update_by(1, 1);
    CHECK_LOG("0.25 2");
}

static FW_COROUTINE(overwrites_after, (double, seconds), (float *, x)) {
    fw_wait_seconds(seconds);
    *x = -1;
}

TEST(a_tween_writes_its_end_value_again_at_its_own_deadline) {
    float x = 0;
    fw_start(tweens_after(0.25, &x, 10, 1.5));
    fw_start(overwrites_after(1.5, &x));
    update_by(2, 1);
    CHECK_LOG("10@1.75");
}

TEST(a_tween_moves_in_a_scope_that_lost_its_last_one_under_an_outer_pause) {
    float x = 0;
    fw_scope outer = fw_scope_create(FW_ROOT_SCOPE), inner = fw_scope_create(outer);
    fw_scope_start(inner, linear(&x, 8, 8));
    update_by(1, 1);
    fw_scope_pause(outer);
    update_by(1, 1);
    fw_scope_stop(inner);
    fw_scope_resume(outer);
    fw_scope_start(inner, linear(&x, 5, 4));
    update_by(1, 1);
    CHECK(x == 2);
}

static FW_COROUTINE(scales_after, (double, seconds), (fw_scope, scope), (double, scale)) {
    fw_wait_seconds(seconds);
    fw_scope_set_time_scale(scope, scale);
}

TEST(what_a_timer_begins_or_speeds_up_deep_in_scopes_shows_in_the_same_update) {
    enum { SCOPES = 30 };
    float sped_up[SCOPES] = {0}, begun[SCOPES] = {0};
    for (int i = 0; i < SCOPES; i++) {
        fw_scope outer = fw_scope_create(FW_ROOT_SCOPE);
        fw_scope_start(fw_scope_create(fw_scope_create(outer)), linear(&sped_up[i], 8, 8));
        if (i % 3 == 0) fw_start(scales_after(1.5, outer, 3));
        if (i % 3 == 1) fw_scope_start(fw_scope_create(outer), tweens_after(1.5, &begun[i], 4, 4));
    }
    update_by(2, 1);
    for (int i = 0; i < SCOPES; i++) {
        set_context("scope %d", i);
        CHECK(sped_up[i] == (i % 3 == 0 ? 3 : 2));
        CHECK(begun[i] == (i % 3 == 1 ? 0.5 : 0));
    }
}

// Stops and pauses

static FW_COROUTINE(overwrites_then, (handle_action *, action), (fw_handle, tween), (float *, x)) {
    fw_wait_seconds(0.5);
    *x = -1;
    action(tween);
}

TEST(a_stop_or_a_pause_leaves_the_target_alone_from_a_timer_or_the_host) {
    handle_action *const actions[] = {fw_stop, fw_pause};
    for (size_t i = 0; i < COUNT_OF(actions); i++) {
        float x = 0, y = 0;
        fw_start(overwrites_then(actions[i], fw_start(linear(&x, 100, 2)), &x));
        fw_handle other = fw_start(linear(&y, 100, 2));
        update_by(1, 1);
        actions[i](other);
        update_by(3, 1);
        fw_scope_stop(FW_ROOT_SCOPE);
        CHECK(x == -1 && y == 50);
    }
}

TEST(a_timer_that_stops_a_paused_tween_leaves_it_where_it_was) {
    float x = 0;
    fw_handle handle = fw_start(linear(&x, 100, 2));
    update_by(1, 0.5);
    fw_pause(handle);
    fw_start(acts_after(5, fw_stop, &handle));
    update_by(1, 10);
    CHECK(x == 25 && !fw_is_running(handle));
}

static void restore_alpha(void *alpha) {
    *(float *)alpha = 1;
}

static FW_COROUTINE(flickers, (float *, alpha)) {
    fw_defer(restore_alpha, alpha);
    fw_spawn(linear(alpha, 0, 1));
    fw_wait_seconds(0.5);
}

static void flickers_once(double dt) {
    float alpha = 1;
    fw_start(flickers(&alpha));
    play(2, dt);
    CHECK(alpha == 1);
}

TEST(what_a_cleanup_writes_over_a_spawned_tween_stays) {
    at_each_frame_rate(flickers_once);
}

// Being cut short

static void note_value(void *x) {
    note("~%g", *(float *)x);
}

static FW_COROUTINE(moves_and_tells, (float *, x)) {
    fw_defer(note_value, x);
    fw_await(linear(x, 100, 1));
}

static FW_COROUTINE(watches, (float *, x)) {
    fw_defer(note_value, x);
    fw_wait_seconds(100);
}

static fw_step step_wait(void *begun) {
    bool was_begun = *(bool *)begun;
    *(bool *)begun = true;
    return was_begun ? FW_STEP_DONE : fw_step_seconds(0.37);
}

static FW_COROUTINE(is_cut_short_thrice, (float *, x)) {
    fw_timeout(0.37, moves_and_tells(&x[0]), FW_DISCARD, NULL);
    // Each watcher is a loser too, whichever is stopped first.
    FW_RACE(watches(&x[1]), linear(&x[1], 100, 1), watches(&x[1]), fw_delay(0.37));
    FW_RACE(linear(&x[2], 100, 1), fw_as_form(fw_task_step(step_wait, &(bool){0}, sizeof(bool))));
}

static void cuts_tweens_short(double dt) {
    float x[3] = {0};
    fw_start(is_cut_short_thrice(x));
    play(2, dt);
    note("%g %g %g", x[0], x[1], x[2]);
    CHECK_LOG("~37 ~37 ~37 37 37 37");
}

TEST(a_timeout_or_a_delay_has_a_tween_write_that_moment_before_any_loser_is_stopped) {
    at_each_frame_rate(cuts_tweens_short);
}

static FW_COROUTINE(races_a_sleeper, (float *, x)) {
    FW_RACE(linear(x, 100, 2), says_after("won", 0.5));
}

TEST(a_tween_that_loses_to_any_other_coroutine_keeps_what_it_last_showed) {
    float x = 0;
    fw_start(races_a_sleeper(&x));
    update_by(1, 1);
    CHECK(x == 50);
}

static FW_COROUTINE(pauses_its_tween, (float *, x)) {
    fw_handle tween = fw_spawn(linear(x, 100, 2));
    fw_wait_seconds(0.25);
    fw_pause(tween);
    *x = -1;
    fw_wait_for(tween);
}

TEST(a_paused_tween_writes_nothing_when_it_is_cut_short) {
    float x = 0;
    fw_task task = pauses_its_tween(&x);
    fw_start(fw_timeout_task(0.5, &task));
    update_by(1, 1);
    CHECK_REPORT(FW_ERROR_TIMEOUT, NULL);
    CHECK(x == -1);
}

// Takeovers

static void pulses(double dt) {
    float size = 1;
    fw_start(tweens_after(1, &size, 1.2F, 0.3));
    fw_start(tweens_after(1.1, &size, 1, 0.1));
    play(2, dt);
    CHECK_LOG("1@1.2 1@1.3");
}

TEST(the_newest_tween_of_a_value_wins_and_the_older_runs_on_without_it) {
    at_each_frame_rate(pulses);
}

static FW_COROUTINE(follows, (float *, x)) {
    for (;; fw_wait_seconds(1.0 / 60)) fw_spawn(linear(x, 100, 0.5));
}

static void follows_for_two_seconds(double dt) {
    float x = 0;
    double expected = 0;
    fw_start(follows(&x));
    play(2, dt);
    for (int i = 0; i < 120; i++) expected += (100 - expected) / 30;
    CHECK_NEAR(x, expected, 1e-3);
}

TEST(a_value_follows_a_timer_that_retargets_it_at_any_frame_rate) {
    at_each_frame_rate(follows_for_two_seconds);
}

TEST(a_newer_tween_starts_from_what_somebody_else_has_written) {
    float x = 0;
    fw_start(linear(&x, 100, 2));
    fw_start(overwrites_after(0.25, &x));
    fw_start(tweens_after(0.5, &x, 1, 1));
    update_by(1, 1);
    CHECK(x == 0);
}

TEST(the_older_tween_does_not_get_the_value_back_when_the_newer_is_stopped) {
    float x = 0;
    fw_start(linear(&x, 100, 4));
    update_by(1, 1);
    fw_handle newer = fw_start(linear(&x, 0, 5));
    update_by(1, 1);
    fw_stop(newer);
    update_by(5, 1);
    CHECK(x == 20);
}

static bool write_pair(void *pair, double value, bool has_ended) {
    note("%g%s", value, has_ended ? "!" : "");
    ((float *)pair)[0] = ((float *)pair)[1] = (float)value;
    return true;
}

static FW_COROUTINE(moves_pair_after, (double, delay), (float *, pair), (double, to)) {
    fw_wait_seconds(delay);
    fw_tween tween = fw_tween_make(0, to, 2, FW_EASE_LINEAR);
    fw_tween_take_over(&tween, pair, 2 * sizeof *pair);
    note("from:%g", pair[0]);
    fw_tween_each(&tween, write_pair, pair);
}

TEST(a_writer_that_loses_its_value_writes_that_moment_and_is_never_told_of_an_end) {
    float pair[2] = {0};
    fw_start(moves_pair_after(0.5, pair, 2));
    fw_start(moves_pair_after(1.25, pair, 200));
    update_by(4, 1);
    CHECK_LOG("from:0 0.5 1.5 0.75 from:0.75 75 175 200 200!");
}

TEST(a_value_is_its_address_and_its_size) {
    float pair[2] = {0};
    fw_start(moves_pair_after(0.5, pair, 2));
    fw_start(tweens_after(1, &pair[0], 9, 4));
    update_by(1, 10);
    CHECK_LOG("from:0 2! 9@5");
}

TEST(each_of_many_values_is_taken_over_separately) {
    static float values[1000];
    for (size_t i = 0; i < COUNT_OF(values); i++) fw_start(linear(&values[i], 8, 4));
    update_by(1, 1);
    for (size_t i = 0; i < COUNT_OF(values); i += 2) fw_start(linear(&values[i], -1, 1));
    update_by(4, 1);
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        if (!CHECK(values[i] == (i % 2 ? 8 : -1))) return;
    }
}

TEST(taking_over_nothing_is_misuse) {
    fw_tween tween = fw_tween_make(0, 1, 1, FW_EASE_LINEAR);
    fw_tween_take_over(&tween, NULL, 4);
    CHECK_MISUSE("fw_tween_take_over", "NULL");
}

// Writers that meddle

static bool destroys_its_scope(void *unused, double value, bool has_ended) {
    (void)unused, (void)value, (void)has_ended;
    note("destroys");
    fw_scope_destroy(fw_scope_current());
    return true;
}

static bool pauses_its_scope(void *unused, double value, bool has_ended) {
    (void)unused, (void)value, (void)has_ended;
    note("pauses");
    return fw_scope_pause(fw_scope_current());
}

static FW_COROUTINE(writes_with, (fw_tween_writer *, write)) {
    fw_tween tween = fw_tween_make(0, 1, 5, FW_EASE_LINEAR);
    fw_tween_each(&tween, write, NULL);
}

TEST(a_writer_that_destroys_or_pauses_its_scope_keeps_later_tweens_there_from_writing) {
    fw_tween_writer *const writers[] = {destroys_its_scope, pauses_its_scope};
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        float inside = 0, outside = 0;
        fw_scope scope = fw_scope_create(FW_ROOT_SCOPE);
        fw_scope_start(scope, writes_with(writers[i]));
        fw_scope_start(scope, linear(&inside, 5, 5));
        fw_scope_start(fw_scope_create(FW_ROOT_SCOPE), linear(&outside, 5, 5));
        update_by(2, 1);
        CHECK(inside == 0 && outside == 2);
        fw_scope_stop(FW_ROOT_SCOPE);
    }
    CHECK_LOG("destroys pauses");
}
