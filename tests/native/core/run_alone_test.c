// `fw_runner_run_alone` runs what one event wakes, and nothing else.
#include "actors.h"

static void wake(void *waker) {
    fw_wake(*(fw_waker *)waker);
}

static FW_COROUTINE(answers, (fw_waker *, own), (fw_waker *, next)) {
    *own = fw_waker_make();
    fw_park(*own, "an event");
    fw_await(says("child"));
    fw_start(says("started"));
    fw_wake(*next);
    note("answered");
    fw_yield();
    note("later");
}

TEST(only_what_the_call_wakes_runs_with_all_that_follows_and_the_rest_keep_their_order) {
    fw_waker first, second, event, next;
    fw_start(sleeps("first", &first));
    fw_start(sleeps("second", &second));
    fw_start(sleeps("next", &next));
    fw_start(answers(&event, &next));
    fw_start(repeats("tick"));
    update(1);
    CHECK_LOG("tick");
    fw_wake(second);
    fw_start(says("waiting"));
    fw_wake(first);

    fw_runner_run_alone(runner, wake, &event);
    CHECK_LOG("child answered started next");
    CHECK_INT(fw_runner_frame(runner), 1);
    update(1);
    CHECK_LOG("second waiting first tick later");
}

static void start(void *task) {
    fw_start(*(fw_task *)task);
}

static FW_COROUTINE(meddles, (fw_handle, stopped), (fw_handle, paused)) {
    fw_stop(stopped);
    fw_pause(paused);
    note("meddled");
}

TEST(a_coroutine_that_has_been_set_aside_may_be_stopped_or_paused) {
    fw_handle stopped = fw_start(says("stopped")), paused = fw_start(says("paused"));
    fw_start(says("spared"));
    fw_task task = meddles(stopped, paused);
    fw_runner_run_alone(runner, start, &task);
    CHECK_LOG("meddled");
    update(1);
    CHECK_LOG("spared");
    fw_resume(paused);
    update(1);
    CHECK_LOG("paused");
}

TEST(a_paused_coroutine_that_the_call_wakes_runs_once_it_is_resumed) {
    fw_waker waker;
    fw_handle sleeper = fw_start(sleeps("woken", &waker));
    update(1);
    fw_pause(sleeper);
    fw_runner_run_alone(runner, wake, &waker);
    CHECK_LOG("");
    fw_resume(sleeper);
    update(1);
    CHECK_LOG("woken");
}

static FW_COROUTINE(runs_its_own_runner) {
    fw_task task = says("never");
    fw_runner_run_alone(runner, start, &task);
}

TEST(running_alone_from_inside_the_runner_is_misuse) {
    fw_start(runs_its_own_runner());
    update(2);
    CHECK_LOG("");
    CHECK_MISUSE("fw_runner_run_alone", "");
}
