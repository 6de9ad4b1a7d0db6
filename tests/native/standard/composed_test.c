// Waits inside combinators: what was taken is handed over or goes back, a delivered send has won,
// and a deadline waits for what has already happened.
#include "cast.h"

#define RECEIVE fw_channel_receive_task

static fw_channel *a, *b;

static void open_channels(size_t capacity) {
    a = fw_channel_create(sizeof(int), capacity);
    b = fw_channel_create(sizeof(int), capacity);
}

static void put(fw_channel *channel, int item) {
    CHECK_STATUS(fw_channel_try_send(channel, &item), FW_OK);
}

/// Logs what is left in both channels, and destroys them.
static void drain_channels(void) {
    for (int item; fw_channel_try_receive(a, &item) == FW_OK;) note("a:%d", item);
    for (int item; fw_channel_try_receive(b, &item) == FW_OK;) note("b:%d", item);
    fw_channel_destroy(a);
    fw_channel_destroy(b);
}

// What was taken

static FW_COROUTINE(selects_with_timeouts) {
    int items[2] = {0};
    size_t winner = 9;
    fw_branch either[] = {{FW_TIMEOUT_TASK(5, RECEIVE(a)), FW_OUT(items[0])},
                          {FW_TIMEOUT_TASK(5, RECEIVE(b)), FW_OUT(items[1])}};
    CHECK_STATUS(fw_race(either, 2, &winner, NULL), FW_OK);
    note("won:%zu items:%d,%d", winner, items[0], items[1]);
}

TEST(race_of_receives_under_timeouts_takes_one_item) {
    open_channels(2);
    put(a, 1), put(b, 2), put(b, 3);
    fw_start(selects_with_timeouts());
    update(1);
    drain_channels();
    CHECK_LOG("won:0 items:1,0 b:2 b:3");
}

static FW_COROUTINE(works_until_skipped, (fw_event *, skip)) {
    int job = 0;
    size_t winner;
    fw_branch either[] = {{FW_TIMEOUT_TASK(5, RECEIVE(a)), FW_OUT(job)},
                          {fw_event_task(skip), FW_DISCARD}};
    fw_race(either, 2, &winner, NULL);
    note("won:%zu job:%d", winner, job);
}

TEST(item_taken_by_a_loser_returns_to_the_front_even_when_full_and_closed) {
    open_channels(1);
    fw_event *skip = fw_event_create();
    fw_start(works_until_skipped(skip));
    update(1);
    put(a, 7);
    fw_event_fire(skip);
    update(1);
    CHECK_LOG("won:1 job:0");
    CHECK_INT(fw_channel_count(a), 1);

    fw_task tasks[] = {RECEIVE(a), fw_delay(9)};
    fw_handle both = fw_start(fw_all_task(tasks, 2));
    update(1);
    put(a, 8);
    fw_channel_close(a);
    fw_stop(both);
    drain_channels();
    CHECK_LOG("a:7 a:8");
    fw_event_destroy(skip);
}

static FW_COROUTINE(takes_three_and_fails) {
    FW_ALL(RECEIVE(a), fw_race_task(FW_TASKS(RECEIVE(a))), RECEIVE(a), fails_after(1, 5));
}

TEST(items_of_a_failed_all_go_back_and_the_last_returned_comes_first) {
    open_channels(4);
    put(a, 1), put(a, 2), put(a, 3), put(a, 4);
    fw_start(takes_three_and_fails());
    update(2);
    CHECK_REPORT(5, NULL);
    drain_channels();
    // The nested receive ran last, and the branches are given up newest first.
    CHECK_LOG("a:1 a:3 a:2 a:4");
}

static FW_COROUTINE(shares_a_destination) {
    int item = 0, winner = -1;
    fw_branch left[] = {{RECEIVE(a), FW_OUT(item)}}, right[] = {{RECEIVE(b), FW_OUT(item)}};
    fw_branch either[] = {{FW_TIMEOUT_TASK(1, fw_all_branches_task(left, 1)), FW_DISCARD},
                          {FW_TIMEOUT_TASK(1, fw_all_branches_task(right, 1)), FW_DISCARD}};
    fw_timeout(1, fw_race_branches_task(either, 2), FW_OUT(winner), NULL);
    note("won:%d item:%d", winner, item);
}

TEST(nested_loser_writes_nothing_to_its_destination) {
    open_channels(1);
    put(a, 1), put(b, 2);
    fw_start(shares_a_destination());
    update(1);
    drain_channels();
    CHECK_LOG("won:0 item:1 b:2");
}

enum { DEEP = 20000 };
static fw_task chain[DEEP];

static FW_COROUTINE(awaits_the_chain, (bool, loses)) {
    if (loses) FW_ALL(chain[DEEP - 1], fails_after(1, 5));
    note("item:%d", FW_AWAIT(int, chain[DEEP - 1]));
}

TEST(item_passes_up_or_goes_back_through_any_depth) {
    open_channels(1);
    chain[0] = RECEIVE(a);
    for (int i = 1; i < DEEP; i++) chain[i] = fw_timeout_task(9, &chain[i - 1]);
    put(a, 1);
    fw_start(awaits_the_chain(true));
    update(2);
    CHECK_REPORT(5, NULL);
    fw_start(awaits_the_chain(false));
    update(1);
    drain_channels();
    CHECK_LOG("item:1");
}

static FW_COROUTINE(acquires_in_time, (fw_semaphore *, gate)) {
    fw_timeout(5, fw_semaphore_acquire_task(gate), FW_DISCARD, NULL);
    note("through");
}

static FW_COROUTINE(stops_when_fired, (fw_event *, event), (fw_handle, victim)) {
    fw_event_wait(event);
    fw_stop(victim);
}

TEST(permit_returns_if_its_waiter_is_stopped_in_the_update_that_serves_it) {
    fw_semaphore *gate = fw_semaphore_create(0);
    fw_event *event = fw_event_create();
    fw_start(stops_when_fired(event, fw_start(acquires_in_time(gate))));
    update(1);
    fw_semaphore_release(gate);
    fw_event_fire(event);
    update(1);
    CHECK_LOG("");
    fw_start(acquires_in_time(gate));
    update(1);
    CHECK_LOG("through");
    CHECK_STATUS(fw_semaphore_try_acquire(gate), FW_PENDING);
    fw_semaphore_destroy(gate);
    fw_event_destroy(event);
}

static FW_COROUTINE(notes_outcome, (const fw_task *, task)) {
    fw_error error = {0};
    fw_status status = fw_try_await(*task, FW_DISCARD, &error);
    note("%s %d", fw_status_name(status), error.code);
}

TEST(task_on_an_object_that_is_destroyed_before_its_first_turn_fails_as_closed) {
    open_channels(0);
    fw_event *event = fw_event_create();
    fw_semaphore *gate = fw_semaphore_create(1);
    int item = 1;
    fw_handle started[] = {fw_fork(RECEIVE(a)), fw_fork(fw_channel_send_task(b, &item)),
                           fw_fork(fw_event_task(event)), fw_fork(fw_semaphore_acquire_task(gate))};
    drain_channels();
    fw_event_destroy(event);
    fw_semaphore_destroy(gate);
    update(1);
    for (size_t i = 0; i < COUNT_OF(started); i++) {
        CHECK_STATUS(fw_join(started[i], FW_DISCARD, NULL), FW_CLOSED);
        // The failure of a fork with no owner does not wait for a join.
        CHECK_REPORT(FW_ERROR_CLOSED, NULL);
    }
}

// Sends

static FW_COROUTINE(sends_either) {
    int one = 1, two = 2;
    note("sent:%d", FW_RACE(FW_TIMEOUT_TASK(5, fw_channel_send_task(a, &one)),
                            FW_TIMEOUT_TASK(5, fw_channel_send_task(b, &two))));
}

TEST(only_one_of_two_rival_sends_is_delivered) {
    open_channels(1);
    fw_start(sends_either());
    update(1);
    drain_channels();
    CHECK_LOG("sent:0 a:1");

    open_channels(0);
    fw_start(sends_either());
    update(1);
    int item = 0;
    CHECK_STATUS(fw_channel_try_receive(b, &item), FW_OK);
    CHECK_STATUS(fw_channel_try_receive(a, &item), FW_PENDING);
    update(1);
    drain_channels();
    CHECK_LOG("sent:1");
    CHECK_INT(item, 2);
}

static FW_COROUTINE(sends_plainly) {
    int item = 3;
    fw_channel_send(a, &item);
}

static FW_COROUTINE(sends_in_time, (bool, as_form)) {
    int item = 3;
    fw_task send = as_form ? fw_channel_send_task(a, &item) : sends_plainly();
    note("%s", fw_status_name(fw_timeout(1, send, FW_DISCARD, NULL)));
}

static FW_COROUTINE(receives_after_a_second) {
    int item;
    fw_wait_seconds(1);
    if (fw_channel_try_receive(a, &item) == FW_OK) note("got:%d", item);
}

TEST(send_that_is_received_at_its_deadline_does_not_time_out) {
    for (int as_form = 0; as_form < 2; as_form++) {
        open_channels(0);
        fw_start(sends_in_time(as_form));
        fw_start(receives_after_a_second());
        update_by(2, 1);
        drain_channels();
        CHECK_LOG("got:3 FW_OK");
    }
}

TEST(send_task_copies_its_item_when_it_is_started) {
    open_channels(1);
    int item = 4;
    fw_start(fw_channel_send_task(a, &item));
    item = 5;
    update(1);
    drain_channels();
    CHECK_LOG("a:4");
}

// Deadlines

static FW_COROUTINE_OF(int, selects, (bool, then_dawdles)) {
    int item = 0;
    fw_branch either[] = {{RECEIVE(a), FW_OUT(item)}, {RECEIVE(b), FW_OUT(item)}};
    fw_race(either, 2, NULL, NULL);
    if (then_dawdles) note("own:%d", item), fw_yield();
    return item;
}

static FW_COROUTINE(selects_in_time, (bool, dawdles)) {
    int item = 0;
    fw_status status = fw_timeout(1, selects(dawdles), FW_OUT(item), NULL);
    note("%s %d", fw_status_name(status), item);
}

static FW_COROUTINE(puts_after_a_second) {
    fw_wait_seconds(1);
    put(b, 6);
}

TEST(deadline_waits_once_for_an_outcome_that_is_on_its_way) {
    open_channels(1);
    for (int dawdles = 0; dawdles < 2; dawdles++) {
        fw_start(selects_in_time(dawdles));
        fw_start(puts_after_a_second());
        update_by(1, 1);
    }
    drain_channels();
    CHECK_LOG("FW_OK 6 own:6 FW_TIMEOUT 0");
}

static bool is_set(void *flag) {
    return *(bool *)flag;
}

TEST(timeout_task_fails_with_its_own_code) {
    bool flag = false;
    fw_task condition = fw_until_task(is_set, &flag), limited = fw_timeout_task(1, &condition);
    fw_start(notes_outcome(&limited));
    update_by(2, 1);
    CHECK_LOG("FW_FAILED -1003");
    fw_start(notes_outcome(&limited));
    update_by(1, 0.1);
    flag = true;
    update_by(1, 0.1);
    CHECK_LOG("FW_OK 0");
}

// Handles as branches

static FW_COROUTINE(fails_after_a_second) {
    fw_wait_seconds(1);
    fw_fail(5, "too late");
}

TEST(handle_that_fails_at_the_deadline_gives_its_failure) {
    fw_task join = fw_join_task(fw_start(fails_after_a_second()), 0),
            limited = fw_timeout_task(1, &join);
    fw_start(notes_outcome(&limited));
    update_by(2, 1);
    CHECK_LOG("FW_FAILED 5");
}

static FW_COROUTINE(races_a_handle, (fw_handle *, other)) {
    int value = 0;
    size_t winner;
    fw_branch either[] = {{gives_after(1, 1), FW_OUT(value)},
                          {fw_join_task(*other, sizeof value), FW_OUT(value)}};
    fw_race(either, 2, &winner, NULL);
    note("won:%zu value:%d", winner, value);
}

TEST(handle_wins_a_race_by_its_own_end_and_is_never_stopped) {
    fw_handle other = fw_start(gives_after(1, 2));
    fw_start(races_a_handle(&other));
    update(2);
    CHECK_LOG("won:1 value:2");
    other = fw_start(gives_after(9, 2));
    fw_start(races_a_handle(&other));
    update(2);
    CHECK_LOG("won:0 value:1");
    CHECK(fw_is_running(other));
}

static FW_COROUTINE(joins_a_fork_twice) {
    int value = 0;
    fw_handle fork = fw_fork(gives_after(0, 7));
    fw_branch both[] = {{fw_join_task(fork, sizeof value), FW_OUT(value)},
                        {fails_after(1, 5), FW_DISCARD}};
    CHECK_STATUS(fw_all(both, 2, NULL), FW_FAILED);
    note("%d", FW_AWAIT(int, fw_join_task(fork, sizeof value)));
    fw_await(fw_join_task(fork, 0));
    fw_await(fw_join_task(fork, sizeof value));
}

TEST(fork_keeps_its_result_until_a_join_task_has_passed_it_on) {
    fw_start(joins_a_fork_twice());
    update(2);
    CHECK_LOG("7");
    CHECK_REPORT(FW_ERROR_STALE, "join <- joins_a_fork_twice");
}

// Dropping

static void note_drop(void *result) {
    note("drop:%d", *(int *)result);
}

static fw_task droppable(int value) {
    return fw_with_drop(gives_after(0, value), note_drop);
}

static FW_COROUTINE_OF(int, stops_itself_and_returns) {
    fw_stop(fw_self());
    return 6;
}

static FW_COROUTINE(loses_results) {
    int value;
    note("got:%d", FW_AWAIT(int, FW_TIMEOUT_TASK(1, droppable(1))));
    fw_await(droppable(2));
    fw_await(FW_TIMEOUT_TASK(1, droppable(3)));
    fw_branch both[] = {{FW_TIMEOUT_TASK(1, droppable(4)), FW_OUT(value)},
                        {fails_after(1, 5), FW_DISCARD}};
    fw_all(both, 2, NULL);
    fw_fork(droppable(5));
    fw_spawn(fw_with_drop(stops_itself_and_returns(), note_drop));
    fw_spawn(fw_with_drop(gives_after(9, 7), note_drop));
    fw_yield();
}

TEST(result_that_no_destination_receives_is_dropped_once) {
    fw_start(loses_results());
    update(3);
    CHECK_LOG("got:1 drop:2 drop:3 drop:4 drop:6 drop:5");
}

TEST(item_that_goes_back_is_not_dropped_too) {
    open_channels(1);
    put(a, 1);
    fw_task receive = fw_with_drop(RECEIVE(a), note_drop);
    fw_start(receive);
    update(1);
    CHECK_INT(fw_channel_count(a), 1);
    fw_start(notes_outcome(&receive));
    update(1);
    drain_channels();
    CHECK_LOG("drop:1 FW_OK 0");
}

// Futures

static FW_COROUTINE(loses_then_takes, (fw_future *, future)) {
    int value = 0;
    fw_branch both[] = {{fw_future_task(future), FW_OUT(value)}, {fails_after(1, 5), FW_DISCARD}};
    fw_all(both, 2, NULL);
    note("%d", FW_AWAIT(int, fw_future_task(future)));
    note("%s", fw_status_name(fw_future_wait(future, FW_OUT(value), NULL)));
}

TEST(value_that_a_future_task_does_not_pass_on_stays_in_the_future) {
    fw_completer *completer;
    fw_future *future = fw_future_create(sizeof(int), note_drop, &completer);
    fw_complete(completer, &(int){8});
    fw_start(loses_then_takes(future));
    update(2);
    fw_future_destroy(future);
    CHECK_LOG("8 FW_CLOSED");
}

static FW_COROUTINE(takes, (fw_future *, future)) {
    fw_future_take(future, FW_DISCARD, NULL);
}

TEST(completer_learns_that_its_waiter_was_stopped_and_its_late_error_is_not_reported) {
    fw_completer *completer;
    fw_handle waiter = fw_start(takes(fw_future_create(0, NULL, &completer)));
    update(1);
    CHECK(!fw_completer_is_abandoned(completer));
    fw_stop(waiter);
    CHECK(fw_completer_is_abandoned(completer));
    fw_complete_with_error(completer, 5, "cancelled");
    update(1);
    CHECK_INT(pending_reports(), 0);
}

static FW_COROUTINE(waits_for_two_deadlines_that_tie) {
    fw_task endless = fw_delay(100);
    fw_task late[] = {fw_timeout_task(1, &endless), endless};
    fw_branch both[] = {{fw_race_task(late, 2), FW_DISCARD}, {fw_race_task(late, 2), FW_DISCARD}};
    fw_error error;
    CHECK_STATUS(fw_all(both, 2, &error), FW_FAILED);
    CHECK_INT(error.code, FW_ERROR_TIMEOUT);
    note("caught");
}

TEST(of_nested_timeouts_that_tie_one_is_received_and_none_reported) {
    fw_start(waits_for_two_deadlines_that_tie());
    update_by(2, 1);
    CHECK_LOG("caught");
}

TEST(a_timeout_that_nobody_waits_for_is_reported) {
    fw_task endless = fw_delay(100);
    fw_start(fw_timeout_task(1, &endless));
    update_by(2, 1);
    CHECK_REPORT(FW_ERROR_TIMEOUT, "timeout");
}
