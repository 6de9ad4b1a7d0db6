// Futures that other threads complete.
#include "cast.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { WORKERS = 4, JOBS_EACH = 100, JOBS = WORKERS * JOBS_EACH };

static fw_completer *completers[JOBS];
static atomic_int times_seen[JOBS];

static void count_value(void *value) {
    atomic_fetch_add(&times_seen[*(int *)value], 1);
}

static void *work(void *first_completer) {
    int first = (int)((fw_completer **)first_completer - completers);
    for (int job = first; job < first + JOBS_EACH; job++) {
        fw_complete(completers[job], &job);
        sched_yield();
    }
    return NULL;
}

static FW_COROUTINE(takes, (int, job)) {
    int value = -1;
    fw_future *future = fw_future_create(sizeof value, count_value, &completers[job]);
    CHECK_STATUS(fw_future_take(future, FW_OUT(value), NULL), FW_OK);
    CHECK_INT(value, job);
    count_value(&value);
}

/// Runs `meanwhile` while the workers complete a future for each of the coroutines.
static void check_each_value_is_seen_once(void (*meanwhile)(const fw_handle *takers)) {
    static fw_handle takers[JOBS];
    for (int job = 0; job < JOBS; job++) {
        atomic_store(&times_seen[job], 0);
        takers[job] = fw_start(takes(job));
    }
    update(1);
    pthread_t workers[WORKERS];
    for (size_t i = 0; i < WORKERS; i++) {
        CHECK_INT(pthread_create(&workers[i], NULL, work, (void *)&completers[i * JOBS_EACH]), 0);
    }
    meanwhile(takers);
    for (size_t i = 0; i < WORKERS; i++) pthread_join(workers[i], NULL);
    for (int job = 0; job < JOBS; job++) CHECK_INT(atomic_load(&times_seen[job]), 1);
}

static void keep_updating(const fw_handle *takers) {
    (void)takers;
    for (; fw_runner_count(runner) > 0; sched_yield()) update(1);
}

static void stop_one_by_one(const fw_handle *takers) {
    for (int job = JOBS; job-- > 0; sched_yield()) {
        fw_stop(takers[job]);
        update(1);
    }
}

static void tear_down(const fw_handle *takers) {
    (void)takers;
    sched_yield();
    destroy_runner();
}

TEST(every_value_from_other_threads_reaches_its_waiter) {
    check_each_value_is_seen_once(keep_updating);
}

TEST(every_value_is_collected_or_dropped_once_while_waiters_are_stopped) {
    check_each_value_is_seen_once(stop_one_by_one);
}

TEST(every_value_is_dropped_once_while_the_runner_is_destroyed) {
    check_each_value_is_seen_once(tear_down);
}
