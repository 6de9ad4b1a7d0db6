// Follows the newest runner that the program has made: its warnings, its unreceived failures, and
// where its coroutines wait. Programs are compiled with -DFW_WAIT_LINES, so the runner knows that.
#include "worker.h"

#include <emscripten.h>
#include <framewise/detail/core.h>
#include <string.h>

static fw_runner *followed;
/// As in any other build, a hook of the program's own takes the place of the report.
static bool hears_warnings, hears_failures;

/// How many updates the last runner had, for the picture that is drawn once it is gone.
static uint64_t last_frame;

static void forget(void *extension) {
    if (((fw_extension *)extension)->runner != followed) return;
    last_frame = fw_runner_frame(followed);
    followed = NULL;
}

static const fw_extension_type following = {sizeof(fw_extension), .at[FW_AT_DESTRUCTION] = forget,
                                            .is_hosts = true};

/// A place in the library's own files would mean nothing in the editor.
static int line_in_program(const char *file, int line) {
    return file && strcmp(file, "main.c") == 0 ? line : 0;
}

static int wait_line(const fw_runner *runner, fw_handle handle) {
    fw_wait_info wait = fw_inspect_waiting(runner, handle);
    return line_in_program(wait.file, wait.line);
}

static void report_warning(void *runner, fw_handle handle, fw_warning kind, const char *message) {
    (void)kind;
    if (!hears_warnings) worker_warn(message, wait_line(runner, handle));
}

static void report_failure(void *runner, fw_handle handle, const fw_error *error) {
    if (hears_failures) return;
    if (!handle.id) {
        worker_start_failed(error->message);
        return;
    }
    int line = line_in_program(error->file, error->line);
    worker_unhandled(error->chain, error->code, error->message,
                     line ? line : wait_line(runner, handle));
}

/// The line that was last noted is another coroutine's.
static void note_resumption(void *runner, fw_handle handle) {
    playground_line = wait_line(runner, handle);
}

static fw_runner *follow(fw_runner *runner) {
    if (!runner || !fw_extension_obtain(runner, &following)) return runner;
    fw_hooks reports = {
        .warning = report_warning, .unhandled_error = report_failure, .resumed = note_resumption};
    fw_runner_add_hooks(runner, &reports, runner);
    followed = runner;
    hears_warnings = hears_failures = false;
    worker_inspect(runner);
    return runner;
}

/// The program's calls to `fw_runner_create` are linked to this.
EMSCRIPTEN_KEEPALIVE fw_runner *playground_runner_create(const fw_runner_options *options) {
    return follow(fw_runner_create(options));
}

/// And those to `fw_runner_create_rewindable`.
EMSCRIPTEN_KEEPALIVE fw_runner *
playground_runner_create_rewindable(const fw_runner_options *options) {
    return follow(fw_runner_create_rewindable(options));
}

/// The program's calls to `fw_runner_add_hooks` are linked to this.
EMSCRIPTEN_KEEPALIVE uint32_t playground_add_hooks(fw_runner *runner, const fw_hooks *hooks,
                                                   void *user) {
    hears_warnings |= hooks && hooks->warning;
    hears_failures |= hooks && hooks->unhandled_error;
    return fw_runner_add_hooks(runner, hooks, user);
}

/// Putting a wait into words is slow, so that is done only if `described`.
EMSCRIPTEN_KEEPALIVE void playground_visit_waits(bool described) {
    fw_slot_info slot;
    for (uint32_t index = 0; followed && fw_inspect_slot(followed, index, &slot); index++) {
        if (!fw_runner_is_running(followed, slot.handle)) continue;
        char wait[128] = "";
        if (described) fw_inspect_wait(followed, slot.handle, wait, sizeof wait);
        worker_visit_wait(wait_line(followed, slot.handle), slot.resumes,
                          described ? slot.name : NULL, wait);
    }
}

EMSCRIPTEN_KEEPALIVE double playground_updates(void) {
    return (double)(followed ? fw_runner_frame(followed) : last_frame);
}

EMSCRIPTEN_KEEPALIVE double playground_count(void) {
    return followed ? (double)fw_runner_count(followed) : 0;
}

/// The name of the coroutine that is executing, or NULL.
EMSCRIPTEN_KEEPALIVE const char *playground_current_name(void) {
    fw_slot_info info;
    fw_handle self = fw_self();
    if (self.id && fw_inspect(fw_runner_active(), self, &info)) return info.name;
    // A hook has no self, though a coroutine may be in the middle of the call that has led to it.
    for (uint32_t index = 0; followed && fw_inspect_slot(followed, index, &info); index++)
        if (info.state == FW_SLOT_RUNNING) return info.name;
    return NULL;
}
