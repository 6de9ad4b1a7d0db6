/// The deadlocks in a recording. They are the ones that `fw_inspect_deadlocks` finds, so a viewer
/// shows what the dump shows. The recorder keeps the list, and writes it whenever it has changed.
#include "shared.h"

#include <framewise/standard/dump.h>

/// Follows the last slot index of each cycle in the list.
#define END_OF_CYCLE FW_NO_SLOT

static void append_to_deadlocks(fw_trace *trace, uint32_t index) {
    fw_deadlock_list *list = &trace->deadlocks;
    uint32_t *item = fw__trace_note(trace, &list->slots, sizeof *item, list->length);
    if (!item) return;
    if (*item != index) list->is_written = false;
    *item = index;
    list->length++;
}

static void note_cycle(void *trace, const fw_handle *cycle, size_t count) {
    for (size_t i = 0; i < count; i++) append_to_deadlocks(trace, fw_handle_index(cycle[i]));
    append_to_deadlocks(trace, END_OF_CYCLE);
}

/// Whether the sweep has found a change in a coroutine that is listed as deadlocked.
static bool is_disturbed(const fw_trace *trace) {
    const uint32_t *slots = trace->deadlocks.slots.items;
    const fw_slot_note *notes = trace->slots.items;
    for (uint32_t i = 0; i < trace->deadlocks.length; i++) {
        if (slots[i] != END_OF_CYCLE && notes[slots[i]].changed) return true;
    }
    return false;
}

void fw__trace_sweep_deadlocks(fw_trace *trace, bool anything_changed, bool is_time) {
    fw_deadlock_list *list = &trace->deadlocks;
    fw_json *json = &trace->json;
    if (anything_changed) list->is_current = false;
    if (!list->is_current && (is_time || is_disturbed(trace))) {
        uint32_t length_before = list->length;
        list->length = 0;
        list->is_current = true;
        if (!fw_inspect_deadlocks(trace->runner, note_cycle, trace)) trace->out_of_memory = true;
        if (list->length != length_before) list->is_written = false;
    }
    if (list->is_written || trace->out_of_memory) return;
    list->is_written = true;
    // No index is as large as the count of notes, and a cycle's brackets take two more bytes.
    uint64_t item_size = fw__json_count_size(trace->slots.count) + 2;
    if (!fw__json_make_room(json, list->length * item_size)) return;

    fw__json_event(json, "i", "deadlocks", "deadlocks", trace->now, 0);
    fw__json_array(json, "cycles");
    const uint32_t *slots = list->slots.items;
    for (uint32_t i = 0; i < list->length; i++) {
        fw__json_array(json, NULL);
        for (; slots[i] != END_OF_CYCLE; i++) fw__json_count(json, NULL, slots[i]);
        fw__json_raw(json, "]");
    }
    fw__json_raw(json, "]");
    fw__json_end_event(json);
}
