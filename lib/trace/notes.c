/// The recorder's memory of what it has written, by slot and by scope, so that it writes only what
/// has changed.
#include "shared.h"

#include <string.h>

void fw__trace_free_notes(fw_trace *trace, fw_notes *notes, size_t item_size) {
    if (!notes->items) return;
    trace->allocator.deallocate(trace->allocator.user, notes->items, notes->count * item_size);
}

static bool grow_to_cover(fw_trace *trace, fw_notes *notes, size_t item_size, uint32_t index) {
    if (index > SIZE_MAX / item_size / 4) return false;
    size_t count = (size_t)index + index / 2 + 64;
    char *items = trace->allocator.allocate(trace->allocator.user, count * item_size);
    if (!items) return false;
    size_t kept = notes->count * item_size;
    if (kept) memcpy(items, notes->items, kept);
    memset(items + kept, 0, count * item_size - kept);
    fw__trace_free_notes(trace, notes, item_size);
    *notes = (fw_notes){items, count};
    return true;
}

void *fw__trace_note(fw_trace *trace, fw_notes *notes, size_t item_size, uint32_t index) {
    if (index >= notes->count && !grow_to_cover(trace, notes, item_size, index)) {
        trace->out_of_memory = true;
        return NULL;
    }
    return (char *)notes->items + index * item_size;
}

fw_coroutine_note *fw__trace_coroutine(fw_trace *trace, fw_handle handle) {
    if (fw_handle_index(handle) >= trace->slots.count) return NULL;
    fw_slot_note *note = (fw_slot_note *)trace->slots.items + fw_handle_index(handle);
    return note->coroutine.generation == fw_handle_generation(handle) ? &note->coroutine : NULL;
}

uint32_t fw__trace_digest(uint32_t number, const char *text) {
    const uint32_t prime = 16777619; // FNV-1a's.
    uint32_t digest = (number + 1) * prime;
    while (*text) digest = (digest ^ (unsigned char)*text++) * prime;
    return digest ? digest : 1;
}
