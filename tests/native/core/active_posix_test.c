// Each thread has its own active runner, and another thread may destroy the one before it.
#include "harness.h"

#include <pthread.h>

static void *destroy(void *doomed) {
    fw_runner_destroy(doomed);
    return fw_runner_active();
}

TEST(a_runner_that_another_thread_has_destroyed_does_not_become_active_again) {
    fw_runner *second = fw_runner_create(NULL), *third = fw_runner_create(NULL);
    pthread_t thread;
    void *active_there = NULL;
    if (!CHECK_INT(pthread_create(&thread, NULL, destroy, second), 0)) return;
    pthread_join(thread, &active_there);
    CHECK(active_there == NULL);
    CHECK(fw_runner_active() == third);
    fw_runner_destroy(third);
    CHECK(fw_runner_active() == runner);
}

// The harness counts calls of malloc on one thread only.
typedef struct arena {
    _Alignas(max_align_t) char bytes[1 << 16];
    size_t used;
    int mistakes;
} arena;

static void *allocate(void *user, size_t size) {
    arena *from = user;
    size = (size + 63) / 64 * 64;
    if (size > sizeof from->bytes - from->used) return NULL;
    from->used += size;
    return from->bytes + from->used - size;
}

static void deallocate(void *user, void *block, size_t size) {
    (void)user, (void)block, (void)size;
}

static void *make_and_destroy_runners(void *user) {
    arena *own = user;
    fw_runner_options options = {.allocator = {allocate, deallocate, own}};
    for (int i = 0; i < 500; i++) {
        own->used = 0;
        fw_runner *first = fw_runner_create(&options), *second = fw_runner_create(&options);
        own->mistakes += !first || !second;
        fw_runner_destroy(i % 2 ? first : second);
        own->mistakes += fw_runner_active() != (i % 2 ? second : first);
        fw_runner_destroy(fw_runner_active());
        own->mistakes += fw_runner_active() != NULL;
    }
    return NULL;
}

TEST(threads_that_make_and_destroy_runners_at_once_each_get_their_own_back) {
    static arena arenas[3];
    pthread_t threads[COUNT_OF(arenas)];
    size_t made = 0;
    while (
        made < COUNT_OF(arenas) &&
        CHECK_INT(pthread_create(&threads[made], NULL, make_and_destroy_runners, &arenas[made]), 0))
        made++;
    for (size_t i = 0; i < made; i++) {
        pthread_join(threads[i], NULL);
        CHECK_INT(arenas[i].mistakes, 0);
    }
    CHECK(fw_runner_active() == runner);
}
