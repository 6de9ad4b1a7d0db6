/// The recorder's hooks, which write what they can see as it happens: starts, ends, resumes and
/// warnings. They also count what is left out of a crowded update.
#include "../base/text.h"
#include "shared.h"

#include <stdio.h>
#include <string.h>

enum { STARTS_PER_DETAIL = 8 };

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
    // As many decimals as it takes to tell the two figures apart.
    char took[24];
    char frame[24];
    int decimals = 0;
    do {
        (void)snprintf(took, sizeof took, "%.*f", decimals, seconds * 1000);
        (void)snprintf(frame, sizeof frame, "%.*f", decimals, trace->options.frame_seconds * 1000);
    } while (strcmp(took, frame) == 0 && ++decimals <= 7);

    char message[128];
    (void)snprintf(message, sizeof message,
                   "One resume took %s ms; a whole frame has %s ms. Split it up with waits.", took,
                   frame);
    fw__trace_write_warning(trace, handle, "overrun", message);
}

static void on_suspended(void *user, fw_handle handle) {
    fw_trace *trace = user;
    // With no depth, the trace was opened in the middle of this resume.
    if (!fw__trace_recording(trace) || !trace->depth) return;
    trace->depth--;
    bool timed = trace->depth < FW_TRACE_TIMED_DEPTH;
    double began = timed ? trace->resume_began[trace->depth] : fw__trace_clock(trace);
    double now = fw__trace_clock_after(trace, began);

    fw_coroutine_note *coroutine = fw__trace_coroutine(trace, handle);
    if (coroutine) {
        coroutine->touched = true;
        coroutine->runs++;
        coroutine->ran_in = (uint32_t)fw_runner_frame(trace->runner);
        coroutine->spent += now - began;
    }
    if (trace->tally.resumes++ < trace->options.detail)
        fw__trace_write_resume(trace, handle, began);
    if (now - began > trace->options.frame_seconds) warn_of_overrun(trace, handle, now - began);
}

static void on_warning(void *user, fw_handle handle, fw_warning kind, const char *message) {
    static const char *const names[] = {
        [FW_WARNING_WAKE_LIMIT] = "wake-limit",         [FW_WARNING_NEGATIVE_DT] = "negative-dt",
        [FW_WARNING_NEGATIVE_SCALE] = "negative-scale", [FW_WARNING_NO_PERIOD] = "no-period",
        [FW_WARNING_NEVER_RAN] = "never-ran",           [FW_WARNING_NEVER_JOINED] = "never-joined",
        [FW_WARNING_NEVER_RELEASED] = "never-released", [FW_WARNING_NEVER_WOKEN] = "never-woken",
    };
    if (fw__trace_recording(user)) fw__trace_write_warning(user, handle, names[kind], message);
    // Until the update ends and this hook is removed, it keeps the runner from printing.
    if (!fw__trace_recording(user)) print_escaped("framewise: warning: ", message, "\n");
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
    trace->updating = false;
    if (fw__trace_recording(trace)) {
        fw__trace_clock_after(trace, trace->update_began);
        fw__trace_record(trace, FW_RECORD_UPDATE);
    }
    if (trace->json.full) trace->dropped_frames++;
    fw__trace_settle(trace);
}

const fw_hooks fw__trace_warning_hooks = {.warning = on_warning};

const fw_hooks fw__trace_hooks = {
    .started = on_started,
    .finished = on_finished,
    .resumed = on_resumed,
    .suspended = on_suspended,
    .before_update = before_update,
    .after_update = after_update,
};
