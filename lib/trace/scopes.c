/// Scopes and their skips. Scopes cannot be listed, so the trace follows those that it has seen a
/// coroutine start in.
#include "shared.h"

#include <stdio.h>

void fw__trace_follow_scope(fw_trace *trace, fw_scope scope) {
    fw_scope_info info;
    for (; fw_inspect_scope(trace->runner, scope, &info); scope = info.parent) {
        uint32_t index = scope.id & UINT32_MAX;
        fw_scope_note *note = fw__trace_note(trace, &trace->scopes, sizeof *note, index);
        if (!note || note->scope.id == scope.id) return;
        *note = (fw_scope_note){.scope = scope};
    }
}

static void sweep_scope(fw_trace *trace, fw_scope_note *note) {
    fw_scope_info info;
    if (!fw_inspect_scope(trace->runner, note->scope, &info)) {
        note->scope = FW_NO_SCOPE;
        return;
    }
    uint32_t thousandths = info.time_scale < 1e6 ? (uint32_t)(info.time_scale * 1000) : 0;
    bool paused = info.paused || info.paused_for > 0;
    uint32_t digest = fw__trace_digest(thousandths * 2 + paused, info.name);
    if (digest == note->digest) return;
    note->digest = digest;

    fw__json_event(&trace->json, "i", "scope", info.name, trace->now);
    fw__json_arguments(&trace->json);
    fw__json_id(&trace->json, "id", note->scope.id);
    fw__json_id(&trace->json, "parent", info.parent.id);
    fw__json_decimal(&trace->json, "timeScale", info.time_scale);
    fw__json_flag(&trace->json, "paused", paused);
    fw__json_end_event(&trace->json);
}

void fw__trace_sweep_scopes(fw_trace *trace) {
    fw_scope_note *notes = trace->scopes.items;
    for (size_t i = 0; i < trace->scopes.count; i++) {
        if (notes[i].scope.id) sweep_scope(trace, &notes[i]);
    }
}

static void note_skip(fw_trace *trace, fw_scope scope) {
    fw_skip_note *note = fw__trace_note(trace, &trace->skips, sizeof *note, trace->skip_depth);
    fw_scope_info info;
    if (!note || !fw_inspect_scope(trace->runner, scope, &info)) return;
    trace->skip_depth++;
    note->began = fw__trace_clock(trace);
    (void)snprintf(note->name, sizeof note->name, "%s", info.name);
}

static void write_skip(fw_trace *trace, const fw_skip_info *skip) {
    // With no depth, the trace was opened in the middle of this skip.
    fw_skip_note note = {0};
    if (trace->skip_depth) note = ((fw_skip_note *)trace->skips.items)[--trace->skip_depth];
    fw__trace_clock_after(trace, note.began);
    fw__json_event(&trace->json, "X", "skip", note.name, note.began);
    fw__json_time(&trace->json, "dur", trace->now - note.began);
    fw__json_arguments(&trace->json);
    fw__json_id(&trace->json, "id", skip->scope.id);
    fw__json_count(&trace->json, "frames", skip->frames);
    fw__json_time(&trace->json, "played", skip->seconds);
    fw__json_end_event(&trace->json);
}

void fw__trace_on_skip(void *user, const fw_skip_info *skip) {
    fw_trace *trace = user;
    if (!fw__trace_recording(trace)) return;
    if (skip->has_ended) {
        write_skip(trace, skip);
    } else {
        note_skip(trace, skip->scope);
    }
}
