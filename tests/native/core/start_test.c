// The four ways to start, eager starts, restarts, and starts that cannot be served.
#include "actors.h"

typedef fw_handle start_call(fw_task task);

static FW_COROUTINE(starts_then_waits, (start_call *, start), (const fw_task *, child)) {
    start(*child);
    note("starter");
    fw_yield();
}

TEST(a_start_runs_later_in_this_update_and_outlives_its_starter) {
    fw_task child = repeats("child");
    fw_start(starts_then_waits(fw_start, &child));
    CHECK_LOG("");
    update(1);
    CHECK_LOG("starter child");
    update(2);
    CHECK_LOG("child child");
    CHECK_INT(fw_runner_count(runner), 1);
}

TEST(a_spawn_or_fork_runs_later_in_this_update_and_ends_with_its_starter) {
    start_call *calls[] = {fw_spawn, fw_fork};
    fw_task child = repeats("child");
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        fw_start(starts_then_waits(calls[i], &child));
        fw_start(says("other"));
        update(1);
        CHECK_LOG("starter other child");
        update(1);
        CHECK_LOG("");
        CHECK_INT(fw_runner_count(runner), 0);
    }
}

TEST(an_awaited_child_runs_next_and_then_its_awaiter) {
    fw_task child = says("child");
    fw_start(awaits(&child));
    fw_start(says("other"));
    update(1);
    CHECK_LOG("child awaited other");
}

TEST(what_the_host_starts_waits_for_the_next_update_or_flush) {
    for (int flushes = 0; flushes < 2; flushes++) {
        fw_start(says("started"));
        fw_spawn(says("spawned"));
        fw_fork(says("forked"));
        CHECK_LOG("");
        flushes ? fw_runner_flush(runner) : update(1);
        CHECK_LOG("started spawned forked");
    }
}

TEST(a_yield_in_a_first_turn_lasts_until_the_next_update) {
    fw_start(repeats("a"));
    update(1);
    CHECK_LOG("a");
}

TEST(only_a_fork_keeps_its_outcome) {
    fw_handle started = fw_start(gives(1, 0));
    fw_handle spawned = fw_spawn(gives(2, 0));
    fw_handle forked = fw_fork(gives(3, 0));
    update(5);
    fw_start(joins("start", started));
    fw_start(joins("spawn", spawned));
    fw_start(joins("fork", forked));
    fw_start(joins("again", forked));
    update(1);
    CHECK_LOG("start:STALE spawn:STALE fork=3 again:STALE");
}

static FW_COROUTINE(forks_and_forgets, (fw_handle *, fork)) {
    *fork = fw_fork(gives(1, 0));
    fw_yield();
}

TEST(a_kept_outcome_goes_when_its_starter_ends) {
    fw_handle fork;
    fw_start(forks_and_forgets(&fork));
    update(1);
    CHECK_STATE(fork, "kept");
    CHECK(!fw_is_running(fork));
    update(1);
    CHECK_STATE(fork, "free");
}

TEST(a_stop_drops_a_forks_outcome_whether_kept_or_to_come) {
    fw_handle kept = fw_fork(gives(1, 0));
    fw_handle running = fw_fork(gives(1, 5));
    update(1);
    CHECK(!fw_stop(kept));
    CHECK(fw_stop(running));
    CHECK_STATUS(fw_join(kept, FW_DISCARD, NULL), FW_STALE);
    CHECK_STATUS(fw_join(running, FW_DISCARD, NULL), FW_STALE);
}

TEST(an_eager_task_runs_to_its_first_wait_inside_the_start) {
    start_call *calls[] = {fw_start, fw_spawn, fw_fork};
    fw_task child = fw_eager(repeats("child"));
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        renew_runner((fw_runner_options){0});
        fw_start(starts_then_waits(calls[i], &child));
        update(1);
        CHECK_LOG("child starter");
        calls[i](fw_eager(says("outside")));
        CHECK_LOG("outside");
    }
}

TEST(an_eager_task_may_end_inside_its_start) {
    CHECK(!fw_is_running(fw_start(fw_eager(gives(1, 0)))));
    int value = 0;
    CHECK_STATUS(fw_join(fw_fork(fw_eager(gives(7, 0))), FW_OUT(value), NULL), FW_OK);
    CHECK_INT(value, 7);
}

static FW_COROUTINE(nests_eagerly, (int, depth)) {
    fw_handle self = fw_self();
    if (depth > 0) fw_spawn(fw_eager(nests_eagerly(depth - 1)));
    CHECK_INT(fw_self().id, self.id);
    note("%d", depth);
    yield_for_ever();
}

TEST(eager_starts_nest) {
    fw_start(fw_eager(nests_eagerly(3)));
    CHECK_LOG("0 1 2 3");
    CHECK_INT(fw_self().id, 0);
}

static void starts_eagerly(void *label) {
    fw_start(fw_eager(says(label)));
    note("asked");
}

static bool eager_predicate(void *state) {
    (void)state;
    starts_eagerly("predicate");
    return true;
}

static fw_step eager_step(void *state) {
    (void)state;
    starts_eagerly("step");
    return FW_STEP_DONE;
}

static void eager_hook(void *label) {
    if (fw_runner_frame(runner) == 2) starts_eagerly(label);
}

static FW_COROUTINE(starts_from_callbacks) {
    int unused = 0;
    fw_defer(starts_eagerly, "cleanup");
    fw_yield_until(FW_PREDICATE(eager_predicate, unused));
    fw_await(fw_task_step(eager_step, NULL, 0));
}

TEST(eager_is_ignored_in_a_predicate_a_step_a_cleanup_and_a_hook) {
    fw_runner_add_hooks(runner, &(fw_hooks){.after_update = eager_hook}, "hook");
    fw_start(starts_from_callbacks());
    update(2);
    CHECK_LOG("asked asked asked predicate step cleanup asked");
    update(1);
    CHECK_LOG("hook");
}

TEST(restart_stops_the_old_coroutine_and_stores_the_new_one) {
    fw_handle handle = FW_NO_HANDLE;
    fw_restart(&handle, idles("old"));
    update(1);
    fw_handle old = handle;
    fw_restart(&handle, says("new"));
    CHECK_LOG("~old");
    CHECK(!fw_is_running(old) && fw_is_running(handle));
    update(1);
    CHECK_LOG("new");
}

static FW_COROUTINE(switches_state, (fw_handle *, state), (int, left)) {
    note("%d:%d", left, state->id == fw_self().id);
    if (left > 0) fw_restart(state, fw_eager(switches_state(state, left - 1)));
    yield_for_ever();
}

TEST(a_coroutine_may_restart_its_own_handle) {
    fw_handle state = FW_NO_HANDLE;
    fw_restart(&state, fw_eager(switches_state(&state, 2)));
    CHECK_LOG("2:1 1:1 0:1");
    CHECK(fw_is_running(state));
    CHECK_INT(fw_runner_count(runner), 1);
}

TEST(a_start_beyond_the_limit_is_reported_and_gives_no_handle) {
    renew_runner((fw_runner_options){.max_coroutines = 1});
    fw_fork(gives(1, 0));
    note_lifetimes();
    CHECK_INT(fw_start(says("refused")).id, 0);
    fw_error error;
    fw_handle blamed;
    if (!CHECK(take_report(&error, &blamed))) return;
    CHECK_INT(error.code, FW_ERROR_LIMIT);
    CHECK_CONTAINS(error.message, "max_coroutines");
    CHECK_INT(blamed.id, 0);
    update(1);
    fw_start(says("served"));
    CHECK_LOG("-gives:OK +says");
}

static FW_COROUTINE(awaits_beyond_the_limit) {
    fw_error error;
    note_outcome("try", fw_try_await(says("refused"), FW_DISCARD, &error), 0, &error);
    fw_await(says("refused"));
    note("went on");
}

TEST(an_await_that_cannot_be_served_fails) {
    renew_runner((fw_runner_options){.max_coroutines = 1});
    fw_start(awaits_beyond_the_limit());
    update(1);
    CHECK_LOG("try!-1002");
    CHECK_REPORT(FW_ERROR_LIMIT, NULL);
}
