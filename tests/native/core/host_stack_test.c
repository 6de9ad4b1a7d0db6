// fw_call_on_host_stack: a body's way to run what needs more than its own stack.
#include "actors.h"

enum { MEGABYTE = 1024 * 1024 };

static void needs_a_megabyte(void *label) {
    volatile char local[MEGABYTE];
    for (size_t i = 0; i < sizeof local; i += 512) local[i] = 1;
    note("%s%d", (const char *)label, local[0]);
}

static FW_COROUTINE(compiles, (const char *, label)) {
    for (int i = 0; i < 2; i++) {
        fw_call_on_host_stack(needs_a_megabyte, (void *)label);
        fw_call_on_host_stack(note_cleanup, "again");
        fw_yield();
    }
}

TEST(a_local_of_a_megabyte_works_from_a_default_coroutine) {
    fw_start(compiles("a"));
    fw_start(compiles("b"));
    update(3);
    CHECK_LOG("a1 again b1 again a1 again b1 again");
    CHECK_INT(fw_runner_count(runner), 0);
}

static FW_COROUTINE(starts_eagerly, (int, depth)) {
    fw_start(fw_eager(depth > 0 ? starts_eagerly(depth - 1) : compiles("inner")));
    fw_call_on_host_stack(needs_a_megabyte, "outer");
}

TEST(it_reaches_the_host_through_eager_starts) {
    fw_start(fw_eager(starts_eagerly(1)));
    CHECK_LOG("inner1 again outer1 outer1");
    update(2);
    CHECK_LOG("inner1 again");
}

static void updates_another_runner(void *unused) {
    (void)unused;
    fw_runner *other = fw_runner_create(NULL);
    fw_runner_start(other, compiles("other"));
    fw_runner_update(other, 1);
    fw_runner_destroy(other);
}

typedef void (*plain_function)(void *argument);

static FW_COROUTINE(calls_on_the_host, (plain_function, function)) {
    fw_handle self = fw_self();
    fw_defer(note_cleanup, "ended");
    fw_call_on_host_stack(function, &self);
    note("back");
    fw_yield();
    note("resumed");
}

TEST(a_coroutine_that_runs_inside_the_call_can_make_one_too) {
    fw_start(calls_on_the_host(updates_another_runner));
    update(2);
    CHECK_LOG("other1 again back resumed ended");
}

static FW_COROUTINE(wakes_and_yields, (fw_waker, waker)) {
    fw_wake(waker);
    fw_yield();
}

static FW_COROUTINE(is_woken_for_ever) {
    for (;;) {
        fw_waker waker = fw_waker_make();
        fw_spawn(wakes_and_yields(waker));
        fw_park(waker, NULL);
    }
}

static void on_warning(void *user, fw_handle handle, fw_warning kind, const char *message) {
    (void)handle, (void)kind, (void)message;
    updates_another_runner(user);
}

// The warning comes straight after a body's plain yield, on the scheduler's stack.
TEST(a_body_that_has_yielded_is_not_taken_for_the_outermost) {
    renew_runner((fw_runner_options){.max_wakes = 2});
    fw_runner_add_hooks(runner, &(fw_hooks){.warning = on_warning}, NULL);
    fw_start(is_woken_for_ever());
    update(1);
    CHECK_WARNING(FW_WARNING_WAKE_LIMIT, "is_woken_for_ever");
    CHECK_LOG("other1 again");
}

static void tries_to_wait(void *caller) {
    CHECK_INT(fw_self().id, ((fw_handle *)caller)->id);
    fw_yield();
}

TEST(the_call_acts_for_its_coroutine_but_cannot_wait) {
    fw_start(calls_on_the_host(tries_to_wait));
    update(1);
    CHECK_MISUSE("fw_yield", "inside fw_call_on_host_stack");
    CHECK_LOG("back");
}

static void stops_its_caller(void *caller) {
    fw_stop(*(fw_handle *)caller);
}

TEST(a_body_that_is_stopped_in_the_call_runs_on_to_its_next_wait) {
    fw_start(calls_on_the_host(stops_its_caller));
    update(2);
    CHECK_LOG("ended back");
}

TEST(outside_a_body_it_is_a_plain_call) {
    fw_call_on_host_stack(needs_a_megabyte, "host");
    destroy_runner();
    fw_call_on_host_stack(note_cleanup, "no-runner");
    CHECK_LOG("host1 no-runner");
    fw_call_on_host_stack(NULL, NULL);
    CHECK_MISUSE("fw_call_on_host_stack", "NULL");
}
