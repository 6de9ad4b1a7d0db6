/// Futures. The completer may be used on any thread, so it touches nothing of the runner's: it
/// puts itself in a mailbox, which the runner empties as an update begins. From there on a future
/// is a wait list with one unit.
#include "../../base/list.h"
#include "../../base/memory.h"
#include "../support/arm.h"
#include "../support/platform.h"
#include "waitlist.h"

#include <framewise/detail/standard.h>
#include <framewise/standard/skip.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// Where other threads put their completers for a runner. The platform's lock guards both lists.
typedef struct mailbox {
    fw_extension extension;
    list_node expected, arrived;
    FW_ATOMIC_(bool) has_mail; ///< Spares an update the lock when nothing has arrived.
} mailbox;

/// What the two threads share, under the platform's lock.
struct fw_completer {
    list_node link;   ///< First, so that a link is its completer.
    mailbox *mailbox; ///< The one that it is listed in, or NULL.
    fw_future *future;
    bool completed; ///< The sending end is done with it...
    bool abandoned; ///< ...and the receiving end. Whichever is second frees it.
    bool unwanted;  ///< The future has been destroyed, though a waiter may have yet to leave it.
};

struct fw_future {
    // For the runner's thread.
    fw_signal signal;
    bool delivered, collected;
    bool lent; ///< A task form has the value, which may yet come back.
    void (*deferred)(void *argument);
    void *argument;

    fw_completer completer;
    size_t size;
    void (*drop)(void *value);

    // Written before `completed` is set, and read after.
    bool failed;
    fw_error error;
    FW_MAX_ALIGN_ value[];
};

/// Moves a completer to the end of one of a mailbox's lists, or with two NULLs out of any.
static void relist(fw_completer *completer, mailbox *box, list_node *list) {
    list_detach(&completer->link);
    completer->mailbox = box;
    if (list) list_append(list, &completer->link);
}

static void free_future(fw_future *future) {
    if (future->drop && !future->failed && !future->collected) future->drop(future->value);
    free(future);
}

// The mailbox

static void deliver(fw_future *future) {
    future->delivered = true;
    fw__waitlist_offer(&future->signal.waiters);
    if (future->deferred) future->deferred(future->argument);
}

static fw_future *take_first(list_node *list) {
    fw__platform_lock();
    fw_completer *first = list_is_empty(list) ? NULL : (fw_completer *)list->next;
    fw_future *future = first ? first->future : NULL;
    if (first) relist(first, NULL, NULL);
    fw__platform_unlock();
    return future;
}

static void init_mailbox(void *extension) {
    mailbox *box = extension;
    list_init(&box->expected);
    list_init(&box->arrived);
    box->has_mail = false;
}

static void deliver_mail(void *extension) {
    mailbox *box = extension;
    if (!box->has_mail) return;
    // Cleared first, so that mail that comes from here on is either taken now or noticed later.
    box->has_mail = false;
    for (fw_future *future; (future = take_first(&box->arrived));) deliver(future);
}

static void release_mailbox(void *extension) {
    mailbox *box = extension;
    // In this order, because a completer may move from the first list to the second meanwhile.
    while (take_first(&box->expected)) continue;
    deliver_mail(box);
}

static const fw_extension_type mailbox_type = {
    .size = sizeof(mailbox),
    .at[FW_AT_CREATION] = init_mailbox,
    .at[FW_AFTER_HOOKS] = deliver_mail,
    .at[FW_AT_DESTRUCTION] = release_mailbox,
};

// The sending end

static void complete(fw_completer *completer) {
    fw__platform_lock();
    completer->completed = true;
    bool abandoned = completer->abandoned;
    mailbox *box = completer->mailbox;
    if (box) {
        relist(completer, box, &box->arrived);
        box->has_mail = true;
    }
    fw__platform_unlock();
    if (abandoned) free_future(completer->future);
}

void fw_complete(fw_completer *completer, const void *value) {
    if (!require(completer != NULL, __func__, "the completer is NULL")) return;
    fw_future *future = completer->future;
    if (future->size > 0) {
        if (!require(value != NULL, __func__, "the value is NULL")) return;
        memcpy(future->value, value, future->size);
    }
    complete(completer);
}

void fw_complete_with_error(fw_completer *completer, int code, const char *format, ...) {
    if (!require(completer != NULL, __func__, "the completer is NULL")) return;
    fw_error *error = &completer->future->error;
    char message[sizeof error->message + 1];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(error->message, message, whole_characters(message, sizeof error->message - 1));
    error->code = code;
    completer->future->failed = true;
    complete(completer);
}

bool fw_completer_is_abandoned(const fw_completer *completer) {
    if (!require(completer != NULL, __func__, "the completer is NULL")) return true;
    fw__platform_lock();
    bool unwanted = completer->unwanted;
    fw__platform_unlock();
    return unwanted;
}

// The receiving end

static size_t count_outcomes(const fw_signal *signal) {
    const fw_future *future = (const fw_future *)signal;
    return future->delivered && !future->lent && !signal->closed ? 1 : 0;
}

static void give_up_value(fw_future *future, bool is_discarded) {
    future->collected = future->signal.closed = true;
    if (is_discarded && future->drop) future->drop(future->value);
}

/// The loan's one byte says whether the form itself gave no destination.
static void settle_value(fw_signal *signal, void *is_discarded, fw_fate fate) {
    fw_future *future = (fw_future *)signal;
    future->lent = false;
    if (fate != FW_FATE_UNCLAIMED) {
        give_up_value(future, *(bool *)is_discarded || fate == FW_FATE_DISCARDED);
    }
    fw__waitlist_offer(&future->signal.waiters);
}

static fw_status fail_with(const fw_request *request, const fw_error *error) {
    if (request->error) *request->error = *error;
    return FW_FAILED;
}

static fw_status collect_outcome(fw_signal *signal, const fw_request *request) {
    fw_future *future = (fw_future *)signal;
    if (future->failed) {
        give_up_value(future, false);
        return fail_with(request, &future->error);
    }
    if (request->form) {
        bool *is_discarded = fw__signal_lend(signal, request->form, settle_value, sizeof(bool));
        if (!is_discarded) {
            return fail_with(request,
                             &(fw_error){FW_ERROR_NO_MEMORY, .message = "out of memory in a wait"});
        }
        *is_discarded = !request->out;
        future->lent = true;
    }
    if (request->out) memcpy(request->out, future->value, future->size);
    if (!request->form) give_up_value(future, !request->out);
    return FW_OK;
}

static fw_step resume_future_task(fw_frame *frame) {
    fw_signal_task *self = fw_frame_arguments(frame);
    fw_future *future = (fw_future *)self->list->signal;
    fw_error *error = fw_frame_state(frame);
    if (!self->begun) {
        self->begun = true;
        return fw_step_future_wait(future, fw_form_result(frame), future->size, error);
    }
    return fw_step_status() == FW_FAILED ? fw_step_fail_with(error) : fw__signal_task_resume(frame);
}

static fw_start_policy enter_future_task(fw_frame *frame) {
    const fw_signal_task *self = fw_frame_arguments(frame);
    return fw_require_ordinary_runner("a future", self->call) ? fw__signal_task_enter(frame)
                                                              : fw__signal_task_refuse(frame);
}

static const fw_waitlist_type future_waiters = {
    "",
    count_outcomes,
    collect_outcome,
    false,
    {"future", sizeof(fw_error), .initial_suspend = enter_future_task,
     .destroy = fw__signal_task_leave, .resume = resume_future_task}};

static void abandon(fw_signal *signal) {
    fw_future *future = (fw_future *)signal;
    fw__platform_lock();
    future->completer.abandoned = true;
    bool completed = future->completer.completed;
    relist(&future->completer, NULL, NULL);
    fw__platform_unlock();
    if (completed) free_future(future);
}

fw_future *fw_future_create(size_t size, void (*drop)(void *value), fw_completer **completer) {
    if (!require(completer != NULL, __func__, "there is no place for the completer")) return NULL;
    *completer = NULL;
    // The host may make one for another runner.
    if (FW_HAS_REWIND_ && fw_self().id && !fw_require_ordinary_runner("a future", __func__)) {
        return NULL;
    }
    if (size > PTRDIFF_MAX - sizeof(fw_future)) return NULL;
    fw_future *future = calloc(1, sizeof *future + size);
    if (!future) return NULL;
    list_node *link = &future->completer.link;
    future->signal = (fw_signal){.kind = "future", .users = 1, .release = abandon};
    future->signal.waiters = (fw_waitlist){.type = &future_waiters, .signal = &future->signal};
    future->completer = (fw_completer){.link = {link, link}, .future = future};
    future->size = size;
    future->drop = drop;
    *completer = &future->completer;
    return future;
}

void fw_future_destroy(fw_future *future) {
    if (!future) return;
    fw__platform_lock();
    future->completer.unwanted = true;
    fw__platform_unlock();
    fw__signal_destroy(&future->signal);
}

bool fw_future_defer(fw_future *future, void (*function)(void *argument), void *argument) {
    fw__platform_lock();
    bool completed = future->completer.completed;
    fw__platform_unlock();
    future->deferred = completed ? NULL : function;
    future->argument = argument;
    return !completed;
}

/// Has the future delivered: now if it is complete, or else through the mailbox.
static void expect(fw_future *future, mailbox *box) {
    fw__platform_lock();
    bool completed = future->completer.completed;
    if (!completed) relist(&future->completer, box, &box->expected);
    fw__platform_unlock();
    if (completed) deliver(future);
}

WAIT_AND_STEP(fw_future_wait, fw_step_future_wait, (fw_future *, future), (void *, out),
              (size_t, size), (fw_error *, error)) {
    if (!require(future != NULL, call.name, "the future is NULL")) return FW_STEP_REFUSED;
    if (!fw_require_ordinary_runner("a future", call.name)) return FW_STEP_REFUSED;
    if (out && size != future->size) {
        fw_misuse(call.name, "the value has %zu bytes, but the destination has %zu", future->size,
                  size);
        return FW_STEP_REFUSED;
    }
    mailbox *box = fw_extension_obtain(fw_runner_active(), &mailbox_type);
    if (!box) return out_of_memory(call.name);
    expect(future, box);
    fw_step step =
        fw__waitlist_arm(&future->signal.waiters, (fw_request){.out = out, .error = error});
    return step != FW_STEP_WAITING || fw_note_load() ? step : out_of_memory(call.name);
}

fw_task fw_future_task(fw_future *future) {
    if (!require(future != NULL, __func__, "the future is NULL")) return NO_TASK;
    return fw__signal_task(&future->signal.waiters, __func__, NULL, future->size);
}

static void destroy_taken(void *future) {
    fw_future_destroy(future);
}

fw_status fw_future_take(fw_future *future, void *out, size_t size, fw_error *error) {
    // The cleanup comes first, since in a body that has been stopped the wait never returns.
    bool deferred = fw_self().id != 0 && fw_defer(destroy_taken, future);
    fw_status status = WAIT(fw_future_wait_arm(THIS_CALL(FROM_BODY), future, out, size, error));
    if (deferred) fw_defer_pop(status != FW_MISUSE);
    return status;
}
