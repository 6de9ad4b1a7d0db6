// The runner of an instance, and the hooks by which JavaScript follows it.
#include "binding.h"

#include <stdio.h>

EXPORT char *fwjs_text(void) {
    static char text[TEXT_SIZE];
    return text;
}

static void started(void *runner, fw_handle handle, fw_handle parent) {
    int32_t key = fwjs_key_of(fw_frame_of(handle));
    fw_slot_info slot;
    if (key == NO_KEY && fw_inspect(runner, handle, &slot)) {
        (void)snprintf(fwjs_text(), TEXT_SIZE, "%s", slot.name);
    }
    fwjs_on_started(key, fw_handle_index(handle), fw_handle_generation(handle),
                    parent.id ? fw_handle_index(parent) : FW_NO_SLOT);
}

static void finished(void *runner, fw_handle handle, fw_status status) {
    fwjs_on_finished(fw_handle_index(handle), status, fw_inspect_error(runner, handle));
}

static void unhandled_error(void *runner, fw_handle handle, const fw_error *error) {
    (void)runner;
    fwjs_on_unhandled(handle, error);
}

static void warning(void *runner, fw_handle handle, fw_warning kind, const char *message) {
    (void)runner;
    fwjs_on_warning(handle, message, kind == FW_WARNING_NEVER_JOINED);
}

static void misuse(const char *message) {
    fwjs_on_misuse(message);
}

/// What `onError` starts must not join the scope of the coroutine that threw: it may be stopping.
EXPORT void fwjs_report(void) {
    fw_call_as_hook(fw_runner_active(), fwjs_on_report, NULL);
}

static double now(void *user) {
    (void)user;
    return fwjs_on_now();
}

/// The hooks on lifetimes are for a runner that may have C coroutines, or whose user has such
/// hooks. `fixed_seconds` is as in `fw_loop_options`. Returns NULL if there is no memory.
EXPORT fw_runner *fwjs_create(size_t max_coroutines, uint32_t max_wakes, size_t stack_size,
                              double fixed_seconds, bool hooks_lifetimes) {
    fw_hooks hooks = {.started = hooks_lifetimes ? started : NULL,
                      .finished = hooks_lifetimes ? finished : NULL,
                      .unhandled_error = unhandled_error,
                      .warning = warning};
    fw_set_misuse_handler(misuse);
    fw_runner *runner = fw_runner_create(&(fw_runner_options){
        .max_coroutines = max_coroutines, .max_wakes = max_wakes, .stack_size = stack_size});
    if (runner && fw_runner_add_hooks(runner, &hooks, runner) &&
        fw_loop_configure(runner, &(fw_loop_options){.now = now, .fixed_seconds = fixed_seconds})) {
        return runner;
    }
    fw_runner_destroy(runner);
    return NULL;
}
