// Events and semaphores.
#include "cast.h"

static FW_COROUTINE(listens, (fw_event *, event), (const char *, name)) {
    while (fw_event_wait(event) == FW_OK) note("%s", name);
    note("%s:closed", name);
}

TEST(firing_wakes_those_waiting_now_in_order_and_is_not_remembered) {
    fw_event *event = fw_event_create();
    CHECK_INT(fw_event_fire(event), 0);
    fw_start(listens(event, "a"));
    fw_start(listens(event, "b"));
    update(1);
    fw_start(listens(event, "late"));
    CHECK_INT(fw_event_fire(event), 2);
    CHECK_INT(fw_event_fire(event), 0);
    update(2);
    CHECK_LOG("a b");
    fw_event_destroy(event);
    update(1);
    CHECK_LOG("late:closed a:closed b:closed");
}

static fw_step step_listen_once(void *state) {
    fw_event **event = state;
    fw_event *awaited = *event;
    *event = NULL;
    if (awaited) return fw_step_event_wait(awaited);
    note("%s", fw_status_name(fw_step_status()));
    return FW_STEP_DONE;
}

static fw_task listens_once(fw_event *event) {
    return fw_task_step(step_listen_once, (void *)&event, sizeof(fw_event *));
}

TEST(a_firing_is_kept_for_a_paused_waiter_even_if_the_event_is_destroyed) {
    fw_event *event = fw_event_create();
    fw_event_set_name(event, "door");
    fw_handle handle = fw_start(listens_once(event));
    update(1);
    CHECK_TEXT(wait_words(handle), "event `door`");
    fw_pause(handle);
    CHECK_INT(fw_event_fire(event), 1);
    fw_event_destroy(event);
    update(1);
    CHECK_LOG("");
    fw_resume(handle);
    update(1);
    CHECK_LOG("FW_OK");
}

TEST(an_event_task_ends_when_the_event_fires_and_fails_if_it_never_can) {
    fw_event *event = fw_event_create();
    fw_handle fired = fw_fork(fw_event_task(event));
    update(2);
    CHECK_STATUS(fw_join(fired, FW_DISCARD, NULL), FW_PENDING);
    fw_event_fire(event);
    fw_handle orphaned = fw_fork(fw_event_task(event));
    update(1);
    fw_event_destroy(event);
    update(1);
    CHECK_STATUS(fw_join(fired, FW_DISCARD, NULL), FW_OK);
    CHECK_STATUS(fw_join(orphaned, FW_DISCARD, NULL), FW_CLOSED);
    CHECK_REPORT(FW_ERROR_CLOSED, "event");
}

static FW_COROUTINE(receives, (fw_channel *, channel)) {
    fw_channel_receive(channel, NULL);
}

static FW_COROUTINE(stays_parked) {
    fw_park(fw_waker_make(), "nothing");
    note("disturbed");
}

TEST(the_next_tenants_of_stopped_waiters_slots_notice_nothing) {
    fw_event *event = fw_event_create();
    fw_channel *channel = fw_channel_create(0, 1);
    fw_handle gone[] = {fw_start(sleeper("never", 1)), fw_start(listens(event, "never")),
                        fw_start(receives(channel))};
    update(1);
    for (size_t i = 0; i < COUNT_OF(gone); i++) {
        fw_stop(gone[i]);
        CHECK_INT(fw_handle_index(fw_start(stays_parked())), fw_handle_index(gone[i]));
    }
    update(1);
    fw_event_fire(event);
    fw_channel_try_send(channel, NULL);
    update_by(3, 1);
    CHECK_LOG("");
    CHECK_INT(fw_channel_count(channel), 1);
    fw_event_destroy(event);
    fw_channel_destroy(channel);
}

static FW_COROUTINE(acquires, (fw_semaphore *, semaphore), (const char *, name)) {
    note(fw_semaphore_acquire(semaphore) == FW_OK ? "%s" : "%s:closed", name);
}

static FW_COROUTINE(holds, (fw_semaphore *, semaphore), (const char *, name)) {
    fw_semaphore_hold(semaphore);
    note_frame(name);
    fw_wait_frames(2);
}

TEST(a_semaphore_admits_as_many_as_it_has_permits_in_order_of_arrival) {
    fw_semaphore *semaphore = fw_semaphore_create(2);
    const char *names[] = {"a", "b", "c", "d", "e"};
    for (size_t i = 0; i < COUNT_OF(names); i++) fw_start(holds(semaphore, names[i]));
    update(7);
    CHECK_LOG("a@1 b@1 c@3 d@3 e@5");
    const fw_status expected[] = {FW_OK, FW_OK, FW_PENDING};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        CHECK_STATUS(fw_semaphore_try_acquire(semaphore), expected[i]);
    }
    fw_semaphore_destroy(semaphore);
}

TEST(a_permit_passes_over_the_paused_and_the_stopped_and_is_not_stolen) {
    fw_semaphore *semaphore = fw_semaphore_create(0);
    fw_handle paused = fw_start(acquires(semaphore, "paused"));
    fw_handle stopped = fw_start(acquires(semaphore, "stopped"));
    fw_start(acquires(semaphore, "third"));
    update(1);
    fw_pause(paused);
    fw_semaphore_release(semaphore);
    CHECK_STATUS(fw_semaphore_try_acquire(semaphore), FW_PENDING);
    fw_stop(stopped);
    fw_start(acquires(semaphore, "newcomer"));
    update(1);
    CHECK_LOG("third");
    fw_resume(paused);
    fw_semaphore_destroy(semaphore);
    update(1);
    CHECK_LOG("paused:closed newcomer:closed");
}

TEST(a_held_permit_comes_back_on_a_stop_and_the_semaphore_may_go_first) {
    fw_semaphore *semaphore = fw_semaphore_create(1);
    fw_handle first = fw_start(holds(semaphore, "first"));
    fw_start(holds(semaphore, "second"));
    update(1);
    fw_stop(first);
    update(1);
    CHECK_LOG("first@1 second@2");
    fw_semaphore_destroy(semaphore);
    update(2);
    CHECK_INT(fw_runner_count(runner), 0);
}

static FW_COROUTINE(acquires_after_its_own_stop, (fw_semaphore *, semaphore)) {
    fw_stop(fw_self());
    fw_semaphore_acquire(semaphore);
    note("never");
}

TEST(a_stopped_body_that_runs_on_takes_no_permit) {
    fw_semaphore *semaphore = fw_semaphore_create(1);
    fw_start(acquires_after_its_own_stop(semaphore));
    update(1);
    CHECK_LOG("");
    CHECK_STATUS(fw_semaphore_try_acquire(semaphore), FW_OK);
    fw_semaphore_destroy(semaphore);
}

static fw_step step_hoard(void *semaphore) {
    note("try");
    return fw_step_semaphore_acquire(*(fw_semaphore **)semaphore);
}

TEST(a_step_acquires_without_waiting_while_there_are_permits) {
    fw_semaphore *semaphore = fw_semaphore_create(2);
    fw_semaphore_set_name(semaphore, "voices");
    fw_handle handle =
        fw_start(fw_task_step(step_hoard, (void *)&semaphore, sizeof(fw_semaphore *)));
    update(1);
    CHECK_LOG("try try try");
    CHECK_TEXT(wait_words(handle), "semaphore `voices`: acquire");
    fw_semaphore_destroy(semaphore);
}

TEST(a_null_event_or_semaphore_is_misuse_except_to_destroy) {
    fw_event_destroy(NULL);
    fw_semaphore_destroy(NULL);
    fw_event_fire(NULL);
    CHECK_MISUSE("fw_event_fire", "NULL");
    fw_start(acquires(NULL, "a"));
    update(1);
    CHECK_MISUSE("fw_semaphore_acquire", "NULL");
}

TEST(a_loop_on_an_event_that_is_fired_and_destroyed_sees_the_firing_and_then_the_end) {
    fw_event *event = fw_event_create();
    fw_start(listens(event, "a"));
    fw_handle paused = fw_start(listens(event, "b"));
    fw_start(listens(event, "c"));
    update(1);
    fw_pause(paused);
    fw_event_fire(event);
    fw_event_destroy(event);
    update(3);
    CHECK_LOG("a a:closed c c:closed");
    fw_resume(paused);
    update(1);
    CHECK_LOG("b b:closed");
    size_t blocks = memory.blocks;
    update(1);
    CHECK_INT(memory.blocks, blocks - 1);
}

TEST(a_waiter_that_was_passed_over_is_first_again_once_resumed) {
    fw_semaphore *semaphore = fw_semaphore_create(0);
    fw_handle first = fw_start(acquires(semaphore, "first"));
    fw_start(acquires(semaphore, "second"));
    fw_start(acquires(semaphore, "third"));
    fw_start(acquires(semaphore, "fourth"));
    update(1);
    fw_pause(first);
    for (int i = 0; i < 4; i++) {
        fw_semaphore_release(semaphore);
        update(1);
        note("|");
        fw_resume(first);
    }
    CHECK_LOG("second | first | third | fourth |");
    fw_semaphore_destroy(semaphore);
}
