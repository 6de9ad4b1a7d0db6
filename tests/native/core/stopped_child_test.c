// What a stop means to those who wait: an end for whoever only watches, and a failure for whoever
// counted on a return.
#include "actors.h"

static FW_COROUTINE(middle, (fw_handle *, child)) {
    note_end("middle");
    *child = fw_self();
    fw_await(fw_named(idles("leaf"), "leaf"));
    note("went on");
}

static FW_COROUTINE(top, (fw_handle *, child)) {
    note_end("top");
    fw_await(middle(child));
    note("went on");
}

TEST(the_stop_of_an_awaited_child_climbs_and_is_reported_once_with_its_name) {
    fw_handle child, outermost = fw_start(top(&child));
    update(1);
    fw_stop(slot_of(child).awaiting);
    CHECK_LOG("~leaf");
    CHECK_INT(pending_reports(), 0);
    update(2);
    CHECK_LOG("~middle ~top");

    fw_error error;
    fw_handle blamed;
    if (!CHECK(take_report(&error, &blamed))) return;
    CHECK_INT(blamed.id, outermost.id);
    CHECK_INT(error.code, FW_ERROR_STOPPED);
    CHECK_CONTAINS(error.message, "\"leaf\" was stopped");
    CHECK_TEXT(error.chain, "middle <- top");
}

static FW_COROUTINE(tries, (const fw_task *, child)) {
    fw_error error = {0};
    fw_status status = fw_try_await(*child, FW_DISCARD, &error);
    note("%s", fw_status_name(status));
    CHECK_INT(error.code, FW_ERROR_STOPPED);
}

TEST(a_try_gives_stopped_for_its_own_child_and_failed_for_a_stop_further_down) {
    fw_handle inner;
    fw_task child = middle(&inner);
    fw_start(tries(&child));
    update(1);
    fw_stop(inner);
    update(1);
    CHECK_LOG("~leaf ~middle FW_STOPPED");

    fw_start(tries(&child));
    update(1);
    fw_stop(slot_of(inner).awaiting);
    update(1);
    CHECK_LOG("~leaf ~middle FW_FAILED");
}

static FW_COROUTINE(joins_its_fork, (fw_handle *, fork)) {
    fw_error error;
    *fork = fw_fork(gives(1, 99));
    fw_status status = fw_join(*fork, FW_DISCARD, &error);
    note("%s", fw_status_name(status));
    fw_pass_on(status, &error);
    note("went on");
}

TEST(a_join_gives_stopped_for_a_stopped_fork_and_passing_that_on_fails) {
    fw_handle fork;
    fw_start(joins_its_fork(&fork));
    update(1);
    fw_stop(fork);
    update(1);
    CHECK_LOG("FW_STOPPED");
    CHECK_REPORT(FW_ERROR_STOPPED, "joins_its_fork");
}

static FW_COROUTINE(joins_late, (fw_handle *, fork), (bool, stops_it)) {
    *fork = fw_fork(gives(1, 99));
    if (stops_it) fw_stop(*fork);
    fw_yield();
    note("%s", fw_status_name(fw_join(*fork, FW_DISCARD, NULL)));
}

TEST(a_forks_stop_is_kept_for_a_later_join_unless_its_owner_stopped_it) {
    fw_handle fork;
    fw_start(joins_late(&fork, false));
    update(1);
    CHECK(fw_stop(fork));
    update(1);
    CHECK_LOG("FW_STOPPED");

    fw_start(joins_late(&fork, true));
    update(2);
    CHECK_LOG("FW_STALE");
}

TEST(stopping_an_owner_or_destroying_the_runner_reports_nothing) {
    fw_handle child, fork;
    fw_handle owners[] = {fw_start(top(&child)), fw_start(joins_its_fork(&fork))};
    update(1);
    fw_stop(owners[0]);
    fw_stop(owners[1]);
    update(1);
    CHECK_LOG("~leaf ~middle ~top");

    fw_start(top(&child));
    fw_start(joins_its_fork(&fork));
    update(1);
    destroy_runner();
    CHECK_LOG("~leaf ~middle ~top");
    CHECK_INT(pending_reports(), 0);
}

TEST(an_awaiter_that_is_stopped_before_it_hears_of_its_childs_stop_reports_nothing) {
    fw_handle child, outermost = fw_start(top(&child));
    update(1);
    fw_stop(child);
    fw_stop(outermost);
    update(1);
    CHECK_LOG("~leaf ~middle ~top");
    CHECK_INT(pending_reports(), 0);
}

static FW_COROUTINE(outlasts, (fw_handle, other)) {
    fw_yield_handle(other);
    note("after");
}

TEST(a_wait_for_a_handle_goes_on_whether_the_stop_came_before_it_or_during_it) {
    fw_handle early = fw_start(gives(1, 99)), late = fw_start(gives(1, 99));
    fw_start(outlasts(early));
    fw_start(outlasts(late));
    fw_start(joins("early", early));
    fw_start(joins("late", late));
    fw_stop(early);
    update(1);
    CHECK_LOG("after early:STALE");
    fw_stop(late);
    update(1);
    CHECK_LOG("after late:STOPPED");
}

// Passing a status on

typedef struct outcome {
    fw_status status;
    const fw_error *error;
} outcome;

static fw_step step_passes_on(void *state) {
    const outcome *given = state;
    return fw_step_pass_on(given->status, given->error);
}

static FW_COROUTINE(body_passes_on, (outcome, given)) {
    fw_pass_on(given.status, given.error);
}

TEST(a_body_and_a_step_pass_on_a_failure_a_stop_and_a_close_and_nothing_else) {
    static const fw_error own = {.code = 7, .message = "own words"};
    static const fw_error closed = {.code = FW_ERROR_CLOSED, .message = "the door is closed"};
    static const struct {
        outcome given;
        int code;
        const char *words;
    } cases[] = {
        {{FW_OK, &own}, 0, NULL},
        {{FW_TIMEOUT, NULL}, 0, NULL},
        {{FW_STALE, NULL}, 0, NULL},
        {{FW_FAILED, &own}, 7, "own words"},
        {{FW_STOPPED, NULL}, FW_ERROR_STOPPED, "was stopped"},
        {{FW_STOPPED, &own}, FW_ERROR_STOPPED, "was stopped"},
        {{FW_CLOSED, NULL}, FW_ERROR_CLOSED, "was closed"},
        {{FW_CLOSED, &closed}, FW_ERROR_CLOSED, "the door is closed"},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        set_context("case %zu, in a %s", i / 2, i % 2 ? "step" : "body");
        outcome given = cases[i / 2].given;
        fw_start(i % 2 ? fw_task_step(step_passes_on, &given, sizeof given)
                       : body_passes_on(given));
        update(1);
        CHECK_INT(fw_runner_count(runner), 0);
        fw_error error = {0};
        take_report(&error, NULL);
        CHECK_INT(error.code, cases[i / 2].code);
        if (error.code) CHECK_CONTAINS(error.message, cases[i / 2].words);
    }
}

TEST(passing_on_outside_a_coroutine_is_misuse) {
    fw_step_pass_on(FW_STOPPED, NULL);
    CHECK_MISUSE("fw_step_pass_on", "outside a coroutine");
    CHECK_STATUS(fw_pass_on(FW_CLOSED, NULL), FW_MISUSE);
    CHECK_MISUSE("fw_pass_on", "fw_step_pass_on");
}
