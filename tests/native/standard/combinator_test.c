// All and race.
#include "cast.h"

#include <math.h>

/// The kept outcomes and the coroutines besides the caller: a combinator leaves neither.
static size_t leftovers(void) {
    fw_runner_info info = fw_inspect_runner(runner);
    return info.kept + info.running - 1;
}

static void run_to_end(fw_task task) {
    CHECK(updates_until_end(fw_start(task), 1) < 100);
}

static FW_COROUTINE(collects_all) {
    int slow = 0;
    int instant = 0;
    fw_branch branches[] = {{gives_after(2, 20), FW_OUT(slow)},
                            {sleeper("plain", 1), FW_DISCARD},
                            {gives_after(0, 30), FW_OUT(instant)}};
    CHECK_STATUS(fw_all(branches, COUNT_OF(branches), NULL), FW_OK);
    CHECK(slow == 20 && instant == 30 && leftovers() == 0);
    note_frame("all");
}

TEST(all_gives_every_result_in_the_update_in_which_the_last_ends) {
    run_to_end(collects_all());
    CHECK_LOG("plain@1 all@3");
}

static FW_COROUTINE(collects_a_failure) {
    int early = -1;
    fw_error error;
    fw_branch branches[] = {{gives_after(0, 1), FW_OUT(early)},
                            {fails_after(1, 7), FW_DISCARD},
                            {chatter("a"), FW_DISCARD},
                            {fails_after(1, 8), FW_DISCARD},
                            {chatter("b"), FW_DISCARD}};
    CHECK_STATUS(fw_all(branches, COUNT_OF(branches), &error), FW_FAILED);
    CHECK(error.code == 7 && early == -1 && leftovers() == 0);
    note_frame("all");
}

TEST(the_first_failure_stops_the_rest_of_an_all_and_no_result_is_written) {
    run_to_end(collects_a_failure());
    CHECK_LOG("a b ~b ~a all@2");
}

static FW_COROUTINE(races_to_a_tie) {
    int first = 0;
    int second = 0;
    size_t winner = 9;
    fw_branch branches[] = {{chatter("before"), FW_DISCARD},
                            {gives_after(1, 10), FW_OUT(first)},
                            {gives_after(1, 20), FW_OUT(second)},
                            {chatter("after"), FW_DISCARD}};
    CHECK_STATUS(fw_race(branches, COUNT_OF(branches), &winner, NULL), FW_OK);
    CHECK(winner == 1 && first == 10 && second == 0 && leftovers() == 0);
    note_frame("race");
}

TEST(the_first_to_end_wins_a_race_and_the_losers_never_run_again) {
    run_to_end(races_to_a_tie());
    CHECK_LOG("before after before ~after ~before race@2");
}

static FW_COROUTINE(races_what_never_waits) {
    CHECK_INT(FW_RACE(gives_after(0, 1), chatter("never")), 0);
    CHECK_INT(FW_RACE(chatter("never"), fw_eager(gives_after(0, 1)), chatter("never")), 1);
    FW_ALL(fw_eager(gives_after(0, 1)), fw_eager(gives_after(0, 1)));
    CHECK_INT(leftovers(), 0);
    note_frame("over");
}

TEST(a_branch_that_never_waits_costs_no_frame_and_wins_before_the_rest_begin) {
    run_to_end(races_what_never_waits());
    CHECK_LOG("over@1");
}

static FW_COROUTINE(combines_nothing) {
    size_t winner = 9;
    CHECK_STATUS(fw_all(NULL, 0, NULL), FW_OK);
    CHECK_STATUS(fw_race(NULL, 0, &winner, NULL), FW_STALE);
    CHECK_STATUS(fw_join_any(NULL, 0, &winner, FW_DISCARD, NULL), FW_STALE);
    CHECK_INT(winner, 9);
    CHECK_INT(FW_AWAIT(int, fw_race_task(NULL, 0)), -1);
    note_frame("over");
}

TEST(no_branches_give_a_defined_result_at_once) {
    run_to_end(combines_nothing());
    CHECK_LOG("over@1");
}

static FW_COROUTINE(combines_with, (bool, race), (fw_task *, branch)) {
    if (race) {
        FW_RACE(chatter("other"), *branch);
    } else {
        FW_ALL(chatter("other"), *branch);
    }
    note("never");
}

static FW_COROUTINE(stops_itself) {
    fw_stop(fw_self());
}

TEST(the_macros_pass_a_failure_on_and_it_is_reported_once) {
    fw_task branch = fails_after(0, 7);
    for (int race = 0; race <= 1; race++) {
        run_to_end(combines_with(race, &branch));
        CHECK_LOG("other ~other");
        CHECK_REPORT(7, "fails_after <- combines_with");
    }
}

TEST(the_macros_fail_if_a_branch_is_stopped) {
    fw_task branch = stops_itself();
    fw_task eager_branch = fw_eager(branch);
    for (int race = 0; race <= 1; race++) {
        run_to_end(combines_with(race, &branch));
        CHECK_LOG("other ~other");
        CHECK_REPORT(FW_ERROR_STOPPED, "combines_with");
        run_to_end(combines_with(race, &eager_branch));
        CHECK_LOG("");
        CHECK_REPORT(FW_ERROR_STOPPED, "combines_with");
    }
}

TEST(stopping_the_caller_stops_its_branches) {
    fw_task branch = chatter("branch");
    fw_handle caller = fw_start(combines_with(true, &branch));
    update(1);
    fw_stop(caller);
    CHECK_LOG("other branch ~branch ~other");
    CHECK_INT(fw_runner_count(runner), 0);
}

static FW_COROUTINE(stops_after, (int, frames), (fw_handle *, victim)) {
    fw_wait_frames(frames);
    fw_stop(*victim);
}

TEST(a_failure_whose_receiver_is_stopped_before_it_resumes_is_reported) {
    fw_task branch = fails_after(1, 7);
    fw_handle caller = fw_start(combines_with(false, &branch));
    update(1);
    fw_start(fw_eager(stops_after(1, &caller)));
    update(1);
    CHECK_REPORT(7, "fails_after");
}

TEST(an_eager_branch_may_stop_the_caller) {
    fw_handle caller;
    fw_task branch = fw_eager(stops_after(0, &caller));
    caller = fw_start(combines_with(true, &branch));
    update(1);
    CHECK_LOG("");
    CHECK_INT(fw_runner_count(runner), 0);
}

static void stop_handle(void *handle) {
    fw_stop(*(fw_handle *)handle);
}

static FW_COROUTINE(sore_loser, (fw_handle *, caller)) {
    fw_defer(stop_handle, caller);
    fw_wait_seconds(HUGE_VAL);
}

static FW_COROUTINE(races_a_sore_loser) {
    fw_handle self = fw_self();
    FW_RACE(chatter("other"), sore_loser(&self), gives_after(0, 1));
    note("never");
}

TEST(a_losers_cleanup_may_stop_the_caller) {
    run_to_end(races_a_sore_loser());
    CHECK_LOG("other ~other");
}

static FW_COROUTINE(joins_either, (fw_handle *, pair)) {
    fw_error error;
    fw_join_any(pair, 2, NULL, FW_DISCARD, &error);
    note("never");
}

static void stop_on_report(void *victim, fw_handle handle, const fw_error *error) {
    (void)handle, (void)error;
    fw_stop(*(fw_handle *)victim);
}

TEST(the_winners_failure_is_reported_if_a_losers_report_stops_the_caller) {
    fw_handle pair[] = {fw_start(fails_after(1, 7)), fw_start(fails_after(1, 8))};
    fw_handle joiner = fw_start(joins_either(pair));
    fw_runner_add_hooks(runner, &(fw_hooks){.unhandled_error = stop_on_report}, &joiner);
    update(2);
    CHECK_REPORT(8, "fails_after");
    CHECK_REPORT(7, "fails_after");
    CHECK_LOG("");
}

static FW_COROUTINE(receives, (fw_channel *, channel)) {
    fw_channel_receive(channel, NULL);
}

static FW_COROUTINE(races_waiters) {
    fw_event *event = fw_event_create();
    fw_channel *channel = fw_channel_create(0, 0);
    CHECK_INT(FW_RACE(fw_event_task(event), receives(channel), fw_delay(1)), 2);
    CHECK_INT(fw_event_fire(event), 0);
    CHECK_STATUS(fw_channel_try_send(channel, NULL), FW_PENDING);
    fw_event_destroy(event);
    fw_channel_destroy(channel);
}

TEST(no_loser_is_left_on_a_wait_list) {
    run_to_end(races_waiters());
}

static FW_COROUTINE(nests) {
    fw_task pair[] = {sleeper("a", 1), sleeper("b", 2)};
    CHECK_INT(FW_RACE(fw_delay(3), fw_all_task(pair, 2)), 1);
    note_frame("race");
    CHECK_INT(FW_AWAIT(int, fw_race_task(FW_TASKS(fw_delay(2), fw_delay(1)))), 1);
    CHECK_STATUS(fw_try_await(fw_all_task(FW_TASKS(stops_itself())), FW_DISCARD, NULL), FW_STOPPED);
    FW_ALL(fw_delay(9), fw_race_task(FW_TASKS(fw_all_task(FW_TASKS(fails_after(0, 7))))));
}

TEST(combinators_nest_without_losing_a_frame_or_a_failure) {
    run_to_end(nests());
    CHECK_LOG("a@1 b@2 race@2");
    CHECK_REPORT(7, "fails_after <- all <- race <- nests");
}

static fw_step step_nested_race(void *state) {
    int *depth = state;
    if (*depth < 0) return FW_STEP_DONE;
    int below = *depth - 1;
    *depth = -1;
    if (below < 0) return fw_step_seconds(1);
    fw_branch branch = {fw_task_step(step_nested_race, &below, sizeof below), FW_DISCARD};
    return fw_step_race(&branch, 1, NULL, NULL);
}

TEST(races_a_hundred_thousand_deep_end_and_stop) {
    fw_task chain = fw_task_step(step_nested_race, &(int){100000}, sizeof(int));
    CHECK_INT(updates_until_end(fw_start(chain), 1), 1);
    fw_handle stopped = fw_start(chain);
    update(1);
    CHECK_INT(fw_runner_count(runner), 100001);
    fw_stop(stopped);
    CHECK_INT(fw_runner_count(runner), 0);
}

static FW_COROUTINE(misuses_all) {
    char wrong = 0;
    fw_branch branches[] = {{chatter("never"), FW_DISCARD}, {gives_after(0, 1), FW_OUT(wrong)}};
    CHECK_STATUS(fw_all(branches, 2, NULL), FW_MISUSE);
    CHECK_STATUS(fw_race(NULL, 2, NULL, NULL), FW_MISUSE);
    CHECK_INT(leftovers(), 0);
}

TEST(a_wrong_result_size_is_misuse_and_starts_no_branch) {
    run_to_end(misuses_all());
    CHECK_MISUSE("fw_all", "size");
    CHECK_MISUSE("fw_race", "NULL");
    CHECK_INT(FW_RACE(chatter("never")), -1);
    CHECK_MISUSE("FW_RACE", "coroutine");
}

static FW_COROUTINE(combines_too_many) {
    fw_error error;
    fw_branch branches[] = {{chatter("never"), FW_DISCARD}, {chatter("never"), FW_DISCARD}};
    CHECK_STATUS(fw_all(branches, 2, &error), FW_FAILED);
    CHECK_INT(error.code, FW_ERROR_LIMIT);
    CHECK_INT(leftovers(), 0);
    FW_ALL(fw_delay(1), fw_delay(1));
}

TEST(a_branch_that_cannot_be_started_fails_the_combinator_as_it_would_an_await) {
    renew_runner((fw_runner_options){.max_coroutines = 2});
    run_to_end(combines_too_many());
    CHECK_LOG("");
    CHECK_REPORT(FW_ERROR_LIMIT, NULL);
}

static FW_COROUTINE(waits_in_two_ways) {
    FW_ALL(fw_delay(1), fw_delay(2), fw_delay(2));
    FW_RACE(fw_delay(1), fw_delay(2));
    FW_RACE(fw_named(fw_delay(1), "a named delay is a coroutine"), fw_frames_task(5));
}

TEST(all_and_race_say_what_they_wait_for) {
    fw_handle handle = fw_start(waits_in_two_ways());
    update_by(1, 1);
    CHECK_TEXT(wait_words(handle), "all: 1 of 3 done");
    update_by(1, 1);
    CHECK_TEXT(wait_words(handle), "race of 2, with a delay: 0 s of 1 s");
    update_by(1, 0.25);
    CHECK_TEXT(wait_words(handle), "race of 2, with a delay: 0.25 s of 1 s");
    update_by(1, 1);
    CHECK_TEXT(wait_words(handle), "race of 2");
}

static FW_COROUTINE(races_a_delay, (fw_event *, event), (int *, wins)) {
    for (;;) *wins += FW_RACE(fw_event_task(event), fw_delay(1)) == 1;
}

TEST(a_races_plain_delay_takes_no_slot) {
    fw_event *event = fw_event_create();
    int wins = 0;
    fw_handle racer = fw_start(races_a_delay(event, &wins));
    update_by(3, 1);
    CHECK(wins == 3 && fw_runner_count(runner) == 2);
    fw_stop(racer);
    fw_event_destroy(event);
}

static FW_COROUTINE(races_short_delays, (int *, wins)) {
    for (;;) *wins += FW_RACE(fw_delay(1.0 / 1024)) == 0;
}

TEST(a_races_plain_delay_keeps_exact_time_through_a_long_update) {
    int wins = 0;
    fw_start(races_short_delays(&wins));
    update_by(1, 0.5);
    CHECK(wins == 512);
}
