// The warnings about children that never run and forks that nobody joins. The harness fails a test
// on any warning that it has not checked for.
#include "actors.h"

static FW_COROUTINE(spawns_last, (bool, keep)) {
    (keep ? fw_fork : fw_spawn)(says("never"));
}

TEST(a_child_whose_owner_returns_before_its_first_turn_gets_a_warning_that_names_both) {
    for (int keep = 0; keep <= 1; keep++) {
        fw_start(spawns_last(keep));
        update(2);
        CHECK_LOG("");
        CHECK_WARNING(FW_WARNING_NEVER_RAN, "\"says\" never ran: \"spawns_last\" returned");
    }
}

typedef enum ending { YIELDS, IS_EAGER, STOPS_THE_CHILD, STOPS_ITSELF, FAILS, STARTS } ending;

static FW_COROUTINE(spawns_and, (ending, then)) {
    fw_task task = then == IS_EAGER ? fw_eager(repeats("ran")) : repeats("ran");
    fw_handle child = then == STARTS ? fw_start(task) : fw_spawn(task);
    if (then == YIELDS) fw_yield();
    if (then == STOPS_THE_CHILD) fw_stop(child);
    if (then == STOPS_ITSELF) fw_stop(fw_self());
    if (then == FAILS) fw_fail(3, "failed");
}

TEST(a_child_that_ran_or_that_a_stop_or_a_failure_ended_gets_no_warning) {
    for (int then = YIELDS; then <= STARTS; then++) {
        set_context("ending %d", then);
        renew_runner((fw_runner_options){0});
        fw_start(spawns_and((ending)then));
        update(1);
        CHECK_LOG(then == YIELDS || then == IS_EAGER || then == STARTS ? "ran" : "");
        update(1);
        take_log();
        if (then == FAILS) CHECK_REPORT(3, "spawns_and");
        CHECK(!take_warning(FW_WARNING_NEVER_RAN));
    }
}

TEST(a_child_that_the_runner_takes_with_it_gets_no_warning) {
    fw_spawn(says("never"));
    destroy_runner();
    CHECK(!take_warning(FW_WARNING_NEVER_RAN));
}

// Forks

static FW_COROUTINE(neglects, (int, updates)) {
    fw_handle fork = fw_fork(fails(5, 0));
    yield_times(updates);
    fw_await(joins("fork", fork));
    yield_for_ever();
}

static void check_warns_after(int updates, double dt) {
    fw_handle owner = fw_start(neglects(99999));
    update_by(updates - 1, dt);
    CHECK(!take_warning(FW_WARNING_NEVER_JOINED));
    update_by(2, dt);
    CHECK_WARNING(FW_WARNING_NEVER_JOINED,
                  "\"fails\" has failed, and its owner \"neglects\" has not joined it: error 5");
    update_by(2 * updates, dt);
    CHECK(!take_warning(FW_WARNING_NEVER_JOINED));
    CHECK_INT(pending_reports(), 0);
    fw_stop(owner);
    CHECK_REPORT(5, "fails");
}

TEST(a_forks_failure_that_is_unseen_for_10_seconds_gets_one_warning) {
    check_warns_after(10, 1);
}

TEST(a_forks_failure_that_is_unseen_for_600_updates_gets_one_warning) {
    check_warns_after(600, 0);
}

TEST(a_failure_that_is_joined_in_time_gets_no_warning_and_a_late_join_still_gets_it) {
    fw_start(neglects(8));
    update_by(30, 1);
    CHECK_LOG("fork!5");
    CHECK(!take_warning(FW_WARNING_NEVER_JOINED));
    fw_start(neglects(20));
    update_by(30, 1);
    CHECK_LOG("fork!5");
    CHECK_WARNING(FW_WARNING_NEVER_JOINED, "neglects");
}

TEST(a_failure_that_was_reported_as_its_owner_ended_gets_no_warning) {
    fw_handle owner = fw_start(neglects(99));
    update(1);
    fw_stop(owner);
    CHECK_REPORT(5, "fails");
    update_by(30, 1);
    CHECK(!take_warning(FW_WARNING_NEVER_JOINED));
}

static fw_step returns(void *unused) {
    (void)unused;
    return FW_STEP_DONE;
}

static FW_COROUTINE(forks_in_each_update, (bool, joins_them)) {
    for (;;) {
        fw_handle fork = fw_fork(fw_task_step(returns, NULL, 0));
        fw_yield();
        if (joins_them) CHECK_STATUS(fw_join(fork, FW_DISCARD, NULL), FW_OK);
    }
}

TEST(an_owner_that_gathers_1000_ended_forks_gets_one_warning_and_one_that_joins_them_gets_none) {
    fw_start(fw_named(forks_in_each_update(false), "hoarder"));
    fw_start(forks_in_each_update(true));
    update(1000);
    CHECK(!take_warning(FW_WARNING_NEVER_JOINED));
    update(200);
    CHECK_WARNING(FW_WARNING_NEVER_JOINED, "\"hoarder\" has not joined 1,000 forks");
    update(1200);
    CHECK(!take_warning(FW_WARNING_NEVER_JOINED));
}

static FW_COROUTINE(forks_a_crowd_and_joins_it) {
    enum { CROWD = 2000 };
    fw_handle *forks = fw_alloc(CROWD * sizeof *forks);
    for (int i = 0; i < CROWD; i++) forks[i] = fw_fork(fw_task_step(returns, NULL, 0));
    fw_yield();
    for (int i = 0; i < CROWD; i++) CHECK_STATUS(fw_join(forks[i], FW_DISCARD, NULL), FW_OK);
    note("joined");
}

TEST(a_crowd_of_forks_that_are_all_joined_later_gets_no_warning) {
    fw_start(forks_a_crowd_and_joins_it());
    update(2);
    CHECK_LOG("joined");
    CHECK(!take_warning(FW_WARNING_NEVER_JOINED));
}
