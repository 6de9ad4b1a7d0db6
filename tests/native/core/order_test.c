// Who runs when: frames waited, the order within an update, long chains and the wake limit.
#include "actors.h"

static FW_COROUTINE(counts_frames, (int, frames)) {
    uint64_t began = fw_runner_frame(runner);
    yield_times(frames);
    note("%d", (int)(fw_runner_frame(runner) - began));
}

static FW_COROUTINE(counts_in_children, (int, frames)) {
    fw_handle staged = fw_spawn(counts_frames(frames));
    CHECK_STATE(staged, "staged");
    fw_yield_handle(staged);
    fw_handle reused = fw_spawn(counts_frames(frames));
    CHECK_INT(fw_handle_generation(reused), 2);
    fw_yield_handle(reused);
    fw_await(counts_frames(frames));
}

TEST(frames_are_counted_alike_in_a_root_a_staged_slot_a_reused_slot_and_a_child) {
    const int counts[] = {1, 2, 10};
    const char *logs[] = {"1 1 1 1", "2 2 2 2", "10 10 10 10"};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        renew_runner((fw_runner_options){0});
        fw_start(counts_frames(counts[i]));
        fw_start(counts_in_children(counts[i]));
        update(1 + 3 * counts[i]);
        CHECK_LOG(logs[i]);
        CHECK_INT(fw_runner_count(runner), 0);
    }
}

static bool never(void *label) {
    note("%s", *(const char **)label);
    return false;
}

static FW_COROUTINE(polls, (const char *, label)) {
    fw_yield_until(FW_PREDICATE(never, label));
}

static FW_COROUTINE(starts_another, (const char *, label)) {
    fw_start(repeats("started"));
    for (;; fw_yield()) note("%s", label);
}

TEST(the_order_is_that_in_which_waits_began_whatever_the_free_list) {
    for (uint32_t stride = 1; stride < 7; stride++) {
        renew_runner((fw_runner_options){0});
        fw_handle scrap[7];
        for (int i = 0; i < 7; i++) scrap[i] = fw_start(says("-"));
        for (uint32_t i = 0; i < stride; i++) fw_stop(scrap[i * stride % 7]);
        for (int i = 0; i < 7; i++) fw_stop(scrap[i]);

        fw_start(repeats("a"));
        fw_start(polls("b"));
        fw_start(starts_another("c"));
        update(1);
        fw_start(repeats("d"));
        update(2);
        CHECK_LOG("a c started d a b c started d a b c started");
    }
}

static FW_COROUTINE(wakes_both, (fw_waker *, first), (fw_waker *, second)) {
    fw_wake(*first);
    fw_spawn(says("spawned"));
    fw_wake(*second);
    note("waker");
    fw_yield();
}

TEST(the_woken_run_in_the_same_update_after_the_frames_waiters_in_order_of_waking) {
    fw_waker a, b;
    fw_start(sleeps("a", &a));
    fw_start(sleeps("b", &b));
    fw_start(wakes_both(&b, &a));
    fw_start(says("last"));
    update(1);
    CHECK_LOG("waker last b spawned a");
}

enum { CHAIN_DEPTH = 10000 };
typedef enum chain_end { RETURNS, FAILS, STAYS } chain_end;

typedef struct chain {
    chain_end end;
    int cleanups;
    fw_handle innermost;
} chain;

static void count_cleanup(void *count) {
    ++*(int *)count;
}

static FW_COROUTINE_OF(int, descends, (chain *, links), (int, depth)) {
    fw_defer(count_cleanup, &links->cleanups);
    if (depth > 1) return FW_AWAIT(int, descends(links, depth - 1)) + 1;
    links->innermost = fw_self();
    fw_yield();
    if (links->end == FAILS) fw_fail(3, "deep down");
    if (links->end == STAYS) yield_for_ever();
    return 1;
}

static fw_handle start_chain(chain *links) {
    fw_handle top = fw_start(descends(links, CHAIN_DEPTH));
    update(1);
    CHECK_INT(fw_runner_count(runner), CHAIN_DEPTH);
    return top;
}

static void check_chain_ended(const chain *links) {
    CHECK_INT(links->cleanups, CHAIN_DEPTH);
    CHECK_INT(fw_runner_count(runner), 0);
}

TEST(a_chain_10000_deep_starts_in_one_update_and_ends_in_one) {
    chain links = {.end = RETURNS};
    fw_start(fw_eager(joins("depth", start_chain(&links))));
    update(1);
    CHECK_LOG("depth=10000");
    check_chain_ended(&links);
}

TEST(a_failure_climbs_a_chain_10000_deep) {
    chain links = {.end = FAILS};
    start_chain(&links);
    update(1);
    CHECK_REPORT(3, NULL);
    check_chain_ended(&links);
}

static FW_COROUTINE(pauses_and_stops, (fw_handle, top), (const chain *, links)) {
    fw_pause(top);
    CHECK(fw_is_paused(links->innermost));
    fw_stop(top);
    CHECK_INT(links->cleanups, CHAIN_DEPTH);
}

TEST(a_chain_10000_deep_is_paused_and_stopped_from_a_small_stack) {
    chain links = {.end = STAYS};
    fw_start(pauses_and_stops(start_chain(&links), &links));
    update(1);
    check_chain_ended(&links);
}

TEST(a_stop_at_the_bottom_climbs_a_chain_10000_deep) {
    chain links = {.end = STAYS};
    start_chain(&links);
    fw_stop(links.innermost);
    update(1);
    CHECK_REPORT(FW_ERROR_STOPPED, NULL);
    check_chain_ended(&links);
}

static FW_COROUTINE(wakes_itself, (int *, wakes), (int, until)) {
    while (*wakes < until) {
        fw_waker waker = fw_waker_make();
        fw_wake(waker);
        fw_park(waker, "itself");
        ++*wakes;
    }
}

TEST(a_coroutine_woken_over_100000_times_is_carried_to_the_next_update) {
    int wakes = 0;
    fw_start(wakes_itself(&wakes, 100001));
    fw_start(repeats("other"));
    update(1);
    CHECK_INT(wakes, 100000);
    CHECK_LOG("other");
    CHECK_WARNING(FW_WARNING_WAKE_LIMIT, "wakes_itself");
    update(1);
    CHECK_INT(wakes, 100001);
}

TEST(the_wake_limit_is_an_option_and_warns_once) {
    renew_runner((fw_runner_options){.max_wakes = 10});
    int wakes = 0;
    fw_start(wakes_itself(&wakes, 35));
    update(1);
    CHECK_INT(wakes, 10);
    update(3);
    CHECK_INT(wakes, 35);
    CHECK_WARNING(FW_WARNING_WAKE_LIMIT, "wakes_itself");
}

static FW_COROUTINE(awaits_without_end) {
    for (;;) fw_await(gives(1, 0));
}

TEST(a_loop_of_children_that_never_wait_cannot_hang_an_update) {
    renew_runner((fw_runner_options){.max_wakes = 10});
    fw_start(awaits_without_end());
    update(2);
    CHECK_WARNING(FW_WARNING_WAKE_LIMIT, "awaits_without_end");
}

static FW_COROUTINE(multiplies, (int *, count), (int, copies)) {
    ++*count;
    for (int i = 0; i < copies; i++) fw_start(multiplies(count, copies));
}

TEST(the_wake_limit_bounds_a_chain_of_starts) {
    renew_runner((fw_runner_options){.max_wakes = 50});
    int count = 0;
    fw_start(multiplies(&count, 1));
    update(1);
    CHECK_INT(count, 50);
    CHECK_WARNING(FW_WARNING_WAKE_LIMIT, "chain");
}

TEST(the_wake_limit_bounds_coroutines_that_each_start_two_more_with_one_warning) {
    renew_runner((fw_runner_options){.max_wakes = 50});
    int count = 0;
    fw_start(multiplies(&count, 2));
    update(1);
    // The first, its own two, and max_wakes of their descendants.
    CHECK_INT(count, 1 + 2 + 50);
    CHECK_WARNING(FW_WARNING_WAKE_LIMIT, "multiplies");
}

static FW_COROUTINE(starts_a_crowd, (int *, count)) {
    for (int i = 0; i < 200; i++) fw_start(multiplies(count, 0));
}

TEST(the_host_or_one_coroutine_may_start_more_than_the_wake_limit) {
    renew_runner((fw_runner_options){.max_wakes = 50});
    int count = 0;
    for (int i = 0; i < 200; i++) fw_start(multiplies(&count, 0));
    fw_start(starts_a_crowd(&count));
    update(1);
    CHECK_INT(count, 400);
}

TEST(wakes_in_different_updates_do_not_add_up_to_the_limit) {
    renew_runner((fw_runner_options){.max_wakes = 2});
    fw_waker waker;
    fw_start(sleeps("z", &waker));
    for (int i = 0; i < 6; i++) {
        update(1);
        fw_wake(waker);
    }
    CHECK_LOG("z z z z z");
}

TEST(the_order_holds_while_the_queue_closes_gaps_and_grows) {
    fw_start(repeats("a"));
    for (int i = 0; i < 500; i++) {
        if (i == 250) fw_start(repeats("b"));
        fw_stop(fw_start(says("never")));
    }
    for (int i = 0; i < 500; i++) {
        if (i == 250) fw_start(repeats("c"));
        fw_stop(fw_start(says("never")));
        fw_start(gives(i, 1));
    }
    update(2);
    CHECK_LOG("a b c a b c");
}
