// Hooks: what fires when, and attaching and detaching sets.
#include "actors.h"

static void note_parent(void *user, fw_handle handle, fw_handle parent) {
    (void)user;
    CHECK_INT(fw_self().id, 0);
    note("%s<%s", slot_of(handle).name, parent.id ? slot_of(parent).name : "none");
}

static FW_COROUTINE(mother) {
    fw_start(fw_named(gives(1, 0), "start"));
    fw_spawn(fw_named(gives(1, 0), "spawn"));
    fw_fork(fw_named(gives(1, 0), "fork"));
    note("returned");
    fw_await(fw_named(gives(1, 0), "await"));
    fw_yield();
}

TEST(started_fires_inside_the_call_with_the_parent_for_staged_coroutines_too) {
    fw_runner_add_hooks(runner, &(fw_hooks){.started = note_parent}, NULL);
    fw_start(mother());
    CHECK_LOG("mother<none");
    update(1);
    CHECK_LOG("start<mother spawn<mother fork<mother returned await<mother");
}

TEST(each_started_gets_one_finished_with_the_status) {
    note_lifetimes();
    fw_fork(fw_eager(gives(1, 0)));
    fw_start(fw_eager(fails(2, 0)));
    fw_stop(fw_start(says("never")));
    fw_start(repeats("never"));
    destroy_runner();
    CHECK_LOG("+gives -gives:OK +fails -fails:FAILED +says -says:STOPPED "
              "+repeats -repeats:STOPPED");
    CHECK_REPORT(2, "fails");
}

static void note_before(void *user, double dt) {
    note("%s:%g@%d", (const char *)user, dt, (int)fw_runner_frame(runner));
}

TEST(update_hooks_surround_the_frame_in_the_order_they_were_attached) {
    fw_hooks hooks = {.before_update = note_before, .after_update = note_cleanup};
    fw_runner_add_hooks(runner, &hooks, "a");
    fw_runner_add_hooks(runner, &hooks, "b");
    hooks = (fw_hooks){0};
    fw_start(says("body"));
    update_by(1, 0.5);
    fw_runner_flush(runner);
    CHECK_LOG("a:0.5@1 b:0.5@1 body a b");
}

static void starts_and_wakes(void *waker, double dt) {
    (void)dt;
    fw_start(says("started"));
    fw_wake(*(fw_waker *)waker);
}

TEST(what_before_update_starts_or_wakes_runs_in_that_update) {
    fw_waker waker;
    fw_start(sleeps("woken", &waker));
    update(1);
    uint32_t id =
        fw_runner_add_hooks(runner, &(fw_hooks){.before_update = starts_and_wakes}, &waker);
    update(1);
    CHECK_LOG("started woken");
    fw_runner_remove_hooks(runner, id);
    update(1);
    CHECK_LOG("");
}

TEST(a_set_is_removed_once) {
    fw_hooks hooks = {.after_update = note_cleanup};
    uint32_t first = fw_runner_add_hooks(runner, &hooks, "a");
    fw_runner_add_hooks(runner, &hooks, "b");
    CHECK(fw_runner_remove_hooks(runner, first));
    fw_runner_add_hooks(runner, &hooks, "c");
    CHECK(!fw_runner_remove_hooks(runner, first));
    CHECK(!fw_runner_remove_hooks(runner, 0));
    update(1);
    CHECK_LOG("b c");
}

static void removes_two_and_adds_many(void *ids) {
    for (int i = 0; i < 2; i++) fw_runner_remove_hooks(runner, ((uint32_t *)ids)[i]);
    for (int i = 0; i < 100; i++) fw_runner_add_hooks(runner, &(fw_hooks){0}, NULL);
    note("meddled");
}

TEST(a_hook_may_remove_and_add_sets_its_own_included) {
    uint32_t ids[2];
    fw_hooks notes = {.after_update = note_cleanup};
    ids[0] =
        fw_runner_add_hooks(runner, &(fw_hooks){.after_update = removes_two_and_adds_many}, ids);
    ids[1] = fw_runner_add_hooks(runner, &notes, "removed");
    fw_runner_add_hooks(runner, &notes, "stays");
    update(2);
    CHECK_LOG("meddled stays stays");
}

static void stops_at_once(void *user, fw_handle handle, fw_handle parent) {
    (void)user, (void)parent;
    fw_stop(handle);
}

TEST(a_later_set_sees_started_before_finished_even_if_an_earlier_one_stops_the_coroutine) {
    fw_runner_add_hooks(runner, &(fw_hooks){.started = stops_at_once}, NULL);
    note_lifetimes();
    fw_start(says("never"));
    CHECK_LOG("+says -says:STOPPED");
}

static void note_resumed(void *user, fw_handle handle) {
    (void)user;
    note("%s(", slot_of(handle).name);
}

static void note_suspended(void *user, fw_handle handle) {
    (void)user, (void)handle;
    note(")");
}

static FW_COROUTINE(outer) {
    fw_start(fw_eager(gives(1, 0)));
    fw_yield();
}

TEST(resumed_and_suspended_surround_each_stretch_and_nest_for_eager_starts) {
    note_lifetimes();
    fw_start(outer());
    fw_hooks hooks = {.resumed = note_resumed, .suspended = note_suspended};
    fw_runner_add_hooks(runner, &hooks, NULL);
    update(2);
    CHECK_LOG("+outer outer( +gives gives( ) -gives:OK ) outer( ) -outer:OK");
}

static void note_error(void *user, fw_handle handle, const fw_error *error) {
    note("%s:%s!%d", (const char *)user, slot_of(handle).name, error->code);
}

TEST(every_unhandled_error_hook_hears_of_a_failure_once) {
    detach_capture();
    fw_runner_add_hooks(runner, &(fw_hooks){.unhandled_error = note_error}, "a");
    fw_runner_add_hooks(runner, &(fw_hooks){.unhandled_error = note_error}, "b");
    fw_start(fails(3, 0));
    update(2);
    CHECK_LOG("a:fails!3 b:fails!3");
}

static void starts_on_error(void *depth, fw_handle handle, const fw_error *error) {
    (void)handle, (void)error;
    if (++*(int *)depth < 1000) fw_start(says("refused"));
}

TEST(an_error_hook_whose_own_start_is_refused_does_not_recurse_without_end) {
    renew_runner((fw_runner_options){.max_coroutines = 1});
    detach_capture();
    int calls = 0;
    fw_runner_add_hooks(runner, &(fw_hooks){.unhandled_error = starts_on_error}, &calls);
    fw_start(gives(1, 9));
    fw_start(says("refused"));
    CHECK(calls >= 1 && calls < 10);
}

static void start_helper(void *user) {
    note("%s", (const char *)user);
    fw_start(fw_named(gives(1, 0), "helper"));
}

static FW_COROUTINE(calls_as_hook) {
    fw_call_as_hook(runner, start_helper, "called");
    fw_start(fw_named(gives(1, 0), "own"));
}

TEST(a_callback_called_as_a_hook_is_outside_the_calling_coroutine) {
    fw_start(calls_as_hook());
    fw_runner_add_hooks(runner, &(fw_hooks){.started = note_parent}, NULL);
    update(1);
    CHECK_LOG("called helper<none own<calls_as_hook");
}
