/// The sweep that closes each record. It compares each slot and scope with the recorder's note of
/// it, and writes those that differ.
#include "shared.h"

/// The flags of a row. Above them is the count of its resumes after the first.
enum { ROW_RAN = 1, ROW_FORKED = 2, ROW_HOLDING = 4, ROW_RAN_AGAIN = 256 };

/// A runner with more slots than this is swept in *stripes* of this many, one in each update.
enum { STRIPE_SLOTS = 4096 };

typedef struct sweep {
    fw_trace *trace;
    fw_record_kind kind;
    fw_runner_info runner;
    bool thorough;   ///< Every slot is looked at.
    uint32_t stripe; ///< Otherwise, the stripe that is.
    uint32_t changes;
    uint64_t changes_size; ///< In bytes, once written.
    uint32_t samples;
    uint32_t sampled_up_to; ///< One past the last slot that had its turn.
} sweep;

/// Only so many waits are put into words in one record, so the coroutines take turns.
static bool has_turn(const sweep *pass, uint32_t index) {
    return index >= pass->trace->next_sample && pass->samples < pass->trace->options.detail;
}

/// Whether a slot is worth a look. One that is passed over can only have been paused, resumed or
/// woken, which its stripe's turn will show.
static bool is_due(const sweep *pass, uint32_t index, const fw_slot_note *note) {
    unsigned state = note->row.state;
    if (pass->thorough || note->coroutine.touched || state == FW_SLOT_KEPT) return true;
    // A start that is refused may leave a new slot behind, and no hook tells of it.
    if (state == FW_SLOT_FREE) return !note->row.generation || index == pass->runner.first_free;
    if (pass->kind != FW_RECORD_UPDATE) return false;
    bool asleep =
        (state == FW_SLOT_WAITING || state == FW_SLOT_PAUSED) && !(note->row.flags & ROW_RAN);
    return !asleep || note->coroutine.focused || index / STRIPE_SLOTS == pass->stripe ||
           has_turn(pass, index);
}

/// Writes a start that the hooks have not: it came before the trace, or among too many others.
static void catch_up(fw_trace *trace, const fw_slot_info *slot, fw_coroutine_note *coroutine) {
    if (coroutine->generation != slot->generation) {
        *coroutine = (fw_coroutine_note){.generation = slot->generation};
    }
    if (coroutine->announced) return;
    if (coroutine->ended) trace->tally.dropped--;
    fw__trace_write_start(trace, slot, coroutine);
    if (slot->state == FW_SLOT_KEPT) fw__trace_write_end(trace, slot, coroutine);
}

static uint32_t flags_for_runs(uint32_t runs) {
    const uint32_t most = UINT32_MAX / ROW_RAN_AGAIN;
    return runs ? ROW_RAN | (runs - 1 < most ? runs - 1 : most) * ROW_RAN_AGAIN : 0;
}

static uint32_t runs_in_flags(uint32_t flags) {
    return flags & ROW_RAN ? 1 + flags / ROW_RAN_AGAIN : 0;
}

/// A phase adds its runs to those of its frame. Any others count towards the next update, and until
/// there is one, a row keeps those of the latest.
static uint32_t take_runs(const sweep *pass, const fw_slot_info *slot, fw_slot_note *note) {
    uint32_t runs = note->coroutine.runs;
    uint32_t written =
        note->row.generation == slot->generation ? runs_in_flags(note->row.flags) : 0;
    if (pass->kind == FW_RECORD_UPDATE || pass->kind == FW_RECORD_PHASE) note->coroutine.runs = 0;
    if (pass->kind == FW_RECORD_PHASE) return flags_for_runs(written + runs);
    return flags_for_runs(runs || pass->kind == FW_RECORD_UPDATE ? runs : written);
}

static fw_slot_row sweep_coroutine(sweep *pass, const fw_slot_info *slot, fw_slot_note *note) {
    fw_coroutine_note *coroutine = &note->coroutine;
    catch_up(pass->trace, slot, coroutine);
    if (!coroutine->ended) {
        fw__trace_check_stack(pass->trace, slot, coroutine);
        bool turn = has_turn(pass, slot->index);
        // A reader trusts a sample of this frame, so one that has run since needs another.
        uint32_t frame = (uint32_t)fw__trace_frame(pass->trace);
        bool outdated = coroutine->runs && coroutine->sampled_in == frame + 1;
        if (turn || outdated || coroutine->focused) {
            coroutine->sampled_in = frame + 1;
            fw__trace_write_sample(pass->trace, slot, coroutine);
        }
        if (turn) pass->sampled_up_to = slot->index + 1;
        pass->samples += turn;
    }

    return (fw_slot_row){
        .link = slot->awaiting.id ? fw_handle_index(slot->awaiting) + 1 : 0,
        .flags = take_runs(pass, slot, note) | (slot->forked ? ROW_FORKED : 0) |
                 (slot->holding ? ROW_HOLDING : 0),
    };
}

static unsigned row_size(uint32_t index, const fw_slot_row *row) {
    return fw__json_count_size(index) + fw__json_count_size(row->generation) +
           fw__json_count_size(row->state) + fw__json_count_size(row->flags) +
           fw__json_count_size(row->link);
}

static void sweep_slot(sweep *pass, const fw_slot_info *slot, fw_slot_note *note) {
    fw_slot_row row = {0};
    if (slot->state == FW_SLOT_FREE) {
        row.link = slot->next_free + 1;
    } else if (slot->state != FW_SLOT_RETIRED) {
        row = sweep_coroutine(pass, slot, note);
    }
    row.generation = slot->generation;
    row.state = (uint32_t)slot->state;

    note->changed = row.generation != note->row.generation || row.state != note->row.state ||
                    row.flags != note->row.flags || row.link != note->row.link;
    note->row = row;
    note->coroutine.touched = false;
    if (!note->changed) return;
    pass->changes++;
    pass->changes_size += row_size(slot->index, &row);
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

    fw__json_event(&trace->json, "i", "scope", info.name, trace->now, 0);
    fw__json_id(&trace->json, "id", note->scope.id);
    fw__json_id(&trace->json, "parent", info.parent.id);
    fw__json_decimal(&trace->json, "timeScale", info.time_scale);
    fw__json_flag(&trace->json, "paused", paused);
    fw__json_end_event(&trace->json);
}

static void write_update(const sweep *pass) {
    fw_trace *trace = pass->trace;
    fw_json *json = &trace->json;
    uint32_t resumes = trace->tally.resumes, listed = trace->options.detail;

    fw__json_span(json, "update", "update", trace->update_began, trace->now);
    fw__json_count(json, "frame", fw__trace_frame(trace));
    fw__json_time(json, "dt", fw_runner_dt(trace->runner));
    fw__json_count(json, "resumes", resumes);
    if (resumes > listed) fw__json_count(json, "resumesDropped", resumes - listed);
    fw__json_end_event(json);

    fw__json_event(json, "C", "update", "coroutines", trace->now, 0);
    fw__json_count(json, "running", pass->runner.running);
    fw__json_end_event(json);
}

static void write_slots(const sweep *pass) {
    fw_trace *trace = pass->trace;
    fw_json *json = &trace->json;
    if (!fw__json_make_room(json, pass->changes_size)) return;
    fw__json_event(json, "i", "slots", "slots", trace->now, 0);
    fw__json_count(json, "frame", fw__trace_frame(trace));
    fw__json_time(json, "gameTime", fw__trace_game_time(trace));
    uint32_t capacity = pass->runner.capacity, least = trace->restore.most_slots;
    fw__json_count(json, "capacity", capacity > least ? capacity : least);
    fw__json_count(json, "running", pass->runner.running);
    fw__json_count(json, "firstFree", (uint32_t)(pass->runner.first_free + 1));
    if (trace->tally.dropped) fw__json_count(json, "dropped", trace->tally.dropped);
    if (pass->kind == FW_RECORD_PHASE) fw__json_count(json, "phaseResumes", trace->tally.resumes);
    fw__json_flag(json, "partial", pass->runner.running > trace->options.detail);

    fw__json_array(json, "changes");
    fw_slot_note *notes = trace->slots.items;
    for (uint32_t index = 0, left = pass->changes; left; index++) {
        if (!notes[index].changed) continue;
        const fw_slot_row *row = &notes[index].row;
        const uint32_t numbers[] = {index, row->generation, row->state, row->flags, row->link};
        for (size_t i = 0; i < 5; i++) fw__json_count(json, NULL, numbers[i]);
        notes[index].changed = false;
        left--;
    }
    fw__json_raw(json, "]");
    fw__json_end_event(json);
}

static void sweep_slots(sweep *pass) {
    fw_trace *trace = pass->trace;
    uint32_t slots = pass->runner.slots;
    bool idle = pass->kind != FW_RECORD_UPDATE && !trace->just_updated;
    pass->thorough = idle || slots <= STRIPE_SLOTS;
    pass->stripe = (uint32_t)fw__trace_frame(trace) % (slots / STRIPE_SLOTS + 1);
    if (pass->runner.running <= trace->options.detail) trace->next_sample = 0;

    fw_slot_note *notes = trace->slots.items;
    for (uint32_t index = 0; index < slots; index++) {
        fw_slot_info slot;
        if (is_due(pass, index, &notes[index]) && fw_inspect_slot(trace->runner, index, &slot)) {
            sweep_slot(pass, &slot, &notes[index]);
        }
    }
    trace->just_updated = pass->kind == FW_RECORD_UPDATE || pass->kind == FW_RECORD_PHASE;
}

void fw__trace_record_vacated(fw_trace *trace, uint32_t count) {
    sweep pass = {.trace = trace, .runner = fw_inspect_runner(trace->runner)};
    // The free list may lead to slots that only the next record will list.
    pass.runner.first_free = FW_NO_SLOT;
    fw_slot_note *notes = trace->slots.items;
    fw_slot_info vacant = {FW_SLOT_FREE, .generation = 1, .next_free = FW_NO_SLOT};
    for (; vacant.index < count; vacant.index++) {
        if (notes[vacant.index].is_vacated) sweep_slot(&pass, &vacant, &notes[vacant.index]);
        notes[vacant.index].is_vacated = false;
    }
    write_slots(&pass);
}

void fw__trace_record(fw_trace *trace, fw_record_kind kind) {
    sweep pass = {.trace = trace, .kind = kind, .runner = fw_inspect_runner(trace->runner)};
    if (!fw__trace_note(trace, &trace->slots, sizeof(fw_slot_note), pass.runner.slots)) return;
    sweep_slots(&pass);
    // The search looks at every slot, so a large runner has one for each round of its stripes.
    bool is_time = pass.thorough || (kind == FW_RECORD_UPDATE && pass.stripe == 0);
    fw__trace_sweep_deadlocks(trace, pass.changes || trace->tally.resumes, is_time);
    fw_scope_note *scopes = trace->scopes.items;
    for (size_t i = 0; kind != FW_RECORD_LAST && i < trace->scopes.count; i++) {
        if (scopes[i].scope.id) sweep_scope(trace, &scopes[i]);
    }
    if (kind == FW_RECORD_UPDATE) {
        trace->next_sample = pass.samples == trace->options.detail ? pass.sampled_up_to : 0;
        write_update(&pass);
    }

    bool has_events = fw__json_length(&trace->json) > trace->record_end;
    if (has_events || pass.changes || trace->tally.dropped) write_slots(&pass);
    bool is_still = !pass.changes && !trace->tally.resumes;
    trace->frame_is_open = trace->just_updated || (trace->frame_is_open && is_still);
    trace->tally = (fw_tally){0};
    trace->record_end = fw__json_length(&trace->json);
    trace->begun = true;
}
