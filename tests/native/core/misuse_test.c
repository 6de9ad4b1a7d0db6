// Each misuse names the call and the cause, does nothing, and leaves the runner sound.
#include "actors.h"

#include <math.h>

static void check_runner_is_sound(void) {
    take_log();
    fw_start(says("sound"));
    update(1);
    CHECK_CONTAINS(take_log(), "sound");
}

TEST(a_call_with_no_active_runner_is_misuse) {
    const char *cause = "no active runner";
    fw_handle handle = fw_start(gives(1, 9));
    fw_runner_activate(NULL);
    CHECK_INT(fw_start(says("never")).id, 0);
    CHECK_MISUSE("fw_start", cause);
    CHECK_INT(fw_spawn(says("never")).id, 0);
    CHECK_MISUSE("fw_spawn", cause);
    CHECK_INT(fw_fork(says("never")).id, 0);
    CHECK_MISUSE("fw_fork", cause);
    fw_restart(&handle, says("never"));
    CHECK_MISUSE("fw_restart", cause);
    CHECK(!fw_stop(handle));
    CHECK_MISUSE("fw_stop", cause);
    CHECK(!fw_pause(handle));
    CHECK_MISUSE("fw_pause", cause);
    CHECK(!fw_is_running(handle));
    CHECK_MISUSE("fw_is_running", cause);
    CHECK_STATUS(fw_join(handle, FW_DISCARD, NULL), FW_MISUSE);
    CHECK_MISUSE("fw_join", cause);
    fw_yield();
    CHECK_MISUSE("fw_yield", cause);
    CHECK_INT(fw_self().id, 0);
    fw_runner_activate(runner);
    CHECK(fw_is_running(handle));
    check_runner_is_sound();
}

static fw_handle bystander;

static void tries_every_wait(void *cause) {
    bool *flag = NULL;
    uint64_t started = fw_inspect_runner(runner).started;
    fw_yield();
    CHECK_MISUSE("fw_yield", cause);
    fw_yield_handle(bystander);
    CHECK_MISUSE("fw_yield_handle", cause);
    fw_yield_until(FW_PREDICATE(is_set, flag));
    CHECK_MISUSE("fw_yield_until", cause);
    fw_park((fw_waker){0}, "never");
    CHECK_MISUSE("fw_park", cause);
    fw_await(says("never"));
    CHECK_MISUSE("fw_await", cause);
    CHECK_INT(FW_AWAIT(int, gives(1, 0)), 0);
    CHECK_MISUSE("FW_AWAIT", cause);
    CHECK_STATUS(fw_try_await(says("never"), FW_DISCARD, NULL), FW_MISUSE);
    CHECK_MISUSE("fw_try_await", cause);
    CHECK_INT(fw_inspect_runner(runner).started, started);
}

static void tries_to_drive_the_runner(void *unused) {
    (void)unused;
    uint64_t frame = fw_runner_frame(runner);
    fw_runner_update(runner, 1);
    CHECK_MISUSE("fw_runner_update", "inside");
    fw_runner_flush(runner);
    CHECK_MISUSE("fw_runner_flush", "inside");
    fw_runner_destroy(runner);
    CHECK_MISUSE("fw_runner_destroy", "inside");
    CHECK_INT(fw_runner_frame(runner), frame);
}

static void misbehaves(void *place) {
    tries_every_wait(place);
    tries_to_drive_the_runner(NULL);
    note("tried");
}

static void misbehaves_and_joins(void *place) {
    CHECK_STATUS(fw_join(bystander, FW_DISCARD, NULL), FW_MISUSE);
    CHECK_MISUSE("fw_join", place);
    misbehaves(place);
}

static void check_misbehaviour_is_refused(void) {
    bystander = fw_start(gives(1, 9));
    update(2);
    CHECK_LOG("tried");
    check_runner_is_sound();
}

TEST(a_wait_outside_a_coroutine_is_misuse) {
    bystander = fw_start(gives(1, 9));
    tries_every_wait("outside a coroutine");
    check_runner_is_sound();
}

static bool misbehaving_predicate(void *state) {
    (void)state;
    misbehaves_and_joins("predicate");
    return true;
}

static FW_COROUTINE(waits_on_misbehaviour) {
    int unused = 0;
    fw_yield_until(FW_PREDICATE(misbehaving_predicate, unused));
}

TEST(a_predicate_may_not_wait_or_drive_the_runner) {
    fw_start(waits_on_misbehaviour());
    check_misbehaviour_is_refused();
}

TEST(a_cleanup_may_not_wait_or_drive_the_runner) {
    fw_defer_on(fw_start(gives(1, 0)), misbehaves_and_joins, "cleanup");
    check_misbehaviour_is_refused();
}

static FW_COROUTINE(pops_misbehaviour) {
    fw_defer(misbehaves_and_joins, "cleanup");
    fw_defer_pop(true);
}

TEST(nor_may_a_cleanup_that_a_body_pops) {
    fw_start(pops_misbehaviour());
    check_misbehaviour_is_refused();
}

static fw_step misbehaving_step(void *state) {
    (void)state;
    misbehaves_and_joins("step");
    return FW_STEP_DONE;
}

TEST(a_step_may_not_wait_or_drive_the_runner) {
    fw_start(fw_task_step(misbehaving_step, NULL, 0));
    check_misbehaviour_is_refused();
}

static void misbehaving_hook(void *user, fw_handle handle, fw_handle parent) {
    (void)user, (void)handle;
    if (!parent.id) return;
    CHECK_STATUS(fw_join(bystander, FW_DISCARD, NULL), FW_PENDING);
    misbehaves("hook");
}

static FW_COROUTINE(starts_one) {
    fw_start(gives(1, 0));
}

TEST(a_hook_may_not_wait_or_drive_the_runner_even_on_a_coroutines_stack) {
    fw_runner_add_hooks(runner, &(fw_hooks){.started = misbehaving_hook}, NULL);
    fw_start(starts_one());
    check_misbehaviour_is_refused();
}

TEST(the_runner_may_not_be_driven_from_a_body_or_from_inside_a_start_or_stop) {
    fw_start(fw_task_call(tries_to_drive_the_runner, NULL));
    fw_start(fw_eager(fw_task_call(tries_to_drive_the_runner, NULL)));
    fw_handle handle = fw_start(says("never"));
    fw_defer_on(handle, tries_to_drive_the_runner, NULL);
    fw_stop(handle);
    check_runner_is_sound();
}

static FW_COROUTINE(waits_on_the_wrong_runner, (fw_runner *, other)) {
    fw_runner_activate(other);
    fw_yield();
    CHECK_MISUSE("fw_yield", "runner");
    fw_runner_activate(runner);
    note("went on");
}

TEST(a_wait_while_another_runner_is_active_is_misuse) {
    fw_runner *other = fw_runner_create(NULL);
    fw_runner_start(runner, waits_on_the_wrong_runner(other));
    update(1);
    CHECK_LOG("went on");
    fw_runner_destroy(other);
}

static FW_COROUTINE(waits_for_itself) {
    CHECK_STATUS(fw_join(fw_self(), FW_DISCARD, NULL), FW_MISUSE);
    CHECK_MISUSE("fw_join", "itself");
    fw_yield_handle(fw_self());
    CHECK_MISUSE("fw_yield_handle", "itself");
    note("went on");
}

TEST(joining_oneself_is_misuse_and_not_a_hang) {
    fw_start(waits_for_itself());
    update(1);
    CHECK_LOG("went on");
}

static FW_COROUTINE(gets_sizes_wrong) {
    char small = 'x';
    CHECK_STATUS(fw_try_await(gives(1, 0), FW_OUT(small), NULL), FW_MISUSE);
    CHECK_MISUSE("fw_try_await", "size");
    CHECK_STATUS(fw_try_await(says("never"), FW_OUT(small), NULL), FW_MISUSE);
    CHECK_MISUSE("fw_try_await", "says");
    (void)FW_AWAIT(long long, gives(1, 0));
    CHECK_MISUSE("FW_AWAIT", "size");
    fw_handle fork = fw_fork(fw_eager(gives(7, 0)));
    CHECK_STATUS(fw_join(fork, FW_OUT(small), NULL), FW_MISUSE);
    CHECK_MISUSE("fw_join", "size");
    CHECK(small == 'x');
    fw_await(joins("still kept", fork));
}

TEST(a_wrong_result_size_is_misuse_and_loses_nothing) {
    fw_start(gets_sizes_wrong());
    update(1);
    CHECK_LOG("still kept=7");
}

TEST(a_dt_that_is_nan_or_infinite_is_misuse) {
    const double bad[] = {NAN, INFINITY, -INFINITY};
    fw_start(says("never"));
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        update_by(1, bad[i]);
        CHECK_MISUSE("fw_runner_update", "dt");
    }
    CHECK_INT(fw_runner_frame(runner), 0);
    CHECK_LOG("");
    check_runner_is_sound();
}

static void spawns_and_forks(void *unused) {
    (void)unused;
    CHECK_INT(fw_spawn(says("never")).id, 0);
    CHECK_MISUSE("fw_spawn", "cleanup");
    CHECK_INT(fw_fork(says("never")).id, 0);
    CHECK_MISUSE("fw_fork", "cleanup");
    note("tried");
}

TEST(a_cleanup_may_not_spawn_or_fork) {
    fw_defer_on(fw_start(gives(1, 0)), spawns_and_forks, NULL);
    check_misbehaviour_is_refused();
}

TEST(calls_about_the_calling_coroutine_need_one) {
    CHECK(!fw_defer(note_cleanup, "never"));
    CHECK_MISUSE("fw_defer", "outside a coroutine");
    fw_defer_pop(true);
    CHECK_MISUSE("fw_defer_pop", "outside a coroutine");
    CHECK(fw_alloc(1) == NULL);
    CHECK_MISUSE("fw_alloc", "outside a coroutine");
    CHECK(!fw_wake(fw_waker_make()));
    CHECK_MISUSE("fw_waker_make", "outside a coroutine");
    CHECK_LOG("");
}

static FW_COROUTINE(fumbles, (const fw_waker *, foreign)) {
    fw_defer_pop(true);
    CHECK_MISUSE("fw_defer_pop", "cleanup");
    fw_park(*foreign, "not mine");
    CHECK_MISUSE("fw_park", "waker");
    CHECK_INT(fw_step_handle(FW_NO_HANDLE), FW_STEP_REFUSED);
    CHECK_MISUSE("fw_step_handle", "step");
    note("tried");
}

TEST(a_body_may_not_pop_nothing_use_anothers_waker_or_make_a_steps_wait) {
    fw_waker waker;
    fw_start(sleeps("never", &waker));
    fw_start(fumbles(&waker));
    check_misbehaviour_is_refused();
}

static fw_step returns_too_little(void *state) {
    if (++*(int *)state == 1) return fw_step_return("x", 1);
    return fw_step_return(state, sizeof(int));
}

TEST(a_step_whose_call_was_refused_runs_again_in_the_next_update) {
    int steps = 0;
    fw_task task = fw_task_step(returns_too_little, &steps, sizeof steps);
    fw_start(joins("steps", fw_start(fw_with_result(task, sizeof steps))));
    update(1);
    CHECK_MISUSE("fw_step_return", "size");
    update(1);
    CHECK_LOG("steps=2");
}

TEST(step_state_over_64_bytes_and_an_empty_task_are_misuse) {
    char state[FW_MAX_ARGUMENTS + 1] = {0};
    fw_task task = fw_task_step(misbehaving_step, state, sizeof state);
    CHECK_MISUSE("fw_task_step", "64");
    CHECK_INT(fw_start(task).id, 0);
    CHECK_MISUSE("fw_start", "task");
    check_runner_is_sound();
}
