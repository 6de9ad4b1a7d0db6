/// How a coroutine ends, and when its parts are given back. This file alone moves a coroutine from
/// one phase to the next.
///
/// Any callback on the way may stop any other coroutine, its own ancestors included. So ending is a
/// loop whose progress is kept in the coroutines, where a nested stop can carry it on. A call that
/// needs a coroutine to outlast such surprises *pins* it, and the last `unpin` gives it back.
#ifndef FW_ENDING_H
#define FW_ENDING_H

#include "tree.h"

/// Ends a live coroutine: stops its children, runs its cleanups and hooks, then tells its waiters.
void fw__end(fw_coroutine *coro, fw_status status);

/// Only the first step of that, which calls nothing: the coroutine is no longer running, and leaves
/// the run queue. It must be pinned, and `fw__dismiss` does the rest.
void fw__stop_counting(fw_coroutine *coro, fw_status status);

/// Does the rest of ending a coroutine whose step has called `fw_step_end_children`, and is over.
void fw__end_after_step(fw_coroutine *coro);

/// Whether the coroutine has anything to release as it ends, other than its watches.
static inline bool has_belongings(const fw_coroutine *coro) {
    uintptr_t any = 0;
    for (size_t at = 0; at < sizeof coro->own; at += sizeof any) {
        uintptr_t word;
        memcpy(&word, (const char *)&coro->own + at, sizeof word);
        if (at != offsetof(belongings, first_watch)) any |= word;
    }
    return any != 0;
}

/// Whether telling its watches is all that ending this live coroutine would have to do.
static inline bool only_watches_mind_the_end(const fw_runner *runner, const fw_coroutine *coro) {
    return !(has_belongings(coro) || coro->wait || coro->kept || coro->ends_in_full || coro->pins ||
             runner->lifetime_hooks);
}

static inline bool ends_quietly(const fw_runner *runner, const fw_coroutine *coro) {
    return !coro->own.first_watch && only_watches_mind_the_end(runner, coro);
}

/// Gives back the stack, if there is one. Nothing may be running on it.
static inline void coro_release_stack(stack_pool *stacks, fw_coroutine *coro) {
    if (coro->stackless || !coro_fiber(coro)->stack) return;
    fiber *own = coro_fiber(coro);
    context_discard(own->stack, coro->suspended);
    fw__stack_give_back(stacks, own->stack);
    own->stack = NULL;
}

/// The short way to end and destroy a coroutine that `ends_quietly`, as it returns.
static ALWAYS_INLINE void end_quietly(fw_runner *runner, fw_coroutine *coro) {
    runner->running--;
    coro_unlink(coro);
    slots_free(&runner->slots, coro->handle);
    coro_release_stack(runner->stacks, coro);
    coro_free(runner, coro);
}

/// Ends the coroutine if need be, drops its outcome, and unlinks it from its owner or group.
void fw__dismiss(fw_coroutine *coro);

/// Stops keeping a fork's outcome for a join.
void fw__drop_outcome(fw_coroutine *coro);

/// Call this when a receiver has resumed with the outcome, or never will. It may free `coro`.
void fw__drop_receipt(fw_coroutine *coro);

/// Gives back whatever an ended coroutine no longer needs, up to its own struct.
void fw__reclaim(fw_coroutine *coro);

/// Keeps the coroutine's struct, stack and `fw_alloc` memory until `unpin`, even if it ends.
static inline void pin(fw_coroutine *coro) {
    coro->pins++;
}

static inline void unpin(fw_coroutine *coro) {
    coro->pins--;
    if (coro->phase >= PHASE_ENDED) fw__reclaim(coro);
}

#endif
