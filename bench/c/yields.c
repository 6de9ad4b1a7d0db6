/// Framewise's contenders for the plain yield and the short life, through its public interface.
#include "game.h"

static FW_COROUTINE(counter, (uint64_t *, count)) {
    for (;;) {
        ++*count;
        fw_yield();
    }
}

static void *counters(size_t n, uint64_t *count) {
    return game_of(n, count, counter(count));
}

static fw_step count_one(void *state) {
    ++**(uint64_t **)state;
    return FW_STEP_YIELD;
}

static void *stackless_counters(size_t n, uint64_t *count) {
    return game_of(n, count, fw_task_step(count_one, &count, sizeof count));
}

static FW_COROUTINE(sleeper, (double, seconds)) {
    fw_wait_seconds(seconds);
}

static void *counters_beside_sleepers(size_t n, uint64_t *count) {
    game *made = counters(n, count);
    for (size_t i = 0; i < SLEEPERS; i++) fw_start(sleeper(1e9 + (double)i));
    return made;
}

static void *counters_among_sleepers(size_t n, uint64_t *count) {
    game *made = new_game(n, count);
    for (size_t i = 0; i < SLEEPERS; i++) {
        if (i % (SLEEPERS / n) == 0) fw_start(counter(count));
        fw_start(sleeper(1e9 + (double)i));
    }
    return made;
}

static void *counters_beside_a_pause(size_t n, uint64_t *count) {
    game *made = counters(n, count);
    fw_scope paused = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope_start(paused, counter(count));
    fw_scope_pause(paused);
    return made;
}

static bool discard_text(void *user, const char *text, size_t size) {
    (void)user, (void)text, (void)size;
    return true;
}

static void *counters_once_traced(size_t n, uint64_t *count) {
    game *made = counters(n, count);
    fw_trace *trace = fw_trace_stream(made->runner, discard_text, NULL, NULL);
    update(made);
    fw_trace_close(trace, NULL);
    return made;
}

static FW_COROUTINE(one_frame, (uint64_t *, count)) {
    fw_yield();
    ++*count;
}

static void *no_coroutines(size_t n, uint64_t *count) {
    return new_game(n, count);
}

static void start_and_finish(void *state) {
    game *own = state;
    fw_runner_activate(own->runner);
    for (size_t i = 0; i < own->n; i++) fw_start(one_frame(own->count));
    update(own);
    update(own);
}

// The empty asm keeps the compiler from merging the bodies into one.
#define DISTINCT_COUNTER(kind)                                 \
    static FW_COROUTINE(counter_##kind, (uint64_t *, count)) { \
        for (;;) {                                             \
            ++*count;                                          \
            __asm__ volatile("" : : "i"(kind));                \
            fw_yield();                                        \
        }                                                      \
    }
// clang-format off
DISTINCT_COUNTER(0) DISTINCT_COUNTER(1) DISTINCT_COUNTER(2) DISTINCT_COUNTER(3)
DISTINCT_COUNTER(4) DISTINCT_COUNTER(5) DISTINCT_COUNTER(6) DISTINCT_COUNTER(7)

static fw_task (*const bodies[BODY_KINDS])(uint64_t *) = {
    counter_0, counter_1, counter_2, counter_3, counter_4, counter_5, counter_6, counter_7};
// clang-format on

static void *shuffled_counters(size_t n, uint64_t *count) {
    game *made = new_game(n, count);
    uint64_t seed = 1;
    for (size_t i = 0; i < n; i++) fw_start(bodies[next_random(&seed) % BODY_KINDS](count));
    return made;
}

const contender yield_contenders[] = {
    {"resume", counters, update, end_game},
    {"resume-stackless", stackless_counters, update, end_game},
    {"resume-beside-sleepers", counters_beside_sleepers, update, end_game},
    {"resume-among-sleepers", counters_among_sleepers, update, end_game},
    {"resume-beside-pause", counters_beside_a_pause, update, end_game},
    {"resume-once-traced", counters_once_traced, update, end_game},
    {"resume-shuffled", shuffled_counters, update, end_game},
    {"lifetime", no_coroutines, start_and_finish, end_game},
    {0},
};
