/// Opening and closing a trace, which may outlive its runner.
#include "shared.h"

#include <framewise/standard/loop.h>

#include <string.h>

/// The extension through which a runner's destruction reaches its traces.
typedef struct trace_list {
    fw_trace *first;
    fw_allocator allocator;
} trace_list;

static const char list_key = 0;

static void on_runner_destroyed(void *data) {
    trace_list *list = data;
    for (fw_trace *trace = list->first; trace; trace = trace->next) {
        if (fw__trace_recording(trace)) fw__trace_record(trace, FW_RECORD_LAST);
        trace->runner = NULL;
        fw__trace_settle(trace);
    }
    list->allocator.deallocate(list->allocator.user, list, sizeof *list);
}

static void on_skip(void *data, const fw_skip_info *skip) {
    const trace_list *list = data;
    for (fw_trace *trace = list->first; trace; trace = trace->next) fw__trace_on_skip(trace, skip);
}

static trace_list *require_list(fw_runner *runner) {
    trace_list *list = fw_runner_extension(runner, &list_key);
    if (list) return list;
    fw_allocator allocator = fw_runner_allocator(runner);
    list = allocator.allocate(allocator.user, sizeof *list);
    if (!list) return NULL;
    *list = (trace_list){.allocator = allocator};
    if (fw_runner_add_extension(runner, &list_key, list, on_runner_destroyed)) return list;
    allocator.deallocate(allocator.user, list, sizeof *list);
    return NULL;
}

static void free_trace(fw_trace *trace) {
    if (trace->runner) {
        trace_list *list = fw_runner_extension(trace->runner, &list_key);
        fw_trace **link = &list->first;
        while (*link != trace) link = &(*link)->next;
        *link = trace->next;
        fw_runner_remove_hooks(trace->runner, trace->hooks);
        fw_runner_remove_hooks(trace->runner, trace->warning_hooks);
    }
    fw__trace_free_notes(trace, &trace->skips, sizeof(fw_skip_note));
    fw__trace_free_notes(trace, &trace->slots, sizeof(fw_slot_note));
    fw__trace_free_notes(trace, &trace->scopes, sizeof(fw_scope_note));
    trace->allocator.deallocate(trace->allocator.user, trace, sizeof *trace);
}

static fw_trace_options resolve_options(const fw_trace_options *given) {
    fw_trace_options options = given ? *given : (fw_trace_options){0};
    if (!options.max_bytes) options.max_bytes = UINT64_C(100) << 20;
    if (!options.detail) options.detail = 128;
    if (!(options.frame_seconds > 0)) options.frame_seconds = 1.0 / 60;
    return options;
}

fw_trace *fw_trace_stream(fw_runner *runner,
                          bool (*write)(void *user, const char *text, size_t size), void *user,
                          const fw_trace_options *options) {
    if (!runner || !write) {
        fw_misuse("fw_trace_stream", "the %s is NULL", runner ? "write function" : "runner");
        return NULL;
    }
    trace_list *list = require_list(runner);
    fw_trace *trace = list ? list->allocator.allocate(list->allocator.user, sizeof *trace) : NULL;
    if (!trace) return NULL;

    // A literal would put the whole buffer on the stack, which may be a coroutine's.
    memset(trace, 0, sizeof *trace);
    trace->runner = runner;
    trace->allocator = list->allocator;
    trace->options = resolve_options(options);
    trace->origin = fw_real_time(runner);
    trace->json.write = write;
    trace->json.user = user;
    trace->flushing = true;
    trace->next = list->first;
    list->first = trace;

    trace->hooks = fw_runner_add_hooks(runner, &fw__trace_hooks, trace);
    trace->warning_hooks = fw_runner_add_hooks(runner, &fw__trace_warning_hooks, trace);
    bool hooked = trace->hooks && trace->warning_hooks && fw_set_skip_hook(runner, on_skip, list);
    fw__trace_write_header(trace);
    if (hooked) fw__trace_record(trace, FW_RECORD_BETWEEN);
    if (!hooked || trace->out_of_memory) {
        free_trace(trace);
        return NULL;
    }
    fw__trace_settle(trace);
    return trace;
}

void fw_trace_set_flushing(fw_trace *trace, bool flushing) {
    if (trace) trace->flushing = flushing;
}

fw_status fw_trace_flush(fw_trace *trace) {
    if (fw__trace_recording(trace)) {
        fw__trace_clock(trace);
        fw__trace_record(trace, FW_RECORD_BETWEEN);
    }
    fw__trace_settle(trace);
    fw__json_flush(&trace->json);
    if (trace->json.failed || trace->out_of_memory) return FW_FAILED;
    return trace->runner ? FW_OK : FW_CLOSED;
}

void fw_trace_focus(fw_trace *trace, fw_handle handle, bool focused) {
    fw_coroutine_note *coroutine = fw__trace_coroutine(trace, handle);
    if (coroutine) coroutine->focused = focused;
}

fw_status fw_trace_close(fw_trace *trace, fw_error *error) {
    if (!trace) return FW_OK;
    trace->just_updated = false; // The last sweep must be a full one.
    fw_trace_flush(trace);
    fw__trace_write_footer(trace);

    fw_error cause = {0};
    if (trace->json.failed) {
        cause = (fw_error){.message = "the trace is incomplete: its write function failed"};
    } else if (trace->out_of_memory) {
        cause = (fw_error){.code = FW_ERROR_NO_MEMORY,
                           .message = "the trace is incomplete: it ran out of memory"};
    }
    if (trace->close_output) trace->close_output(trace->json.user, &cause);
    free_trace(trace);
    if (!*cause.message) return FW_OK;
    if (error) *error = cause;
    return FW_FAILED;
}
