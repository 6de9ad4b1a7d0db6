// Making, updating and destroying runners, and which of them is active.
#include "actors.h"

TEST(a_runner_needs_no_options_and_becomes_the_active_one) {
    fw_runner *other = fw_runner_create(NULL);
    CHECK(fw_runner_active() == other);
    fw_start(says("ran"));
    CHECK_INT(fw_runner_count(other), 1);
    CHECK_INT(fw_runner_count(runner), 0);
    fw_runner_update(other, 0);
    CHECK_LOG("ran");
    fw_runner_destroy(other);
    CHECK(fw_runner_active() != other);
    fw_runner_destroy(NULL);
}

TEST(activate_returns_the_runner_that_was_active) {
    CHECK(fw_runner_activate(NULL) == runner);
    CHECK(fw_runner_active() == NULL);
    CHECK(fw_runner_activate(runner) == NULL);
}

static FW_COROUTINE(runs_a_runner_inside) {
    fw_handle self = fw_self();
    fw_runner *inner = fw_runner_create(NULL);
    CHECK(fw_runner_active() == runner);
    fw_runner_start(inner, repeats("inner"));
    for (int i = 0; i < 2; i++) {
        fw_runner_update(inner, 1);
        CHECK(fw_runner_active() == runner);
        CHECK_INT(fw_self().id, self.id);
        note("outer");
        fw_yield();
    }
    fw_runner_destroy(inner);
    CHECK(fw_runner_active() == runner);
}

TEST(a_coroutine_may_make_and_update_another_runner_without_losing_its_own) {
    fw_start(runs_a_runner_inside());
    update(3);
    CHECK_LOG("inner outer inner outer");
    CHECK_INT(fw_runner_count(runner), 0);
}

static void note_if_active(void *place) {
    note("%s", fw_runner_active() == runner ? (const char *)place : "wrong");
}

static bool active_predicate(void *state) {
    (void)state;
    note_if_active("predicate");
    return false;
}

static void active_hook(void *user, fw_handle handle, fw_handle parent) {
    (void)handle, (void)parent;
    note_if_active(user);
}

static FW_COROUTINE(notes_the_active_runner) {
    int unused = 0;
    fw_defer(note_if_active, "cleanup");
    note_if_active("body");
    fw_yield_until(FW_PREDICATE(active_predicate, unused));
}

TEST(a_runner_is_active_during_all_that_it_runs_and_no_longer) {
    fw_runner_add_hooks(runner, &(fw_hooks){.started = active_hook}, "hook");
    fw_runner *other = fw_runner_create(NULL);
    fw_handle handle = fw_runner_start(runner, notes_the_active_runner());
    update(2);
    CHECK(fw_runner_is_running(runner, handle));
    CHECK(fw_runner_stop(runner, handle));
    CHECK(!fw_runner_is_running(runner, handle));
    CHECK_LOG("hook body predicate cleanup");
    CHECK(fw_runner_active() == other);
    fw_runner_destroy(other);
}

TEST(a_waker_remembers_its_runner) {
    fw_waker waker;
    fw_start(sleeps("woken", &waker));
    update(1);
    fw_runner *other = fw_runner_create(NULL);
    CHECK(fw_wake(waker));
    fw_runner_update(other, 0);
    CHECK_LOG("");
    update(1);
    CHECK_LOG("woken");
    fw_runner_destroy(other);
}

TEST(flush_runs_what_is_started_or_woken_without_beginning_a_frame) {
    fw_waker waker;
    fw_start(repeats("frame"));
    fw_start(sleeps("woken", &waker));
    update(1);
    fw_start(says("new"));
    fw_wake(waker);
    fw_runner_flush(runner);
    CHECK_LOG("frame new woken");
    CHECK_INT(fw_runner_frame(runner), 1);
    update(1);
    CHECK_LOG("frame");
}

static FW_COROUTINE(starts_and_counts) {
    fw_start(idles("staged"));
    note("%zu", fw_runner_count(runner));
}

TEST(the_count_includes_staged_coroutines_but_not_kept_outcomes) {
    fw_handle kept = fw_fork(starts_and_counts());
    CHECK_INT(fw_runner_count(runner), 1);
    update(1);
    CHECK_LOG("2");
    CHECK_STATE(kept, "kept");
    CHECK_INT(fw_runner_count(runner), 1);
}

static void starts_in_vain(void *unused) {
    (void)unused;
    note("start=%d", fw_start(says("never")).id != 0);
}

TEST(destroy_stops_everything_and_quietly_refuses_new_starts) {
    fw_waker waker;
    note_lifetimes();
    fw_start(idles("a"));
    fw_start(sleeps("b", &waker));
    update(1);
    fw_defer_on(fw_start(says("c")), starts_in_vain, NULL);
    take_log();
    destroy_runner();
    const char *log = take_log();
    CHECK_CONTAINS(log, "~a -idles:STOPPED");
    CHECK_CONTAINS(log, "-sleeps:STOPPED");
    CHECK_CONTAINS(log, "start=0 -says:STOPPED");
    CHECK(strchr(log, '+') == NULL);
}

TEST(a_runner_gives_its_frame_count_and_latest_dt) {
    CHECK_INT(fw_runner_frame(runner), 0);
    update_by(2, 0.25);
    update_by(1, 0.75);
    CHECK_INT(fw_runner_frame(runner), 3);
    CHECK_NEAR(fw_runner_dt(runner), 0.75, 0);
    CHECK_NEAR(fw_runner_elapsed(runner).whole, 1, 0);
    CHECK_NEAR(fw_runner_elapsed(runner).fraction, 0.25, 0);
}

TEST(the_sum_of_dt_keeps_small_terms_however_large_it_grows) {
    update_by(1, 1e15);
    fw_sum before = fw_runner_elapsed(runner);
    update_by(1000, 1e-6);
    CHECK_NEAR(fw_sum_difference(fw_runner_elapsed(runner), before), 1e-3, 1e-12);
}

TEST(a_sum_takes_negative_terms_and_keeps_its_fraction_in_range) {
    fw_sum sum = fw_sum_add((fw_sum){2, 0.25}, -0.5);
    CHECK_NEAR(sum.whole, 1, 0);
    CHECK_NEAR(sum.fraction, 0.75, 0);
    sum = fw_sum_add((fw_sum){2, 0}, -1e-30);
    CHECK(sum.fraction >= 0 && sum.fraction < 1);
    CHECK_NEAR(sum.whole + sum.fraction, 2, 1e-15);
}

TEST(every_status_has_its_name) {
    for (int status = FW_OK; status <= FW_MISUSE; status++) note("%s", fw_status_name(status));
    CHECK_LOG("FW_OK FW_PENDING FW_FAILED FW_STOPPED FW_STALE FW_TIMEOUT FW_CLOSED FW_MISUSE");
    CHECK(fw_status_name((fw_status)99) != NULL);
}
