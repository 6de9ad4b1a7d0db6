// A generator as a stackless frame, and the waits that only JavaScript can end.
//
// JavaScript follows a generator, and a join, through its frame's callbacks and not through hooks,
// since a hook on lifetimes would close the core's short ways to every coroutine.
#include "binding.h"

#include <stdio.h>
#include <string.h>

static void clean_up(void *frame) {
    fwjs_on_cleanup(fwjs_key_of(frame), fw_frame_status(frame), fw_frame_error(frame));
}

static fw_start_policy initial_suspend(fw_frame *frame) {
    fw_handle handle = fw_frame_handle(frame);
    // Without memory for this, `destroy` ends the coroutine instead.
    (void)fw_defer_on(handle, clean_up, frame);
    fwjs_on_slot(fwjs_key_of(frame), fw_handle_index(handle), fw_handle_generation(handle));
    return FW_START_SCHEDULED;
}

static void destroy(fw_frame *frame) {
    fwjs_on_destroy(fwjs_key_of(frame), fw_frame_status(frame), fw_frame_error(frame));
}

const fw_frame_type fwjs_generator_type = {
    .name = "generator",
    .initial_suspend = initial_suspend,
    .destroy = destroy,
};

/// The library's type for a join, with those callbacks too. Its state is the key.
static fw_frame_type join_type;
static const fw_frame_type *plain_join_type;

int32_t fwjs_key_of(fw_frame *frame) {
    const fw_frame_type *type = fw_frame_type_of(frame);
    if (type->destroy != destroy) return NO_KEY;
    return *(int32_t *)(type == &join_type ? fw_frame_state(frame) : fw_frame_arguments(frame));
}

generator *fwjs_generator_of(fw_frame *frame) {
    const fw_frame_type *type = frame ? fw_frame_type_of(frame) : NULL;
    return type && type->destroy == destroy && type != &join_type ? fw_frame_arguments(frame)
                                                                  : NULL;
}

/// `type` is NULL, or from `fwjs_frame_type_create`. The task is filled in where it lies, since
/// each `fw_with_` call would copy it, and WebAssembly is slow at that.
EXPORT void fwjs_prepare_generator(int32_t key, const char *name, const fw_frame_type *type,
                                   bool eager, bool is_form) {
    fw_task *task = &fwjs_prepared;
    if (task->step_ != fwjs_on_resume) {
        *task = fw_task_step(fwjs_on_resume, &(generator){0}, sizeof(generator));
    }
    memcpy(task->arguments_, &key, sizeof key);
    task->type_ = type ? type : &fwjs_generator_type;
    task->eager_ = eager;
    task->is_form_ = is_form;
    fwjs_name_prepared(name);
}

const fw_task *fwjs_task(int32_t key, const char *name) {
    if (key != NO_KEY) fwjs_prepare_generator(key, name, NULL, false, false);
    return &fwjs_prepared;
}

static fw_start_policy begin_join(fw_frame *frame) {
    *(int32_t *)fw_frame_state(frame) = (int32_t)(intptr_t)fw_user(fw_frame_handle(frame));
    initial_suspend(frame);
    return plain_join_type->initial_suspend(frame);
}

EXPORT void fwjs_prepare_join(int32_t key, const char *name, fw_handle target) {
    fwjs_prepared = fw_join_task(target, 0);
    plain_join_type = fwjs_prepared.type_;
    join_type = *plain_join_type;
    join_type.state_size = sizeof key;
    join_type.initial_suspend = begin_join;
    join_type.destroy = destroy;
    fwjs_prepared.type_ = &join_type;
    fwjs_prepared.user_ = (void *)(intptr_t)key;
    fwjs_name_prepared(name);
}

EXPORT fw_step fwjs_fail(void) {
    return fw_step_fail_at(NULL, 0, FW_ERROR_JS, "%s", fwjs_text());
}

/// For a form whose signal is closed. That is an answer for its waiter, and no fault of its own.
EXPORT fw_step fwjs_fail_as_closed(void) {
    return fw_step_pass_on(FW_CLOSED, NULL);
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

/// A *load* takes real time, which no skip may hurry.
EXPORT fw_step fwjs_park(bool is_load) {
    static const fw_wait_type type = {.describe = describe_park, .dispose = dispose_park};
    if (!fw_may_step("park")) return FW_STEP_REFUSED;
    if (is_load && !fw_note_load()) return fw_step_fail(FW_ERROR_NO_MEMORY, "out of memory");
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

static void wake_sleeper(void *handle) {
    fwjs_wake(*(fw_handle *)handle);
}

/// Wakes it, and runs it now with all that it starts or wakes. The runner must not be busy.
EXPORT void fwjs_wake_and_run(fw_handle handle) {
    fw_runner_run_alone(fw_runner_active(), wake_sleeper, &handle);
}
