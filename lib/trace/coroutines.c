/// The events that concern one coroutine: its start, samples of its wait, its resumes, its warnings
/// and its end, with its outcome in words.
#include "../base/text.h"
#include "shared.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { STACK_WARNING_PERCENT = 80, RESULT_BYTES_SHOWN = 16 };

uint32_t fw__trace_digest(uint32_t number, const char *text) {
    const uint32_t prime = 16777619; // FNV-1a's.
    uint32_t digest = (number + 1) * prime;
    while (*text) digest = (digest ^ (unsigned char)*text++) * prime;
    return digest ? digest : 1;
}

/// Opens an event on the coroutine's own track.
static void begin_event(fw_trace *trace, const char *phase, const fw_slot_info *slot) {
    fw__json_event(&trace->json, phase, "coroutine", slot->name, trace->now, slot->handle.id);
}

static void write_frame(fw_trace *trace) {
    // What the first record finds has happened at some unknown earlier time.
    if (trace->begun) fw__json_count(&trace->json, "frame", fw__trace_frame(trace));
}

static void write_totals(fw_trace *trace, const fw_slot_info *slot,
                         const fw_coroutine_note *coroutine) {
    fw__json_count(&trace->json, "resumes", slot->resumes);
    fw__json_time(&trace->json, "spent", coroutine->spent);
    if (slot->stack_size) fw__json_count(&trace->json, "stackUsed", slot->stack_used);
}

/// Scopes cannot be listed, so the trace follows those that it has seen a coroutine start in, and
/// those around them, until they are destroyed.
static void follow_scope(fw_trace *trace, fw_scope scope) {
    fw_scope_info info;
    for (; fw_inspect_scope(trace->runner, scope, &info); scope = info.parent) {
        uint32_t index = scope.id & UINT32_MAX;
        fw_scope_note *note = fw__trace_note(trace, &trace->scopes, sizeof *note, index);
        if (!note || note->scope.id == scope.id) return;
        *note = (fw_scope_note){.scope = scope};
    }
}

/// The name goes with the start, since the scope may be gone before a sweep sees it, and its place
/// may go to another while the coroutine is still remembered.
static void write_scope_of_start(fw_trace *trace, fw_scope scope) {
    fw_scope_info info;
    fw__json_id(&trace->json, "scope", scope.id);
    if (fw_inspect_scope(trace->runner, scope, &info) && *info.name) {
        fw__json_string(&trace->json, "scopeName", info.name);
    }
}

void fw__trace_write_start(fw_trace *trace, const fw_slot_info *slot,
                           fw_coroutine_note *coroutine) {
    fw_json *json = &trace->json;
    fw_scope scope = fw_inspect_scope_of(trace->runner, slot->handle);
    follow_scope(trace, scope);
    coroutine->announced = true;

    begin_event(trace, "b", slot);
    write_frame(trace);
    fw__json_string(json, "type", slot->frame_type ? slot->frame_type : "");
    fw__json_id(json, "parent", slot->parent.id);
    fw__json_id(json, "owner", slot->owner.id);
    if (scope.id != FW_ROOT_SCOPE.id) write_scope_of_start(trace, scope);
    if (slot->stack_size) fw__json_count(json, "stackSize", slot->stack_size);
    fw__json_end_event(json);
}

static void write_place(fw_trace *trace, const fw_wait_info *waiting) {
    if (!waiting->file || waiting->line <= 0) return;
    fw__json_string(&trace->json, "file", base_name(waiting->file));
    fw__json_count(&trace->json, "line", (uint64_t)waiting->line);
}

/// A wait's beginning is written, and not its length, so that a long wait needs only one sample.
static void write_beginning(fw_trace *trace, const fw_wait_info *waiting,
                            const fw_coroutine_note *coroutine) {
    if (!waiting->is_timed) return;
    double began = fw__trace_game_time(trace) - waiting->seconds;
    uint64_t frame = fw__trace_frame(trace) - waiting->updates;
    // A wait that began early in an update counts that update too.
    if (coroutine->ran_in == (uint32_t)(frame + 1)) frame++;
    fw__json_count(&trace->json, "sinceFrame", frame);
    fw__json_time(&trace->json, "sinceTime", began > 0 ? began : 0);
}

void fw__trace_write_sample(fw_trace *trace, const fw_slot_info *slot,
                            fw_coroutine_note *coroutine) {
    char wait[128];
    fw_inspect_wait(trace->runner, slot->handle, wait, sizeof wait);
    // With more coroutines than `detail`, a reader trusts only this update's samples. So that of a
    // coroutine in focus is written again even if it has not changed.
    bool repeated = coroutine->focused && fw_runner_count(trace->runner) > trace->options.detail;
    uint32_t frame = repeated ? (uint32_t)fw__trace_frame(trace) : 0;
    uint32_t digest = fw__trace_digest(slot->resumes + frame, wait);
    fw_handle pauser = fw_inspect_pauser(trace->runner, slot->handle);
    // Whichever holds it is alive, so the index alone tells one from another.
    if (pauser.id) digest = fw__trace_digest(digest + fw_handle_index(pauser), "paused");
    fw_wait_info waiting = fw_inspect_waiting(trace->runner, slot->handle);
    if (waiting.is_over) digest = fw__trace_digest(digest, "over");
    if (digest == coroutine->digest) return;
    coroutine->digest = digest;

    begin_event(trace, "n", slot);
    write_totals(trace, slot, coroutine);
    fw__json_string(&trace->json, "wait", wait);
    fw__json_flag(&trace->json, "over", waiting.is_over);
    write_place(trace, &waiting);
    write_beginning(trace, &waiting, coroutine);
    fw__json_id(&trace->json, "pausedBy", pauser.id);
    fw__json_end_event(&trace->json);
}

static void describe_error(const fw_error *error, char *text, size_t size) {
    size_t used = (size_t)snprintf(text, size, "%s\ncode %d", error->message, error->code);
    if (error->file) {
        used += (size_t)snprintf(text + used, size - used, ", at %.100s:%d", base_name(error->file),
                                 error->line);
    }
    if (*error->chain) (void)snprintf(text + used, size - used, "\nin %s", error->chain);
}

/// A result's type is not known, so this gives the likelier reading of 4 or 8 bytes.
static size_t describe_number(const void *result, size_t result_size, char *text, size_t size) {
    union {
        int32_t small_integer;
        int64_t integer;
        float small_real;
        double real;
    } value;
    if (result_size != 4 && result_size != 8) return 0;
    memcpy(&value, result, result_size);
    bool small = result_size == 4;
    double real = small ? value.small_real : value.real;
    if (real * real > 1e-18 && real * real < 1e24) {
        return (size_t)snprintf(text, size, "%g, read as %s\n", real, small ? "float" : "double");
    }
    return (size_t)snprintf(text, size, "%" PRId64 ", read as an integer\n",
                            small ? value.small_integer : value.integer);
}

static void describe_result(const unsigned char *result, size_t result_size, char *text,
                            size_t size) {
    size_t used = describe_number(result, result_size, text, size);
    used += (size_t)snprintf(text + used, size - used, "%zu-byte value:", result_size);
    for (size_t i = 0; i < result_size && i < RESULT_BYTES_SHOWN; i++) {
        used += (size_t)snprintf(text + used, size - used, " %02x", result[i]);
    }
    if (result_size > RESULT_BYTES_SHOWN) (void)snprintf(text + used, size - used, " ...");
}

static void write_outcome(fw_trace *trace, fw_handle handle) {
    char text[sizeof(fw_error) + 200]; // No description is ever cut short.
    size_t result_size = 0;
    const void *result = fw_inspect_result(trace->runner, handle, &result_size);
    const fw_error *error = fw_inspect_error(trace->runner, handle);
    if (error) {
        describe_error(error, text, sizeof text);
    } else if (result && result_size) {
        describe_result(result, result_size, text, sizeof text);
    } else {
        return;
    }
    fw__json_long_string(&trace->json, "outcome", text);
}

void fw__trace_write_end(fw_trace *trace, const fw_slot_info *slot, fw_coroutine_note *coroutine) {
    const char *failure = slot->status == FW_FAILED ? "failed" : "stopped";
    coroutine->ended = true;
    begin_event(trace, "e", slot);
    write_frame(trace);
    write_totals(trace, slot, coroutine);
    if (coroutine->runs > 1) fw__json_count(&trace->json, "runs", coroutine->runs);
    fw__json_string(&trace->json, "status", slot->status == FW_OK ? "done" : failure);
    write_outcome(trace, slot->handle);
    fw_wait_info waiting = fw_inspect_waiting(trace->runner, slot->handle);
    write_place(trace, &waiting);
    fw__json_end_event(&trace->json);
}

/// A coroutine that has stopped itself may be gone by the end of its resume.
static const char *name_of(const fw_trace *trace, fw_handle handle) {
    fw_slot_info slot;
    return fw_inspect(trace->runner, handle, &slot) ? slot.name : "(ended)";
}

void fw__trace_write_resume(fw_trace *trace, fw_handle handle, double began) {
    fw__json_span(&trace->json, "resume", name_of(trace, handle), began, trace->now);
    fw__json_id(&trace->json, "id", handle.id);
    fw__json_end_event(&trace->json);
}

void fw__trace_write_warning(fw_trace *trace, fw_handle handle, const char *kind,
                             const char *message) {
    if (++trace->tally.warnings > trace->options.detail) {
        trace->tally.dropped++;
        return;
    }
    fw__json_event(&trace->json, "i", "warning", kind, trace->now, 0);
    fw__json_id(&trace->json, "id", handle.id);
    // A warning of the host's own mistake, such as a negative `dt`, is about no coroutine.
    if (handle.id) fw__json_string(&trace->json, "coroutine", name_of(trace, handle));
    fw__json_long_string(&trace->json, "message", message);
    fw__json_end_event(&trace->json);
}

void fw__trace_check_stack(fw_trace *trace, const fw_slot_info *slot,
                           fw_coroutine_note *coroutine) {
    if (!slot->stack_size || coroutine->stack_warned) return;
    if (slot->stack_used < slot->stack_size / 100 * STACK_WARNING_PERCENT) return;
    coroutine->stack_warned = true;
    char message[128];
    (void)snprintf(message, sizeof message,
                   "It waited with %zu of its %zu bytes in use. Raise them with fw_with_stack.",
                   slot->stack_used, slot->stack_size);
    fw__trace_write_warning(trace, slot->handle, "stack", message);
}
