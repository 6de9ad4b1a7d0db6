// What holds however a program meddles, pauses or nests.
#include "cast.h"

// A receiver that is stopped between collecting a failure and resuming with it

static fw_handle receiver;

static void stop_receiver(fw_frame *frame) {
    (void)frame;
    fw_stop(receiver);
}

static fw_task treacherous(int frames) {
    static const fw_frame_type type = {.name = "treacherous", .destroy = stop_receiver};
    return fw_with_frame(fails_after(frames, 5), &type);
}

enum { WAYS_TO_RECEIVE = 10 };

static FW_COROUTINE(receives, (int, way)) {
    fw_branch only[] = {{treacherous(1), FW_DISCARD}};
    fw_handle fork = way >= 5 ? fw_fork(treacherous(way % 2)) : FW_NO_HANDLE;
    if (way >= 5) fw_yield();
    switch (way) {
    case 0: fw_await(only->task); break;
    case 1: fw_try_await(only->task, FW_DISCARD, NULL); break;
    case 2: fw_all(only, 1, NULL); break;
    case 3: fw_race(only, 1, NULL, NULL); break;
    case 4: fw_timeout(1, only->task, FW_DISCARD, NULL); break;
    case 5:
    case 6: fw_join(fork, FW_DISCARD, NULL); break;
    case 7:
    case 8: fw_join_any(&fork, 1, NULL, FW_DISCARD, NULL); break;
    default: fw_try_await(fw_join_task(fork, 0), FW_DISCARD, NULL); break;
    }
    note("received");
}

TEST(failure_whose_frame_stops_its_receiver_is_reported_once) {
    for (int way = 0; way < WAYS_TO_RECEIVE; way++) {
        set_context("way %d", way);
        receiver = fw_start(receives(way));
        update(3);
        CHECK_LOG("");
        CHECK_REPORT(5, NULL);
        CHECK_INT(pending_reports(), 0);
    }
}

// Waiters that are resumed out of order

static FW_COROUTINE(receives_one, (fw_channel *, channel), (char, name)) {
    int item;
    fw_channel_receive(channel, &item);
    note("%c%d", name, item);
}

static FW_COROUTINE(sends_one, (fw_channel *, channel), (int, item)) {
    fw_channel_send(channel, &item);
}

static void resume_backwards(const fw_handle *waiters) {
    update(1);
    for (int i = 2; i >= 0; i--) fw_resume(waiters[i]);
}

TEST(receivers_that_are_resumed_backwards_are_served_in_order_of_arrival) {
    static const char *const expected[] = {"A1", "A1 B2", "A1 B2 C3", "A1 B2 C3 D4"};
    for (int items = 1; items <= 4; items++) {
        fw_channel *channel = fw_channel_create(sizeof(int), 4);
        fw_handle waiters[3];
        for (int i = 0; i < 3; i++) {
            waiters[i] = fw_start(fw_eager(receives_one(channel, (char)('A' + i))));
            fw_pause(waiters[i]);
        }
        for (int item = 1; item <= items; item++) fw_channel_try_send(channel, &item);
        resume_backwards(waiters);
        fw_start(fw_eager(receives_one(channel, 'D')));
        update(1);
        CHECK_LOG(expected[items - 1]);
        fw_scope_stop(FW_ROOT_SCOPE);
        fw_channel_destroy(channel);
    }
}

TEST(senders_that_are_resumed_backwards_send_in_order_of_arrival) {
    for (size_t capacity = 0; capacity < 2; capacity++) {
        fw_channel *channel = fw_channel_create(sizeof(int), capacity);
        int item = 0;
        fw_channel_try_send(channel, &item);
        fw_handle waiters[3];
        for (int i = 0; i < 3; i++) {
            waiters[i] = fw_start(fw_eager(sends_one(channel, i + 1)));
            fw_pause(waiters[i]);
        }
        fw_channel_try_receive(channel, &item);
        resume_backwards(waiters);
        for (int i = 0; i < 3; i++) fw_start(fw_eager(receives_one(channel, 'R')));
        update(1);
        CHECK_LOG("R1 R2 R3");
        fw_channel_destroy(channel);
    }
}

// Stops inside stops

enum { CHAIN = 5000, DEEPEST_STOP = 64 };
static fw_handle links[CHAIN + 1];
static fw_scope scopes[CHAIN + 1];
static int cleaned, first_incomplete;

static void stop_next(void *by_scope) {
    int own = cleaned++;
    if (by_scope) {
        fw_scope_destroy(scopes[own + 1]);
    } else {
        CHECK(fw_stop(links[own + 1]) == (own + 1 < CHAIN));
        CHECK(!fw_is_running(links[own + 1]));
    }
    if (cleaned < CHAIN && !first_incomplete) first_incomplete = own + 1;
}

static FW_COROUTINE(stops_the_first, (bool, by_scope)) {
    if (by_scope) fw_scope_destroy(scopes[0]);
    fw_stop(links[0]);
    note("cleaned:%d running:%zu", cleaned, fw_runner_count(runner));
}

TEST(chain_of_stops_in_cleanups_ends_before_the_outermost_returns) {
    for (int by_scope = 0; by_scope < 2; by_scope++) {
        cleaned = first_incomplete = 0;
        for (int i = 0; i < CHAIN; i++) {
            scopes[i] = fw_scope_create(FW_ROOT_SCOPE);
            links[i] = fw_scope_start(scopes[i], fw_delay(9));
            fw_defer_on(links[i], stop_next, by_scope ? scopes : NULL);
        }
        update(1);
        fw_start(stops_the_first(by_scope));
        update(1);
        CHECK_LOG("cleaned:5000 running:1");
        CHECK_INT(first_incomplete, DEEPEST_STOP);
        CHECK(fw_inspect_scope(runner, scopes[CHAIN - 1], NULL) == !by_scope);
    }
}

// Deep scopes. If these took quadratic time, they would run for minutes.

enum { NESTED = 100000 };
static fw_scope nested[NESTED];

static fw_step waits_a_second(void *begun) {
    bool was_begun = *(bool *)begun;
    *(bool *)begun = true;
    return was_begun ? FW_STEP_DONE : fw_step_seconds(1);
}

static void nest_scopes(void) {
    for (int i = 0; i < NESTED; i++) {
        nested[i] = fw_scope_create(i ? nested[i - 1] : FW_ROOT_SCOPE);
        fw_scope_start(nested[i], fw_task_step(waits_a_second, &(bool){false}, sizeof(bool)));
    }
}

TEST(nested_scopes_are_resumed_in_either_direction) {
    nest_scopes();
    for (int inside_out = 0; inside_out < 2; inside_out++) {
        for (int i = 0; i < NESTED; i++) fw_scope_pause(nested[i]);
        update_by(1, 5);
        for (int i = 0; i < NESTED; i++) fw_scope_resume(nested[inside_out ? NESTED - 1 - i : i]);
    }
    update_by(1, 0.5);
    CHECK_INT(fw_runner_count(runner), NESTED);
    for (int i = NESTED - 1; i >= 0; i--) fw_scope_set_time_scale(nested[i], i % 2 ? 0.5 : 2);
    update_by(1, 0.25);
    CHECK_INT(fw_runner_count(runner), NESTED / 2);
    update_by(1, 0.25);
    CHECK_INT(fw_runner_count(runner), 0);
}

static fw_step checks_its_deadline(void *deadline) {
    if (fw_time() == 0) return fw_step_seconds(*(double *)deadline);
    CHECK_NEAR(fw_time(), *(double *)deadline, 1e-9);
    return FW_STEP_DONE;
}

TEST(timers_in_deeply_nested_scopes_ring_at_their_own_moments_plain_or_scaled) {
    for (int is_scaled = 0; is_scaled < 2; is_scaled++) {
        renew_runner((fw_runner_options){0});
        fw_scope scope = FW_ROOT_SCOPE;
        for (int i = 0; i < NESTED; i++) {
            scope = fw_scope_create(scope);
            bool is_fast = is_scaled && i % 2 == 0;
            if (is_scaled) fw_scope_set_time_scale(scope, is_fast ? 2 : 0.5);
            // By the root's clock these are all different, shuffled, and within one second.
            double deadline = (double)(i * 7919 % NESTED + 1) / NESTED * (is_fast ? 2 : 1);
            fw_scope_start(scope, fw_task_step(checks_its_deadline, &deadline, sizeof deadline));
        }
        update_by(30, 1.0 / 60);
        CHECK_INT(fw_runner_count(runner), NESTED / 2);
        update_by(30, 1.0 / 60);
        CHECK_INT(fw_runner_count(runner), 0);
    }
}

enum { INNER_SKIPS = 16000 };

static FW_COROUTINE(skips_each_inner_scope) {
    for (int i = 0; i < INNER_SKIPS; i++) fw_scope_fast_forward(nested[i], 0.05);
    fw_wait_frames(2);
}

static fw_step counts_turns(void *turns) {
    ++**(int **)turns;
    return FW_STEP_YIELD;
}

TEST(each_of_many_skips_inside_a_skip_plays_its_own_frames_and_no_others) {
    static int turns[INNER_SKIPS];
    fw_scope scene = fw_scope_create(FW_ROOT_SCOPE);
    for (int i = 0; i < INNER_SKIPS; i++) {
        int *counter = &turns[i];
        nested[i] = fw_scope_create(scene);
        fw_scope_start(nested[i], fw_task_step(counts_turns, (void *)&counter, sizeof(int *)));
    }
    fw_scope_start(scene, skips_each_inner_scope());
    fw_scope_fast_forward(scene, 0.1);
    for (int i = 0; i < INNER_SKIPS; i++) {
        if (!CHECK_INT(turns[i], 6 + 3) || !CHECK_NEAR(info_of(nested[i]).time, 0.15, 1e-9)) return;
    }
}

// A wild dt

static FW_COROUTINE(counts_ticks, (int *, ticks)) {
    fw_ticker ticker = fw_ticker_make(1);
    for (;; ++*ticks) fw_ticker_wait(&ticker);
}

TEST(ticker_recovers_from_a_dt_that_is_a_date) {
    int ticks = 0;
    fw_start(fw_eager(counts_ticks(&ticks)));
    update_by(1, 1.8e12);
    CHECK_INT(ticks, 100000);
    CHECK_WARNING(FW_WARNING_WAKE_LIMIT, "counts_ticks");
    // One wait gives all the rest, and three seconds give three more.
    update(180);
    CHECK_INT(ticks, 100004);
}

// A `get` that ends the last claim on its own frame

static fw_handle fork_owner, failed_fork;

static fw_status stop_owner_and_fail(fw_frame *frame, void *out, size_t size, fw_error *error) {
    (void)frame, (void)out, (void)size, (void)error;
    fw_stop(fork_owner);
    return FW_FAILED;
}

static FW_COROUTINE(forks_a_failure) {
    static const fw_frame_type type = {.name = "treacherous", .get = stop_owner_and_fail};
    failed_fork = fw_fork(fw_with_frame(fails_after(0, 5), &type));
    fw_wait_seconds(9);
}

TEST(failure_whose_get_stops_the_forks_owner_is_received_and_not_reported) {
    fork_owner = fw_start(forks_a_failure());
    update(1);
    CHECK_STATUS(fw_join(failed_fork, FW_DISCARD, NULL), FW_FAILED);
    CHECK_INT(pending_reports(), 0);
}
