// Timeouts, and waiting for any of some handles.
#include "cast.h"

#include <math.h>

static FW_COROUTINE(times, (double, seconds), (fw_task *, task)) {
    note_frame(fw_status_name(fw_timeout(seconds, *task, FW_DISCARD, NULL)));
    CHECK_INT(fw_inspect_runner(runner).kept, 0);
}

static void run_timed(double seconds, fw_task task, double dt) {
    CHECK(updates_until_end(fw_start(times(seconds, &task)), dt) < 100);
}

TEST(a_task_that_is_too_slow_is_stopped_before_the_timeout_returns) {
    run_timed(1, chatter("a"), 0.4);
    CHECK_LOG("a a ~a FW_TIMEOUT@3");
}

static FW_COROUTINE(gets_outcomes_in_time) {
    int value = 0;
    fw_error error;
    CHECK_STATUS(fw_timeout(5, gives_after(1, 42), FW_OUT(value), &error), FW_OK);
    CHECK_STATUS(fw_timeout(1, gives_after(9, 43), FW_OUT(value), &error), FW_TIMEOUT);
    CHECK_STATUS(fw_timeout(HUGE_VAL, fails_after(1, 7), FW_DISCARD, &error), FW_FAILED);
    CHECK(value == 42 && error.code == 7);
    fw_wait_seconds(10);
    note_frame("undisturbed");
}

TEST(a_task_that_ends_in_time_gives_its_outcome_and_cancels_the_timer) {
    updates_until_end(fw_start(gets_outcomes_in_time()), 1);
    CHECK_LOG("undisturbed@14");
}

TEST(in_one_long_frame_the_earlier_deadline_decides_and_a_tie_goes_to_the_task) {
    run_timed(1, sleeper("work", 0.5), 5);
    CHECK_LOG("work@1 FW_OK@1");
    run_timed(1, sleeper("work", 1), 5);
    CHECK_LOG("work@2 FW_OK@2");
    run_timed(1, sleeper("work", 1.5), 5);
    CHECK_LOG("FW_TIMEOUT@3");
}

TEST(a_deadline_at_the_end_of_an_update_comes_before_that_updates_frame_waiters) {
    run_timed(2, gives_after(1, 0), 1);
    run_timed(2.001, gives_after(1, 0), 1);
    CHECK_LOG("FW_TIMEOUT@2 FW_OK@4");
}

TEST(a_timeout_of_zero_or_less_lasts_one_update) {
    run_timed(0, gives_after(0, 1), 0);
    run_timed(-HUGE_VAL, fw_delay(1), 0);
    CHECK_LOG("FW_OK@1 FW_TIMEOUT@3");
}

static FW_COROUTINE(sends, (fw_channel *, mail), (bool, then_dawdles)) {
    fw_channel_send(mail, &(int){1});
    note("sent");
    if (then_dawdles) fw_yield();
}

static FW_COROUTINE(receives_in_the_next_update, (fw_channel *, mail)) {
    fw_yield();
    fw_channel_try_receive(mail, NULL);
}

TEST(a_timeout_that_is_woken_first_waits_once_for_a_send_that_has_been_received) {
    fw_channel *mail = fw_channel_create(sizeof(int), 0);
    for (int dawdles = 0; dawdles < 2; dawdles++) {
        fw_start(receives_in_the_next_update(mail));
        run_timed(0, sends(mail, dawdles), 1);
    }
    CHECK_LOG("sent FW_OK@2 sent FW_TIMEOUT@4");
    fw_channel_destroy(mail);
}

TEST(a_timeout_runs_on_its_scopes_clock_and_says_how_far_it_has_come) {
    fw_scope scope = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope_set_time_scale(scope, 0.5);
    fw_task endless = fw_delay(HUGE_VAL);
    fw_handle handle = fw_scope_start(scope, times(1, &endless));
    update_by(1, 1);
    CHECK_TEXT(wait_words(handle), "timeout: 0.5 s of 1 s");
    update_by(1, 1);
    CHECK_LOG("FW_TIMEOUT@2");
}

TEST(a_timeout_of_nan_is_misuse) {
    run_timed(NAN, chatter("never"), 1);
    CHECK_MISUSE("fw_timeout", "NaN");
    CHECK_LOG("FW_MISUSE@1");
}

static FW_COROUTINE(drains_three, (int, frames_away)) {
    fw_handle handles[] = {fw_fork(gives_after(3, 30)), fw_fork(gives_after(1, 10)),
                           fw_fork(gives_after(2, 20))};
    fw_wait_frames(frames_away);
    for (size_t count = COUNT_OF(handles); count > 0; count--) {
        size_t winner = 0;
        int value = 0;
        CHECK_STATUS(fw_join_any(handles, count, &winner, FW_OUT(value), NULL), FW_OK);
        note("%d@%d", value, (int)fw_runner_frame(runner));
        handles[winner] = handles[count - 1];
    }
    CHECK_INT(fw_inspect_runner(runner).kept, 0);
}

TEST(joining_any_repeatedly_gives_the_results_in_the_order_they_finished) {
    updates_until_end(fw_start(drains_three(0)), 1);
    CHECK_LOG("10@2 20@3 30@4");
    updates_until_end(fw_start(drains_three(5)), 1);
    CHECK_LOG("10@10 20@10 30@10");
}

static FW_COROUTINE(joins_either, (fw_handle, first), (fw_handle, second)) {
    size_t winner = 9;
    fw_status status = fw_join_any((fw_handle[]){first, second}, 2, &winner, FW_DISCARD, NULL);
    note("%d:%s", (int)winner, fw_status_name(status));
}

TEST(joining_any_leaves_the_others_running) {
    fw_handle slow = fw_start(fw_delay(100));
    fw_handle stopped = fw_start(fw_delay(100));
    fw_handle joiner = fw_start(joins_either(slow, stopped));
    fw_handle quitter = fw_start(joins_either(slow, slow));
    update(1);
    CHECK_TEXT(wait_words(joiner), "any of 2");
    fw_stop(quitter);
    fw_stop(stopped);
    update(1);
    CHECK_LOG("1:FW_STOPPED");
    CHECK(fw_is_running(slow));
}

TEST(a_kept_outcome_beats_a_stale_handle_which_beats_a_running_one) {
    fw_handle kept = fw_fork(gives_after(0, 1));
    fw_handle running = fw_start(fw_delay(100));
    fw_start(joins_either(FW_NO_HANDLE, kept));
    fw_start(joins_either(running, kept));
    update(1);
    CHECK_LOG("1:FW_OK 1:FW_STALE");
}

TEST(of_two_failures_in_one_update_the_joiner_gets_one_and_the_other_is_reported) {
    fw_handle first = fw_start(fails_after(1, 7));
    fw_start(joins_either(fw_start(fails_after(1, 8)), first));
    update(2);
    CHECK_LOG("1:FW_FAILED");
    CHECK_REPORT(8, "fails_after");
}

static FW_COROUTINE(misuses_join_any) {
    fw_handle handles[] = {fw_fork(gives_after(1, 1)), fw_self()};
    char wrong = 0;
    CHECK_STATUS(fw_join_any(handles, 2, NULL, FW_DISCARD, NULL), FW_MISUSE);
    CHECK_STATUS(fw_join_any(handles, 1, NULL, FW_OUT(wrong), NULL), FW_MISUSE);
    fw_yield();
}

TEST(joining_oneself_or_with_the_wrong_size_is_misuse) {
    fw_start(misuses_join_any());
    update(1);
    CHECK_MISUSE("fw_join_any", "itself");
    CHECK_MISUSE("fw_join_any", "size");
}

typedef struct tour {
    int stage, value;
    size_t winner;
} tour;

static fw_step step_through_combinators(void *state) {
    tour *self = state;
    note("%s:%d", fw_status_name(fw_step_status()), self->value);
    fw_branch branch = {gives_after(1, 1), FW_OUT(self->value)};
    switch (self->stage++) {
    case 0: return fw_step_all(&branch, 1, NULL);
    case 1: return fw_step_timeout(1, gives_after(9, 2), FW_OUT(self->value), NULL);
    case 2:
        return fw_step_join_any((fw_handle[]){fw_fork(gives_after(1, 3))}, 1, &self->winner,
                                FW_OUT(self->value), NULL);
    default: return FW_STEP_DONE;
    }
}

TEST(a_step_has_the_same_combinators) {
    fw_task task = fw_task_step(step_through_combinators, &(tour){0}, sizeof(tour));
    CHECK_INT(updates_until_end(fw_start(task), 1), 4);
    CHECK_LOG("FW_OK:0 FW_OK:1 FW_TIMEOUT:1 FW_OK:3");
}

static FW_COROUTINE(asks_for_floats) {
    (void)FW_AWAIT(float, FW_TIMEOUT_TASK(1, gives_after(0, 7)));
    CHECK_MISUSE("FW_AWAIT", "\"timeout\" is an integer");
    (void)FW_AWAIT(float, fw_race_task(FW_TASKS(fw_delay(1))));
    CHECK_MISUSE("FW_AWAIT", "\"race\" is an integer");
    note("%d", FW_AWAIT(int, FW_TIMEOUT_TASK(1, gives_after(0, 7))));
}

TEST(the_result_of_a_timeout_or_a_race_cannot_be_read_as_another_kind) {
    fw_start(asks_for_floats());
    update(1);
    CHECK_LOG("7");
}
