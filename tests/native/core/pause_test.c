// Pausing a coroutine and all that it owns.
#include "actors.h"

static FW_COROUTINE(has_family, (fw_handle *, child)) {
    *child = fw_spawn(repeats("child"));
    fw_start(repeats("free"));
    fw_await(repeats("awaited"));
}

TEST(a_pause_covers_what_is_owned_but_not_what_was_merely_started) {
    fw_handle child;
    fw_handle parent = fw_start(has_family(&child));
    update(1);
    CHECK_LOG("awaited child free");
    CHECK(fw_pause(parent));
    CHECK(fw_is_running(parent) && fw_is_paused(parent) && fw_is_paused(child));
    update(2);
    CHECK_LOG("free free");
    CHECK(fw_resume(parent));
    update(1);
    CHECK_LOG("awaited child free");
}

TEST(a_childs_own_pause_and_its_owners_are_independent) {
    fw_handle child;
    fw_handle parent = fw_start(has_family(&child));
    update(1);
    fw_pause(parent);
    fw_resume(child);
    CHECK(fw_is_paused(child));
    fw_pause(child);
    fw_resume(parent);
    take_log();
    update(1);
    CHECK_LOG("awaited free");
}

TEST(pauses_do_not_add_up) {
    fw_handle handle = fw_start(repeats("a"));
    fw_resume(handle);
    fw_pause(handle);
    fw_pause(handle);
    update(1);
    CHECK_LOG("");
    fw_resume(handle);
    update(1);
    CHECK_LOG("a");
}

TEST(a_pause_lifted_before_its_turn_does_not_change_the_order) {
    fw_start(repeats("a"));
    fw_handle handle = fw_start(repeats("b"));
    fw_start(repeats("c"));
    fw_pause(handle);
    fw_resume(handle);
    update(1);
    CHECK_LOG("a b c");
}

TEST(the_overdue_run_first_and_oldest_wait_first) {
    fw_start(repeats("a"));
    fw_handle older = fw_start(repeats("b"));
    fw_handle newer = fw_start(repeats("c"));
    update(1);
    take_log();
    fw_pause(newer);
    fw_pause(older);
    update(2);
    fw_resume(newer);
    fw_resume(older);
    update(1);
    CHECK_LOG("a a b c a");
}

static FW_COROUTINE(pauses_itself) {
    fw_pause(fw_self());
    fw_spawn(fw_eager(says("child")));
    note("runs on");
    fw_yield();
    note("resumed");
    fw_yield();
}

TEST(a_pause_takes_hold_at_the_next_wait_and_covers_later_children) {
    fw_handle handle = fw_start(pauses_itself());
    update(3);
    CHECK_LOG("runs on");
    fw_resume(handle);
    update(1);
    CHECK_LOG("child resumed");
}

static bool notes_test(void *state) {
    (void)state;
    note("test");
    return false;
}

static FW_COROUTINE(polls) {
    int unused = 0;
    fw_yield_until(FW_PREDICATE(notes_test, unused));
}

TEST(a_paused_coroutines_predicate_is_not_tested) {
    fw_handle handle = fw_start(polls());
    update(1);
    fw_pause(handle);
    update(3);
    CHECK_LOG("");
    fw_resume(handle);
    update(2);
    CHECK_LOG("test test");
}

TEST(a_wake_is_kept_whether_it_came_before_or_during_the_pause) {
    fw_waker before, during;
    fw_handle handles[] = {fw_start(sleeps("before", &before)),
                           fw_start(sleeps("during", &during))};
    update(1);
    fw_wake(before);
    for (int i = 0; i < 2; i++) fw_pause(handles[i]);
    CHECK(fw_wake(during));
    update(2);
    CHECK_LOG("");
    for (int i = 0; i < 2; i++) fw_resume(handles[i]);
    fw_runner_flush(runner);
    CHECK_LOG("before during");
}

TEST(a_resume_does_not_wake_a_sleeper) {
    fw_waker waker;
    fw_handle handle = fw_start(sleeps("woken", &waker));
    update(1);
    fw_pause(handle);
    update(1);
    fw_resume(handle);
    update(1);
    CHECK_LOG("");
}

static FW_COROUTINE(toggles, (const fw_handle *, other)) {
    for (;; fw_yield()) {
        fw_pause(*other);
        fw_resume(*other);
    }
}

TEST(pausing_and_resuming_within_an_update_gives_no_extra_turn) {
    fw_handle other = FW_NO_HANDLE;
    fw_start(toggles(&other));
    other = fw_start(repeats("a"));
    fw_start(toggles(&other));
    update(3);
    CHECK_LOG("a a a");
}
