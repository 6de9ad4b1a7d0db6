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

static void collect_for_the_host(void *holder, fw_status status) {
    (void)status;
    fw_watch *watch = *(fw_watch **)holder;
    free(holder);
    fw_watch_collect(watch, FW_DISCARD, NULL);
    fw_watch_end(watch);
}

/// Receives a fork's outcome, now or when it ends. Returns false if that is gone, or with no
/// memory.
EXPORT bool fwjs_receive(fw_handle fork) {
    fw_watch **holder = (fw_watch **)malloc(sizeof(fw_watch *));
    if (!holder || fw_watch_begin(fork, collect_for_the_host, (void *)holder, holder) != FW_OK) {
        free((void *)holder);
        return false;
    }
    if (fw_watch_status(*holder) != FW_PENDING) collect_for_the_host((void *)holder, FW_OK);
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
