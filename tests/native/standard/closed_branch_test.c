// A signal that closes under a branch is the failure FW_ERROR_CLOSED, or the status FW_CLOSED.
#include "cast.h"

typedef enum kind { EVENT, RECEIVE, SEND, ACQUIRE, FUTURE, KINDS } kind;

static fw_event *event;
static fw_channel *channel;
static fw_semaphore *semaphore;
static fw_future *future;
static fw_completer *completer;

static fw_task open_signal(kind which) {
    static const int item = 1;
    event = fw_event_create();
    channel = fw_channel_create(sizeof item, 0);
    semaphore = fw_semaphore_create(0);
    future = fw_future_create(sizeof item, NULL, &completer);
    switch (which) {
    case EVENT: return fw_event_task(event);
    case RECEIVE: return fw_channel_receive_task(channel);
    case SEND: return fw_channel_send_task(channel, &item);
    case ACQUIRE: return fw_semaphore_acquire_task(semaphore);
    default: return fw_future_task(future);
    }
}

static void destroy_signals(void) {
    fw_event_destroy(event);
    fw_channel_destroy(channel);
    fw_semaphore_destroy(semaphore);
    fw_future_destroy(future);
    fw_complete(completer, &(int){0});
}

enum { WAYS = 5 };

static FW_COROUTINE(counts_on, (const fw_task *, wait), (int, way)) {
    switch (way) {
    case 0: fw_await(*wait); break;
    case 1: FW_ALL(fw_delay(9), *wait); break;
    case 2: FW_RACE(fw_delay(9), *wait); break;
    case 3: fw_await(fw_timeout_task(9, wait)); break;
    default: FW_RACE(fw_all_task(wait, 1), fw_delay(9)); break;
    }
    note("went on");
}

TEST(each_kind_of_signal_that_closes_fails_its_waiter_and_is_reported_once) {
    static const char *const words[] = {"the event is closed", "the channel is closed",
                                        "the channel is closed", "the semaphore is closed",
                                        "the future is closed"};
    for (int i = 0; i < KINDS * WAYS; i++) {
        set_context("kind %d, way %d", i / WAYS, i % WAYS);
        fw_task wait = open_signal((kind)(i / WAYS));
        fw_start(counts_on(&wait, i % WAYS));
        update(1);
        destroy_signals();
        update(1);
        CHECK_LOG("");
        CHECK_INT(fw_runner_count(runner), 0);
        fw_error error;
        if (!CHECK(take_report(&error, NULL))) continue;
        CHECK_INT(error.code, FW_ERROR_CLOSED);
        CHECK_TEXT(error.message, words[i / WAYS]);
        CHECK_CONTAINS(error.chain, "counts_on");
        CHECK_INT(pending_reports(), 0);
    }
}

static FW_COROUTINE(asks_about, (const fw_task *, wait), (int, way)) {
    fw_branch branches[] = {{fw_delay(9), FW_DISCARD}, {*wait, FW_DISCARD}};
    if (way == 4) branches[1].task = fw_timeout_task(9, wait);
    fw_error error = {0};
    size_t winner = 1;
    fw_status status = way == 0   ? fw_try_await(*wait, FW_DISCARD, &error)
                       : way == 1 ? fw_all(branches, 2, &error)
                       : way == 2 ? fw_timeout(9, *wait, FW_DISCARD, &error)
                                  : fw_race(branches, 2, &winner, &error);
    note("%s", fw_status_name(status));
    CHECK_INT(error.code, FW_ERROR_CLOSED);
    CHECK_INT(winner, 1);
}

TEST(calls_that_give_a_status_give_closed_for_each_kind_and_nothing_is_reported) {
    for (int i = 0; i < KINDS * WAYS; i++) {
        set_context("kind %d, way %d", i / WAYS, i % WAYS);
        fw_task wait = open_signal((kind)(i / WAYS));
        fw_start(asks_about(&wait, i % WAYS));
        update(1);
        destroy_signals();
        update(1);
        CHECK_LOG("FW_CLOSED");
        CHECK_INT(pending_reports(), 0);
    }
}

TEST(a_close_that_has_climbed_through_a_body_is_a_failure_like_any_other) {
    fw_task wait = open_signal(EVENT), child = counts_on(&wait, 2);
    fw_start(asks_about(&child, 0));
    update(1);
    destroy_signals();
    update(1);
    CHECK_LOG("FW_FAILED");
}

TEST(the_error_names_a_channel_that_was_closed_before_the_wait) {
    fw_task wait = open_signal(RECEIVE);
    fw_channel_set_name(channel, "orders");
    fw_channel_close(channel);
    fw_start(counts_on(&wait, 2));
    update(1);
    fw_error error;
    if (CHECK(take_report(&error, NULL)))
        CHECK_TEXT(error.message, "the channel `orders` is closed");
    destroy_signals();
}

TEST(a_waiter_that_is_stopped_just_after_its_signal_is_destroyed_reports_nothing) {
    for (int i = 0; i < KINDS * WAYS; i++) {
        set_context("kind %d, way %d", i / WAYS, i % WAYS);
        fw_task wait = open_signal((kind)(i / WAYS));
        fw_handle waiter = fw_start(counts_on(&wait, i % WAYS));
        update(1);
        destroy_signals();
        fw_stop(waiter);
        update(1);
        CHECK_INT(pending_reports(), 0);
    }
}

TEST(a_close_under_two_branches_is_reported_once) {
    fw_task wait = open_signal(EVENT), both[] = {wait, wait};
    fw_task tasks[] = {fw_all_task(both, 2), fw_race_task(both, 2)};
    for (int i = 0; i < 2; i++) fw_start(counts_on(&tasks[i], 0));
    update(1);
    destroy_signals();
    update(1);
    CHECK_REPORT(FW_ERROR_CLOSED, NULL);
    CHECK_REPORT(FW_ERROR_CLOSED, NULL);
    CHECK_INT(pending_reports(), 0);
}
