// Countdowns: what a save keeps of a timed wait, and how a later wait goes on from that.
#include "cast.h"

#include <framewise/detail/standard.h>

typedef enum timed_kind { SECONDS, FRAMES, TIMEOUT, TWEEN, ONE_FRAME } timed_kind;

typedef struct counted {
    fw_countdown *countdown;
    timed_kind kind;
    double span;
    const char *name;
    bool begun;
} counted;

static double shown;

static bool show(void *user, double value, bool has_ended) {
    (void)user, (void)has_ended;
    shown = value;
    return true;
}

static fw_step arm(const counted *self) {
    if (self->kind == SECONDS) return fw_step_seconds(self->span);
    if (self->kind == FRAMES) return fw_step_frames((int64_t)self->span);
    if (self->kind == ONE_FRAME) return fw_countdown_step_frame();
    if (self->kind == TIMEOUT) return fw_step_timeout(self->span, fw_delay(99), FW_DISCARD, NULL);
    fw_tween tween = fw_tween_make(shown, 16, self->span, FW_EASE_IN_QUAD);
    fw_tween_take_over(&tween, &shown, sizeof shown);
    return fw_step_tween_each(&tween, show, NULL);
}

static fw_step counted_step(void *state) {
    counted *self = state;
    if (self->begun) {
        note_time(self->name);
        return FW_STEP_DONE;
    }
    self->begun = true;
    CHECK(fw_countdown_offer(self->countdown));
    fw_step step = arm(self);
    fw_countdown_offer(NULL);
    return step;
}

static fw_task counts(fw_countdown *countdown, timed_kind kind, double span, const char *name) {
    counted state = {countdown, kind, span, name, false};
    return fw_task_step(counted_step, &state, sizeof state);
}

TEST(a_wait_goes_on_in_a_new_runner_with_what_was_left_as_the_old_one_was_destroyed) {
    for (timed_kind kind = SECONDS; kind <= TWEEN; kind++) {
        set_context("kind %d", (int)kind);
        fw_countdown countdown = {0};
        renew_runner((fw_runner_options){0});
        fw_start(counts(&countdown, kind, 4, "over"));
        fw_runner_flush(runner);
        update_by(1, 1);
        CHECK_NEAR(fw_countdown_left(&countdown), 3, 0);
        destroy_runner();
        CHECK_NEAR(fw_countdown_left(&countdown), 3, 0);
        renew_runner((fw_runner_options){0});
        fw_start(counts(&countdown, kind, 40, "over"));
        fw_runner_flush(runner);
        update_by(5, 1);
        CHECK_LOG("over@3");
        CHECK_NEAR(fw_countdown_left(&countdown), 0, 0);
    }
}

TEST(what_is_left_follows_the_scale_and_both_kinds_of_pause) {
    fw_countdown countdown = {0};
    fw_scope scope = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope_set_time_scale(scope, 0.5);
    fw_handle handle = fw_scope_start(scope, counts(&countdown, SECONDS, 4, "over"));
    update_by(2, 1);
    fw_scope_pause(scope);
    update_by(2, 1);
    CHECK_NEAR(fw_countdown_left(&countdown), 3, 0);
    fw_scope_resume(scope);
    fw_pause(handle);
    update_by(2, 1);
    CHECK_NEAR(fw_countdown_left(&countdown), 3, 0);
    fw_resume(handle);
    update_by(1, 1);
    fw_pause(handle);
    update_by(2, 1);
    fw_scope_destroy(scope);
    CHECK_NEAR(fw_countdown_left(&countdown), 2.5, 0);
}

TEST(a_tween_goes_on_along_its_curve_from_its_old_start) {
    fw_countdown countdown = {0};
    shown = 0;
    fw_handle first = fw_start(counts(&countdown, TWEEN, 4, "over"));
    update_by(2, 1);
    fw_stop(first);
    CHECK_NEAR(shown, 4, 0);
    fw_start(counts(&countdown, TWEEN, 100, "over"));
    update_by(1, 1);
    CHECK_NEAR(shown, 9, 0);
    update_by(1, 1);
    CHECK_LOG("over@4");
}

TEST(a_tween_that_had_lost_its_value_goes_on_without_it) {
    fw_countdown older = {0}, newer = {0};
    shown = 0;
    fw_start(counts(&older, TWEEN, 8, "older"));
    fw_start(counts(&newer, TWEEN, 4, "newer"));
    update_by(2, 1);
    renew_runner((fw_runner_options){0});
    fw_start(counts(&newer, TWEEN, 4, "newer"));
    fw_start(counts(&older, TWEEN, 8, "older"));
    update_by(1, 1);
    CHECK_NEAR(shown, 9, 0);
    update_by(2, 1);
    shown = -1;
    update_by(4, 1);
    CHECK_NEAR(shown, -1, 0);
    CHECK_LOG("newer@2 older@6");
}

TEST(timers_of_one_moment_keep_their_order_however_they_are_set_up_again) {
    fw_countdown older = {0}, newer = {0}, fresh = {0};
    fw_start(counts(&older, SECONDS, 3, "older"));
    fw_start(counts(&newer, SECONDS, 3, "newer"));
    update_by(1, 1);
    renew_runner((fw_runner_options){0});
    fresh.age = newer.age + 1;
    fw_start(counts(&fresh, SECONDS, 2, "fresh"));
    fw_start(counts(&newer, SECONDS, 3, "newer"));
    fw_start(counts(&older, SECONDS, 3, "older"));
    fw_start(says_after("plain", 2));
    update_by(2, 1);
    CHECK_LOG("older@2 newer@2 fresh@2 plain@2");
}

TEST(a_wait_for_frames_counts_the_update_that_it_goes_on_in) {
    const timed_kind kinds[] = {FRAMES, ONE_FRAME};
    for (int i = 0; i < 2; i++) {
        fw_countdown countdown = {0};
        for (int left = kinds[i] == FRAMES ? 3 : 1; left >= 0; left--) {
            CHECK_LOG("");
            renew_runner((fw_runner_options){0});
            fw_start(counts(&countdown, kinds[i], 3, "over"));
            fw_runner_update(runner, left % 2 ? 0 : 1);
            CHECK_NEAR(fw_countdown_left(&countdown), left, 0);
            destroy_runner();
        }
        CHECK_LOG("over@1");
    }
}
