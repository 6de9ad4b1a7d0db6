// Scopes as clocks: pause and scale.
#include "cast.h"

static FW_COROUTINE(reads_its_clocks) {
    for (;;) {
        note("%g+%g/%g+%g", fw_time(), fw_delta_time(), fw_time_unscaled(),
             fw_delta_time_unscaled());
        fw_yield();
    }
}

TEST(a_scopes_clock_starts_at_its_parents_time_and_scales_multiply) {
    fw_scope level = fw_scope_create(FW_ROOT_SCOPE);
    fw_set_time_scale(2);
    fw_scope_set_time_scale(level, 3);
    update_by(1, 1);
    fw_scope enemy = fw_scope_create(level);
    fw_scope_set_time_scale(enemy, 0.25);
    fw_scope_start(enemy, reads_its_clocks());
    update_by(2, 1);
    CHECK_LOG("6+1.5/1+1 9+1.5/3+1");
    CHECK(fw_time() == 6);
}

TEST(a_pause_freezes_every_kind_of_timer_in_nested_scopes_too) {
    fw_scope level = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope enemy = fw_scope_create(level);
    fw_scope_start(enemy, sleeper("scaled", 3));
    fw_scope_start(enemy, unscaled_sleeper("unscaled", 3));
    fw_scope_start(enemy, frame_sleeper("frames", 3));
    fw_start(sleeper("outside", 3));
    update_by(2, 1);
    CHECK(fw_scope_pause(level));
    update_by(10, 1);
    CHECK_LOG("outside@3");
    CHECK(fw_scope_resume(level));
    update_by(2, 1);
    CHECK_LOG("scaled@13 unscaled@13 frames@14");
}

TEST(a_paused_scope_runs_nothing_and_its_time_stands_still) {
    fw_scope scope = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope_start(scope, reads_its_clocks());
    update_by(1, 1);
    fw_scope_pause(scope);
    fw_scope_start(fw_scope_create(scope), sleeper("latecomer", 0));
    update_by(5, 1);
    CHECK_LOG("0+1/0+1");
    fw_scope_resume(scope);
    update_by(2, 1);
    CHECK_LOG("2+1/2+1 latecomer@8 3+1/3+1");
}

TEST(the_pauses_of_a_scope_its_parent_and_a_coroutine_are_independent) {
    fw_scope outer = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope inner = fw_scope_create(outer);
    fw_handle handle = fw_scope_start(inner, chatter("runs"));
    for (int pauses = 7; pauses >= 0; pauses--) {
        (pauses & 1 ? fw_scope_pause : fw_scope_resume)(outer);
        (pauses & 2 ? fw_scope_pause : fw_scope_resume)(inner);
        (pauses & 4 ? fw_pause : fw_resume)(handle);
        update(1);
        CHECK_LOG(pauses ? "" : "runs");
    }
}

TEST(a_scale_set_during_a_pause_applies_afterwards) {
    fw_scope scope = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope_start(scope, sleeper("a", 4));
    update_by(1, 1);
    fw_scope_pause(scope);
    fw_scope_set_time_scale(scope, 2);
    update_by(3, 1);
    fw_scope_resume(scope);
    update_by(3, 1);
    CHECK_LOG("a@6");
}

static FW_COROUTINE(pauses_its_own_scope) {
    fw_scope_set_time_scale(fw_scope_current(), 2);
    fw_scope_pause(fw_scope_current());
    note("paused");
    fw_wait_seconds(2);
    note_frame("on");
}

TEST(a_member_may_pause_and_scale_its_own_scope) {
    fw_scope scope = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope_start(scope, pauses_its_own_scope());
    update_by(5, 1);
    fw_scope_resume(scope);
    update_by(1, 1);
    CHECK_LOG("paused on@6");
}

TEST(timers_of_different_scopes_wake_in_the_order_that_their_deadlines_passed) {
    fw_scope fast = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope slow = fw_scope_create(fast);
    fw_scope_set_time_scale(fast, 10);
    fw_scope_set_time_scale(slow, 0.01);
    fw_scope_start(slow, sleeper("fourth", 0.04));
    fw_scope_start(fast, sleeper("second", 3));
    fw_start(sleeper("third", 0.3));
    fw_scope_start(fast, sleeper("fifth", 5));
    fw_scope_start(slow, sleeper("first", 0.01));
    update_by(2, 1);
    CHECK_LOG("first@1 second@1 third@1 fourth@1 fifth@1");
}

// A random tree of scopes, against clocks that are simply added up in every update.

enum { SCOPES = 24 };

typedef struct plain_clock {
    fw_scope scope;
    int parent;
    bool paused;
    double scale, rate, now;
    double deadline; ///< Of the scope's one member. Zero before its first wait.
} plain_clock;

static uint32_t random_below(uint32_t bound) {
    static uint32_t seed = 2024;
    seed = seed * 1664525 + 1013904223;
    return (seed >> 16) % bound;
}

static fw_step step_restless(void *state) {
    plain_clock *clock = *(plain_clock **)state;
    CHECK_NEAR(fw_time(), clock->deadline, 1e-6);
    CHECK(clock->now >= clock->deadline);
    double seconds = (1 + random_below(32)) / 8.0;
    clock->deadline += seconds;
    return fw_step_seconds(seconds);
}

static void change_one_at_random(plain_clock *clocks) {
    static const double scales[] = {0, 0.5, 1, 1, 2, 3};
    plain_clock *clock = &clocks[random_below(SCOPES)];
    clock->scale = scales[random_below(COUNT_OF(scales))];
    clock->paused = random_below(8) == 0;
    fw_scope_set_time_scale(clock->scope, clock->scale);
    (clock->paused ? fw_scope_pause : fw_scope_resume)(clock->scope);
}

TEST(timers_are_neither_early_nor_late_under_random_pauses_and_scales) {
    plain_clock clocks[SCOPES];
    for (int i = 0; i < SCOPES; i++) {
        plain_clock *clock = &clocks[i];
        *clock = (plain_clock){.parent = i ? (int)random_below((uint32_t)i) : 0, .scale = 1};
        clock->scope = i ? fw_scope_create(clocks[clock->parent].scope) : FW_ROOT_SCOPE;
        fw_scope_start(clock->scope, fw_task_step(step_restless, &clock, sizeof(plain_clock *)));
    }
    for (int frame = 0; frame < 5000; frame++) {
        for (int i = 0; i < SCOPES; i++) {
            plain_clock *clock = &clocks[i];
            clock->rate = (clock->paused ? 0 : clock->scale) * (i ? clocks[clock->parent].rate : 1);
            clock->now += clock->rate / 4;
        }
        update_by(1, 0.25);
        for (int i = 0; i < SCOPES; i++) {
            if (!CHECK(clocks[i].now < clocks[i].deadline)) return;
        }
        change_one_at_random(clocks);
    }
}

TEST(timers_and_pauses_work_in_every_one_of_many_nested_scopes) {
    enum { DEPTH = 2000 };
    fw_scope scope = FW_ROOT_SCOPE;
    fw_scope middle = FW_NO_SCOPE;
    for (int depth = 0; depth < DEPTH; depth++) {
        scope = fw_scope_create(scope);
        if (depth == DEPTH / 2) middle = scope;
        fw_scope_start(scope, fw_delay(2));
    }
    update_by(1, 1);
    fw_scope_pause(middle);
    update_by(2, 1);
    CHECK_INT(fw_runner_count(runner), DEPTH / 2);
    fw_scope_resume(middle);
    update_by(1, 0.5);
    CHECK_INT(fw_runner_count(runner), DEPTH / 2);
    update_by(1, 0.5);
    CHECK_INT(fw_runner_count(runner), 0);
}
