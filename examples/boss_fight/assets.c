// Loading on a thread. The level may be unloaded at any moment, and never waits for the thread.
#include "game.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

enum { MUSIC_BYTES = 1 << 20, ERROR_CANNOT_LOAD = 1 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int loading, in_memory;

static void count(int *counter, int change) {
    pthread_mutex_lock(&lock);
    *counter += change;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

int assets_settle(void) {
    pthread_mutex_lock(&lock);
    while (loading > 0) pthread_cond_wait(&changed, &lock);
    int assets = in_memory;
    pthread_mutex_unlock(&lock);
    return assets;
}

static void free_asset(void *asset) {
    free(asset);
    count(&in_memory, -1);
}

/// Called in place of the waiter, if that is gone by the time the asset arrives.
static void drop_asset(void *value) {
    free_asset(*(void **)value);
}

static void *load(void *completer) {
    world.read_disk();
    void *asset = calloc(1, MUSIC_BYTES);
    if (asset) {
        count(&in_memory, 1);
        fw_complete(completer, (void *)&asset);
    } else {
        fw_complete_with_error(completer, ERROR_CANNOT_LOAD, "no memory for the music");
    }
    count(&loading, -1);
    return NULL;
}

static void load_on_a_thread(fw_completer *completer) {
    count(&loading, 1);
    pthread_t thread;
    if (pthread_create(&thread, NULL, load, completer) == 0) {
        pthread_detach(thread);
    } else {
        fw_complete_with_error(completer, ERROR_CANNOT_LOAD, "no thread to load the music on");
        count(&loading, -1);
    }
}

FW_COROUTINE(music_preload) {
    void *music = NULL;
    fw_completer *completer;
    fw_future *future = fw_future_create(sizeof music, drop_asset, &completer);
    if (!future) fw_fail(ERROR_CANNOT_LOAD, "no memory for a future");
    load_on_a_thread(completer);

    fw_error error;
    fw_pass_on(fw_future_take(future, FW_OUT(music), &error), &error);
    fw_defer(free_asset, music);
    fw_wait_seconds(HUGE_VAL);
}
