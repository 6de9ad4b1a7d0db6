/// Watches: how awaiters, joiners and combinators learn that a coroutine has ended. Each coroutine
/// has a ring of them. A watch is a *claim*: the coroutine keeps its slot and its outcome until the
/// ring is empty. This file keeps the ring and tells its members; outcome.c hands them the outcome.
#ifndef FW_WATCH_H
#define FW_WATCH_H

#include "state.h"

/// Whether anybody new may receive the coroutine's outcome.
static inline bool is_joinable(const fw_coroutine *coro) {
    return coro && (is_alive(coro) || coro->kept);
}

static inline bool is_collectable(const fw_coroutine *coro) {
    return coro->phase >= PHASE_ENDED && !coro->withholding;
}

/// Attaches a watch whose callback and role have been set, to a live coroutine that has none.
static inline void watch_first(fw_watch *watch, fw_coroutine *coro) {
    watch->coro = coro;
    watch->told = false;
    list_init(&watch->node);
    coro->own.first_watch = watch;
}

/// The same for any coroutine.
static inline void watch_attach(fw_watch *watch, fw_coroutine *coro) {
    if (coro->own.first_watch) {
        watch->coro = coro;
        list_append(&coro->own.first_watch->node, &watch->node);
    } else {
        watch_first(watch, coro);
    }
    watch->told = is_collectable(coro);
}

/// Takes a watch out of its ring. If that was the last claim, the caller must free the coroutine.
void fw__watch_unlink(fw_watch *watch);

/// The first watch in that role, or NULL.
fw_watch *fw__find_watch(const fw_coroutine *coro, watch_role role);

bool fw__has_receiver(const fw_coroutine *coro);

/// Tells the watches of an ended, pinned coroutine. FW_RELEASE_LATER holds back all but bystanders.
void fw__notify_watches(fw_coroutine *coro);

#endif
