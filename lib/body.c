#include "body.h"

#include "dispatch.h"
#include "ending.h"
#include "errors.h"

#include <framewise/core/coroutine.h>
#include <framewise/core/wait.h>

#include <stdlib.h>

/// How many turns ahead each is fetched. The frame comes first, as it says where the stack is.
enum { STACK_LOOKAHEAD = 8, FRAME_LOOKAHEAD = 16 };

static void switch_to_resumer(fw_step step) {
    fw__here.left_with = step;
    context_switch(&fw__here.frame->suspended, fw__here.resumer);
}

/// The resumer ends the coroutine, so its cleanups find this stack as it is now.
FW_NORETURN_ static void leave_for_good(fw_step step) {
    switch_to_resumer(step);
    abort();
}

void fw_store_result_(const void *value, size_t size) {
    fw__frame_store_result(fw__here.frame, value, size);
}

bool fw_may_wait(const char *call) {
    if (!caller_is(SITE_BODY)) {
        fw__misplaced(call, fw__here.kind == SITE_STEP
                                ? "a step cannot wait, but returns one of the fw_step_ waits"
                                : "only a coroutine's body can wait");
        return false;
    }
    if (!is_alive(fw__here.frame)) leave_for_good(FW_STEP_STOPPED);
    return true;
}

fw_status fw_suspend(fw_step step) {
    if (!fw_may_wait(__func__)) return FW_MISUSE;
    if (step == FW_STEP_REFUSED && !fw__here.frame->wait) return FW_MISUSE;
    if (step != FW_STEP_READY) switch_to_resumer(step);
    return step == FW_STEP_YIELD ? FW_OK : fw__here.wait_status;
}

/// The frame that is due next, if all that it needs is a switch to its stack.
static inline fw_frame *plain_successor(const run_queue *queue) {
    if (USUALLY(queue->cursor + FRAME_LOOKAHEAD < queue->handoff_limit)) {
        fw_frame *const *due = &queue->due[queue->cursor];
        __builtin_prefetch(&due[FRAME_LOOKAHEAD]->suspended, 1);
        // For a stackless frame this fetches its step, which does no harm.
        fetch_lines(due[STACK_LOOKAHEAD]->suspended, 0, 1);
    } else if (queue->cursor >= queue->handoff_limit) {
        return NULL;
    }
    fw_frame *next = queue->due[queue->cursor];
    // `needs_only_a_turn`, written out so that gcc tests both bits at once.
    return RARELY(next->wait) || RARELY(next->held_back || next->stackless) ? NULL : next;
}

/// Does the dispatcher's work from a body, which makes one switch instead of two.
static inline void hand_off(run_queue *queue, context *save, fw_frame *next) {
    queue->cursor++;
    begin_turn(next);
    context_switch(save, next->suspended);
}

static void end_body(void *unused) {
    (void)unused;
    fw_frame *self = fw__here.frame;
    fw_runner *runner = fw__here.runner;
    fw_frame *next = plain_successor(&runner->queue);
    bool is_plain = next && is_alive(self) && ends_quietly(runner, self);
    if (!CAN_DISCARD_OWN_CONTEXT || RARELY(!is_plain)) leave_for_good(FW_STEP_DONE);
    // This stack goes back to the pool, where nothing can take it before the switch.
    end_quietly(runner, self);
    hand_off(&runner->queue, &fw__here.abandoned, next);
}

void fw__run_body(void) {
    void *arguments = frame_arguments(fw__here.frame);
    // One call instruction makes both calls. The second never returns, and so leaves the processor
    // expecting a return to here, which is just what the next body to finish will make.
    void (*volatile call)(void *) = frame_fiber(fw__here.frame)->body;
    for (;; call = end_body) call(arguments);
}

static OUT_OF_LINE void yield_through_resumer(void) {
    if (fw_may_wait("fw_yield")) switch_to_resumer(FW_STEP_YIELD);
}

void fw_yield(void) {
    fw_frame *self = fw__here.frame;
    // If it has activated another runner, there is no successor.
    bool may_wait = USUALLY(fw__here.kind == SITE_BODY) && USUALLY(is_alive(self));
    fw_frame *next = may_wait ? plain_successor(&fw__here.runner->queue) : NULL;
    if (RARELY(!next)) {
        yield_through_resumer();
        return;
    }
    run_queue *queue = &fw__here.runner->queue;
    queue_for_next_update(queue, self);
    self->executing = false;
    hand_off(queue, &self->suspended, next);
}

void fw_fail_at(const char *file, int line, int code, const char *format, ...) {
    if (fw__here.kind != SITE_BODY) {
        fw__misplaced("fw_fail", "only a body can fail this way; a step returns fw_step_fail");
        abort();
    }
    va_list arguments;
    va_start(arguments, format);
    fw__error_raise(fw__here.frame, file, line, code, format, arguments);
    va_end(arguments);
    leave_for_good(FW_STEP_FAILED);
}

fw_status fw_pass_on(fw_status status, const fw_error *error) {
    if (status != FW_FAILED && status != FW_STOPPED) return status;
    if (!caller_is(SITE_BODY)) {
        fw__misplaced(__func__, "only a body can end this way; a step returns fw_step_fail_with");
        return FW_MISUSE;
    }
    if (status == FW_FAILED && error) fw__error_record(fw__here.frame, error);
    leave_for_good(status == FW_FAILED ? FW_STEP_FAILED : FW_STEP_STOPPED);
}

void fw__fail_body_for_memory(const char *call) {
    if (fw__here.kind != SITE_BODY) return;
    fw__error_no_memory(fw__here.frame, call);
    leave_for_good(FW_STEP_FAILED);
}
