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

static bool has_claims(const fw_frame *frame) {
    return frame->kept || frame->own.first_watch;
}

/// The frame must be pinned.
static void report_unless_handled(fw_frame *frame) {
    if (!frame->own.error || frame->handled) return;
    frame->handled = true;
    fw__error_report(frame_runner(frame), frame->handle, frame->own.error);
}

static void call_unhandled_error(void *failed) {
    fw_frame *frame = failed;
    frame->type->unhandled_error(frame, frame->own.error);
}

static OUT_OF_LINE void show_error_to_type(fw_frame *frame) {
    site_call(frame_runner(frame), frame, SITE_CALLBACK, call_unhandled_error, frame);
}

void fw__stop_counting(fw_frame *frame, fw_status status) {
    fw_runner *runner = frame_runner(frame);
    frame->phase = PHASE_ENDING;
    frame->status = (uint8_t)status;
    frame->receipts = 0;
    runner->running--;
    queue_remove(&runner->queue, frame);
    frame->order = ++runner->sequence;
}

static OUT_OF_LINE void warn_that_it_never_ran(fw_frame *frame) {
    char what[256];
    (void)snprintf(what, sizeof what,
                   "never ran: \"%.64s\" returned before it had a turn, and a child ends "
                   "with its owner. Await the child, or start it in place of spawning it",
                   frame->owner->name);
    fw__warn(frame, FW_WARNING_NEVER_RAN, what);
}

/// The frame must be pinned.
static void begin_ending(fw_frame *frame, fw_status status) {
    bool never_woken = frame_runner(frame)->destroying && fw__is_parked_since_start(frame);
    bool never_ran = frame->resumes == 0 && frame->place == PLACE_WOKEN && frame->owner &&
                     frame->owner->status == FW_OK;
    fw__stop_counting(frame, status);
    if (RARELY(never_ran)) warn_that_it_never_ran(frame);
    // While the frame executes, its wait's state may be in use.
    if (frame->wait && !frame->executing) fw__end_wait(frame);
    if (status == FW_FAILED && frame->type->unhandled_error) show_error_to_type(frame);
    if (never_woken) {
        fw__warn(
            frame, FW_WARNING_NEVER_WOKEN,
            "never ran: its frame's initial_suspend chose FW_START_PARKED, and nothing woke it");
    }
}

static void call_final_suspend(void *answer) {
    *(fw_final_policy *)answer = here()->frame->type->final_suspend(here()->frame);
}

static OUT_OF_LINE bool type_withholds_outcome(fw_frame *frame) {
    // Already withholding, so that the callback itself can release.
    frame->withholding = true;
    fw_final_policy policy = FW_RELEASE_NOW;
    site_call(frame_runner(frame), frame, SITE_CALLBACK, call_final_suspend, &policy);
    return policy == FW_RELEASE_LATER && frame->withholding;
}

static OUT_OF_LINE void announce_finished(fw_runner *runner, const fw_frame *frame) {
    announcement event = {
        .kind = EVENT_FINISHED, .handle = frame->handle, .status = (fw_status)frame->status};
    fw__post(runner, &event);
    fw__deliver(runner);
}

/// The last stage, once children and cleanups are done. The frame must be pinned.
static ALWAYS_INLINE void conclude(fw_frame *frame) {
    fw_runner *runner = frame_runner(frame);
    frame->phase = PHASE_CONCLUDING;
    if (!frame->kept) frame_unlink(frame);
    if (frame->type->final_suspend && frame->status != FW_STOPPED) {
        frame->withholding = type_withholds_outcome(frame);
    }
    // An answer is for its waiter, and is no fault if that one is stopped before it hears.
    if (frame->own.error && frame->is_answer && fw__has_receiver(frame)) frame->handled = true;
    // Before `finished`, while the hooks' own tables still know the coroutine. Nothing obliges
    // anyone to look at a fork with no owner, so its failure does not wait.
    if (frame->own.error && (frame->kept ? !frame->owner : !fw__has_receiver(frame))) {
        report_unless_handled(frame);
    }
    if (frame->own.error && !frame->handled && frame->kept && frame->is_fork) {
        fw__note_failed_fork(frame);
    }
    if (runner->lifetime_hooks > 0) announce_finished(runner, frame);
    frame->phase = PHASE_ENDED;
    if (frame->own.first_watch) fw__notify_watches(frame);
}

/// Takes one step towards ending a frame, and returns the frame to go on with. That one is still
/// there unless the step has led to the end of the whole tree.
static fw_frame *advance_ending(fw_frame *frame) {
    fw_frame *next = frame;
    fw_frame *child = frame->own.newest_child;
    pin(frame);
    if (is_alive(frame)) {
        begin_ending(frame, FW_STOPPED);
    } else if (frame->wait && !frame->executing) {
        // Its stop was postponed.
        fw__end_wait(frame);
    } else if (child) {
        if (child->phase < PHASE_CONCLUDING) next = child;
        fw__drop_outcome(child);
    } else if (fw__may_run_cleanup(frame)) {
        fw__run_newest_cleanup(frame);
    } else {
        next = frame->owner;
        conclude(frame);
    }
    unpin(frame);
    return next;
}

/// Ends `top`, which must be pinned, and all that it owns. It loops, since owners nest deeply.
static OUT_OF_LINE void finish_ending(fw_frame *top) {
    fw_frame *frame = top;
    while (top->phase < PHASE_CONCLUDING) frame = advance_ending(frame);
}

void fw__end(fw_frame *frame, fw_status status) {
    pin(frame);
    begin_ending(frame, status);
    if (frame->phase == PHASE_ENDING && !frame->own.newest_child && !frame->own.newest_cleanup) {
        conclude(frame);
    } else {
        finish_ending(frame);
    }
    unpin(frame);
}

bool fw_step_end_children(fw_status status, const void *result) {
    fw_frame *frame = here()->frame;
    if (USUALLY(!frame->own.newest_child) || !is_alive(frame)) return is_alive(frame);
    if (result) fw__frame_store_result(frame, result, frame->result_size);
    if (!is_alive(frame)) return false;
    frame->hands_over = frame->ends_after_step = true;
    pin(frame);
    begin_ending(frame, status);
    while (frame->own.newest_child) fw__dismiss(frame->own.newest_child);
    unpin(frame);
    return true;
}

void fw__end_after_step(fw_frame *frame) {
    pin(frame);
    finish_ending(frame);
    unpin(frame);
}

void fw__drop_outcome(fw_frame *frame) {
    frame->kept = false;
    if (frame->phase >= PHASE_CONCLUDING) frame_unlink(frame);
    if (frame->phase >= PHASE_ENDED) fw__reclaim(frame);
}

void fw__dismiss(fw_frame *frame) {
    pin(frame);
    fw__drop_outcome(frame);
    finish_ending(frame);
    unpin(frame);
}

static void leave_slot(fw_frame *frame) {
    frame->phase = PHASE_GONE;
    pin(frame);
    if (frame->receipts == 0) report_unless_handled(frame);
    frame->pins--;
    slots_free(&frame_runner(frame)->slots, frame->handle);
}

/// A coroutine that was stopped in the middle of a call may since have deferred, or failed.
static OUT_OF_LINE void finish_late_business(fw_frame *frame) {
    pin(frame);
    if (frame->wait) fw__end_wait(frame);
    while (frame->own.newest_cleanup) fw__run_newest_cleanup(frame);
    if (frame->status != FW_FAILED) report_unless_handled(frame);
    frame->pins--;
}

/// Frees a destroyed frame, once it is known what became of its outcome.
static inline void free_destroyed(fw_frame *frame) {
    if (RARELY(frame->has_ledger)) fw__close_ledger(frame);
    if (frame->own.error) {
        report_unless_handled(frame);
        fw__error_release(frame);
    }
    frame_free(frame_runner(frame), frame);
}

void fw__drop_receipt(fw_frame *frame) {
    if (--frame->receipts == 0 && frame->phase == PHASE_DESTROYED) free_destroyed(frame);
}

static void call_destroy(void *ended) {
    fw_frame *frame = ended;
    frame->type->destroy(frame);
}

/// Lets the type dispose of what it has stored.
static void destroy_frame(fw_frame *frame) {
    // Never unpinned, so that nothing that `destroy` does can lead back here.
    pin(frame);
    if (frame->ends_in_full && frame->type->destroy) {
        site_call(frame_runner(frame), frame, SITE_CALLBACK, call_destroy, frame);
    }
    frame->phase = PHASE_DESTROYED;
    if (frame->receipts == 0) free_destroyed(frame);
}

/// For a frame that no call is using.
static OUT_OF_LINE void give_back_parts(fw_frame *frame) {
    if (RARELY(frame->wait || has_belongings(frame))) {
        if (frame->wait || frame->own.newest_cleanup || frame->own.error)
            finish_late_business(frame);
        if (frame->own.newest_allocation) fw__free_allocations(frame);
        if (frame->own.wakers) fw__free_wakers(frame);
    }
    frame_release_stack(frame_runner(frame)->stacks, frame);
    if (frame->phase == PHASE_GONE) destroy_frame(frame);
}

static OUT_OF_LINE void leave_slot_and_reclaim(fw_frame *frame) {
    leave_slot(frame);
    if (!frame->executing && frame->pins == 0) give_back_parts(frame);
}

void fw__reclaim(fw_frame *frame) {
    if (frame->phase == PHASE_ENDED && !has_claims(frame)) {
        leave_slot_and_reclaim(frame);
    } else if (!frame->executing && frame->pins == 0) {
        give_back_parts(frame);
    }
}
