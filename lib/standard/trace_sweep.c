// The sweep that closes each record.
#include "trace_internal.h"

/// The flags of a row.
enum { ROW_RAN = 1, ROW_FORKED = 2, ROW_HOLDING = 4 };

typedef struct sweep {
    fw_trace *trace;
    fw_record_kind kind;
    fw_runner_info runner;
    uint32_t changes;
    uint32_t samples;
    uint32_t sampled_up_to; ///< One past the last slot that had its turn.
    bool partial;           ///< Some coroutine was not sampled.
} sweep;

static uint64_t text_length(const fw_trace *trace) {
    return trace->json.written + trace->json.used;
}

/// Only so many waits are put into words in one record, so the coroutines take turns.
static bool takes_turn(sweep *pass, uint32_t index) {
    const fw_trace *trace = pass->trace;
    if (index < trace->next_sample || pass->samples == trace->options.detail) {
        pass->partial = true;
        return false;
    }
    pass->samples++;
    pass->sampled_up_to = index + 1;
    return true;
}

/// Writes what the hooks have not: a coroutine older than the trace, or part of a flood.
static void catch_up(fw_trace *trace, const fw_slot_info *slot, fw_tenant *tenant) {
    if (tenant->generation != slot->generation) {
        *tenant = (fw_tenant){.generation = slot->generation};
    }
    if (tenant->announced) return;
    if (tenant->ended) trace->tally.dropped--;
    fw__trace_write_start(trace, slot, tenant);
    if (slot->state == FW_SLOT_KEPT) fw__trace_write_end(trace, slot, tenant);
}

static fw_slot_row sweep_tenant(sweep *pass, const fw_slot_info *slot, fw_slot_note *note) {
    fw_tenant *tenant = &note->tenant;
    catch_up(pass->trace, slot, tenant);
    if (!tenant->ended) {
        fw__trace_check_stack(pass->trace, slot, tenant);
        if (takes_turn(pass, slot->index) || tenant->focused) {
            fw__trace_write_sample(pass->trace, slot, tenant);
        }
    }

    bool ran_earlier = note->row.generation == slot->generation && note->row.flags & ROW_RAN;
    bool ran = tenant->ran || (ran_earlier && pass->kind != FW_RECORD_UPDATE);
    tenant->ran = false;
    return (fw_slot_row){
        .link = slot->awaiting.id ? fw_handle_index(slot->awaiting) + 1 : 0,
        .flags = (uint16_t)((ran ? ROW_RAN : 0) | (slot->forked ? ROW_FORKED : 0) |
                            (slot->holding ? ROW_HOLDING : 0)),
    };
}

static void sweep_slot(sweep *pass, const fw_slot_info *slot, fw_slot_note *note) {
    fw_slot_row row = {0};
    if (slot->state == FW_SLOT_FREE) {
        row.link = slot->next_free + 1;
    } else if (slot->state != FW_SLOT_RETIRED) {
        row = sweep_tenant(pass, slot, note);
    }
    row.generation = slot->generation;
    row.state = (uint16_t)slot->state;

    note->changed = row.generation != note->row.generation || row.state != note->row.state ||
                    row.flags != note->row.flags || row.link != note->row.link;
    note->row = row;
    pass->changes += note->changed;
}

static void write_update(const sweep *pass) {
    fw_trace *trace = pass->trace;
    fw_json *json = &trace->json;
    uint32_t resumes = trace->tally.resumes, listed = trace->options.detail;

    fw__json_event(json, "X", "update", "update", trace->update_began);
    fw__json_time(json, "dur", trace->now - trace->update_began);
    fw__json_arguments(json);
    fw__json_count(json, "frame", fw_runner_frame(trace->runner));
    fw__json_time(json, "dt", fw_runner_dt(trace->runner));
    fw__json_count(json, "resumes", resumes);
    if (resumes > listed) fw__json_count(json, "resumesDropped", resumes - listed);
    fw__json_end_event(json);

    fw__json_event(json, "C", "update", "coroutines", trace->now);
    fw__json_arguments(json);
    fw__json_count(json, "running", pass->runner.running);
    fw__json_end_event(json);
}

static void write_slots(const sweep *pass) {
    fw_trace *trace = pass->trace;
    fw_json *json = &trace->json;
    fw__json_event(json, "i", "slots", "slots", trace->now);
    fw__json_arguments(json);
    fw__json_count(json, "frame", fw_runner_frame(trace->runner));
    fw__json_count(json, "capacity", pass->runner.capacity);
    fw__json_count(json, "running", pass->runner.running);
    fw__json_count(json, "firstFree", (uint32_t)(pass->runner.first_free + 1));
    if (trace->tally.dropped) fw__json_count(json, "dropped", trace->tally.dropped);
    fw__json_flag(json, "partial", pass->partial);

    fw__json_array(json, "changes");
    const fw_slot_note *notes = trace->slots.items;
    for (uint32_t index = 0, left = pass->changes; left; index++) {
        if (!notes[index].changed) continue;
        const fw_slot_row *row = &notes[index].row;
        const uint32_t numbers[] = {index, row->generation, row->state, row->flags, row->link};
        for (size_t i = 0; i < 5; i++) fw__json_count(json, NULL, numbers[i]);
        left--;
    }
    fw__json_raw(json, "]");
    fw__json_end_event(json);
}

void fw__trace_record(fw_trace *trace, fw_record_kind kind) {
    sweep pass = {.trace = trace, .kind = kind, .runner = fw_inspect_runner(trace->runner)};
    fw_slot_note *notes = NULL;
    if (!fw__trace_note(trace, &trace->slots, sizeof *notes, pass.runner.slots)) return;
    notes = trace->slots.items;
    if (pass.runner.running <= trace->options.detail) trace->next_sample = 0;

    fw_slot_info slot;
    for (uint32_t index = 0; fw_inspect_slot(trace->runner, index, &slot); index++) {
        sweep_slot(&pass, &slot, &notes[index]);
    }
    if (kind != FW_RECORD_LAST) fw__trace_sweep_scopes(trace);
    if (kind == FW_RECORD_UPDATE) {
        trace->next_sample = pass.samples == trace->options.detail ? pass.sampled_up_to : 0;
        write_update(&pass);
    }

    bool has_events = text_length(trace) > trace->record_end;
    if (has_events || pass.changes || trace->tally.dropped) write_slots(&pass);
    trace->tally = (fw_tally){0};
    trace->record_end = text_length(trace);
    trace->full = trace->record_end >= trace->options.max_bytes;
    trace->begun = true;
}
