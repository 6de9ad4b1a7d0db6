// A generator as a stackless frame, and the waits that only JavaScript can end.
#include "binding.h"

#include <stdio.h>
#include <string.h>

static void clean_up(void *self) {
    fwjs_on_cleanup(((generator *)self)->key);
}

static fw_start_policy initial_suspend(fw_frame *frame) {
    // Without memory for this, the `finished` hook closes the generator instead.
    (void)fw_defer_on(fw_frame_handle(frame), clean_up, fw_frame_arguments(frame));
    return FW_START_SCHEDULED;
}

static void destroy(fw_frame *frame) {
    fwjs_on_destroy(fwjs_generator_of(frame)->key);
}

const fw_frame_type fwjs_generator_type = {
    .name = "generator",
    .initial_suspend = initial_suspend,
    .destroy = destroy,
};

generator *fwjs_generator_of(fw_frame *frame) {
    return frame && fw_frame_type_of(frame)->destroy == destroy ? fw_frame_arguments(frame) : NULL;
}

/// `type` is NULL, or from `fwjs_frame_type_create`.
EXPORT void fwjs_prepare_generator(int32_t key, const fw_frame_type *type, bool eager,
                                   bool is_form) {
    fw_task task = fw_task_step(fwjs_on_resume, &(generator){.key = key}, sizeof(generator));
    task = fw_with_frame(task, type ? type : &fwjs_generator_type);
    fwjs_prepare(is_form ? fw_as_form(task) : task, eager);
}

EXPORT fw_step fwjs_fail(void) {
    return fw_step_fail_at(NULL, 0, FW_ERROR_JS, "%s", fwjs_text());
}

generator *fwjs_caller(void) {
    // One that has stopped itself may have no frame to be found. Its waits are refused anyway.
    static generator stopped;
    generator *self = fwjs_generator_of(fw_frame_of(fw_self()));
    return self ? self : &stopped;
}

EXPORT int fwjs_number(void) {
    return fwjs_caller()->number;
}

// Predicates

static bool test(void *key) {
    return fwjs_on_test(*(const int32_t *)key);
}

EXPORT fw_step fwjs_until(void) {
    return fw_step_until(FW_PREDICATE(test, fwjs_caller()->key));
}

// Parks. A waker would do, but its label would have to outlive the call.

typedef struct park {
    generator *sleeper;
    char label[];
} park;

static void describe_park(const void *state, char *text, size_t size) {
    (void)snprintf(text, size, "%s", ((const park *)state)->label);
}

static void dispose_park(void *state) {
    ((park *)state)->sleeper->park = NULL;
}

EXPORT fw_step fwjs_park(void) {
    static const fw_wait_type type = {.describe = describe_park, .dispose = dispose_park};
    if (!fw_may_step("park")) return FW_STEP_REFUSED;
    size_t label_size = strlen(fwjs_text()) + 1;
    park *state = fw_wait_begin(&type, sizeof *state + label_size);
    if (!state) return FW_STEP_FAILED;
    memcpy(state->label, fwjs_text(), label_size);
    state->sleeper = fwjs_caller();
    state->sleeper->park = state;
    return FW_STEP_WAITING;
}

EXPORT void fwjs_wake(fw_handle handle) {
    const generator *sleeper = fwjs_generator_of(fw_frame_of(handle));
    if (sleeper && sleeper->park) fw_wait_wake(sleeper->park);
}
