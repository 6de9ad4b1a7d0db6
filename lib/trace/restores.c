/// Recording a restore. The recording does not go back with the runner: its frames count on, and it
/// shows the restore as a change between two of them. Coroutines that the restore takes away end
/// there, and those that it brings back start there. No hook tells of either, so this notes who is
/// in each slot before the restore, and compares afterwards.
#include "shared.h"

#include <stdio.h>

/// Two pasts may give one handle to different coroutines, so more than the handle is compared.
static uint32_t identity_of(const fw_trace *trace, const fw_slot_info *slot) {
    if (!slot->handle.id) return 0;
    const uint64_t traits[] = {slot->handle.id, slot->parent.id, slot->owner.id,
                               fw_inspect_scope_of(trace->runner, slot->handle).id,
                               slot->state == FW_SLOT_KEPT};
    uint32_t identity = 0;
    for (size_t i = 0; i < sizeof traits / sizeof *traits; i++) {
        identity = fw__trace_digest(identity + (uint32_t)traits[i], "index");
        identity = fw__trace_digest(identity + (uint32_t)(traits[i] >> 32), "generation");
    }
    return fw__trace_digest(identity, slot->name);
}

void fw__trace_before_restore(fw_trace *trace) {
    fw__trace_record(trace, FW_RECORD_BETWEEN);
    fw_restore_note *before = &trace->restore;
    before->frame = fw__trace_frame(trace);
    before->count = fw_inspect_runner(trace->runner).slots;
    if (before->count > before->most_slots) before->most_slots = before->count;
    if (!fw__trace_note(trace, &before->tenants, sizeof(fw_tenant_note), before->count)) return;
    fw_slot_info slot;
    for (uint32_t index = 0; fw_inspect_slot(trace->runner, index, &slot); index++) {
        fw_tenant_note *tenant = (fw_tenant_note *)before->tenants.items + index;
        tenant->identity = identity_of(trace, &slot);
        if (!tenant->identity) continue;
        tenant->handle = slot.handle;
        tenant->resumes = slot.resumes;
        (void)snprintf(tenant->name, sizeof tenant->name, "%s", slot.name);
    }
}

static void write_taking_back(fw_trace *trace, const fw_tenant_note *tenant, double spent) {
    fw_json *json = &trace->json;
    fw__json_event(json, "e", "coroutine", tenant->name, trace->now, tenant->handle.id);
    fw__json_count(json, "frame", fw__trace_frame(trace));
    fw__json_count(json, "resumes", tenant->resumes);
    fw__json_time(json, "spent", spent);
    fw__json_string(json, "status", "stopped");
    fw__json_string(json, "outcome", "taken back by a restore");
    fw__json_end_event(json);
}

static void compare_tenant(fw_trace *trace, uint32_t index) {
    const fw_tenant_note *tenant = (fw_tenant_note *)trace->restore.tenants.items + index;
    fw_slot_note *note = (fw_slot_note *)trace->slots.items + index;
    fw_slot_info slot;
    bool exists = fw_inspect_slot(trace->runner, index, &slot);
    if (exists && tenant->identity && tenant->identity == identity_of(trace, &slot)) {
        note->coroutine.digest = 0;
        return;
    }
    if (tenant->identity && note->coroutine.announced && !note->coroutine.ended) {
        write_taking_back(trace, tenant, note->coroutine.spent);
    }
    note->coroutine = (fw_coroutine_note){0};
    note->is_vacated = tenant->identity || !exists;
}

void fw__trace_after_restore(fw_trace *trace) {
    fw_restore_note *before = &trace->restore;
    uint64_t frame = fw_runner_frame(trace->runner);
    before->frames_ahead = before->frame > frame ? before->frame - frame : 0;
    fw__json_event(&trace->json, "i", "restore", "restore", trace->now, 0);
    fw__json_count(&trace->json, "runnerFrame", frame);
    fw__json_end_event(&trace->json);

    // One handle may both end and start here, so the ends have a record of their own.
    for (uint32_t index = 0; index < before->count; index++) compare_tenant(trace, index);
    fw__trace_record_vacated(trace, before->count);
    trace->just_updated = trace->frame_is_open = trace->deadlocks.is_current = false;
    fw__trace_record(trace, FW_RECORD_BETWEEN);
}
