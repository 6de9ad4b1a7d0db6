// <framewise/js.h>: C coroutines that JavaScript starts, and generators that C starts.
#include "binding.h"

#include <string.h>

// From JavaScript to C

enum { MAX_PARAMETERS = 8 };

static fw_js_export_ *exports;
static double arguments[MAX_PARAMETERS];

void fw_js_add_export_(fw_js_export_ *entry) {
    entry->next = exports;
    exports = entry;
}

EXPORT const fw_js_export_ *fwjs_find_export(void) {
    const fw_js_export_ *entry = exports;
    while (entry && strcmp(entry->name, fwjs_text()) != 0) entry = entry->next;
    return entry;
}

/// Returns NULL just past the last parameter.
EXPORT const double *fwjs_parameter_fields(const fw_js_export_ *entry, size_t index) {
    const fw_js_parameter_ *parameter = &entry->parameters[index];
    if (!parameter->name) return NULL;
    return FIELDS(POINTER_FIELD(parameter->name), parameter->bits, parameter->is_signed);
}

EXPORT void fwjs_set_argument(size_t index, double value) {
    arguments[index] = value;
}

/// Never eager: to run a C stack swaps fibers, which only an update may do.
EXPORT void fwjs_prepare_export(const fw_js_export_ *entry, const char *name) {
    fwjs_prepared = entry->make(arguments);
    fwjs_name_prepared(name);
}

/// In the `finished` hook. Returns NULL if the coroutine has no result.
EXPORT const double *fwjs_result(const fw_js_export_ *entry, fw_handle handle) {
    const void *bytes = fw_frame_result(fw_frame_of(handle));
    return bytes ? FIELDS(entry->read_result(bytes)) : NULL;
}

// From C to JavaScript

/// The state of a task that `fw_js_task` has made.
typedef struct call {
    /// A task has no room for both, and the numbers are not needed once there is a generator.
    union {
        double numbers[FW_JS_MAX_NUMBERS];
        generator made;
    };
    const char *name;
    size_t count;
} call;

static fw_start_policy make_generator(fw_frame *frame) {
    call *state = fw_frame_arguments(frame);
    int32_t key = fwjs_on_call(state->name, state->numbers, state->count);
    *state = (call){.made = {.key = key}};
    return fwjs_generator_type.initial_suspend(frame);
}

fw_task fw_js_task(const char *name, const double *numbers, size_t count) {
    static fw_frame_type type;
    type = fwjs_generator_type;
    type.initial_suspend = make_generator;

    if (!name || (count > 0 && !numbers) || count > FW_JS_MAX_NUMBERS) {
        fw_misuse(__func__, "it takes a name and at most %d numbers", FW_JS_MAX_NUMBERS);
        return (fw_task){0};
    }
    call wanted = {.name = name, .count = count};
    for (size_t i = 0; i < count; i++) wanted.numbers[i] = numbers[i];
    fw_task task = fw_with_frame(fw_task_step(fwjs_on_resume, &wanted, sizeof wanted), &type);
    task = fw_named(fw_with_result(task, sizeof(double)), name);
    task.result_kind_ = FW_FLOATING_;
    return task;
}

EXPORT fw_step fwjs_return(double result) {
    return fw_step_return(&result, sizeof result);
}
