/// The recorder, from opening a trace to closing it, which may be after its runner is gone. Its
/// hooks write what they see as it happens, and count what is left out of a crowded update. Each
/// record is handed over as it ends, so a program that dies leaves all of the text but its footer.
#include "../base/text.h"
#include "shared.h"

#include <framewise/standard/loop.h>

enum { STARTS_PER_DETAIL = 8 };

/// Reads the real clock into `trace->now`, and returns it. It never goes back.
static double read_clock(fw_trace *trace) {
    double reading = fw_real_time(trace->runner) - trace->origin;
    // In whole nanoseconds, as the file has them, so that rounding makes no two spans overlap.
    if (reading > 0 && reading < 1e9) reading = (double)(int64_t)(reading * 1e9 + 0.5) / 1e9;
    if (reading > trace->now) trace->now = reading;
    return trace->now;
}

/// The same, at the end of something that `began`. It is always later than that, since Perfetto
/// draws spans of no length one inside another.
static double read_clock_after(fw_trace *trace, double began) {
    if (read_clock(trace) < began + 0.5e-9) trace->now = began + 1e-9;
    return trace->now;
}

/// The note on this coroutine, or NULL if its slot has gone to another.
static fw_coroutine_note *note_of(fw_trace *trace, fw_handle handle) {
    if (fw_handle_index(handle) >= trace->slots.count) return NULL;
    fw_slot_note *note = (fw_slot_note *)trace->slots.items + fw_handle_index(handle);
    return note->coroutine.generation == fw_handle_generation(handle) ? &note->coroutine : NULL;
}

// The text around the records

static const char header[] =
    "{\"otherData\":{\"format\":\"framewise\",\"version\":2},\"traceEvents\":[\n"
    "{\"pid\":1,\"tid\":1,\"ph\":\"M\",\"name\":\"process_name\",\"args\":{\"name\":\"Framewise\"}"
    "}";

/// Kept back from `max_bytes`, for the mark of that limit and for the footer.
enum { CLOSING_BYTES = 256 };

/// Lets the mark or the footer be written past the limit on events.
static void begin_closing_event(fw_trace *trace, const char *category, const char *name) {
    trace->json.limit = UINT64_MAX;
    trace->json.full = false;
    fw__json_event(&trace->json, "i", category, name, trace->now, 0);
}

static void end_closing_event(fw_trace *trace) {
    fw__json_end_event(&trace->json);
    trace->json.full = true;
}

/// Does what is due between records: marks a text that has become full, hands the text over, and
/// gives the warnings back to the runner if it can no longer record them.
static void settle(fw_trace *trace) {
    // Without the mark, a full recording whose program dies later would seem to end at the crash.
    if (trace->json.full && !trace->limit_marked) {
        trace->limit_marked = true;
        begin_closing_event(trace, "limit", "max_bytes reached");
        end_closing_event(trace);
    }
    if (trace->flushing) fw__json_flush(&trace->json);
    if (trace->runner && !fw__trace_recording(trace)) {
        fw_runner_remove_hooks(trace->runner, trace->warning_hooks);
    }
}

static void write_footer(fw_trace *trace) {
    fw_json *json = &trace->json;
    if (trace->dropped_frames) {
        begin_closing_event(trace, "dropped", "later frames dropped");
        fw__json_count(json, "after", trace->dropped_frames);
        end_closing_event(trace);
    }
    fw__json_raw(json, "\n]}\n");
    fw__json_flush(json);
}

// The hooks

static void on_started(void *user, fw_handle handle, fw_handle parent) {
    (void)parent;
    fw_trace *trace = user;
    if (!fw__trace_recording(trace)) return;
    fw_slot_note *note =
        fw__trace_note(trace, &trace->slots, sizeof *note, fw_handle_index(handle));
    if (!note) return;
    note->coroutine =
        (fw_coroutine_note){.generation = fw_handle_generation(handle), .touched = true};

    // If very many start in one update, the sweep lists the rest, unless they have ended by then.
    if (trace->tally.starts++ / STARTS_PER_DETAIL >= trace->options.detail) return;
    fw_slot_info slot;
    if (!fw_inspect(trace->runner, handle, &slot)) return;
    read_clock(trace);
    fw__trace_write_start(trace, &slot, &note->coroutine);
}

static void on_finished(void *user, fw_handle handle, fw_status status) {
    fw_trace *trace = user;
    fw_coroutine_note *coroutine = note_of(trace, handle);
    if (!fw__trace_recording(trace) || !coroutine || coroutine->ended) return;
    coroutine->touched = true;
    fw_slot_info slot;
    if (!coroutine->announced || !fw_inspect(trace->runner, handle, &slot)) {
        coroutine->ended = true;
        trace->tally.dropped++;
        return;
    }
    slot.status = status;
    read_clock(trace);
    fw__trace_check_stack(trace, &slot, coroutine);
    fw__trace_write_end(trace, &slot, coroutine);
}

static void on_resumed(void *user, fw_handle handle) {
    (void)handle;
    fw_trace *trace = user;
    if (!fw__trace_recording(trace)) return;
    // Reading the clock is the slowest part of a hook. In a crowded update, one reading serves as
    // both the end of a resume and the beginning of the next.
    bool crowded = trace->updating && trace->tally.resumes >= trace->options.detail;
    if (!crowded || trace->depth) read_clock(trace);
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
    double began = timed ? trace->resume_began[trace->depth] : read_clock(trace);
    double now = read_clock_after(trace, began);

    fw_coroutine_note *coroutine = note_of(trace, handle);
    if (coroutine) {
        coroutine->touched = true;
        coroutine->runs++;
        coroutine->ran_in = (uint32_t)fw__trace_frame(trace);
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
    trace->update_began = read_clock(trace);
}

static void after_update(void *user) {
    fw_trace *trace = user;
    trace->updating = false;
    if (fw__trace_recording(trace)) {
        read_clock_after(trace, trace->update_began);
        fw__trace_record(trace, FW_RECORD_UPDATE);
    }
    if (trace->json.full) trace->dropped_frames++;
    settle(trace);
}

/// The late phase runs after an update, and belongs to its frame. So does any other but the fixed
/// phase, which a host runs on the way to the next update.
static void after_phase(fw_trace *trace) {
    if (!fw__trace_recording(trace) || !trace->frame_is_open) return;
    trace->just_updated = true;
    if (!trace->tally.resumes) return;
    read_clock(trace);
    fw__trace_record(trace, FW_RECORD_PHASE);
    settle(trace);
}

static void note_skip(fw_trace *trace, const fw_skip_info *skip) {
    fw_skip_note *note = fw__trace_note(trace, &trace->skips, sizeof *note, trace->skip_depth);
    fw_scope_info info;
    if (!note || !fw_inspect_scope(trace->runner, skip->scope, &info)) return;
    trace->skip_depth++;
    note->began = read_clock(trace);
    (void)snprintf(note->name, sizeof note->name, "%s", info.name);
}

static void write_skip(fw_trace *trace, const fw_skip_info *skip) {
    // With no depth, the trace was opened in the middle of this skip.
    fw_skip_note note = {0};
    if (trace->skip_depth) note = ((fw_skip_note *)trace->skips.items)[--trace->skip_depth];
    read_clock_after(trace, note.began);
    fw__json_span(&trace->json, "skip", note.name, note.began, trace->now);
    fw__json_id(&trace->json, "id", skip->scope.id);
    fw__json_count(&trace->json, "frames", skip->frames);
    fw__json_time(&trace->json, "played", skip->seconds);
    fw__json_end_event(&trace->json);
}

// Opening and closing

/// The extension through which skips, phases and the runner's destruction, reach its traces.
typedef struct trace_list {
    fw_extension extension;
    fw_trace *first;
} trace_list;

static void on_runner_destroyed(void *data) {
    trace_list *list = data;
    for (fw_trace *trace = list->first; trace; trace = trace->next) {
        if (fw__trace_recording(trace)) fw__trace_record(trace, FW_RECORD_LAST);
        trace->runner = NULL;
        settle(trace);
    }
}

static void on_focus(void *data) {
    const trace_list *list = data;
    const fw_skip_info *skip = fw_latest_skip(list->extension.runner);
    for (fw_trace *trace = list->first; trace && skip; trace = trace->next) {
        if (fw__trace_recording(trace)) (skip->has_ended ? write_skip : note_skip)(trace, skip);
    }
}

static void on_flushed(void *data) {
    const trace_list *list = data;
    int phase = list->first ? fw_running_phase(list->extension.runner) : -1;
    if (phase < 0 || phase == FW_PHASE_FIXED) return;
    for (fw_trace *trace = list->first; trace; trace = trace->next) after_phase(trace);
}

static void tell_of_restore(const trace_list *list, void (*record)(fw_trace *trace)) {
    for (fw_trace *trace = list->first; trace; trace = trace->next) {
        if (!fw__trace_recording(trace)) continue;
        read_clock(trace);
        record(trace);
        settle(trace);
    }
}

static void before_restore(void *list) {
    tell_of_restore(list, fw__trace_before_restore);
}

static void after_restore(void *list) {
    tell_of_restore(list, fw__trace_after_restore);
}

static const fw_extension_type trace_list_type = {
    .size = sizeof(trace_list),
    .at[FW_AFTER_WOKEN] = on_flushed,
    .at[FW_AT_FOCUS] = on_focus,
    .at[FW_AT_DESTRUCTION] = on_runner_destroyed,
    .at[FW_BEFORE_RESTORE] = FW_HAS_REWIND_ ? before_restore : NULL,
    .at[FW_AFTER_RESTORE] = FW_HAS_REWIND_ ? after_restore : NULL,
    .is_hosts = true,
};

static void free_trace(fw_trace *trace) {
    if (trace->runner) {
        trace_list *list = fw_extension_find(trace->runner, &trace_list_type);
        fw_trace **link = &list->first;
        while (*link != trace) link = &(*link)->next;
        *link = trace->next;
        fw_runner_remove_hooks(trace->runner, trace->hooks);
        fw_runner_remove_hooks(trace->runner, trace->warning_hooks);
    }
    array_free(&trace->skips, sizeof(fw_skip_note), trace->allocator);
    array_free(&trace->slots, sizeof(fw_slot_note), trace->allocator);
    array_free(&trace->scopes, sizeof(fw_scope_note), trace->allocator);
    array_free(&trace->deadlocks.slots, sizeof(uint32_t), trace->allocator);
    array_free(&trace->restore.tenants, sizeof(fw_tenant_note), trace->allocator);
    deallocate(trace->allocator, trace, sizeof *trace);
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
    trace_list *list = fw_extension_obtain(runner, &trace_list_type);
    fw_allocator allocator = fw_runner_host_allocator(runner);
    fw_trace *trace = list ? allocate_zeroed(allocator, sizeof *trace) : NULL;
    if (!trace) return NULL;
    trace->runner = runner;
    trace->allocator = allocator;
    trace->options = resolve_options(options);
    trace->origin = fw_real_time(runner);
    trace->json.write = write;
    trace->json.user = user;
    trace->flushing = true;
    trace->next = list->first;
    list->first = trace;

    static const fw_hooks hooks = {.started = on_started,
                                   .finished = on_finished,
                                   .resumed = on_resumed,
                                   .suspended = on_suspended,
                                   .before_update = before_update,
                                   .after_update = after_update};
    trace->hooks = fw_runner_add_hooks(runner, &hooks, trace);
    // This one is apart, so that the runner prints its warnings again when recording stops.
    trace->warning_hooks = fw_runner_add_hooks(runner, &(fw_hooks){.warning = on_warning}, trace);
    bool hooked = trace->hooks && trace->warning_hooks;
    uint64_t most = trace->options.max_bytes;
    trace->json.limit = most > CLOSING_BYTES ? most - CLOSING_BYTES : 0;
    fw__json_raw(&trace->json, header);
    if (hooked) fw__trace_record(trace, FW_RECORD_BETWEEN);
    if (!hooked || trace->out_of_memory) {
        free_trace(trace);
        return NULL;
    }
    settle(trace);
    return trace;
}

void fw_trace_set_flushing(fw_trace *trace, bool flushing) {
    if (trace) trace->flushing = flushing;
}

fw_status fw_trace_flush(fw_trace *trace) {
    if (fw__trace_recording(trace)) {
        read_clock(trace);
        fw__trace_record(trace, FW_RECORD_BETWEEN);
    }
    settle(trace);
    fw__json_flush(&trace->json);
    if (trace->json.failed || trace->out_of_memory) return FW_FAILED;
    return trace->runner ? FW_OK : FW_CLOSED;
}

void fw_trace_focus(fw_trace *trace, fw_handle handle, bool focused) {
    fw_coroutine_note *coroutine = note_of(trace, handle);
    if (coroutine) coroutine->focused = focused;
}

fw_status fw_trace_close(fw_trace *trace, fw_error *error) {
    if (!trace) return FW_OK;
    trace->just_updated = false; // The last sweep must be a full one.
    fw_trace_flush(trace);
    write_footer(trace);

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
