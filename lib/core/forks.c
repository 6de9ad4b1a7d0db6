#include "forks.h"

#include "hooks.h"

#include <stdio.h>

// The guide states the first three.
enum { PATIENCE_SECONDS = 10, PATIENCE_UPDATES = 600, MOST_UNJOINED = 1000, FORKS_PER_LOOK = 97 };

/// Nothing removes one early. When its time is up, its handle says whether it still matters.
typedef struct failed_fork {
    struct failed_fork *next;
    fw_handle handle;
    wait_start failed;
} failed_fork;

void fw__note_failed_fork(fw_coroutine *fork) {
    fw_runner *runner = coro_runner(fork);
    failed_fork *noted = pool_take(&runner->pool, sizeof *noted);
    if (!noted) return;
    *noted = (failed_fork){NULL, fork->handle, runner->now};
    *(runner->first_failed_fork ? &runner->last_failed_fork->next : &runner->first_failed_fork) =
        noted;
    runner->last_failed_fork = noted;
}

static fw_handle take_first_failed(fw_runner *runner) {
    failed_fork first = *runner->first_failed_fork;
    pool_give_back(&runner->pool, runner->first_failed_fork, sizeof first);
    runner->first_failed_fork = first.next;
    return first.handle;
}

void fw__check_failed_forks(fw_runner *runner) {
    for (const failed_fork *first; (first = runner->first_failed_fork);) {
        if (runner->now.seconds - first->failed.seconds < PATIENCE_SECONDS &&
            runner->now.update - first->failed.update < PATIENCE_UPDATES) {
            return;
        }
        fw_coroutine *fork = slots_find(&runner->slots, take_first_failed(runner));
        if (!fork || !fork->kept || !fork->owner || fork->own.first_watch) continue;
        char what[416];
        (void)snprintf(
            what, sizeof what,
            "has failed, and its owner \"%.64s\" has not joined it: %.200s. Join each fork, "
            "or use a spawn, whose failure is reported at once",
            fork->owner->name, fork->own.error->message);
        fw__warn(fork, FW_WARNING_NEVER_JOINED, what);
    }
}

void fw__forget_failed_forks(fw_runner *runner) {
    while (runner->first_failed_fork) take_first_failed(runner);
}

void fw__count_fork(fw_runner *runner) {
    if (++runner->forks % FORKS_PER_LOOK != 0) return;
    const slot_map *slots = &runner->slots;
    size_t kept = slots->count - slots->free_count - slots->retired_count - runner->running;
    fw_coroutine *owner = calling_coro(runner);
    if (kept < MOST_UNJOINED || !owner || owner->warned_of_forks) return;
    // Only the newest are looked at, so that a great crowd of children costs no more.
    int unjoined = 0, seen = 0;
    for (const fw_coroutine *child = owner->own.newest_child; child && seen < 4 * MOST_UNJOINED;
         child = child->older_sibling, seen++) {
        unjoined += child->phase == PHASE_ENDED;
    }
    if (unjoined < MOST_UNJOINED) return;
    owner->warned_of_forks = true;
    fw__warn(owner, FW_WARNING_NEVER_JOINED,
             "has not joined 1,000 forks that have ended, and each keeps its slot until then. Join "
             "each fork, or use a spawn");
}
