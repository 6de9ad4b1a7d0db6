#include "body.h"

#include "errors.h"
#include "runner.h"

#include <framewise/core/coroutine.h>
#include <framewise/core/wait.h>

#include <stdlib.h>

/// How many turns ahead a stack is fetched. Its frame, which says where it is, goes twice as far.
enum { LOOKAHEAD = 8, CACHE_LINE = 64 };

static void switch_to_resumer(fw_step step) {
    fw__here.left_with = step;
    context_switch(&frame_fiber(fw__here.frame)->suspended, fw__here.resumer);
}

/// The resumer ends the coroutine, so its cleanups find this stack as it is now.
FW_NORETURN_ static void leave_for_good(fw_step step) {
    switch_to_resumer(step);
    abort();
}

void fw__run_body(void) {
    fw_frame *frame = fw__here.frame;
    frame_fiber(frame)->body(frame_arguments(frame));
    leave_for_good(FW_STEP_DONE);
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

static inline void fetch_ahead(const run_queue *queue, uint32_t cursor) {
    if (cursor + 2 * LOOKAHEAD >= queue->due_count) return;
    const char *far = (const char *)queue->due[cursor + 2 * LOOKAHEAD];
    if (far) {
        __builtin_prefetch(far + offsetof(fw_frame, phase), 1);
        __builtin_prefetch(far + offsetof(fw_frame, storage), 1);
    }
    fw_frame *near = queue->due[cursor + LOOKAHEAD];
    if (near && !near->step) {
        const char *top = frame_fiber(near)->suspended;
        __builtin_prefetch(top, 1);
        __builtin_prefetch(top + CACHE_LINE, 1);
    }
}

/// The frame that is due next, if all that it needs is a switch to its stack.
static inline fw_frame *plain_successor(const run_queue *queue) {
    if (queue->cursor >= queue->handoff_limit) return NULL;
    fw_frame *next = queue->due[queue->cursor];
    return next && !next->step && !next->wait && !next->held_back ? next : NULL;
}

__attribute__((noinline)) static void yield_through_resumer(void) {
    if (fw_may_wait("fw_yield")) switch_to_resumer(FW_STEP_YIELD);
}

/// Where it can, this does the dispatcher's work itself, and so makes one switch instead of two.
void fw_yield(void) {
    fw_frame *self = fw__here.frame;
    fw_frame *next = NULL;
    if (caller_is(SITE_BODY) && is_alive(self)) next = plain_successor(&fw__here.runner->queue);
    if (!next) {
        yield_through_resumer();
        return;
    }
    run_queue *queue = &fw__here.runner->queue;
    fetch_ahead(queue, queue->cursor++);
    queue_for_next_update(queue, self);
    self->executing = false;
    next->place = PLACE_NONE;
    next->executing = true;
    next->resumes++;
    fw__here.frame = next;
    context_switch(&frame_fiber(self)->suspended, frame_fiber(next)->suspended);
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
