// Futures, on one thread.
#include "cast.h"

#include <string.h>

static fw_future *future;
static fw_completer *completer;

static void note_drop(void *value) {
    note("dropped%d", *(int *)value);
}

static void make_future(void) {
    future = fw_future_create(sizeof(int), note_drop, &completer);
}

static void complete_with(int value) {
    fw_complete(completer, &value);
}

typedef fw_status (*way_to_wait)(fw_future *, void *, size_t, fw_error *);

static FW_COROUTINE(collects, (way_to_wait, wait)) {
    int value = 0;
    fw_status status = wait(future, FW_OUT(value), NULL);
    note("%s=%d", fw_status_name(status), value);
}

TEST(a_waiter_gets_the_value_in_the_next_update_and_any_other_finds_it_closed) {
    make_future();
    fw_handle first = fw_start(collects(fw_future_wait));
    fw_start(collects(fw_future_wait));
    update(2);
    CHECK_TEXT(wait_words(first), "future");
    complete_with(7);
    fw_runner_flush(runner);
    CHECK_LOG("");
    update(1);
    CHECK_LOG("FW_OK=7 FW_CLOSED=0");
    fw_future_destroy(future);
    CHECK_LOG("");
}

TEST(a_future_that_is_complete_is_taken_at_once) {
    make_future();
    complete_with(7);
    fw_start(collects(fw_future_take));
    update(1);
    CHECK_LOG("FW_OK=7");
}

static FW_COROUTINE(collects_error, (fw_error *, error)) {
    CHECK_STATUS(fw_future_take(future, FW_DISCARD, error), FW_FAILED);
}

TEST(an_error_reaches_the_waiter_cut_between_characters_and_nothing_is_dropped) {
    make_future();
    fw_error error = {0};
    fw_start(collects_error(&error));
    update(1);
    fw_complete_with_error(completer, 404, "%254s\xC3\xA9", "missing");
    update(1);
    CHECK_LOG("");
    CHECK(error.code == 404 && strlen(error.message) == 254);
    CHECK_CONTAINS(error.message, "missing");
}

TEST(a_value_that_nobody_will_collect_is_dropped_whichever_end_goes_first) {
    make_future();
    complete_with(1);
    CHECK_LOG("");
    fw_future_destroy(future);
    CHECK_LOG("dropped1");

    make_future();
    fw_start(collects(fw_future_wait));
    update(1);
    fw_future_destroy(future);
    update(1);
    complete_with(2);
    CHECK_LOG("FW_CLOSED=0 dropped2");
}

TEST(the_completer_works_after_the_runner_is_gone) {
    make_future();
    fw_start(collects(fw_future_wait));
    update(1);
    destroy_runner();
    complete_with(1);
    fw_future_destroy(future);
    CHECK_LOG("dropped1");
}

TEST(a_future_can_be_destroyed_with_its_value_on_the_way_or_after_its_runner) {
    for (int runner_first = 0; runner_first <= 1; runner_first++) {
        make_future();
        fw_handle waiter = fw_start(collects(fw_future_wait));
        update(1);
        complete_with(1);
        fw_stop(waiter);
        if (runner_first) destroy_runner();
        fw_future_destroy(future);
        if (!runner_first) update(1);
        CHECK_LOG("dropped1");
    }
}

static FW_COROUTINE(stops, (fw_handle, victim)) {
    fw_stop(victim);
}

TEST(the_value_outlives_a_waiter_that_is_stopped_after_its_wake) {
    make_future();
    fw_handle first = fw_start(collects(fw_future_wait));
    fw_start(collects(fw_future_take));
    update(1);
    complete_with(7);
    fw_start(stops(first));
    update(1);
    CHECK_LOG("FW_OK=7");
}

static FW_COROUTINE(takes_after_its_own_stop) {
    fw_stop(fw_self());
    fw_future_take(future, FW_DISCARD, NULL);
}

TEST(take_destroys_the_future_even_if_the_caller_is_stopped) {
    make_future();
    fw_start(stops(fw_start(collects(fw_future_take))));
    update(1);
    complete_with(1);
    make_future();
    fw_start(takes_after_its_own_stop());
    update(1);
    complete_with(2);
    CHECK_LOG("dropped1 dropped2");
}

static fw_step step_discard(void *waited) {
    if (*(bool *)waited) return FW_STEP_DONE;
    *(bool *)waited = true;
    return fw_step_future_wait(future, FW_DISCARD, NULL);
}

TEST(a_step_can_wait_and_a_discarded_value_is_dropped_once) {
    make_future();
    fw_start(fw_task_step(step_discard, &(bool){false}, sizeof(bool)));
    update(1);
    complete_with(1);
    update(1);
    CHECK_LOG("dropped1");
    fw_future_destroy(future);
    CHECK_LOG("");
}

TEST(a_misused_take_leaves_the_future_as_it_was) {
    future = fw_future_create(0, NULL, &completer);
    fw_start(collects(fw_future_take));
    update(1);
    CHECK_LOG("FW_MISUSE=0");
    CHECK_MISUSE("fw_future_take", "bytes");
    CHECK_STATUS(fw_future_take(future, FW_DISCARD, NULL), FW_MISUSE);
    CHECK_MISUSE("fw_future_take", "coroutine");
    fw_complete(completer, NULL);
    fw_future_destroy(future);
}

TEST(an_impossible_size_gives_no_future) {
    CHECK(fw_future_create(SIZE_MAX, NULL, &completer) == NULL && completer == NULL);
}
