// A generator whose frame callbacks are written in JavaScript.
#include "binding.h"

#include <stdlib.h>
#include <string.h>

typedef struct named_type {
    fw_frame_type type;
    char name[TEXT_SIZE];
} named_type;

/// Ends the park in which the frame may begin.
static fw_waker *start_waker(fw_frame *frame) {
    return fw_frame_state(frame);
}

static fw_start_policy initial_suspend(fw_frame *frame) {
    fwjs_generator_type.initial_suspend(frame);
    // Made beforehand, so that the callback itself can wake the frame.
    *start_waker(frame) = fw_waker_make();
    return fwjs_on_initial_suspend(fwjs_key_of(frame));
}

static void unhandled_error(fw_frame *frame, const fw_error *error) {
    fwjs_on_failure(fwjs_key_of(frame), error);
}

// Values stay in JavaScript, so only the status passes through here.
static fw_status get(fw_frame *frame, void *out, size_t size, fw_error *error) {
    (void)out, (void)size;
    if (fw_frame_status(frame) == FW_OK) {
        *error = (fw_error){.code = FW_ERROR_JS, .message = "the frame's get threw"};
    }
    return fwjs_on_get(fwjs_key_of(frame));
}

static fw_final_policy final_suspend(fw_frame *frame) {
    return fwjs_on_final_suspend(fwjs_key_of(frame));
}

/// A type named by `fwjs_text`, which lasts as long as the instance. NULL if there is no memory.
EXPORT const fw_frame_type *fwjs_frame_type_create(void) {
    named_type *made = malloc(sizeof *made);
    if (!made) return NULL;
    made->type = fwjs_generator_type;
    made->type.name = memcpy(made->name, fwjs_text(), TEXT_SIZE);
    made->type.state_size = sizeof(fw_waker);
    made->type.initial_suspend = initial_suspend;
    made->type.unhandled_error = unhandled_error;
    made->type.get = get;
    made->type.final_suspend = final_suspend;
    return &made->type;
}

EXPORT bool fwjs_frame_wake(fw_handle handle) {
    fw_frame *frame = fw_frame_of(handle);
    return frame && fw_wake(*start_waker(frame));
}

EXPORT bool fwjs_frame_is_holding(fw_handle handle) {
    fw_slot_info slot;
    return fw_inspect(fw_runner_active(), handle, &slot) && slot.holding;
}

static fw_handle follow_link(fw_handle handle, fw_frame *(*link)(const fw_frame *frame)) {
    const fw_frame *frame = fw_frame_of(handle);
    const fw_frame *linked = frame ? link(frame) : NULL;
    return linked ? fw_frame_handle(linked) : FW_NO_HANDLE;
}

EXPORT fw_handle fwjs_frame_awaiter(fw_handle handle) {
    return follow_link(handle, fw_frame_awaiter);
}

EXPORT fw_handle fwjs_frame_child(fw_handle handle) {
    return follow_link(handle, fw_frame_child);
}
