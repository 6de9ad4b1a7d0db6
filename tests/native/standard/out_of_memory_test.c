// Each allocation of the standard layer, refused in turn.
#include "harness.h"

#include <framewise/framewise.h>

static void sweep(void (*scenario)(void)) {
    sweep_memory(scenario, NULL);
    sweep_memory(scenario, stop_pooling);
}

/// A wait that finds no memory must fail, not hang.
static void run_to_the_end(void) {
    update_by(20, 0.25);
    CHECK_INT(fw_runner_count(runner), 0);
}

static void note_frames_since(uint64_t began) {
    note("%d", (int)(fw_runner_frame(runner) - began));
}

static bool holds(void *context) {
    (void)context;
    return true;
}

static FW_COROUTINE(passes_time) {
    uint64_t began = fw_runner_frame(runner);
    fw_wait_seconds(0.5);
    fw_wait_seconds_unscaled(0.5);
    fw_wait_frames(2);
    fw_wait_until(holds, NULL);
    fw_await(fw_delay(0.25));
    fw_ticker ticker = fw_ticker_make(0.25);
    note("%d", fw_ticker_wait(&ticker));
    float value = 0;
    fw_tween_float(&value, 1, 0.25, FW_EASE_LINEAR);
    fw_await(fw_tween_task(&value, 2, 0.25, FW_EASE_LINEAR));
    note("%g", value);
    note_frames_since(began);
}

static void waits_for_time(void) {
    fw_start(passes_time());
    run_to_the_end();
}

TEST(a_timed_wait_without_memory_fails) {
    sweep(waits_for_time);
}

static FW_COROUTINE(takes_a_step) {
    fw_wait_phase(FW_PHASE_FIXED);
    note("%g", fw_delta_time());
}

static void takes_many_steps(void) {
    for (int i = 0; i < 10; i++) fw_start(takes_a_step());
    run_to_the_end();
}

TEST(a_fixed_step_without_memory_fails) {
    sweep(takes_many_steps);
}

static void runs_physics(void) {
    fw_loop_options options = {.fixed_seconds = FW_FIXED_BY_HOST};
    if (!served(fw_loop_configure(runner, &options))) return;
    fw_start(takes_a_step());
    update(1);
    CHECK(fw_run_phase_for(runner, FW_PHASE_FIXED, 0.5));
    run_to_the_end();
}

TEST(a_hosts_physics_loop_without_memory_is_refused) {
    sweep(runs_physics);
}

static void stuns_the_root(void) {
    if (!served(fw_scope_pause_for(FW_ROOT_SCOPE, 0.5))) return;
    double began = fw_time();
    // Only the root's record takes memory. No stun after that can fail.
    for (int i = 0; i < 10; i++) {
        fw_scope scope = fw_scope_create(FW_ROOT_SCOPE);
        if (served(scope.id != 0)) CHECK(fw_scope_pause_for(scope, 1));
    }
    run_to_the_end();
    note("%g", fw_time() - began);
}

TEST(a_stun_without_memory_is_refused) {
    sweep(stuns_the_root);
}

static bool write_float(void *target, double value, bool has_ended) {
    (void)has_ended;
    *(float *)target = (float)value;
    return true;
}

static fw_step step_to_the_end(void *state) {
    fw_tween *tween = *(fw_tween **)state;
    double value;
    return fw_tween_sample(tween, &value) ? FW_STEP_DONE : fw_step_tween(tween);
}

static FW_COROUTINE(moves_many_values) {
    enum { COUNT = 20 };
    float values[COUNT] = {0};
    fw_task tweens[COUNT + 1];
    for (int i = 0; i < COUNT; i++) tweens[i] = fw_tween_task(&values[i], 9, 1, FW_EASE_LINEAR);
    tweens[COUNT] = fw_tween_task(&values[0], 3, 0.5, FW_EASE_LINEAR);
    fw_await(fw_all_task(tweens, COUNT + 1));
    fw_tween tween = fw_tween_make(0, 5, 0.5, FW_EASE_LINEAR), *sampled = &tween;
    fw_tween_take_over(&tween, &values[1], sizeof(float));
    fw_tween_each(&tween, write_float, &values[1]);
    tween = fw_tween_make(0, 1, 0.5, FW_EASE_LINEAR);
    fw_await(fw_task_step(step_to_the_end, (void *)&sampled, sizeof(fw_tween *)));
    note("%g %g %g", values[0], values[1], values[COUNT - 1]);
}

static void moves_values(void) {
    fw_start(moves_many_values());
    run_to_the_end();
}

TEST(a_tween_without_memory_fails_and_a_takeover_never_does) {
    sweep(moves_values);
}

static void nests_scopes(void) {
    if (!served(fw_set_time_scale(1))) return;
    fw_scope outer = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope scope = outer;
    for (int i = 0; i < 40; i++) scope = fw_scope_create(scope);
    if (served(scope.id != 0)) {
        CHECK(fw_scope_set_time_scale(scope, 2) && fw_scope_pause(outer));
        fw_scope_start(scope, passes_time());
        update(1);
        CHECK(fw_scope_resume(outer));
        run_to_the_end();
    }
    fw_scope_destroy(outer);
}

TEST(a_scope_without_memory_is_no_scope) {
    sweep(nests_scopes);
}

static FW_COROUTINE_OF(int, gives, (int, value), (int, frames)) {
    fw_wait_frames(frames);
    return value;
}

/// Lets a wait's lack of memory end the caller, which reports it.
static void note_status(fw_status status, const fw_error *error) {
    if (status == FW_FAILED) fw_pass_on(status, error);
    note("%s", fw_status_name(status));
}

static FW_COROUTINE(combines) {
    int a = 0;
    int b = 0;
    size_t winner = 0;
    fw_error error;
    FW_ALL(gives(1, 0), gives(2, 2));
    note("%d", FW_RACE(fw_delay(9), fw_all_task(FW_TASKS(gives(1, 1), gives(2, 0)))));
    const fw_branch branches[] = {{gives(3, 2), FW_OUT(a)}, {gives(4, 1), FW_OUT(b)}};
    note_status(fw_all(branches, 2, &error), &error);
    note_status(fw_race(branches, 2, &winner, &error), &error);
    note_status(fw_timeout(0.25, gives(5, 9), FW_OUT(a), &error), &error);
    const fw_handle forks[] = {fw_fork(gives(6, 2)), fw_fork(gives(7, 1))};
    note_status(fw_join_any(forks, 2, &winner, FW_OUT(b), &error), &error);
    fw_wait_frames(2);
    note_status(fw_join_any(forks, 2, &winner, FW_OUT(b), &error), &error);
    note("%d %d %zu", a, b, winner);
}

static void combines_tasks(void) {
    fw_start(combines());
    run_to_the_end();
}

TEST(a_combinator_without_memory_fails_and_leaves_no_branch_running) {
    sweep(combines_tasks);
}

typedef struct signals {
    fw_event *event;
    fw_semaphore *semaphore;
    fw_channel *buffered, *rendezvous;
} signals;

static FW_COROUTINE(consumes, (const signals *, with)) {
    int item = 0;
    note("%s", fw_status_name(fw_event_wait(with->event)));
    note("%s", fw_status_name(fw_semaphore_hold(with->semaphore)));
    for (int i = 0; i < 2; i++) {
        fw_channel_receive(i ? with->rendezvous : with->buffered, &item);
        note("%d", item);
    }
    for (int i = 0; i < 2; i++) fw_channel_send(with->buffered, &item);
}

static void signal_in_turn(const signals *with) {
    int item = 7;
    fw_start(consumes(with));
    update(1);
    fw_event_fire(with->event);
    update(1);
    fw_semaphore_release(with->semaphore);
    update(1);
    CHECK_STATUS(fw_channel_try_send(with->buffered, &item), FW_OK);
    update(1);
    served(fw_channel_try_send(with->rendezvous, &item) != FW_FAILED);
    update(1);
    fw_channel_close(with->rendezvous);
    fw_channel_close(with->buffered);
    run_to_the_end();
    // However its holder ended, the permit is back.
    CHECK_STATUS(fw_semaphore_try_acquire(with->semaphore), FW_OK);
}

static void uses_signals(void) {
    signals with = {fw_event_create(), fw_semaphore_create(0), fw_channel_create(sizeof(int), 1),
                    fw_channel_create(sizeof(int), 0)};
    if (served(with.event && with.semaphore && with.buffered && with.rendezvous)) {
        signal_in_turn(&with);
    }
    fw_event_destroy(with.event);
    fw_semaphore_destroy(with.semaphore);
    fw_channel_destroy(with.buffered);
    fw_channel_destroy(with.rendezvous);
}

TEST(signals_without_memory_are_null_and_their_waits_fail) {
    sweep(uses_signals);
}

static int values_owed;

static void drop_value(void *value) {
    (void)value;
    values_owed--;
}

static FW_COROUTINE(takes, (fw_completer **, completer)) {
    int value = 0;
    fw_error error;
    fw_future *future = fw_future_create(sizeof value, drop_value, completer);
    if (!served(future != NULL)) return;
    note_status(fw_future_take(future, FW_OUT(value), &error), &error);
    values_owed--;
    note("%d", value);
}

static void completes_a_future(void) {
    fw_completer *completer = NULL;
    fw_start(takes(&completer));
    update(1);
    if (completer) {
        values_owed++;
        fw_complete(completer, &(int){7});
    }
    run_to_the_end();
    CHECK_INT(values_owed, 0);
}

TEST(a_future_without_memory_loses_no_value) {
    sweep(completes_a_future);
}

static FW_COROUTINE(loads_in_time, (fw_future *, future)) {
    fw_error error;
    fw_status status = fw_timeout(30, fw_future_task(future), FW_DISCARD, &error);
    CHECK(status != FW_TIMEOUT);
    note_status(status, &error);
}

static void skips_across_loads(void) {
    enum { LOADS = 10 };
    fw_future *futures[LOADS];
    fw_completer *completers[LOADS];
    for (int i = 0; i < LOADS; i++) {
        futures[i] = fw_future_create(0, NULL, &completers[i]);
        if (served(futures[i] != NULL)) fw_start(loads_in_time(futures[i]));
    }
    served(fw_scope_fast_forward(FW_ROOT_SCOPE, 600));
    for (int i = 0; i < LOADS; i++) {
        if (futures[i]) fw_complete(completers[i], NULL);
    }
    run_to_the_end();
    for (int i = 0; i < LOADS; i++) fw_future_destroy(futures[i]);
}

TEST(a_skip_without_memory_never_makes_a_load_time_out) {
    sweep(skips_across_loads);
}

static double seconds_passed;

static double now(void *user) {
    (void)user;
    return seconds_passed;
}

static void sleep_for(void *user, double seconds) {
    (void)user;
    seconds_passed += seconds;
}

static FW_COROUTINE(keeps_pace) {
    fw_wait_phase(FW_PHASE_LATE);
    fw_budget budget = fw_budget_make(0);
    for (int i = 0; i < 2; i++) fw_budget_wait(&budget);
    fw_wait_seconds(0.1);
    note("paced");
}

static void runs_the_loop(void) {
    if (!served(fw_loop_configure(runner, &(fw_loop_options){.now = now, .sleep = sleep_for})))
        return;
    fw_start(keeps_pace());
    fw_run_frame(runner);
    fw_run(runner);
}

TEST(the_loop_ends_even_without_memory) {
    sweep(runs_the_loop);
}

static FW_COROUTINE(relays_an_item, (fw_channel *, from), (fw_semaphore *, gate), (int *, item)) {
    fw_branch both[] = {{FW_TIMEOUT_TASK(1, fw_channel_receive_task(from)), item, sizeof *item},
                        {fw_semaphore_acquire_task(gate), FW_DISCARD},
                        {fw_join_task(fw_fork(gives(2, 1)), 0), FW_DISCARD}};
    fw_await(fw_all_branches_task(both, 3));
    note("%d", *item);
}

static void composes_waits(void) {
    fw_channel *channel = fw_channel_create(sizeof(int), 1);
    fw_semaphore *gate = fw_semaphore_create(1);
    if (served(channel && gate)) {
        int item = 0;
        fw_channel_try_send(channel, &(int){7});
        fw_start(relays_an_item(channel, gate, &item));
        run_to_the_end();
        // Either both were handed over, or both are back.
        CHECK_INT(fw_channel_count(channel), item == 0);
        CHECK_STATUS(fw_semaphore_try_acquire(gate), item == 0 ? FW_OK : FW_PENDING);
    }
    fw_channel_destroy(channel);
    fw_semaphore_destroy(gate);
}

TEST(a_composed_wait_without_memory_fails_and_loses_nothing) {
    sweep(composes_waits);
}
