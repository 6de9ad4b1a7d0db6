#include "frame.h"

#include "site.h"

#include <framewise/core/coroutine.h>
#include <framewise/core/step.h>

const fw_frame_type fw_default_frame = {.name = "default"};

typedef struct returned_value {
    const void *value;
    size_t size;
} returned_value;

static void call_return_value(void *argument) {
    const returned_value *returned = argument;
    here()->coro->type->return_value(here()->coro, returned->value, returned->size);
}

static OUT_OF_LINE void give_result_to_type(fw_coroutine *coro, const void *value, size_t size) {
    if (runner_stores_result(coro->type)) copy_result(coro_result(coro), value, size);
    returned_value returned = {value, size};
    if (is_alive(coro))
        site_call(coro_runner(coro), coro, SITE_CALLBACK, call_return_value, &returned);
}

void fw__coro_store_result(fw_coroutine *coro, const void *value, size_t size) {
    // What a coroutine returns after it has been stopped is kept only in order to be dropped.
    if (size == 0 || !(is_alive(coro) || coro->has_ledger)) return;
    if (RARELY(coro->has_ledger)) coro_ledger(coro)->has_result = true;
    if (RARELY(coro->type->return_value)) {
        give_result_to_type(coro, value, size);
    } else {
        copy_result(coro_result(coro), value, size);
    }
}

void fw_store_result_(const void *value, size_t size) {
    fw__coro_store_result(here()->coro, value, size);
}

fw_frame *fw_frame_of(fw_handle handle) {
    const fw_runner *runner = require_runner(__func__);
    return runner ? slots_find(&runner->slots, handle) : NULL;
}

fw_handle fw_frame_handle(const fw_frame *frame) {
    return frame->handle;
}

const fw_frame_type *fw_frame_type_of(const fw_frame *frame) {
    return frame->type;
}

void fw_coroutine_set_name(fw_coroutine *coro, const char *name) {
    coro->name = name;
}

fw_frame *fw_frame_owner(const fw_frame *frame) {
    return frame->owner;
}

bool fw_coroutine_is_form(const fw_coroutine *coro) {
    return coro->is_form;
}

fw_coroutine *fw_current_form(void) {
    fw_coroutine *coro = calling_coro(here()->active);
    return coro && coro->is_form ? coro : NULL;
}

void *fw_form_result(fw_coroutine *form) {
    return form->result_size > 0 ? coro_result(form) : NULL;
}

void *fw_frame_state(fw_frame *frame) {
    return coro_state(frame);
}

void *fw_frame_arguments(fw_frame *frame) {
    return coro_arguments(frame);
}

fw_status fw_frame_status(const fw_frame *frame) {
    return (fw_status)frame->status;
}

const void *fw_frame_result(const fw_frame *frame) {
    bool stored = frame->result_size > 0 && runner_stores_result(frame->type);
    return stored && frame->status == FW_OK ? coro_result((fw_frame *)frame) : NULL;
}

const fw_error *fw_frame_error(const fw_frame *frame) {
    return frame->status == FW_FAILED ? frame->own.error : NULL;
}

void *fw_user(fw_handle handle) {
    const fw_runner *runner = require_runner(__func__);
    const fw_coroutine *coro = runner ? slots_find(&runner->slots, handle) : NULL;
    return coro && coro->phase < PHASE_ENDED ? coro->user : NULL;
}

void *fw_step_state(fw_handle handle) {
    const fw_runner *runner = require_runner(__func__);
    fw_coroutine *coro = runner ? slots_find(&runner->slots, handle) : NULL;
    return coro && coro->stackless ? coro_arguments(coro) : NULL;
}
