// A handle as a branch, when its coroutine is stopped. For a start or a spawn that is only an end.
// For a fork, or where the result is wanted, it is a failure.
#include "cast.h"

typedef enum origin { START, SPAWN, FORK } origin;
typedef enum shape { ALONE, IN_ALL, IN_RACE, IN_TIMEOUT, NESTED, SHAPES } shape;
typedef enum moment { BEFORE_THE_WAIT, DURING_THE_WAIT } moment;

typedef struct plan {
    origin origin;
    moment stopped;
    size_t size;
    shape shape;
} plan;

static FW_COROUTINE(waits_by, (plan, how)) {
    static fw_handle (*const starts[])(fw_task) = {fw_start, fw_spawn, fw_fork};
    static fw_handle target;
    target = starts[how.origin](gives_after(99, 1));
    if (how.stopped == BEFORE_THE_WAIT) {
        fw_stop(target);
    } else {
        fw_start(acts_after(1, fw_stop, &target));
    }
    fw_task join = fw_join_task(target, how.size);
    switch (how.shape) {
    case ALONE: fw_await(join); break;
    case IN_ALL: FW_ALL(join, fw_delay(0.5)); break;
    case IN_RACE: CHECK_INT(FW_RACE(fw_delay(9), join), 1); break;
    case IN_TIMEOUT: fw_await(fw_timeout_task(9, &join)); break;
    default: FW_RACE(fw_all_task(&join, 1), fw_delay(9)); break;
    }
    note("went on");
}

/// A `code` of 0 says that the waiter goes on.
static void check_each_shape(origin from, moment stopped, size_t size, int code) {
    for (int each = 0; each < SHAPES; each++) {
        set_context("origin %d, moment %d, size %zu, shape %d", from, stopped, size, each);
        fw_start(waits_by((plan){from, stopped, size, (shape)each}));
        update_by(8, 0.25);
        CHECK_LOG(code ? "" : "went on");
        if (code) CHECK_REPORT(code, NULL);
        CHECK_INT(pending_reports(), 0);
        CHECK_INT(fw_runner_count(runner), 0);
    }
}

TEST(the_stop_of_a_start_or_a_spawn_is_only_its_end_before_the_wait_or_during_it) {
    check_each_shape(START, BEFORE_THE_WAIT, 0, 0);
    check_each_shape(START, DURING_THE_WAIT, 0, 0);
    check_each_shape(SPAWN, BEFORE_THE_WAIT, 0, 0);
    check_each_shape(SPAWN, DURING_THE_WAIT, 0, 0);
}

TEST(a_wait_for_the_result_of_a_stopped_start_or_spawn_fails) {
    check_each_shape(START, DURING_THE_WAIT, sizeof(int), FW_ERROR_STOPPED);
    check_each_shape(SPAWN, DURING_THE_WAIT, sizeof(int), FW_ERROR_STOPPED);
    // A stale handle cannot say how its coroutine ended.
    check_each_shape(START, BEFORE_THE_WAIT, sizeof(int), FW_ERROR_STALE);
    check_each_shape(SPAWN, BEFORE_THE_WAIT, sizeof(int), FW_ERROR_STALE);
}

TEST(the_stop_of_a_joined_fork_is_a_failure_with_or_without_its_result) {
    check_each_shape(FORK, DURING_THE_WAIT, 0, FW_ERROR_STOPPED);
    check_each_shape(FORK, DURING_THE_WAIT, sizeof(int), FW_ERROR_STOPPED);
}

static FW_COROUTINE(asks_for_statuses) {
    static fw_handle fork;
    for (int each = 0; each < SHAPES; each++) {
        set_context("shape %d", each);
        fork = fw_fork(gives_after(99, 1));
        fw_start(acts_after(0.25, fw_stop, &fork));
        fw_task join = fw_join_task(fork, 0);
        fw_branch branch = {each == NESTED ? fw_all_task(&join, 1) : join, FW_DISCARD};
        fw_error error = {0};
        fw_status status = each == ALONE        ? fw_try_await(join, FW_DISCARD, &error)
                           : each == IN_ALL     ? fw_all(&branch, 1, &error)
                           : each == IN_TIMEOUT ? fw_timeout(9, join, FW_DISCARD, &error)
                                                : fw_race(&branch, 1, NULL, &error);
        CHECK_STATUS(status, FW_STOPPED);
        CHECK_INT(error.code, FW_ERROR_STOPPED);
    }
    note("went on");
}

TEST(calls_that_give_a_status_give_stopped_for_a_stopped_fork_and_nothing_is_reported) {
    fw_start(asks_for_statuses());
    update_by(12, 0.25);
    CHECK_LOG("went on");
}

static FW_COROUTINE(enemy, (double, seconds)) {
    fw_wait_seconds(seconds);
    fw_scope_destroy(fw_scope_current());
}

static FW_COROUTINE(waves) {
    for (int wave = 0; wave < 2; wave++) {
        fw_handle first = fw_scope_start(fw_scope_create(FW_ROOT_SCOPE), enemy(1));
        fw_handle second = fw_scope_start(fw_scope_create(FW_ROOT_SCOPE), enemy(2));
        FW_ALL(fw_join_task(first, 0), fw_join_task(second, 0));
        note_time("cleared");
    }
}

TEST(a_wave_goes_on_when_each_enemy_has_destroyed_its_own_scope) {
    fw_start(waves());
    play(5, 0.25);
    CHECK_LOG("cleared@2 cleared@4");
}

static FW_COROUTINE(waits_in_every_way) {
    fw_handle fork = fw_fork(fw_delay(9)), started = fw_start(fw_delay(9));
    FW_ALL(fw_join_task(fork, 0), fw_join_task(started, 0),
           FW_TIMEOUT_TASK(5, sleeper("never", 9)));
    note("never");
}

TEST(stopping_or_destroying_a_scope_reports_nothing) {
    for (int destroys = 0; destroys <= 1; destroys++) {
        fw_scope scope = fw_scope_create(FW_ROOT_SCOPE);
        fw_scope_start(fw_scope_create(scope), waits_in_every_way());
        update(1);
        (destroys ? fw_scope_destroy : fw_scope_stop)(scope);
        update(1);
        CHECK_LOG("");
        CHECK_INT(fw_runner_count(runner), 0);
        CHECK_INT(pending_reports(), 0);
    }
}

static FW_COROUTINE(waits_again, (fw_handle, ended), (int, way), (int *, rounds)) {
    for (; *rounds < 1000; ++*rounds) {
        switch (way) {
        case 0: fw_wait_for(ended); break;
        case 1: CHECK_STATUS(fw_join_any(&ended, 1, NULL, FW_DISCARD, NULL), FW_STALE); break;
        case 2: fw_await(fw_join_task(ended, 0)); break;
        default: FW_RACE(fw_join_task(ended, 0), fw_delay(1)); break;
        }
    }
}

TEST(no_loop_of_waits_on_a_stopped_coroutine_can_hang_an_update) {
    for (int way = 0; way < 4; way++) {
        set_context("way %d", way);
        renew_runner((fw_runner_options){.max_wakes = 10});
        int rounds = 0;
        fw_handle ended = fw_start(fw_delay(1));
        fw_stop(ended);
        fw_start(waits_again(ended, way, &rounds));
        update(1);
        int first = rounds;
        CHECK(first > 0 && first <= 10);
        update(1);
        CHECK(rounds > first);
        CHECK_WARNING(FW_WARNING_WAKE_LIMIT, "");
    }
}
