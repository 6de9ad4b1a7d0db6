#include "ending.h"

#include "cleanup.h"
#include "errors.h"
#include "forks.h"
#include "frame.h"
#include "hooks.h"
#include "loans.h"
#include "wait.h"
#include "waker.h"
#include "watch.h"

#include <stdio.h>

/// The coroutine must be pinned.
static void report_unless_handled(fw_coroutine *coro) {
    if (!coro->own.error || coro->handled) return;
    coro->handled = true;
    fw__error_report(coro_runner(coro), coro->handle, coro->own.error);
}

static void call_unhandled_error(void *failed) {
    fw_coroutine *coro = failed;
    coro->type->unhandled_error(coro, coro->own.error);
}

static OUT_OF_LINE void show_error_to_type(fw_coroutine *coro) {
    site_call(coro_runner(coro), coro, SITE_CALLBACK, call_unhandled_error, coro);
}

void fw__stop_counting(fw_coroutine *coro, fw_status status) {
    fw_runner *runner = coro_runner(coro);
    coro->phase = PHASE_ENDING;
    coro->status = (uint8_t)status;
    coro->receipts = 0;
    runner->running--;
    queue_remove(&runner->queue, coro);
    coro->order = ++runner->sequence;
}

static OUT_OF_LINE void warn_that_it_never_ran(fw_coroutine *coro) {
    char what[256];
    (void)snprintf(what, sizeof what,
                   "never ran: \"%.64s\" returned before it had a turn, and a child ends "
                   "with its owner. Await the child, or start it in place of spawning it",
                   coro->owner->name);
    fw__warn(coro, FW_WARNING_NEVER_RAN, what);
}

/// The coroutine must be pinned.
static void begin_ending(fw_coroutine *coro, fw_status status) {
    bool never_woken = coro_runner(coro)->destroying && fw__is_parked_since_start(coro);
    bool never_ran = coro->resumes == 0 && coro->place == PLACE_WOKEN && coro->owner &&
                     coro->owner->status == FW_OK;
    fw__stop_counting(coro, status);
    if (RARELY(never_ran)) warn_that_it_never_ran(coro);
    // While the coroutine executes, its wait's state may be in use.
    if (coro->wait && !coro->executing) fw__end_wait(coro);
    if (status == FW_FAILED && coro->type->unhandled_error) show_error_to_type(coro);
    if (never_woken) {
        fw__warn(
            coro, FW_WARNING_NEVER_WOKEN,
            "never ran: its frame's initial_suspend chose FW_START_PARKED, and nothing woke it");
    }
}

static void call_final_suspend(void *answer) {
    *(fw_final_policy *)answer = here()->coro->type->final_suspend(here()->coro);
}

static OUT_OF_LINE bool type_withholds_outcome(fw_coroutine *coro) {
    // Already withholding, so that the callback itself can release.
    coro->withholding = true;
    fw_final_policy policy = FW_RELEASE_NOW;
    site_call(coro_runner(coro), coro, SITE_CALLBACK, call_final_suspend, &policy);
    return policy == FW_RELEASE_LATER && coro->withholding;
}

static OUT_OF_LINE void announce_finished(fw_runner *runner, const fw_coroutine *coro) {
    announcement event = {
        .kind = EVENT_FINISHED, .handle = coro->handle, .status = (fw_status)coro->status};
    fw__post(runner, &event);
    fw__deliver(runner);
}

/// The last stage, once children and cleanups are done. The coroutine must be pinned.
static ALWAYS_INLINE void conclude(fw_coroutine *coro) {
    fw_runner *runner = coro_runner(coro);
    coro->phase = PHASE_CONCLUDING;
    if (!coro->kept) coro_unlink(coro);
    if (coro->type->final_suspend && coro->status != FW_STOPPED) {
        coro->withholding = type_withholds_outcome(coro);
    }
    // A timeout, stop or close in a task form is not reported, even if its waiter is stopped first.
    if (coro->own.error && coro->is_answer && fw__has_receiver(coro)) coro->handled = true;
    // Report before `finished`, while the hooks' own tables still know the coroutine. A fork with
    // no owner may never be joined, so its failure is reported now too.
    if (coro->own.error && (coro->kept ? !coro->owner : !fw__has_receiver(coro))) {
        report_unless_handled(coro);
    }
    if (coro->own.error && !coro->handled && coro->kept && coro->is_fork) {
        fw__note_failed_fork(coro);
    }
    if (runner->lifetime_hooks > 0) announce_finished(runner, coro);
    coro->phase = PHASE_ENDED;
    if (coro->own.first_watch) fw__notify_watches(coro);
}

/// Takes one step towards ending a coroutine, and returns the coroutine to go on with. That one is
/// still there unless the step has led to the end of the whole tree.
static fw_coroutine *advance_ending(fw_coroutine *coro) {
    fw_coroutine *next = coro;
    fw_coroutine *child = coro->own.newest_child;
    pin(coro);
    if (is_alive(coro)) {
        begin_ending(coro, FW_STOPPED);
    } else if (coro->wait && !coro->executing) {
        // Its stop was postponed.
        fw__end_wait(coro);
    } else if (child) {
        if (child->phase < PHASE_CONCLUDING) next = child;
        fw__drop_outcome(child);
    } else if (fw__may_run_cleanup(coro)) {
        fw__run_newest_cleanup(coro);
    } else {
        next = coro->owner;
        conclude(coro);
    }
    unpin(coro);
    return next;
}

/// Ends `top`, which must be pinned, and all that it owns. It loops, since owners nest deeply.
static OUT_OF_LINE void finish_ending(fw_coroutine *top) {
    fw_coroutine *coro = top;
    while (top->phase < PHASE_CONCLUDING) coro = advance_ending(coro);
}

void fw__end(fw_coroutine *coro, fw_status status) {
    pin(coro);
    begin_ending(coro, status);
    if (coro->phase == PHASE_ENDING && !coro->own.newest_child && !coro->own.newest_cleanup) {
        conclude(coro);
    } else {
        finish_ending(coro);
    }
    unpin(coro);
}

bool fw_step_end_children(fw_status status, const void *result) {
    fw_coroutine *coro = here()->coro;
    if (USUALLY(!coro->own.newest_child) || !is_alive(coro)) return is_alive(coro);
    if (result) fw__coro_store_result(coro, result, coro->result_size);
    if (!is_alive(coro)) return false;
    coro->hands_over = coro->ends_after_step = true;
    pin(coro);
    begin_ending(coro, status);
    for (fw_coroutine *next = coro; coro->own.newest_child;) next = advance_ending(next);
    unpin(coro);
    return true;
}

void fw__finish_after_turn(fw_coroutine *coro) {
    pin(coro);
    if (coro->ends_after_step) finish_ending(coro);
    unpin(coro);
}

void fw__end_for_claims(fw_runner *runner, fw_coroutine *coro) {
    fw__stop_counting(coro, FW_OK);
    coro->phase = PHASE_ENDED;
    if (!coro->kept) coro_unlink(coro);
    pin(coro);
    fw__notify_watches(coro);
    coro->pins--;
    coro_release_stack(runner->stacks, coro);
    if (RARELY(!has_claims(coro))) fw__reclaim(coro);
}

void fw__drop_outcome(fw_coroutine *coro) {
    coro->kept = false;
    if (coro->phase >= PHASE_CONCLUDING) coro_unlink(coro);
    if (coro->phase >= PHASE_ENDED) fw__reclaim(coro);
}

void fw__dismiss(fw_coroutine *coro) {
    pin(coro);
    fw__drop_outcome(coro);
    finish_ending(coro);
    unpin(coro);
}

static void leave_slot(fw_coroutine *coro) {
    coro->phase = PHASE_GONE;
    pin(coro);
    if (coro->receipts == 0) report_unless_handled(coro);
    coro->pins--;
    slots_free(&coro_runner(coro)->slots, coro->handle);
}

/// A coroutine that was stopped in mid-call may have added a wait, a cleanup or an error since.
static OUT_OF_LINE void finish_late_business(fw_coroutine *coro) {
    pin(coro);
    if (coro->wait) fw__end_wait(coro);
    while (coro->own.newest_cleanup) fw__run_newest_cleanup(coro);
    if (coro->status != FW_FAILED) report_unless_handled(coro);
    coro->pins--;
}

/// Frees a destroyed coroutine, once it is known what became of its outcome.
static inline void free_destroyed(fw_coroutine *coro) {
    if (RARELY(coro->has_ledger)) fw__close_ledger(coro);
    if (coro->own.error) {
        report_unless_handled(coro);
        fw__error_release(coro);
    }
    coro_free(coro_runner(coro), coro);
}

void fw__drop_receipt(fw_coroutine *coro) {
    if (--coro->receipts == 0 && coro->phase == PHASE_DESTROYED) free_destroyed(coro);
}

static void call_destroy(void *ended) {
    fw_coroutine *coro = ended;
    coro->type->destroy(coro);
}

/// Lets the type dispose of what it has stored.
static void destroy_coro(fw_coroutine *coro) {
    // Never unpinned, so that nothing that `destroy` does can lead back here.
    pin(coro);
    if (coro->ends_in_full && coro->type->destroy) {
        site_call(coro_runner(coro), coro, SITE_CALLBACK, call_destroy, coro);
    }
    coro->phase = PHASE_DESTROYED;
    if (coro->receipts == 0) free_destroyed(coro);
}

/// For a coroutine that no call is using.
static OUT_OF_LINE void give_back_parts(fw_coroutine *coro) {
    if (RARELY(coro->wait || has_belongings(coro))) {
        if (coro->wait || coro->own.newest_cleanup || coro->own.error) finish_late_business(coro);
        if (coro->own.newest_allocation) fw__free_allocations(coro);
        if (coro->own.wakers) fw__free_wakers(coro);
    }
    coro_release_stack(coro_runner(coro)->stacks, coro);
    if (coro->phase == PHASE_GONE) destroy_coro(coro);
}

static OUT_OF_LINE void leave_slot_and_reclaim(fw_coroutine *coro) {
    leave_slot(coro);
    if (!coro->executing && coro->pins == 0) give_back_parts(coro);
}

void fw__reclaim(fw_coroutine *coro) {
    if (coro->phase == PHASE_ENDED && !has_claims(coro)) {
        leave_slot_and_reclaim(coro);
    } else if (!coro->executing && coro->pins == 0) {
        give_back_parts(coro);
    }
}
