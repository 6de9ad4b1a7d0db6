#include "wait.h"

#include "frame.h"

#include <framewise/core/coroutine.h>
#include <framewise/core/step.h>

#include <stdlib.h>

void *fw_wait_begin(const fw_wait_type *type, size_t size) {
    void *state = open_wait(type, size);
    return state ? memset(state, 0, size) : NULL;
}

void fw__end_wait(fw_coroutine *coro) {
    fw_runner *runner = coro_runner(coro);
    wait_record *wait = coro->wait;
    coro->wait = NULL;
    queue_remove(&runner->queue, coro);
    if (wait->type->dispose) {
        site_call(runner, coro, SITE_CALLBACK, wait->type->dispose, wait->state);
    }
    pool_give_back(&runner->pool, wait, wait->size);
}

void fw__wake(fw_coroutine *coro, bool urgent) {
    if (!is_alive(coro) || (coro->place != PLACE_NONE && coro->place != PLACE_LAST)) return;
    run_queue *queue = &coro_runner(coro)->queue;
    if (RARELY(coro->place == PLACE_LAST)) queue_remove(queue, coro);
    if (urgent) {
        queue_urgent(queue, coro);
    } else {
        queue_woken(queue, coro);
    }
}

void fw_wait_wake(void *state) {
    const wait_record *wait = wait_of(state);
    if (wait->coro->wait == wait && !wait->type->polled) fw__wake(wait->coro, false);
}

void fw_wait_wake_decided(void *state) {
    wait_record *wait = wait_of(state);
    wait->decided = true;
    if (wait->stands_in && wait->coro->wait == wait) {
        wait->stands_in = false;
        queue_remove(&coro_runner(wait->coro)->queue, wait->coro);
    }
    fw_wait_wake(state);
}

void fw_wait_stand_in(void *state) {
    wait_of(state)->stands_in = true;
    fw_wait_wake(state);
}

bool fw_has_decided_wait(fw_handle handle) {
    const fw_runner *runner = require_runner(__func__);
    const fw_coroutine *top = runner ? find_alive(runner, handle) : NULL;
    const fw_coroutine *coro = top;
    while (coro && !(coro->wait && coro->wait->decided)) coro = next_owned(coro, top, true);
    return coro != NULL;
}

void fw_wait_wake_last(void *state) {
    const wait_record *wait = wait_of(state);
    fw_coroutine *coro = wait->coro;
    if (coro->wait != wait || wait->type->polled || !is_alive(coro)) return;
    if (coro->place == PLACE_NONE) queue_last(&coro_runner(coro)->queue, coro);
}

void fw_wait_keep_turn(void *state) {
    wait_of(state)->keeps_turn = true;
}

void fw_wait_set_test(void *state, bool (*test)(void *argument), void *argument) {
    wait_of(state)->test = test;
    wait_of(state)->argument = argument;
}

fw_coroutine *fw_wait_coroutine(const void *state) {
    return wait_of(state)->coro;
}

const void *fw_wait_locals(void) {
    const fw_coroutine *coro = here()->coro;
    return coro->may_point_outside ? step_locals(coro) : coro->suspended;
}

fw_coroutine *fw_coroutine_next_owned(const fw_coroutine *coro, const fw_coroutine *top) {
    return next_owned(coro, top, true);
}

void *fw_coroutine_wait_state(const fw_coroutine *coro, const fw_wait_type *type) {
    return wait_state(coro, type);
}

// From a body

bool fw_may_wait(const char *call) {
    if (!caller_is(SITE_BODY)) {
        fw__misplaced(call, here()->kind == SITE_STEP
                                ? "a step cannot wait, but returns one of the fw_step_ waits"
                                : "only a coroutine's body can wait");
        return false;
    }
    if (!is_alive(here()->coro)) fw__leave_body(FW_STEP_STOPPED);
    return true;
}

fw_status fw_suspend(fw_step step) {
    if (!may_wait(__func__)) return FW_MISUSE;
    if (step == FW_STEP_REFUSED && !here()->coro->wait) return FW_MISUSE;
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
    fw__error_raise(here()->coro, file, line, code, format, arguments);
    va_end(arguments);
    fw__leave_body(FW_STEP_FAILED);
}

fw_status fw_pass_on(fw_status status, const fw_error *error) {
    if (!is_failure(status)) return status;
    if (!caller_is(SITE_BODY)) {
        fw__misplaced(__func__, "only a body can end this way; a step returns fw_step_pass_on");
        return FW_MISUSE;
    }
    fw__error_pass_on(here()->coro, status, error);
    fw__leave_body(FW_STEP_FAILED);
}

void fw__fail_body_for_memory(const char *call) {
    if (here()->kind != SITE_BODY) return;
    fw__error_no_memory(here()->coro, call);
    fw__leave_body(FW_STEP_FAILED);
}

// From a step

bool fw_may_step(const char *call) {
    if (!caller_is(SITE_STEP)) {
        fw__misplaced(call, "it is for the step of a stackless coroutine");
        return false;
    }
    const fw_coroutine *coro = here()->coro;
    if (!is_alive(coro)) return false;
    if (coro->wait) fw__misplaced(call, "a step sets up one wait at most, and returns its result");
    return !coro->wait;
}

/// The calling coroutine, if its body or step is the caller: waits share their code between both.
static fw_coroutine *require_body_or_step(const char *call) {
    if (caller_is(SITE_STEP) || caller_is(SITE_BODY)) return here()->coro;
    fw__misplaced(call, "it is for the step of a stackless coroutine");
    return NULL;
}

fw_step fw_step_ready(fw_status status) {
    fw_coroutine *coro = require_body_or_step(__func__);
    if (!coro) return FW_STEP_REFUSED;
    if (coro->wait) fw__end_wait(coro);
    site_set_wait_status(status);
    return FW_STEP_READY;
}

static fw_status finish_carried(void *state) {
    return (fw_status)wait_of(state)->status;
}

fw_step fw_step_ended(fw_status status) {
    static const fw_wait_type type = {.words = "next frame", .finish = finish_carried};
    fw_coroutine *coro = require_body_or_step(__func__);
    if (!coro) return FW_STEP_REFUSED;
    fw_runner *runner = coro_runner(coro);
    if (!is_alive(coro)) return fw_step_ready(status);
    if (count_of_wakes(runner, coro) < runner->max_wakes) {
        coro->wakes++;
        return fw_step_ready(status);
    }
    // The scheduler carries it to the next update.
    void *state = open_wait(&type, 0);
    if (!state) return FW_STEP_FAILED;
    wait_of(state)->status = (uint8_t)status;
    fw__wake(coro, true);
    return FW_STEP_WAITING;
}

fw_status fw_step_status(void) {
    return require_body_or_step(__func__) ? here()->wait_status : FW_MISUSE;
}

const fw_status *fw_step_status_address(void) {
    return &here()->wait_status;
}

fw_step fw_step_return(const void *value, size_t size) {
    fw_coroutine *coro = here()->coro;
    // A step that has been stopped cannot know, and its result may need dropping.
    bool was_stopped = caller_is(SITE_STEP) && !is_alive(coro);
    if (was_stopped && size == coro->result_size) fw__coro_store_result(coro, value, size);
    if (!fw_may_step(__func__)) return FW_STEP_REFUSED;
    if (size != coro->result_size) {
        fw_misuse(__func__, "the result has size %zu, but fw_with_result gave \"%.64s\" size %zu",
                  size, coro->name, (size_t)coro->result_size);
        return FW_STEP_REFUSED;
    }
    fw__coro_store_result(coro, value, size);
    return FW_STEP_DONE;
}

fw_step fw_step_fail_at(const char *file, int line, int code, const char *format, ...) {
    fw_coroutine *coro = require_body_or_step("fw_step_fail");
    if (!coro) return FW_STEP_REFUSED;
    va_list arguments;
    va_start(arguments, format);
    fw__error_raise(coro, file, line, code, format, arguments);
    va_end(arguments);
    return FW_STEP_FAILED;
}

fw_step fw_step_fail_with(const fw_error *error) {
    fw_coroutine *coro = require_body_or_step(__func__);
    if (!coro) return FW_STEP_REFUSED;
    if (error) fw__error_record(coro, error);
    return FW_STEP_FAILED;
}

fw_step fw_step_pass_on(fw_status status, const fw_error *error) {
    fw_coroutine *coro = require_body_or_step(__func__);
    if (!coro) return FW_STEP_REFUSED;
    if (!is_failure(status)) return FW_STEP_DONE;
    fw__error_pass_on(coro, status, error);
    return FW_STEP_FAILED;
}
