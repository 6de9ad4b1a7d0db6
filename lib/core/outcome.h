/// Handing a coroutine's *outcome* (its status, with its result or error) to a *receiver*: an
/// awaiter, a joiner or a combinator. await.c and the `fw_watch_` calls are built on this.
///
/// Between collecting an outcome and resuming with it, a receiver may still be stopped: by a custom
/// frame's callback, by a report or by a hook. So collecting only fills a `handover`, and the
/// outcome counts as received when that is completed with the receiver still alive.
#ifndef FW_OUTCOME_H
#define FW_OUTCOME_H

#include "ending.h"
#include "frame.h"
#include "wait.h"
#include "watch.h"

/// Where an outcome goes.
typedef struct destination {
    void *out;
    size_t size;
    fw_error *error;
    bool passes_on; ///< The receiver fails, in place of getting any status but FW_OK.
} destination;

/// The state of an await, a join or a wait for an end.
typedef struct outcome_wait {
    fw_watch watch; ///< First, so that an awaiter's watch is its wait.
    destination to;
} outcome_wait;

/// Detaches the watch, if it is still attached. The coroutine may be gone afterwards.
void fw__watch_detach(fw_watch *watch);

/// Gives the caller a collectable outcome, and notes in `pending` what then depends on the caller's
/// resuming. The coroutine may be gone afterwards.
fw_status fw__collect(fw_coroutine *coro, void *out, size_t size, fw_error *error,
                      handover *pending);

static inline bool handover_is_empty(const handover *pending) {
    return !((uintptr_t)pending->receipts | (uintptr_t)pending->failed);
}

/// Empties a handover. `receiver` is about to resume with `status`, unless it has been stopped. It
/// is NULL for a receiver that is no coroutine, and so cannot be.
void fw__complete_handover(fw_runner *runner, handover *pending, fw_coroutine *receiver,
                           fw_status status);

/// `fw__collect` and then `fw__complete_handover`, for a caller that does not wait in between.
fw_status fw__collect_now(fw_coroutine *coro, void *out, size_t size, fw_error *error);

/// As `fw_result_fits`.
bool fw__coro_result_fits(const fw_coroutine *coro, const void *out, size_t size, const char *call);

/// `fw_task_result_fits`, with the usual case inline.
static inline bool task_result_fits(const fw_task *task, const void *out, size_t size,
                                    const char *call) {
    bool fits = size == (out ? received_size(task_type(task), task->result_size_) : 0);
    return USUALLY(fits) || fw_task_result_fits(task, out, size, call);
}

// The short way for a child to return. It leaves things as `fw__end`, and then the awaiter's
// `fw__collect`, would. So the awaiter must be the very next to run.

/// The awaiter of a live coroutine, if copying the result to it is all that the end needs; or NULL.
static ALWAYS_INLINE fw_coroutine *sole_receiver(const fw_runner *runner,
                                                 const fw_coroutine *coro) {
    const fw_watch *watch = coro->own.first_watch;
    if (!watch || watch->role != WATCH_AWAITER || watch->node.next != &watch->node) return NULL;
    fw_coroutine *awaiter = coro->owner;
    bool is_plain = only_claims_mind_the_end(runner, coro) && !coro->type->get && !awaiter->is_form;
    return is_plain ? awaiter : NULL;
}

/// Ends a coroutine that has a `sole_receiver`, whose wait is then over.
static ALWAYS_INLINE void return_quietly(fw_runner *runner, fw_coroutine *coro) {
    const outcome_wait *wait = (const outcome_wait *)coro->own.first_watch;
    if (wait->to.out) copy_result(wait->to.out, coro_result(coro), wait->to.size);
    drop_wait(runner, wait_of(wait), sizeof *wait);
    end_quietly(runner, coro);
}

#endif
