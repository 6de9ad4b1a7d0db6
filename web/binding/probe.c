// The inspector's way into a runner: a trace whose text gathers in memory until JS collects it.
// None of these exports swaps fibers. web/inspector/live/probe.ts is the other half.
#include <framewise/detail/core.h>
#include <framewise/trace.h>

#include <emscripten/emscripten.h>
#include <stdlib.h>
#include <string.h>

enum {
    /// How much text a program may pile up by updating in a loop without returning to JS.
    BACKLOG_LIMIT = 32 << 20,
    /// A buffer that a burst has made larger than this is given back.
    KEPT_CAPACITY = 1 << 20,
};

typedef enum probe_command {
    COMMAND_STOP,
    COMMAND_PAUSE,
    COMMAND_RESUME,
    COMMAND_FOCUS,
    COMMAND_UNFOCUS,
} probe_command;

typedef struct fw_probe {
    fw_runner **target;
    fw_trace *trace;
    char *text;
    size_t size, capacity;
    bool collected;  ///< JS has had `text`, so the next write begins it afresh.
    bool collecting; ///< JS is waiting for this text, however long it is.
    uint64_t frame;  ///< The runner's, at the latest collection.
} fw_probe;

static void discard_collected(fw_probe *probe) {
    if (!probe->collected) return;
    probe->collected = false;
    probe->size = 0;
    if (probe->capacity <= KEPT_CAPACITY) return;
    free(probe->text);
    probe->text = NULL;
    probe->capacity = 0;
}

static bool is_neglected(const fw_probe *probe) {
    if (probe->collecting || probe->size < BACKLOG_LIMIT) return false;
    return *probe->target && fw_runner_frame(*probe->target) > probe->frame + 1;
}

static bool append(void *user, const char *text, size_t size) {
    fw_probe *probe = user;
    discard_collected(probe);
    if (is_neglected(probe)) return false;
    size_t needed = probe->size + size;
    if (needed > probe->capacity) {
        char *larger = realloc(probe->text, needed + needed / 2);
        if (!larger) return false;
        probe->text = larger;
        probe->capacity = needed + needed / 2;
    }
    memcpy(probe->text + probe->size, text, size);
    probe->size = needed;
    return true;
}

typedef struct probe_target {
    fw_extension extension;
    fw_runner **cell;
} probe_target;

static void forget_runner(void *target) {
    fw_runner **cell = ((probe_target *)target)->cell;
    if (cell) *cell = NULL;
}

/// The address of a pointer to `runner` that turns NULL as it is destroyed, or NULL for lack of
/// memory. A runner has one such cell, which is never freed, so that JS can always consult it.
EMSCRIPTEN_KEEPALIVE fw_runner **fw_probe_target(fw_runner *runner) {
    static const fw_extension_type type = {sizeof(probe_target),
                                           .at[FW_AT_DESTRUCTION] = forget_runner};
    probe_target *target = fw_extension_obtain(runner, &type);
    if (!target) return NULL;
    if (!target->cell) target->cell = (fw_runner **)malloc(sizeof(fw_runner *));
    if (target->cell) *target->cell = runner;
    return target->cell;
}

/// Returns NULL if the runner is gone or there is no memory.
EMSCRIPTEN_KEEPALIVE fw_probe *fw_probe_open(fw_runner **target) {
    fw_runner *runner = *target;
    if (!runner) return NULL;
    fw_probe *probe = malloc(sizeof *probe);
    if (!probe) return NULL;
    *probe = (fw_probe){.target = target, .frame = fw_runner_frame(runner)};
    probe->trace =
        fw_trace_stream(runner, append, probe, &(fw_trace_options){.max_bytes = UINT64_MAX});
    if (probe->trace) return probe;
    free(probe->text);
    free(probe);
    return NULL;
}

/// Makes the text hold the whole records written since the previous call, and gives the status of
/// `fw_trace_flush`. The text lasts until the runner or the probe is next called.
EMSCRIPTEN_KEEPALIVE fw_status fw_probe_collect(fw_probe *probe) {
    discard_collected(probe);
    probe->collecting = true;
    fw_status status = fw_trace_flush(probe->trace);
    probe->collecting = false;
    probe->collected = true;
    if (status == FW_OK) probe->frame = fw_runner_frame(*probe->target);
    return status;
}

EMSCRIPTEN_KEEPALIVE const char *fw_probe_text(const fw_probe *probe) {
    return probe->text;
}

EMSCRIPTEN_KEEPALIVE size_t fw_probe_size(const fw_probe *probe) {
    return probe->size;
}

EMSCRIPTEN_KEEPALIVE void fw_probe_command(fw_probe *probe, probe_command command, uint32_t index,
                                           uint32_t generation) {
    if (!*probe->target) return;
    fw_handle handle = {(uint64_t)generation << 32 | index};
    fw_runner *active = fw_runner_activate(*probe->target);
    switch (command) {
    case COMMAND_STOP: fw_stop(handle); break;
    case COMMAND_PAUSE: fw_pause(handle); break;
    case COMMAND_RESUME: fw_resume(handle); break;
    case COMMAND_FOCUS: fw_trace_focus(probe->trace, handle, true); break;
    case COMMAND_UNFOCUS: fw_trace_focus(probe->trace, handle, false); break;
    }
    fw_runner_activate(active);
}

EMSCRIPTEN_KEEPALIVE void fw_probe_close(fw_probe *probe) {
    probe->collecting = true;
    fw_trace_close(probe->trace, NULL);
    free(probe->text);
    free(probe);
}
