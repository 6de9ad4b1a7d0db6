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

/// Does what is left to do for a coroutine that began to end while it was `executing`.
void fw__finish_after_turn(fw_coroutine *coro);

static inline bool has_claims(const fw_coroutine *coro) {
    return coro->kept || coro->own.first_watch;
}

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

/// Whether giving back the coroutine's memory would call nothing, and could be done now.
static inline bool is_bare(const fw_coroutine *coro) {
    return !(has_belongings(coro) || coro->wait || coro->ends_in_full || coro->pins);
}

/// Whether nobody but its watches need hear of the end of this live coroutine.
static inline bool only_claims_mind_the_end(const fw_runner *runner, const fw_coroutine *coro) {
    return is_bare(coro) && !runner->lifetime_hooks;
}

static inline bool ends_quietly(const fw_runner *runner, const fw_coroutine *coro) {
    return !has_claims(coro) && only_claims_mind_the_end(runner, coro);
}

/// The short way for the scheduler to end a coroutine that has returned, if only claims mind that.
void fw__end_for_claims(fw_runner *runner, fw_coroutine *coro);

/// Gives back the stack, if there is one. Nothing may be running on it.
static inline void coro_release_stack(stack_pool *stacks, fw_coroutine *coro) {
    if (coro->stackless || !coro_fiber(coro)->stack) return;
    fiber *own = coro_fiber(coro);
    context_discard(own->stack, coro->suspended);
    fw__stack_give_back(stacks, own->stack);
    own->stack = NULL;
}

/// Gives back all of a coroutine that `is_bare`, and whose claims no longer need it.
static ALWAYS_INLINE void free_bare(fw_runner *runner, fw_coroutine *coro) {
    coro_unlink(coro);
    slots_free(&runner->slots, coro->handle);
    coro_release_stack(runner->stacks, coro);
    coro_free(runner, coro);
}

/// The short way to end and destroy a coroutine that `ends_quietly`, as it returns.
static ALWAYS_INLINE void end_quietly(fw_runner *runner, fw_coroutine *coro) {
    runner->running--;
    free_bare(runner, coro);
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
