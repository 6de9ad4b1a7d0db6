#include "outcome.h"

#include "hooks.h"
#include "loans.h"
#include "notes.h"

void fw__watch_detach(fw_watch *watch) {
    fw_frame *frame = watch->frame;
    if (!frame) return;
    fw__watch_unlink(watch);
    pin(frame);
    if (RARELY(frame->withholding) && frame->phase == PHASE_ENDED) {
        fw__warn(
            frame, FW_WARNING_NEVER_RELEASED,
            "never released its awaiter: final_suspend chose FW_RELEASE_LATER, and the awaiter "
            "ended before fw_frame_release");
    }
    unpin(frame);
}

bool fw_frame_release(fw_handle handle) {
    const fw_runner *runner = require_runner(__func__);
    fw_frame *frame = runner ? slots_find(&runner->slots, handle) : NULL;
    if (!frame || !frame->withholding) return false;
    frame->withholding = false;
    if (frame->phase != PHASE_ENDED) return true;
    pin(frame);
    fw__notify_watches(frame);
    unpin(frame);
    return true;
}

typedef struct get_call {
    void *out;
    size_t size;
    fw_error *error;
    fw_status status;
} get_call;

static void call_get(void *argument) {
    get_call *call = argument;
    call->status = here()->frame->type->get(here()->frame, call->out, call->size, call->error);
    if (call->status != FW_PENDING) return;
    fw__misplaced("get", "it cannot give FW_PENDING; final_suspend is what holds receivers back");
    call->status = FW_MISUSE;
}

static OUT_OF_LINE fw_status get_by_type(fw_frame *frame, void *out, size_t size, fw_error *error) {
    fw_error seen = frame->status == FW_FAILED ? *frame->own.error : (fw_error){0};
    get_call call = {out, size, &seen, FW_OK};
    site_call(frame_runner(frame), frame, SITE_CALLBACK, call_get, &call);
    fw_status status = call.status;
    if (status == FW_FAILED && error) *error = seen;
    return status;
}

static fw_status get(fw_frame *frame, void *out, size_t size, fw_error *error) {
    if (frame->status == FW_STOPPED) return FW_STOPPED;
    if (frame->type->get) return get_by_type(frame, out, size, error);
    if (frame->status == FW_OK && out) copy_result(out, frame_result(frame), size);
    if (frame->status == FW_FAILED && error) *error = *frame->own.error;
    return (fw_status)frame->status;
}

// Receipts

/// Where a result that a receipt stands for has gone.
typedef enum result_route {
    ROUTE_NOWHERE,   ///< The collector gave FW_DISCARD.
    ROUTE_WRITTEN,   ///< To its destination.
    ROUTE_LATER,     ///< It is written when the receipt is closed, so that a loser writes nothing.
    ROUTE_FORWARDED, ///< It has become the collecting form's result, and shares that one's fate.
} result_route;

typedef struct receipt {
    fw_frame *source;
    void *out;
    result_route route;
    bool leaves_fork; ///< The source is a fork, which stays joinable unless the result is claimed.
} receipt;

static void close_receipt(void *state, fw_fate fate) {
    const receipt *self = state;
    fw_frame *source = self->source;
    if (fate != FW_FATE_UNCLAIMED) {
        if (self->route == ROUTE_LATER)
            memcpy(self->out, frame_result(source), source->result_size);
        if (self->route != ROUTE_FORWARDED) fate = self->out ? FW_FATE_RECEIVED : FW_FATE_DISCARDED;
        ledger *book = source->has_ledger ? frame_ledger(source) : NULL;
        if (book && fate > book->fate) book->fate = (uint8_t)fate;
        // After a discard another receiver may yet want the result, so the ledger stays open.
        if (book && fate == FW_FATE_RECEIVED) {
            fw__close_loans(frame_runner(source), &book->newest_loan, fate);
        }
        if (self->leaves_fork && source->kept) fw__drop_outcome(source);
    }
    fw__drop_receipt(source);
}

/// The receipt that `collector` would need for the frame's result. It has no source if none is due.
static receipt plan_receipt(fw_frame *frame, void *out, fw_frame *collector) {
    receipt plan = {.out = out, .route = out ? ROUTE_WRITTEN : ROUTE_NOWHERE};
    const fw_frame_type *type = frame->type;
    if (collector && collector->is_form) {
        if (out && !type->get) plan.route = ROUTE_LATER;
        if (out && out == fw_form_result(collector)) plan.route = ROUTE_FORWARDED;
        // A custom frame's callbacks cannot be undone, and must not run when the receipt is closed.
        plan.leaves_fork = frame->kept && frame->owner != collector && !type->get && !type->destroy;
    }
    const ledger *book = frame->has_ledger ? frame_ledger(frame) : NULL;
    bool has_stake = book && (book->newest_loan || (book->drop && out));
    if (has_stake || plan.route == ROUTE_LATER || plan.leaves_fork) plan.source = frame;
    return plan;
}

/// Returns false if there is no memory.
static bool write_receipt(receipt plan, handover *pending) {
    receipt *written =
        fw__lend(frame_runner(plan.source), &pending->receipts, close_receipt, sizeof plan);
    if (!written) return false;
    *written = plan;
    plan.source->receipts++;
    return true;
}

// Collecting

static void settle_failure(handover *pending, bool is_received) {
    fw_frame *failed = pending->failed;
    if (!failed) return;
    pending->failed = NULL;
    if (is_received) failed->handled = true;
    fw__drop_receipt(failed);
}

static OUT_OF_LINE void note_failure(fw_frame *frame, handover *pending) {
    settle_failure(pending, true);
    pending->failed = frame;
    frame->receipts++;
}

/// Gives a stop the error that its receiver may fail with. A form whose wait ended in a stop or a
/// close has failed with such an error, and its receiver gets that status back.
static OUT_OF_LINE fw_status explain(const fw_frame *frame, fw_status status, fw_error *error) {
    if (status == FW_STOPPED && error) {
        fw__error_make(error, FW_ERROR_STOPPED, "\"%.64s\" was stopped while it was waited for",
                       frame->name);
    }
    if (status != FW_FAILED || !frame->is_answer || !frame->own.error) return status;
    if (frame->own.error->code == FW_ERROR_STOPPED) return FW_STOPPED;
    return frame->own.error->code == FW_ERROR_CLOSED ? FW_CLOSED : status;
}

fw_status fw__collect(fw_frame *frame, void *out, size_t size, fw_error *error, handover *pending) {
    fw_frame *collector = calling_frame(frame_runner(frame));
    bool was_alive = collector && is_alive(collector);
    receipt plan = {0};
    if (RARELY(frame->has_ledger || (was_alive && collector->is_form)) && frame->status == FW_OK) {
        plan = plan_receipt(frame, out, was_alive ? collector : NULL);
        if (plan.source && !write_receipt(plan, pending)) {
            if (error) fw__error_make(error, FW_ERROR_NO_MEMORY, "out of memory in a wait");
            return FW_FAILED;
        }
    }
    pin(frame);
    // Should `get` end the last claim on the frame, its failure must not be reported meanwhile.
    frame->receipts++;
    fw_status status = plan.route == ROUTE_LATER ? FW_OK : get(frame, out, size, error);
    frame->receipts--;
    if (status == FW_FAILED && error) fw__note_failure(collector, frame, error);
    if (status == FW_FAILED && collector && collector->is_form)
        collector->is_answer = frame->is_answer;
    // A collector that `get` has stopped will never look at the error.
    if (status == FW_FAILED && !(was_alive && !is_alive(collector))) note_failure(frame, pending);
    if (RARELY(status != FW_OK)) status = explain(frame, status, error);
    if (!plan.leaves_fork) fw__drop_outcome(frame);
    unpin(frame);
    return status;
}

void fw__complete_handover(fw_runner *runner, handover *pending, fw_frame *receiver,
                           fw_status status) {
    if (status != FW_OK || (receiver && !is_alive(receiver))) {
        fw__close_loans(runner, &pending->receipts, FW_FATE_UNCLAIMED);
    } else if (receiver && receiver->is_form) {
        fw__move_loans(&pending->receipts, &frame_ledger(receiver)->newest_loan);
    } else {
        fw__close_loans(runner, &pending->receipts, FW_FATE_RECEIVED);
    }
    settle_failure(pending, !receiver || is_alive(receiver));
}

fw_status fw__collect_now(fw_frame *frame, void *out, size_t size, fw_error *error) {
    fw_runner *runner = frame_runner(frame);
    fw_frame *receiver = calling_frame(runner);
    // A cleanup's coroutine has ended already, but the cleanup itself goes on.
    if (receiver && !is_alive(receiver)) receiver = NULL;
    handover pending = {0};
    fw_status status = fw__collect(frame, out, size, error, &pending);
    fw__complete_handover(runner, &pending, receiver, status);
    return status;
}

// The public calls

static bool size_fits(const char *name, size_t expected, const void *out, size_t size,
                      const char *call) {
    if (out ? size == expected : size == 0) return true;
    if (out) {
        fw_misuse(call, "the result of \"%.64s\" has size %zu, but the destination has size %zu",
                  name, expected, size);
    } else {
        fw_misuse(call, "the destination is NULL but has size %zu; write FW_DISCARD", size);
    }
    return false;
}

bool fw__frame_result_fits(const fw_frame *frame, const void *out, size_t size, const char *call) {
    return size_fits(frame->name, received_size(frame->type, frame->result_size), out, size, call);
}

bool fw_task_result_fits(const fw_task *task, const void *out, size_t size, const char *call) {
    size_t expected = received_size(task_type(task), task->result_size_);
    return size_fits(task->name_ ? task->name_ : "", expected, out, size, call);
}

bool fw_result_is_of_kind_(const fw_task *task, int kind, const char *call) {
    static const char *const kinds[] = {[FW_INTEGER_] = "an integer",
                                        [FW_FLOATING_] = "a floating-point number",
                                        [FW_COMPOUND_] = "a struct or a pointer"};
    // A custom frame may give its receivers another type than its body returns.
    if (task->result_kind_ == FW_UNKNOWN_ || task->result_kind_ == kind || task_type(task)->get) {
        return true;
    }
    fw_misuse(call, "the result of \"%.64s\" is %s, but it is asked for as %s", task->name_,
              kinds[task->result_kind_], kinds[kind]);
    return false;
}

bool fw_result_fits(fw_handle handle, const void *out, size_t size, const char *call) {
    const fw_runner *runner = require_runner(call);
    if (!runner) return false;
    const fw_frame *frame = slots_find(&runner->slots, handle);
    return !is_joinable(frame) || fw__frame_result_fits(frame, out, size, call);
}

fw_status fw_watch_begin(fw_handle handle, void (*ended)(void *user, fw_status status), void *user,
                         fw_watch **watch) {
    *watch = NULL;
    fw_runner *runner = require_runner(__func__);
    if (!runner) return FW_MISUSE;
    fw_frame *frame = slots_find(&runner->slots, handle);
    if (!is_joinable(frame)) return FW_STALE;
    *watch = pool_take(&runner->pool, sizeof(fw_watch));
    if (!*watch) return FW_FAILED;
    **watch = (fw_watch){.ended = ended, .user = user, .role = WATCH_JOINER};
    if (calling_frame(runner)) (*watch)->watcher = here()->frame->handle;
    watch_attach(*watch, frame);
    return FW_OK;
}

void fw_watch_mute(fw_watch *watch) {
    watch->ended = NULL;
}

fw_status fw_watch_status(const fw_watch *watch) {
    return is_collectable(watch->frame) ? (fw_status)watch->frame->status : FW_PENDING;
}

fw_status fw_watch_hand_over(fw_watch *watch, void *out, size_t size, fw_error *error) {
    fw_frame *frame = watch->frame;
    if (!caller_is(SITE_CALLBACK) || !here()->frame->executing || !here()->frame->wait) {
        fw__misplaced(__func__, "it is for the `finish` callback of a wait");
        return FW_MISUSE;
    }
    if (!fw__frame_result_fits(frame, out, size, __func__)) return FW_MISUSE;
    if (!is_collectable(frame)) return FW_PENDING;
    return fw__collect(frame, out, size, error, &frame_runner(frame)->handover);
}

void fw_watch_end(fw_watch *watch) {
    if (!watch) return;
    fw_runner *runner = frame_runner(watch->frame);
    fw__watch_detach(watch);
    pool_give_back(&runner->pool, watch, sizeof *watch);
}
