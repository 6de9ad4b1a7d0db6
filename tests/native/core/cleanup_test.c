// What happens as a coroutine ends: children, cleanups, hooks, waiters and its memory.
#include "actors.h"

static FW_COROUTINE(owns_two, (bool, fail)) {
    note_end("first");
    fw_spawn(fw_named(idles("older"), "older"));
    fw_fork(fw_named(idles("newer"), "newer"));
    note_end("second");
    fw_yield();
    if (fail) fw_fail(1, "failed");
}

static FW_COROUTINE(waits_out, (fw_handle, other)) {
    fw_join(other, FW_DISCARD, NULL);
    note("waiter");
    yield_for_ever();
}

static fw_handle start_owner(bool fail) {
    fw_handle owner = fw_start(fw_named(owns_two(fail), "owner"));
    fw_start(waits_out(owner));
    update(1);
    note_lifetimes();
    return owner;
}

#define TEARDOWN "~newer -newer:STOPPED ~older -older:STOPPED ~second ~first "

TEST(a_return_ends_children_then_cleanups_then_hooks_then_waiters) {
    start_owner(false);
    update(1);
    CHECK_LOG(TEARDOWN "-owner:OK waiter");
}

TEST(a_failure_ends_them_in_the_same_order) {
    start_owner(true);
    update(1);
    CHECK_LOG(TEARDOWN "-owner:FAILED waiter");
}

TEST(a_stop_has_done_all_but_run_the_waiters_when_it_returns) {
    CHECK(fw_stop(start_owner(false)));
    CHECK_LOG(TEARDOWN "-owner:STOPPED");
    fw_runner_flush(runner);
    CHECK_LOG("waiter");
}

static FW_COROUTINE(pops) {
    note_end("kept");
    note_end("run");
    note_end("dropped");
    fw_defer_pop(false);
    fw_defer_pop(true);
    note("end");
}

TEST(defer_pop_removes_the_newest_cleanup_and_may_run_it) {
    fw_start(pops());
    update(1);
    CHECK_LOG("~run end ~kept");
}

static void expects_its_turn(void *position) {
    int *number = position;
    CHECK_INT(number[0], 0);
    number[-1] = 0;
}

static FW_COROUTINE(defers_many, (int *, numbers), (int, count)) {
    for (int i = 1; i <= count; i++) fw_defer(expects_its_turn, &numbers[i]);
}

TEST(a_thousand_cleanups_run_newest_first) {
    int numbers[1001];
    memset(numbers, 1, sizeof numbers);
    numbers[1000] = 0;
    fw_start(defers_many(numbers, 1000));
    update(1);
    CHECK_INT(numbers[0], 0);
}

TEST(defer_on_covers_a_coroutine_that_never_ran) {
    fw_handle handle = fw_start(says("never"));
    CHECK(fw_defer_on(handle, note_cleanup, "released"));
    fw_stop(handle);
    CHECK(!fw_defer_on(handle, note_cleanup, "too late"));
    CHECK_LOG("released");
}

static FW_COROUTINE(lends, (char *, text)) {
    fw_defer(note_cleanup, text);
    yield_for_ever();
}

static FW_COROUTINE(cleans_up_with_locals, (bool, fail)) {
    char local[] = "local";
    fw_defer(note_cleanup, local);
    fw_spawn(lends(local));
    fw_yield();
    if (fail) fw_fail(1, "failed");
    yield_for_ever();
}

TEST(locals_are_valid_in_cleanups_after_a_stop_or_a_failure) {
    fw_handle stopped = fw_start(cleans_up_with_locals(false));
    fw_start(cleans_up_with_locals(true));
    update(2);
    fw_stop(stopped);
    CHECK_LOG("local local local local");
    CHECK_REPORT(1, "cleans_up_with_locals");
}

static FW_COROUTINE(allocates, (size_t, size)) {
    char *text = fw_alloc(size);
    CHECK_INT((uintptr_t)text % 16, 0);
    for (size_t i = 0; i < size; i++) CHECK_INT(text[i], 0);
    memset(text, 'x', size);
    memcpy(text, "ok", 3);
    fw_spawn(lends(text));
    fw_defer(note_cleanup, text);
    fw_alloc(size);
    fw_defer(note_cleanup, "popped");
    fw_alloc(0);
    fw_defer_pop(false);
    fw_yield();
}

TEST(alloc_gives_zeroed_memory_that_outlasts_a_return_until_the_cleanups_are_done) {
    const size_t sizes[] = {3, 3, 100, 100, 100000};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        fw_start(allocates(sizes[i]));
        update(2);
        CHECK_LOG("ok ok");
    }
}

static FW_COROUTINE(allocates_too_much, (size_t, size)) {
    fw_alloc(size);
    note("went on");
}

TEST(an_alloc_too_large_to_count_fails_the_coroutine) {
    fw_start(allocates_too_much(SIZE_MAX));
    fw_start(allocates_too_much(SIZE_MAX - 20));
    update(1);
    CHECK_LOG("");
    CHECK_REPORT(FW_ERROR_NO_MEMORY, "allocates_too_much");
    CHECK_REPORT(FW_ERROR_NO_MEMORY, "allocates_too_much");
}

typedef struct neighbours {
    fw_handle self, victim, started;
    fw_waker waker;
} neighbours;

static void meddles(void *argument) {
    neighbours *around = argument;
    CHECK_INT(fw_self().id, around->self.id);
    CHECK(!fw_is_running(around->self));
    around->started = fw_start(says("started"));
    fw_stop(around->victim);
    fw_wake(around->waker);
    CHECK_INT(fw_self().id, around->self.id);
    note_end("deferred late");
}

TEST(a_cleanup_may_start_stop_wake_and_defer) {
    neighbours around = {.self = fw_start(gives(1, 9)), .victim = fw_start(idles("victim"))};
    fw_start(sleeps("woken", &around.waker));
    fw_defer_on(around.self, meddles, &around);
    update(1);
    fw_stop(around.self);
    CHECK_LOG("~victim ~deferred late");
    CHECK_INT(slot_of(around.started).parent.id, around.self.id);
    update(1);
    CHECK_LOG("started woken");
}
