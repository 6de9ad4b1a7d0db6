/// Scopes cannot be listed, so the trace follows those that it has seen a coroutine start in.
#include "shared.h"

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
    uint32_t digest = fw__trace_digest(thousandths * 2 + info.paused, info.name);
    if (digest == note->digest) return;
    note->digest = digest;

    fw__json_event(&trace->json, "i", "scope", info.name, trace->now);
    fw__json_arguments(&trace->json);
    fw__json_id(&trace->json, "id", note->scope.id);
    fw__json_id(&trace->json, "parent", info.parent.id);
    fw__json_decimal(&trace->json, "timeScale", info.time_scale);
    fw__json_flag(&trace->json, "paused", info.paused);
    fw__json_end_event(&trace->json);
}

void fw__trace_sweep_scopes(fw_trace *trace) {
    fw_scope_note *notes = trace->scopes.items;
    for (size_t i = 0; i < trace->scopes.count; i++) {
        if (notes[i].scope.id) sweep_scope(trace, &notes[i]);
    }
}
