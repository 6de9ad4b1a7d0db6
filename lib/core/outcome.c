#include "outcome.h"

#include "hooks.h"
#include "loans.h"
#include "notes.h"

void fw__watch_detach(fw_watch *watch) {
    fw_coroutine *coro = watch->coro;
    if (!coro) return;
    fw__watch_unlink(watch);
    pin(coro);
    if (RARELY(coro->withholding) && coro->phase == PHASE_ENDED) {
        fw__warn(
            coro, FW_WARNING_NEVER_RELEASED,
            "never released its awaiter: final_suspend chose FW_RELEASE_LATER, and the awaiter "
            "ended before fw_frame_release");
    }
    unpin(coro);
}

bool fw_frame_release(fw_handle handle) {
    const fw_runner *runner = require_runner(__func__);
    fw_coroutine *coro = runner ? slots_find(&runner->slots, handle) : NULL;
    if (!coro || !coro->withholding) return false;
    coro->withholding = false;
    if (coro->phase != PHASE_ENDED) return true;
    pin(coro);
    fw__notify_watches(coro);
    unpin(coro);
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
    call->status = here()->coro->type->get(here()->coro, call->out, call->size, call->error);
    if (call->status != FW_PENDING) return;
    fw__misplaced("get", "it cannot give FW_PENDING; final_suspend is what holds receivers back");
    call->status = FW_MISUSE;
}

static OUT_OF_LINE fw_status get_by_type(fw_coroutine *coro, void *out, size_t size,
                                         fw_error *error) {
    fw_error seen = coro->status == FW_FAILED ? *coro->own.error : (fw_error){0};
    get_call call = {out, size, &seen, FW_OK};
    site_call(coro_runner(coro), coro, SITE_CALLBACK, call_get, &call);
    fw_status status = call.status;
    if (status == FW_FAILED && error) *error = seen;
    return status;
}

static fw_status get(fw_coroutine *coro, void *out, size_t size, fw_error *error) {
    if (coro->status == FW_STOPPED) return FW_STOPPED;
    if (coro->type->get) return get_by_type(coro, out, size, error);
    if (coro->status == FW_OK && out) copy_result(out, coro_result(coro), size);
    if (coro->status == FW_FAILED && error) *error = *coro->own.error;
    return (fw_status)coro->status;
}

// Receipts. One stands for a collected result until its receiver resumes with it: see loans.h.

typedef enum result_route {
    ROUTE_NOWHERE,   ///< The collector gave FW_DISCARD.
    ROUTE_WRITTEN,   ///< To its destination.
    ROUTE_LATER,     ///< It is written when the receipt is closed, so that a loser writes nothing.
    ROUTE_FORWARDED, ///< It has become the collecting form's result, and shares that one's fate.
} result_route;

typedef struct receipt {
    fw_coroutine *source;
    void *out;
    result_route route;
    bool leaves_fork; ///< The source is a fork, which stays joinable unless the result is claimed.
} receipt;

static void close_receipt(void *state, fw_fate fate) {
    const receipt *self = state;
    fw_coroutine *source = self->source;
    if (fate != FW_FATE_UNCLAIMED) {
        if (self->route == ROUTE_LATER) memcpy(self->out, coro_result(source), source->result_size);
        if (self->route != ROUTE_FORWARDED) fate = self->out ? FW_FATE_RECEIVED : FW_FATE_DISCARDED;
        ledger *book = source->has_ledger ? coro_ledger(source) : NULL;
        if (book && fate > book->fate) book->fate = (uint8_t)fate;
        // After a discard another receiver may still want the result, so its loans stay open.
        if (book && fate == FW_FATE_RECEIVED) {
            fw__close_loans(coro_runner(source), &book->newest_loan, fate);
        }
        if (self->leaves_fork && source->kept) fw__drop_outcome(source);
    }
    fw__drop_receipt(source);
}

/// The receipt that `collector` needs for the result. `source` is NULL if it needs none.
static receipt plan_receipt(fw_coroutine *coro, void *out, fw_coroutine *collector) {
    receipt plan = {.out = out, .route = out ? ROUTE_WRITTEN : ROUTE_NOWHERE};
    const fw_frame_type *type = coro->type;
    if (collector && collector->is_form) {
        if (out && !type->get) plan.route = ROUTE_LATER;
        if (out && out == fw_form_result(collector)) plan.route = ROUTE_FORWARDED;
        // A custom frame's callbacks cannot be undone, and must not run when the receipt is closed.
        plan.leaves_fork = coro->kept && coro->owner != collector && !type->get && !type->destroy;
    }
    const ledger *book = coro->has_ledger ? coro_ledger(coro) : NULL;
    bool has_stake = book && (book->newest_loan || (book->drop && out));
    if (has_stake || plan.route == ROUTE_LATER || plan.leaves_fork) plan.source = coro;
    return plan;
}

/// Returns false if there is no memory.
static bool write_receipt(receipt plan, handover *pending) {
    receipt *written =
        fw__lend(coro_runner(plan.source), &pending->receipts, close_receipt, sizeof plan);
    if (!written) return false;
    *written = plan;
    plan.source->receipts++;
    return true;
}

// Collecting

static void settle_failure(handover *pending, bool is_received) {
    fw_coroutine *failed = pending->failed;
    if (!failed) return;
    pending->failed = NULL;
    if (is_received) failed->handled = true;
    fw__drop_receipt(failed);
}

static OUT_OF_LINE void note_failure(fw_coroutine *coro, handover *pending) {
    settle_failure(pending, true);
    pending->failed = coro;
    coro->receipts++;
}

/// Fills in `error` for a stop. If a task form has failed only because its wait ended in a stop or
/// a close, this turns the failure back into FW_STOPPED or FW_CLOSED.
static OUT_OF_LINE fw_status explain(const fw_coroutine *coro, fw_status status, fw_error *error) {
    if (status == FW_STOPPED && error) {
        fw__error_make(error, FW_ERROR_STOPPED, "\"%.64s\" was stopped while it was waited for",
                       coro->name);
    }
    if (status != FW_FAILED || !coro->is_answer || !coro->own.error) return status;
    if (coro->own.error->code == FW_ERROR_STOPPED) return FW_STOPPED;
    return coro->own.error->code == FW_ERROR_CLOSED ? FW_CLOSED : status;
}

fw_status fw__collect(fw_coroutine *coro, void *out, size_t size, fw_error *error,
                      handover *pending) {
    fw_coroutine *collector = calling_coro(coro_runner(coro));
    bool was_alive = collector && is_alive(collector);
    receipt plan = {0};
    if (RARELY(coro->has_ledger || (was_alive && collector->is_form)) && coro->status == FW_OK) {
        plan = plan_receipt(coro, out, was_alive ? collector : NULL);
        if (plan.source && !write_receipt(plan, pending)) {
            if (error) fw__error_make(error, FW_ERROR_NO_MEMORY, "out of memory in a wait");
            return FW_FAILED;
        }
    }
    pin(coro);
    // `get` may detach the last watch. This keeps the failure from being reported if it does.
    coro->receipts++;
    fw_status status = plan.route == ROUTE_LATER ? FW_OK : get(coro, out, size, error);
    coro->receipts--;
    if (status == FW_FAILED && error) fw__note_failure(collector, coro, error);
    if (status == FW_FAILED && collector && collector->is_form)
        collector->is_answer = coro->is_answer;
    // A collector that `get` has stopped will never look at the error.
    if (status == FW_FAILED && !(was_alive && !is_alive(collector))) note_failure(coro, pending);
    if (RARELY(status != FW_OK)) status = explain(coro, status, error);
    if (!plan.leaves_fork) fw__drop_outcome(coro);
    unpin(coro);
    return status;
}

void fw__complete_handover(fw_runner *runner, handover *pending, fw_coroutine *receiver,
                           fw_status status) {
    if (status != FW_OK || (receiver && !is_alive(receiver))) {
        fw__close_loans(runner, &pending->receipts, FW_FATE_UNCLAIMED);
    } else if (receiver && receiver->is_form) {
        fw__move_loans(&pending->receipts, &coro_ledger(receiver)->newest_loan);
    } else {
        fw__close_loans(runner, &pending->receipts, FW_FATE_RECEIVED);
    }
    settle_failure(pending, !receiver || is_alive(receiver));
}

fw_status fw__collect_now(fw_coroutine *coro, void *out, size_t size, fw_error *error) {
    fw_runner *runner = coro_runner(coro);
    fw_coroutine *receiver = calling_coro(runner);
    // A cleanup's coroutine has ended already, but the cleanup itself goes on.
    if (receiver && !is_alive(receiver)) receiver = NULL;
    handover pending = {0};
    fw_status status = fw__collect(coro, out, size, error, &pending);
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

bool fw__coro_result_fits(const fw_coroutine *coro, const void *out, size_t size,
                          const char *call) {
    return size_fits(coro->name, received_size(coro->type, coro->result_size), out, size, call);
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
    const fw_coroutine *coro = slots_find(&runner->slots, handle);
    return !is_joinable(coro) || fw__coro_result_fits(coro, out, size, call);
}

fw_status fw_watch_begin(fw_handle handle, void (*ended)(void *user, fw_status status), void *user,
                         fw_watch **watch) {
    *watch = NULL;
    fw_runner *runner = require_runner(__func__);
    if (!runner) return FW_MISUSE;
    fw_coroutine *coro = slots_find(&runner->slots, handle);
    if (!is_joinable(coro)) return FW_STALE;
    *watch = pool_take(&runner->pool, sizeof(fw_watch));
    if (!*watch) return FW_FAILED;
    **watch = (fw_watch){.ended = ended, .user = user, .role = WATCH_JOINER};
    if (calling_coro(runner)) (*watch)->watcher = here()->coro->handle;
    watch_attach(*watch, coro);
    return FW_OK;
}

fw_status fw_watch_status(const fw_watch *watch) {
    return is_collectable(watch->coro) ? (fw_status)watch->coro->status : FW_PENDING;
}

fw_status fw_watch_listen(fw_watch *watch, void (*ended)(void *user, fw_status status),
                          void *user) {
    watch->ended = ended;
    watch->user = user;
    return fw_watch_status(watch);
}

/// Whether the caller's watch is all that keeps a result, and copying is all that it needs.
static inline bool is_plain_result(const fw_coroutine *coro, const fw_watch *watch) {
    return coro->status == FW_OK && coro->phase == PHASE_ENDED && is_bare(coro) &&
           !coro->executing && !coro->receipts && !coro->type->get && !here()->coro->is_form &&
           watch->node.next == &watch->node;
}

fw_status fw_watch_hand_over(fw_watch **watch, void *out, size_t size, fw_error *error) {
    fw_coroutine *coro = (*watch)->coro;
    fw_runner *runner = here()->runner;
    if (!is_plain_result(coro, *watch))
        return fw__collect(coro, out, size, error, &runner->handover);
    if (out) copy_result(out, coro_result(coro), size);
    pool_give_back(&runner->pool, *watch, sizeof **watch);
    *watch = NULL;
    free_bare(runner, coro);
    return FW_OK;
}

void fw_watch_end(fw_watch *watch) {
    if (!watch) return;
    fw_runner *runner = coro_runner(watch->coro);
    fw__watch_detach(watch);
    pool_give_back(&runner->pool, watch, sizeof *watch);
}
