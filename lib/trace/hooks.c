/// The recorder's hooks, which write what they can see as it happens: starts, ends, resumes and
/// warnings. They also count what is left out of a crowded update.
#include "shared.h"

#include <framewise/standard/loop.h>

#include <stdio.h>

enum { STARTS_PER_DETAIL = 8 };

double fw__trace_clock(fw_trace *trace) {
    return trace->now = fw_real_time(trace->runner) - trace->origin;
}

static void on_started(void *user, fw_handle handle, fw_handle parent) {
    (void)parent;
    fw_trace *trace = user;
    if (!fw__trace_recording(trace)) return;
    fw_slot_note *note =
        fw__trace_note(trace, &trace->slots, sizeof *note, fw_handle_index(handle));
    if (!note) return;
    note->coroutine =
        (fw_coroutine_note){.generation = fw_handle_generation(handle), .touched = true};

    // The rest of a flood is left to the sweep, which finds only those that are still there.
    if (trace->tally.starts++ / STARTS_PER_DETAIL >= trace->options.detail) return;
    fw_slot_info slot;
    if (!fw_inspect(trace->runner, handle, &slot)) return;
    fw__trace_clock(trace);
    fw__trace_write_start(trace, &slot, &note->coroutine);
}

static void on_finished(void *user, fw_handle handle, fw_status status) {
    fw_trace *trace = user;
    fw_coroutine_note *coroutine = fw__trace_coroutine(trace, handle);
    if (!fw__trace_recording(trace) || !coroutine || coroutine->ended) return;
    coroutine->touched = true;
    fw_slot_info slot;
    if (!coroutine->announced || !fw_inspect(trace->runner, handle, &slot)) {
        coroutine->ended = true;
        trace->tally.dropped++;
        return;
    }
    slot.status = status;
    fw__trace_clock(trace);
    fw__trace_check_stack(trace, &slot, coroutine);
    fw__trace_write_end(trace, &slot, coroutine);
}

static void on_resumed(void *user, fw_handle handle) {
    (void)handle;
    fw_trace *trace = user;
    if (!fw__trace_recording(trace)) return;
    // The clock is the dearest part of a hook. In a crowded update, one reading serves as both the
    // end of a resume and the beginning of the next.
    bool crowded = trace->updating && trace->tally.resumes >= trace->options.detail;
    if (!crowded || trace->depth) fw__trace_clock(trace);
    if (trace->depth < FW_TRACE_TIMED_DEPTH) trace->resume_began[trace->depth] = trace->now;
    trace->depth++;
}

static void warn_of_overrun(fw_trace *trace, fw_handle handle, double seconds) {
    char message[128];
    (void)snprintf(message, sizeof message,
                   "One resume took %.0f ms; a whole frame has %.0f ms. Split it up with waits.",
                   seconds * 1000, trace->options.frame_seconds * 1000);
    fw__trace_write_warning(trace, handle, "overrun", message);
}

static void on_suspended(void *user, fw_handle handle) {
    fw_trace *trace = user;
    // With no depth, the trace was opened in the middle of this resume.
    if (!fw__trace_recording(trace) || !trace->depth) return;
    trace->depth--;
    double now = fw__trace_clock(trace);
    double began = trace->depth < FW_TRACE_TIMED_DEPTH ? trace->resume_began[trace->depth] : now;

    fw_coroutine_note *coroutine = fw__trace_coroutine(trace, handle);
    if (coroutine) {
        coroutine->touched = true;
        coroutine->runs++;
        coroutine->spent += now - began;
    }
    if (trace->tally.resumes++ < trace->options.detail)
        fw__trace_write_resume(trace, handle, began);
    if (now - began > trace->options.frame_seconds) warn_of_overrun(trace, handle, now - began);
}

static void on_warning(void *user, fw_handle handle, fw_warning kind, const char *message) {
    static const char *const names[] = {
        [FW_WARNING_WAKE_LIMIT] = "wake-limit",
        [FW_WARNING_NEVER_RELEASED] = "never-released",
        [FW_WARNING_NEVER_WOKEN] = "never-woken",
    };
    if (fw__trace_recording(user)) fw__trace_write_warning(user, handle, names[kind], message);
}

static void before_update(void *user, double dt) {
    (void)dt;
    fw_trace *trace = user;
    if (!fw__trace_recording(trace)) return;
    trace->updating = true;
    trace->update_began = fw__trace_clock(trace);
}

static void after_update(void *user) {
    fw_trace *trace = user;
    if (trace->full) trace->dropped_frames++;
    if (!fw__trace_recording(trace)) return;
    trace->updating = false;
    fw__trace_clock(trace);
    fw__trace_record(trace, FW_RECORD_UPDATE);
}

const fw_hooks fw__trace_hooks = {
    .started = on_started,
    .finished = on_finished,
    .resumed = on_resumed,
    .suspended = on_suspended,
    .warning = on_warning,
    .before_update = before_update,
    .after_update = after_update,
};
