#include "wait.h"

#include "frame.h"

#include <framewise/core/coroutine.h>
#include <framewise/core/step.h>

#include <stdlib.h>

void *fw_wait_begin(const fw_wait_type *type, size_t size) {
    return begin_wait(here()->frame, type, size);
}

void fw__end_wait(fw_frame *frame) {
    fw_runner *runner = frame_runner(frame);
    wait_record *wait = frame->wait;
    frame->wait = NULL;
    queue_remove(&runner->queue, frame);
    if (wait->type->dispose) {
        site_call(runner, frame, SITE_CALLBACK, wait->type->dispose, wait->state);
    }
    pool_give_back(&runner->pool, wait, wait->size);
}

void fw__wake(fw_frame *frame, bool urgent) {
    if (!is_alive(frame) || (frame->place != PLACE_NONE && frame->place != PLACE_LAST)) return;
    run_queue *queue = &frame_runner(frame)->queue;
    if (RARELY(frame->place == PLACE_LAST)) queue_remove(queue, frame);
    if (urgent) {
        queue_urgent(queue, frame);
    } else {
        queue_woken(queue, frame);
    }
}

void fw_wait_wake(void *state) {
    const wait_record *wait = wait_of(state);
    if (wait->frame->wait == wait && !wait->type->polled) fw__wake(wait->frame, false);
}

void fw_wait_wake_decided(void *state) {
    wait_of(state)->decided = true;
    fw_wait_wake(state);
}

bool fw_has_decided_wait(fw_handle handle) {
    const fw_runner *runner = require_runner(__func__);
    const fw_frame *top = runner ? find_alive(runner, handle) : NULL;
    const fw_frame *frame = top;
    while (frame && !(frame->wait && frame->wait->decided)) frame = next_owned(frame, top, true);
    return frame != NULL;
}

void fw_wait_wake_last(void *state) {
    const wait_record *wait = wait_of(state);
    fw_frame *frame = wait->frame;
    if (frame->wait != wait || wait->type->polled || !is_alive(frame)) return;
    if (frame->place == PLACE_NONE) queue_last(&frame_runner(frame)->queue, frame);
}

void fw_wait_keep_turn(void *state) {
    wait_of(state)->keeps_turn = true;
}

void fw_wait_set_test(void *state, bool (*test)(void *argument), void *argument) {
    wait_of(state)->test = test;
    wait_of(state)->argument = argument;
}

fw_frame *fw_wait_coroutine(const void *state) {
    return wait_of(state)->frame;
}

fw_frame *fw_coroutine_next_owned(const fw_frame *frame, const fw_frame *top) {
    return next_owned(frame, top, true);
}

void *fw_coroutine_wait_state(const fw_frame *frame, const fw_wait_type *type) {
    return wait_state(frame, type);
}

// From a body

bool fw_may_wait(const char *call) {
    if (!caller_is(SITE_BODY)) {
        fw__misplaced(call, here()->kind == SITE_STEP
                                ? "a step cannot wait, but returns one of the fw_step_ waits"
                                : "only a coroutine's body can wait");
        return false;
    }
    if (!is_alive(here()->frame)) fw__leave_body(FW_STEP_STOPPED);
    return true;
}

fw_status fw_suspend(fw_step step) {
    if (!may_wait(__func__)) return FW_MISUSE;
    if (step == FW_STEP_REFUSED && !here()->frame->wait) return FW_MISUSE;
    if (step != FW_STEP_READY) site_switch_to_resumer(step);
    return step == FW_STEP_YIELD ? FW_OK : here()->wait_status;
}

void fw_fail_at(const char *file, int line, int code, const char *format, ...) {
    if (here()->kind != SITE_BODY) {
        fw__misplaced("fw_fail", "only a body can fail this way; a step returns fw_step_fail");
        abort();
    }
    va_list arguments;
    va_start(arguments, format);
    fw__error_raise(here()->frame, file, line, code, format, arguments);
    va_end(arguments);
    fw__leave_body(FW_STEP_FAILED);
}

fw_status fw_pass_on(fw_status status, const fw_error *error) {
    if (!is_failure(status)) return status;
    if (!caller_is(SITE_BODY)) {
        fw__misplaced(__func__, "only a body can end this way; a step returns fw_step_pass_on");
        return FW_MISUSE;
    }
    fw__error_pass_on(here()->frame, status, error);
    fw__leave_body(FW_STEP_FAILED);
}

void fw__fail_body_for_memory(const char *call) {
    if (here()->kind != SITE_BODY) return;
    fw__error_no_memory(here()->frame, call);
    fw__leave_body(FW_STEP_FAILED);
}

// From a step

bool fw_may_step(const char *call) {
    if (!caller_is(SITE_STEP)) {
        fw__misplaced(call, "it is for the step of a stackless coroutine");
        return false;
    }
    const fw_frame *frame = here()->frame;
    if (!is_alive(frame)) return false;
    if (frame->wait) fw__misplaced(call, "a step sets up one wait at most, and returns its result");
    return !frame->wait;
}

/// The calling coroutine, if its body or step is the caller: waits share their code between both.
static fw_frame *require_body_or_step(const char *call) {
    if (caller_is(SITE_STEP) || caller_is(SITE_BODY)) return here()->frame;
    fw__misplaced(call, "it is for the step of a stackless coroutine");
    return NULL;
}

fw_step fw_step_ready(fw_status status) {
    fw_frame *frame = require_body_or_step(__func__);
    if (!frame) return FW_STEP_REFUSED;
    if (frame->wait) fw__end_wait(frame);
    site_set_wait_status(status);
    return FW_STEP_READY;
}

static fw_status finish_carried(void *state) {
    return (fw_status)wait_of(state)->status;
}

fw_step fw_step_ended(fw_status status) {
    static const fw_wait_type type = {.words = "next frame", .finish = finish_carried};
    fw_frame *frame = require_body_or_step(__func__);
    if (!frame) return FW_STEP_REFUSED;
    fw_runner *runner = frame_runner(frame);
    if (!is_alive(frame)) return fw_step_ready(status);
    if (count_of_wakes(runner, frame) < runner->max_wakes) {
        frame->wakes++;
        return fw_step_ready(status);
    }
    // The scheduler carries it to the next update.
    void *state = begin_wait(frame, &type, 0);
    if (!state) return FW_STEP_FAILED;
    wait_of(state)->status = (uint8_t)status;
    fw__wake(frame, true);
    return FW_STEP_WAITING;
}

fw_status fw_step_status(void) {
    return require_body_or_step(__func__) ? here()->wait_status : FW_MISUSE;
}

fw_step fw_step_return(const void *value, size_t size) {
    fw_frame *frame = here()->frame;
    // A step that has been stopped cannot know, and its result may need dropping.
    bool was_stopped = caller_is(SITE_STEP) && !is_alive(frame);
    if (was_stopped && size == frame->result_size) fw__frame_store_result(frame, value, size);
    if (!fw_may_step(__func__)) return FW_STEP_REFUSED;
    if (size != frame->result_size) {
        fw_misuse(__func__, "the result has size %zu, but fw_with_result gave \"%.64s\" size %zu",
                  size, frame->name, (size_t)frame->result_size);
        return FW_STEP_REFUSED;
    }
    fw__frame_store_result(frame, value, size);
    return FW_STEP_DONE;
}

fw_step fw_step_fail_at(const char *file, int line, int code, const char *format, ...) {
    fw_frame *frame = require_body_or_step("fw_step_fail");
    if (!frame) return FW_STEP_REFUSED;
    va_list arguments;
    va_start(arguments, format);
    fw__error_raise(frame, file, line, code, format, arguments);
    va_end(arguments);
    return FW_STEP_FAILED;
}

fw_step fw_step_fail_with(const fw_error *error) {
    fw_frame *frame = require_body_or_step(__func__);
    if (!frame) return FW_STEP_REFUSED;
    if (error) fw__error_record(frame, error);
    return FW_STEP_FAILED;
}

fw_step fw_step_pass_on(fw_status status, const fw_error *error) {
    fw_frame *frame = require_body_or_step(__func__);
    if (!frame) return FW_STEP_REFUSED;
    if (!is_failure(status)) return FW_STEP_DONE;
    fw__error_pass_on(frame, status, error);
    return FW_STEP_FAILED;
}
