// Starting coroutines and waiting for them. JavaScript hears of each start from a callback, and
// keeps the results itself, so handles and results are dropped here.
#include "binding.h"

#include <stdlib.h>
#include <string.h>

fw_task fwjs_prepared;

// All waiters can share these: they are written just before the step that reads them.
static fw_error received;
static size_t winner = SIZE_MAX;

void fwjs_name_prepared(const char *name) {
    fwjs_prepared.name_ = name;
    fwjs_prepared.copy_name_ = name == fwjs_text();
}

EXPORT void fwjs_start(int32_t key, const char *name) {
    fw_runner_start(fw_runner_active(), *fwjs_task(key, name));
}

EXPORT void fwjs_start_in(int32_t key, const char *name, fw_scope scope) {
    fw_scope_start(scope, *fwjs_task(key, name));
}

EXPORT void fwjs_spawn(int32_t key, const char *name) {
    fw_spawn(*fwjs_task(key, name));
}

EXPORT void fwjs_fork(int32_t key, const char *name) {
    fw_fork(*fwjs_task(key, name));
}

EXPORT fw_step fwjs_await(int32_t key, const char *name) {
    return fw_step_try_await_from(fwjs_task(key, name), &received);
}

EXPORT fw_step fwjs_timeout(int32_t key, const char *name, double seconds) {
    return fw_step_timeout(seconds, *fwjs_task(key, name), FW_DISCARD, &received);
}

EXPORT fw_step fwjs_join(fw_handle handle) {
    return fw_step_join(handle, FW_DISCARD, &received);
}

typedef struct awaited_fork {
    fw_handle handle;
    fw_watch *watch;
} awaited_fork;

static void collect_for_the_host(void *awaited, fw_status status) {
    (void)status;
    awaited_fork fork = *(awaited_fork *)awaited;
    free(awaited);
    fw_join(fork.handle, FW_DISCARD, NULL);
    fw_watch_end(fork.watch);
}

/// Receives a fork's outcome, now or when it ends. Returns false if that is gone, or with no
/// memory.
EXPORT bool fwjs_receive(fw_handle handle) {
    awaited_fork *fork = malloc(sizeof *fork);
    if (!fork || fw_watch_begin(handle, collect_for_the_host, fork, &fork->watch) != FW_OK) {
        free(fork);
        return false;
    }
    fork->handle = handle;
    if (fw_watch_status(fork->watch) != FW_PENDING) collect_for_the_host(fork, FW_OK);
    return true;
}

/// Frees `handles`.
EXPORT fw_step fwjs_join_any(fw_handle *handles, size_t count) {
    fw_step step = fw_step_join_any(handles, count, &winner, FW_DISCARD, &received);
    free(handles);
    return step;
}

/// Room for `count` branches, and after them their names. `fwjs_all` or `fwjs_race` frees it.
EXPORT fw_branch *fwjs_branches_create(size_t count) {
    size_t each = sizeof(fw_branch) + TEXT_SIZE;
    if (count >= SIZE_MAX / each) return NULL;
    return aligned_alloc(_Alignof(fw_branch), (count + 1) * each);
}

EXPORT void fwjs_branches_set(fw_branch *branches, size_t count, size_t index) {
    if (fwjs_prepared.copy_name_) {
        char *name = (char *)(branches + count) + index * TEXT_SIZE;
        fwjs_prepared.name_ = memcpy(name, fwjs_text(), TEXT_SIZE);
    }
    branches[index] = (fw_branch){fwjs_prepared, FW_DISCARD};
}

/// The first such branch of a race gets no coroutine, so JavaScript needs no record of it.
EXPORT void fwjs_branches_set_delay(fw_branch *branches, size_t index, double seconds) {
    branches[index] = (fw_branch){fw_delay(seconds), FW_DISCARD};
}

EXPORT fw_step fwjs_all(fw_branch *branches, size_t count) {
    fw_step step = fw_step_all(branches, count, &received);
    free(branches);
    return step;
}

EXPORT fw_step fwjs_race(fw_branch *branches, size_t count) {
    fw_step step = fw_step_race(branches, count, &winner, &received);
    free(branches);
    return step;
}

/// Reads as -1 until the next race has a winner, since one that cannot start has none.
EXPORT size_t fwjs_winner(void) {
    size_t latest = winner;
    winner = SIZE_MAX;
    return latest;
}

EXPORT const fw_error *fwjs_received_error(void) {
    return &received;
}

EXPORT fw_step fwjs_pass_on(void) {
    return fw_step_fail_with(&received);
}
