// A game with a coroutine in every kind of wait, and a deadlock. It prints its dump and then dies
// in the way that its argument names.
#ifdef TWO_FILES
#include "framewise.h"
#else
#include <framewise/framewise.h>
#endif

#include <signal.h>
#include <stdlib.h>

// The library has private structs with these names.
struct waiter {
    char own;
} own_waiter;
struct stack {
    char own;
} own_stack;

static fw_runner *runner;
static const char *death;
static fw_handle left, right;
static fw_event *door;
static fw_channel *mail;

static bool dies_by(const char *way) {
    return strcmp(death, way) == 0;
}

static __attribute__((noinline)) void crash(void *unused) {
    (void)unused;
#ifndef NO_DUMP
    fw_dump(runner, stdout);
#endif
    (void)raise(dies_by("abort") ? SIGABRT : SIGSEGV);
    abort();
}

static bool never(void *unused) {
    (void)unused;
    return false;
}

static void describe_the_tide(const void *state, char *text, size_t size) {
    (void)state;
    (void)snprintf(text, size, "a wait that %s describes", __func__);
}

static FW_COROUTINE(joins, (const fw_handle *, other)) {
    FW_ALL(fw_delay(0), fw_join_task(*other, 0));
}

static bool pauses_itself(void *unused) {
    (void)unused;
    return fw_pause(fw_self());
}

static fw_step samples(void *tween) {
    return fw_step_tween(*(fw_tween **)tween);
}

enum { FROZEN = 20, FROZEN_KINDS = 4, KINDS = 31 };

static FW_COROUTINE(waits, (int, kind)) {
    static const fw_wait_type tide = {.describe = describe_the_tide};
    static const fw_wait_type ebb = {.words = "the ebb"};
    float value = 0;
    fw_ticker ticker = fw_ticker_make(7);
    fw_budget budget = fw_budget_make(0);
    fw_tween tween = fw_tween_make(0, 1, 9, FW_EASE_LINEAR), *sampled = &tween;
    fw_completer *completer;
    switch (kind) {
    case 0: fw_wait_seconds(10); break;
    case 1: fw_wait_seconds_unscaled(1e300 * 1e300); break;
    case 2: fw_wait_frames(50); break;
    case 3: fw_wait_until(never, NULL); break;
    case 4: fw_yield_until(FW_PREDICATE(never, kind)); break;
    case 5: fw_park(fw_waker_make(), "the \x1b net"); break;
    case 6: fw_wait_phase(FW_PHASE_LATE); break;
    case 7: fw_wait_phase(5); break;
    case 8: fw_tween_float(&value, 1, 4, FW_EASE_LINEAR); break;
    case 9: fw_ticker_wait(&ticker); break;
    case 10: fw_event_wait(door); break;
    case 11: fw_channel_receive(mail, &kind); break;
    case 12: fw_semaphore_acquire(fw_semaphore_create(0)); break;
    case 13: fw_future_wait(fw_future_create(0, NULL, &completer), FW_DISCARD, NULL); break;
    case 14: FW_RACE(fw_delay(8), FW_TIMEOUT_TASK(6, fw_event_task(door))); break;
    case 15: fw_join_any(&left, 1, NULL, FW_DISCARD, NULL); break;
    case 16: fw_yield_handle(left); break;
    case 17: fw_fork(fw_delay(0)), fw_await(waits(0)); break;
    case 18: fw_may_wait("tide"), fw_wait_begin(&tide, 0), fw_suspend(FW_STEP_WAITING); break;
    case 19:
        for (;;) fw_wait_phase(FW_PHASE_FIXED);
    case FROZEN: fw_tween_float(&value, 1, 4, FW_EASE_LINEAR); break;
    case FROZEN + 1: fw_ticker_wait(&ticker); break;
    case FROZEN + 2: fw_timeout(6, fw_delay(8), FW_DISCARD, NULL); break;
    case FROZEN + 3:
    case 24: fw_await(fw_task_step(samples, (void *)&sampled, sizeof(fw_tween *))); break;
    case 25: fw_wait_until(pauses_itself, NULL); break;
    case 26:
        for (;;) fw_tween_float(&value, 1, 0, FW_EASE_LINEAR);
    case 27:
        for (;;) fw_budget_wait(&budget);
    case 28: fw_may_wait("ebb"), fw_wait_begin(&ebb, 0), fw_suspend(FW_STEP_WAITING); break;
    case 29:
        for (fw_channel *narrow = fw_channel_create(0, 1);;) fw_channel_send(narrow, NULL);
    default:
        for (;;) fw_yield();
    }
}

static __attribute__((noinline)) void walk_to(int post) {
    volatile int steps_left = post * 6;
    fw_wait_seconds(steps_left); // The guard waits here.
    steps_left = 0;
}

static FW_COROUTINE(guard) {
    walk_to(7);
    fw_yield();
}

static fw_step crashes_in_a_step(void *state) {
    crash(state);
    return FW_STEP_DONE;
}

static FW_COROUTINE(spark) {
    crash(NULL);
}

static FW_COROUTINE(attack) {
    fw_wait_frames(3);
    fw_event_fire(door);
    if (dies_by("step")) fw_await(fw_named(fw_task_step(crashes_in_a_step, NULL, 0), "stepper"));
    if (dies_by("eager")) fw_start(fw_eager(spark()));
    if (dies_by("host_call")) fw_call_on_host_stack(crash, NULL);
    if (dies_by("cleanup")) fw_defer(crash, NULL), fw_fail(1, "to the cleanup");
    if (!dies_by("host")) crash(NULL);
}

static FW_COROUTINE(boss) {
    FW_RACE(fw_all_task(FW_TASKS(attack())), fw_delay(60));
    fw_yield();
}

static FW_COROUTINE(level) {
    fw_await(boss());
    fw_yield();
}

int main(int argc, char **argv) {
    death = argc > 1 ? argv[1] : "";
    runner = fw_runner_create(NULL);
    door = fw_event_create();
    fw_event_set_name(door, "door");
    mail = fw_channel_create(sizeof(int), 0);
    fw_scope world = fw_scope_create(FW_ROOT_SCOPE), cave = fw_scope_create(world);
    fw_scope_set_name(cave, "caf\xc3\xa9");
    fw_scope_set_time_scale(world, 0.5);
    fw_set_time_scale(2);

    fw_start(guard());
    left = fw_start(joins(&right));
    right = fw_start(joins(&left));
    fw_handle waiters[KINDS];
    for (int kind = 0; kind < KINDS; kind++) waiters[kind] = fw_scope_start(world, waits(kind));
    fw_handle held = fw_scope_start(cave, waits(17));
    fw_start(level());
    fw_runner_update(runner, 0.1);
    fw_runner_update(runner, 0.1);
    fw_pause(held);
    for (int i = 0; i < FROZEN_KINDS; i++) fw_pause(waiters[FROZEN + i]);
    fw_scope_pause_for(fw_scope_create(world), 3);
    fw_scope_pause(cave);
    fw_scope_start(cave, fw_named(guard(), "late\nguard"));
    for (int i = 0; i < 2; i++) fw_runner_update(runner, 0.25);
    crash(NULL);
}
