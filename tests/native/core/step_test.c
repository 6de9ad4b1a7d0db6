// Stackless coroutines: each core wait, results, failures and cleanups.
#include "actors.h"

typedef struct script script;

/// A coroutine whose first step is `first`, and whose second logs what came of it.
struct script {
    fw_step (*first)(script *self);
    const fw_task *child;
    fw_handle target;
    fw_waker *waker;
    fw_error *error;
    bool *flag;
    int value;
    bool began;
};

static fw_step run_script(void *state) {
    script *self = state;
    if (self->began) {
        note_outcome("step", fw_step_status(), self->value, self->error);
        return FW_STEP_DONE;
    }
    self->began = true;
    return self->first(self);
}

static fw_handle start_script(script state) {
    static fw_error error;
    state.error = &error;
    return fw_start(fw_named(fw_task_step(run_script, &state, sizeof state), "script"));
}

static fw_step counts(void *state) {
    CHECK_INT((uintptr_t)state % 16, 0);
    CHECK(fw_step_state(fw_self()) == state);
    int *left = state;
    note("%d", *left);
    return --*left > 0 ? FW_STEP_YIELD : FW_STEP_DONE;
}

TEST(a_step_runs_once_per_update_on_a_copy_of_its_state_and_needs_no_stack) {
    int left = 9;
    fw_handle handle = fw_start(fw_task_step(counts, &left, sizeof left));
    update(2);
    CHECK_INT(left, 9);
    CHECK_INT(slot_of(handle).stack_size, 0);
    *(int *)fw_step_state(handle) = 1;
    update(2);
    CHECK_LOG("9 8 1");
    CHECK(fw_step_state(handle) == NULL);
}

TEST(steps_and_bodies_share_one_order_and_a_step_may_be_eager) {
    int left = 3;
    fw_start(repeats("a"));
    fw_start(fw_eager(fw_task_step(counts, &left, sizeof left)));
    fw_start(repeats("b"));
    update(2);
    CHECK_LOG("3 a b 2 a b 1");
}

static fw_step outlast(script *self) {
    return fw_step_handle(self->target);
}

TEST(a_step_waits_for_a_handle_and_not_at_all_for_a_stale_one) {
    start_script((script){outlast, .target = fw_start(gives(1, 1)), .value = 1});
    start_script((script){outlast, .value = 2});
    fw_start(repeats("frame"));
    update(2);
    CHECK_LOG("step=2 frame frame step=1");
}

static fw_step until_set(script *self) {
    return fw_step_until(FW_PREDICATE(is_set, self->flag));
}

TEST(a_step_waits_for_a_predicate) {
    bool flag = false;
    start_script((script){until_set, .flag = &flag});
    update(3);
    CHECK_LOG("");
    flag = true;
    update(1);
    CHECK_LOG("step=0");
}

static fw_step park(script *self) {
    *self->waker = fw_waker_make();
    return fw_step_park(*self->waker, "the bell");
}

TEST(a_step_parks) {
    fw_waker waker;
    fw_handle handle = start_script((script){park, .waker = &waker});
    update(3);
    CHECK_CONTAINS(wait_of(handle), "the bell");
    fw_wake(waker);
    fw_runner_flush(runner);
    CHECK_LOG("step=0");
}

static fw_step await_child(script *self) {
    return fw_step_await(*self->child, FW_OUT(self->value));
}

TEST(a_step_awaits_a_child_and_fails_if_that_fails_or_is_stopped) {
    fw_task children[] = {gives(7, 0), fails(8, 0), gives(9, 5)};
    fw_handle last;
    for (int i = 0; i < 3; i++) last = start_script((script){await_child, .child = &children[i]});
    update(1);
    fw_stop(slot_of(last).awaiting);
    update(1);
    CHECK_LOG("step=7");
    CHECK_REPORT(8, "fails <- script");
    CHECK_REPORT(FW_ERROR_STOPPED, "script");
    CHECK_INT(fw_runner_count(runner), 0);
}

static fw_step try_child(script *self) {
    return fw_step_try_await(*self->child, FW_OUT(self->value), self->error);
}

TEST(a_step_tries_a_child) {
    fw_task children[] = {gives(7, 0), fails(8, 0)};
    for (int i = 0; i < 2; i++) start_script((script){try_child, .child = &children[i]});
    update(1);
    CHECK_LOG("step=7 step!8");
}

static fw_step join_target(script *self) {
    return fw_step_join(self->target, FW_OUT(self->value), self->error);
}

TEST(a_step_joins_what_is_kept_stale_or_running) {
    start_script((script){join_target, .target = fw_fork(gives(7, 0))});
    start_script((script){join_target, .target = FW_NO_HANDLE});
    start_script((script){join_target, .target = fw_start(fails(8, 1))});
    update(2);
    CHECK_LOG("step=7 step:STALE step!8");
}

static fw_step returns_or_fails(void *state) {
    int value = *(int *)state;
    note_end("step");
    return value > 0 ? fw_step_return(&value, sizeof value) : fw_step_fail(value, "got %d", value);
}

TEST(a_step_gives_a_result_or_a_failure_after_its_cleanups) {
    for (int value = -1; value <= 1; value += 2) {
        fw_task task = fw_task_step(returns_or_fails, &value, sizeof value);
        fw_start(joins("got", fw_fork(fw_with_result(task, sizeof value))));
    }
    update(1);
    CHECK_LOG("~step got!-1 ~step got=1");
    CHECK_REPORT(-1, "step");
}

static fw_step rethrow(script *self) {
    CHECK_STATUS(fw_join(self->target, FW_DISCARD, self->error), FW_FAILED);
    return fw_step_fail_with(self->error);
}

TEST(a_step_passes_on_an_error_that_it_received) {
    start_script((script){rethrow, .target = fw_fork(fails(8, 0))});
    update(1);
    CHECK_REPORT(8, "fails");
    CHECK_REPORT(8, "fails <- script");
}

static fw_step give_up(script *self) {
    fw_spawn(*self->child);
    return FW_STEP_STOPPED;
}

TEST(a_step_owns_its_children_and_may_end_as_stopped) {
    fw_task child = says("never");
    start_script((script){give_up, .child = &child});
    note_lifetimes();
    update(1);
    CHECK_LOG("+says -says:STOPPED -script:STOPPED");
}

static fw_step stop_then_join(script *self) {
    note_end("step");
    fw_stop(fw_self());
    note("%d", self->value);
    return join_target(self);
}

TEST(a_step_that_stops_itself_keeps_its_state_and_its_wait_takes_nothing) {
    fw_handle kept = fw_fork(gives(7, 0));
    start_script((script){stop_then_join, .target = kept, .value = 5});
    update(2);
    CHECK_LOG("~step 5");
    CHECK_STATE(kept, "kept");
}

static fw_step descends(void *state) {
    int *depth = state;
    if (*depth <= 0) return FW_STEP_DONE;
    int below = *depth - 1;
    *depth = 0;
    return fw_step_await(fw_task_step(descends, &below, sizeof below), FW_DISCARD);
}

TEST(a_chain_of_100000_steps_needs_no_recursion) {
    int depth = 100000;
    fw_start(fw_task_step(descends, &depth, sizeof depth));
    update(1);
    CHECK_INT(fw_inspect_runner(runner).started, 100001);
    CHECK_INT(fw_runner_count(runner), 0);
}

static void note_destroy(fw_frame *frame) {
    (void)frame;
    note("destroy");
}

static const fw_frame_type waiving_type = {.name = "waiving", .destroy = note_destroy};

static fw_step waives(void *cleanups) {
    for (int i = 0; i < *(int *)cleanups; i++) fw_defer(note_cleanup, "cleanup");
    note("%s", fw_waive_ending() ? "waived" : "refused");
    return FW_STEP_DONE;
}

TEST(a_step_may_waive_its_one_cleanup_and_its_destroy_but_no_more) {
    for (int cleanups = 1; cleanups <= 2; cleanups++) {
        fw_start(fw_with_frame(fw_task_step(waives, &cleanups, sizeof cleanups), &waiving_type));
    }
    update(1);
    CHECK_LOG("waived refused cleanup cleanup destroy");
    CHECK_INT(fw_runner_count(runner), 0);
}

static FW_COROUTINE(has_a_branch_and_a_fork_that_waive) {
    fw_task task = fw_with_frame(fw_task_step(waives, &(int){1}, sizeof(int)), &waiving_type);
    fw_handle branch;
    fw_watch *watch;
    CHECK_STATUS(fw_fork_branch(&task, &branch, &watch, NULL), FW_OK);
    fw_handle fork = fw_fork(task);
    fw_yield();
    CHECK_STATUS(fw_join(branch, FW_DISCARD, NULL), FW_OK);
    note("joined");
    fw_watch_end(watch);
    CHECK_STATUS(fw_join(fork, FW_DISCARD, NULL), FW_OK);
}

TEST(a_branch_may_waive_its_ending_but_a_fork_may_not) {
    fw_start(has_a_branch_and_a_fork_that_waive());
    update(2);
    CHECK_LOG("waived refused cleanup joined destroy");
}
