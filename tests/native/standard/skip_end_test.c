// What ends a skip early: a member that asks, or one that could lose a race to a load.
#include "cast.h"

static FW_COROUTINE(reaches_a_choice, (double, seconds)) {
    fw_wait_seconds(seconds);
    fw_stop_fast_forward();
    fw_wait_seconds(0.001);
    note(fw_is_fast_forwarding() ? "skipped" : "shown");
}

TEST(a_member_ends_the_skip_at_that_very_moment) {
    float x = 0;
    fw_scope scene = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope_start(scene, reaches_a_choice(1.005));
    fw_scope_start(scene, fw_tween_task(&x, 10, 10, FW_EASE_LINEAR));
    fw_scope_fast_forward(scene, 600);
    CHECK_NEAR(info_of(scene).time, 1.005, 1e-9);
    CHECK_NEAR(x, 1.005, 1e-6);
    update(1);
    CHECK_LOG("shown");
}

static FW_COROUTINE(skips_then_waits, (fw_scope, scope)) {
    fw_scope_fast_forward(scope, 600);
    fw_wait_seconds(100);
}

TEST(a_member_ends_the_skips_around_its_own_too) {
    fw_scope outer = fw_scope_create(FW_ROOT_SCOPE), inner = fw_scope_create(outer);
    fw_scope_start(outer, skips_then_waits(inner));
    fw_scope_start(inner, reaches_a_choice(2));
    fw_scope_fast_forward(outer, 600);
    CHECK_NEAR(info_of(inner).time, 2, 1e-9);
    CHECK_NEAR(info_of(outer).time, 1.0 / 60, 1e-9);
}

TEST(outside_a_skip_there_is_nothing_to_end) {
    fw_stop_fast_forward();
    fw_scope scene = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope_start(scene, says_after("end", 5));
    fw_stop_fast_forward();
    fw_scope_fast_forward(scene, 600);
    CHECK_LOG("end@5");
}

// Loads

typedef enum way { TIMEOUT, RACE, THROUGH_A_CHILD, THROUGH_A_HANDLE, PLAIN, IN_AN_ALL } way;

static fw_future *future;

static FW_COROUTINE(loads) {
    fw_future_wait(future, FW_DISCARD, NULL);
}

static FW_COROUTINE(awaits_a_load) {
    fw_await(loads());
}

static bool is_in_time(fw_task task) {
    return fw_timeout(30, task, FW_DISCARD, NULL) == FW_OK;
}

static bool load_by(way chosen) {
    switch (chosen) {
    case TIMEOUT: return is_in_time(fw_future_task(future));
    case RACE: return FW_RACE(fw_delay(30), fw_future_task(future)) == 1;
    case THROUGH_A_CHILD: return is_in_time(awaits_a_load());
    case THROUGH_A_HANDLE: return is_in_time(fw_join_task(fw_start(loads()), 0));
    case PLAIN: fw_await(loads()); return true;
    default: FW_ALL(loads(), fw_delay(30)); return true;
    }
}

static FW_COROUTINE(loads_after_a_while, (way, chosen)) {
    fw_wait_seconds(1.005);
    note(load_by(chosen) ? "loaded" : "too slow");
}

/// Gives the scene's time when the skip is over.
static double skip_across_a_load(way chosen) {
    set_context("way %d", (int)chosen);
    fw_completer *completer;
    future = fw_future_create(0, NULL, &completer);
    fw_scope scene = fw_scope_create(FW_ROOT_SCOPE);
    double began = info_of(scene).time;
    fw_scope_start(scene, loads_after_a_while(chosen));
    fw_scope_start(scene, fw_delay(50));
    fw_scope_fast_forward(scene, 600);
    double skipped = info_of(scene).time - began;
    fw_complete(completer, NULL);
    update(1);
    CHECK_LOG("loaded");
    fw_scope_destroy(scene);
    fw_future_destroy(future);
    return skipped;
}

TEST(a_skip_ends_at_the_moment_that_a_timeout_or_a_race_depends_on_a_future) {
    for (way chosen = TIMEOUT; chosen < PLAIN; chosen++) {
        CHECK_NEAR(skip_across_a_load(chosen), 1.005, 1e-9);
    }
}

TEST(a_future_that_races_nothing_does_not_end_a_skip) {
    CHECK_NEAR(skip_across_a_load(PLAIN), 50, 1e-9);
    CHECK_NEAR(skip_across_a_load(IN_AN_ALL), 50, 1e-9);
}

static FW_COROUTINE(downloads, (fw_waker *, waker)) {
    *waker = fw_waker_make();
    CHECK(fw_note_load());
    fw_park(*waker, "a download");
    fw_wait_seconds(2);
}

static FW_COROUTINE(downloads_in_time, (fw_waker *, waker)) {
    note_time(is_in_time(downloads(waker)) ? "loaded" : "too slow");
}

TEST(a_load_that_the_user_notes_holds_skips_for_that_one_wait) {
    CHECK(!fw_note_load());
    fw_waker waker;
    fw_scope scene = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope_start(scene, downloads_in_time(&waker));
    for (int i = 0; i < 2; i++) fw_scope_fast_forward(scene, 600);
    CHECK(info_of(scene).time == 0);
    fw_wake(waker);
    fw_runner_flush(runner);
    fw_scope_fast_forward(scene, 600);
    CHECK_LOG("loaded@2");
}

TEST(a_race_with_a_load_outside_the_scope_does_not_end_its_skip) {
    fw_waker wakers[20];
    for (size_t i = 0; i < COUNT_OF(wakers); i++) fw_start(downloads_in_time(&wakers[i]));
    fw_runner_flush(runner);
    fw_scope scene = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope_start(scene, says_after("end", 5));
    fw_scope_fast_forward(scene, 600);
    CHECK_LOG("end@5");
}
