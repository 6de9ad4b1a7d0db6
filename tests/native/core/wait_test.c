// Waiting for another coroutine, for a predicate, and for a waker.
#include "actors.h"

static FW_COROUTINE(outlasts, (fw_handle, other)) {
    fw_yield_handle(other);
    note("over@%d", (int)fw_runner_frame(runner));
}

TEST(yield_handle_ends_in_the_update_in_which_the_other_returns) {
    fw_start(outlasts(fw_start(gives(1, 2))));
    update(4);
    CHECK_LOG("over@3");
}

TEST(yield_handle_ends_on_a_stop) {
    fw_handle other = fw_start(gives(1, 9));
    fw_start(outlasts(other));
    update(1);
    fw_stop(other);
    CHECK_LOG("");
    fw_runner_flush(runner);
    CHECK_LOG("over@1");
}

TEST(yield_handle_ends_on_a_failure_but_does_not_receive_it) {
    fw_start(outlasts(fw_start(fails(4, 1))));
    update(2);
    CHECK_LOG("over@2");
    CHECK_REPORT(4, "fails");
}

TEST(yield_handle_returns_at_once_for_what_has_ended_and_leaves_a_kept_outcome) {
    fw_handle kept = fw_fork(gives(1, 0));
    fw_start(outlasts(kept));
    fw_start(outlasts(FW_NO_HANDLE));
    fw_start(says("next"));
    update(1);
    CHECK_LOG("over@1 over@1 next");
    CHECK_STATE(kept, "kept");
}

typedef struct countdown {
    int left;
    fw_handle waiter;
} countdown;

static bool counts_down(void *state) {
    countdown *count = state;
    CHECK_INT(fw_self().id, count->waiter.id);
    note("test@%d", (int)fw_runner_frame(runner));
    return --count->left == 0;
}

static FW_COROUTINE(waits_for_tests, (int, tests)) {
    countdown count = {tests, fw_self()};
    fw_yield_until(FW_PREDICATE(counts_down, count));
    note("done@%d left=%d", (int)fw_runner_frame(runner), count.left);
}

TEST(a_predicate_that_holds_already_still_suspends) {
    fw_start(waits_for_tests(1));
    update(2);
    CHECK_LOG("test@2 done@2 left=1");
}

TEST(a_predicate_is_tested_once_per_update_on_its_own_copy_of_the_state) {
    fw_start(waits_for_tests(3));
    for (int i = 0; i < 5; i++) {
        update(1);
        fw_runner_flush(runner);
    }
    CHECK_LOG("test@2 test@3 test@4 done@4 left=3");
}

static bool needs_much_stack(void *state) {
    (void)state;
    volatile char scratch[200 * 1024];
    for (size_t i = 0; i < sizeof scratch; i += 512) scratch[i] = 1;
    return scratch[0] == 1;
}

static FW_COROUTINE(waits_on_much_stack) {
    int unused = 0;
    fw_yield_until(FW_PREDICATE(needs_much_stack, unused));
    note("done");
}

TEST(a_predicate_runs_on_the_runners_stack) {
    fw_start(repeats("before"));
    fw_start(waits_on_much_stack());
    update(2);
    CHECK_LOG("before before done");
}

typedef struct large_state {
    const bool *flag;
    unsigned char bytes[300];
} large_state;

static bool large_is_set(void *state) {
    const large_state *large = state;
    CHECK_INT((uintptr_t)state % 16, 0);
    CHECK_INT(large->bytes[299], 42);
    return *large->flag;
}

static FW_COROUTINE(waits_on_large_state, (const bool *, flag)) {
    large_state large = {flag, {[299] = 42}};
    fw_predicate predicate = FW_PREDICATE(large_is_set, large);
    memset(&large, 0, sizeof large);
    fw_yield_until(predicate);
    note("done");
}

TEST(a_predicate_holds_32_bytes_without_allocating) {
    unsigned char state[FW_PREDICATE_INLINE] = {0};
    size_t requests = memory.requests;
    (void)FW_PREDICATE(is_set, state);
    CHECK_INT(sizeof state, 32);
    CHECK_INT(memory.requests, requests);
}

TEST(a_larger_predicate_works_and_leaks_nothing_when_stopped) {
    bool flag = false;
    fw_start(waits_on_large_state(&flag));
    fw_handle stopped = fw_start(waits_on_large_state(&flag));
    update(2);
    fw_stop(stopped);
    flag = true;
    update(1);
    CHECK_LOG("done");
}

static FW_COROUTINE(stops_itself_then_waits_on_large_state) {
    large_state large = {0};
    fw_stop(fw_self());
    fw_yield_until(FW_PREDICATE(large_is_set, large));
    note("went on");
}

TEST(a_larger_predicate_is_consumed_by_a_wait_that_never_begins) {
    fw_start(stops_itself_then_waits_on_large_state());
    update(2);
    CHECK_LOG("");
    large_state large = {0};
    fw_yield_until(FW_PREDICATE(large_is_set, large));
    CHECK_MISUSE("fw_yield_until", "outside");
}

TEST(a_parked_coroutine_sleeps_until_it_is_woken) {
    fw_waker waker;
    fw_handle handle = fw_start(sleeps("woken", &waker));
    update(10);
    CHECK_INT(slot_of(handle).resumes, 1);
    CHECK(fw_wake(waker));
    CHECK_LOG("");
    update(1);
    CHECK_LOG("woken");
}

TEST(repeated_late_and_zeroed_wakes_do_nothing) {
    fw_waker waker;
    fw_start(sleeps("woken", &waker));
    update(1);
    fw_waker used = waker;
    CHECK(fw_wake(used));
    CHECK(!fw_wake(used));
    update(1);
    CHECK(!fw_wake(used));
    CHECK(!fw_wake((fw_waker){0}));
    update(1);
    CHECK_LOG("woken");
}

TEST(a_stopped_sleepers_waker_does_not_reach_the_slots_next_tenant) {
    fw_waker old, new;
    fw_handle first = fw_start(sleeps("old", &old));
    update(1);
    fw_stop(first);
    fw_start(sleeps("new", &new));
    update(1);
    CHECK(!fw_wake(old));
    update(1);
    CHECK_LOG("");
}

static FW_COROUTINE(parks_late, (fw_waker *, waker)) {
    fw_waker mine = *waker = fw_waker_make();
    fw_await(gives(1, 1));
    note("awaited@%d", (int)fw_runner_frame(runner));
    fw_yield();
    fw_park(mine, "late");
    note("parked@%d", (int)fw_runner_frame(runner));
}

TEST(a_wake_before_the_park_is_kept_and_ends_no_other_wait) {
    fw_waker waker;
    fw_start(parks_late(&waker));
    update(1);
    CHECK(fw_wake(waker));
    fw_runner_flush(runner);
    update(3);
    CHECK_LOG("awaited@2 parked@3");
}

static FW_COROUTINE(parks_on_each, (fw_waker *, wakers), (int, count)) {
    for (int i = 0; i < count; i++) wakers[i] = fw_waker_make();
    for (int i = 0; i < count; i++) {
        fw_park(wakers[i], "each");
        if (i % 50 == 0) note("%d", i);
    }
}

TEST(many_wakers_may_be_open_and_each_ends_only_its_own_park) {
    fw_waker wakers[101];
    fw_start(parks_on_each(wakers, COUNT_OF(wakers)));
    update(1);
    for (int i = 100; i > 0; i--) CHECK(fw_wake(wakers[i]));
    update(1);
    CHECK_LOG("");
    fw_wake(wakers[0]);
    update(1);
    CHECK_LOG("0 50 100");
}

enum { MANY_WAKERS = 1000 };

static FW_COROUTINE(parks_on_many, (fw_waker *, wakers)) {
    // Parks on some early, so that used wakers lie among the open ones as more are made.
    for (int i = 0; i < MANY_WAKERS; i++) {
        wakers[i] = fw_waker_make();
        if (i % 3 != 2) continue;
        CHECK(fw_wake(wakers[i - 1]));
        fw_park(wakers[i - 1], "early");
    }
    for (int i = 0; i < MANY_WAKERS; i++) {
        if (i % 3 != 1) fw_park(wakers[i], "late");
    }
}

TEST(each_of_many_open_wakers_ends_its_own_park_once) {
    static fw_waker wakers[MANY_WAKERS];
    fw_handle handle = fw_start(parks_on_many(wakers));
    update(1);
    for (int i = MANY_WAKERS - 1; i >= 0; i--) {
        CHECK(fw_is_running(handle));
        CHECK(fw_wake(wakers[i]) == (i % 3 != 1));
        CHECK(!fw_wake(wakers[i]));
        fw_runner_flush(runner);
    }
    CHECK(!fw_is_running(handle));
}
