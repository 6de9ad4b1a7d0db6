#include "finder.h"

#include "../base/lock.h"
#include "../core/site.h"

static list_node findable = {&findable, &findable};
static spin_lock finder_lock;
static volatile size_t finder_changes;

/// A stretch of addresses with no state memory in it.
typedef struct state_gap {
    uintptr_t start, end;
} state_gap;

/// Nearly every question is about the thread's stack or an ordinary runner's pool. So each thread
/// remembers the last few gaps that it has found, and answers for those without the lock.
enum { KNOWN_GAPS = 4 };
static FW_THREAD_LOCAL_ struct known_gaps {
    state_gap list[KNOWN_GAPS];
    size_t found, changes;
} known_gaps;

void fw__lock_finder(void) {
    take_lock(&finder_lock);
    FW_STORE_(&finder_changes, finder_changes + 1);
}

void fw__unlock_finder(void) {
    drop_lock(&finder_lock);
}

size_t fw__first_included_past(const rewinder *self, uintptr_t address) {
    const piece *list = self->included.items;
    size_t low = 0, high = self->included_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (end_of_piece(list[middle]) <= address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/// Whether the address is in that piece. If not, the piece is cut off the gap around the address.
static bool is_in_piece(piece state, uintptr_t address, state_gap *gap) {
    uintptr_t start = (uintptr_t)state.address, end = end_of_piece(state);
    if (end <= address && end > gap->start) gap->start = end;
    if (start > address && start < gap->end) gap->end = start;
    return start <= address && address < end;
}

static bool is_state_of(const rewinder *self, uintptr_t address, state_gap *gap) {
    const piece *list = self->included.items;
    size_t place = fw__first_included_past(self, address);
    for (size_t i = place - (place > 0); i <= place && i < self->included_count; i++) {
        if (is_in_piece(list[i], address, gap)) return true;
    }
    for (arena_chunk *each = self->memory->first; each; each = each->next) {
        if (is_in_piece((piece){each->bytes, each->capacity}, address, gap)) return true;
    }
    return false;
}

static OUT_OF_LINE fw_ticket_office *search_for_office(uintptr_t address) {
    fw_ticket_office *found = NULL;
    state_gap gap = {0, UINTPTR_MAX};
    take_lock(&finder_lock);
    if (known_gaps.changes != finder_changes) {
        known_gaps = (struct known_gaps){.changes = finder_changes};
    }
    for (list_node *node = findable.next; !found && node != &findable; node = node->next) {
        rewinder *each = CONTAINER_OF(node, rewinder, findable);
        if (is_state_of(each, address, &gap)) found = &each->tickets.calls;
    }
    drop_lock(&finder_lock);
    if (!found) known_gaps.list[known_gaps.found++ % KNOWN_GAPS] = gap;
    return found;
}

static bool is_in_known_gap(uintptr_t address) {
    for (const state_gap *gap = known_gaps.list; gap < known_gaps.list + KNOWN_GAPS; gap++) {
        if (address - gap->start < gap->end - gap->start) {
            return known_gaps.changes == FW_LOAD_(&finder_changes);
        }
    }
    return false;
}

static fw_ticket_office *find_office(const void *address, bool or_of_caller) {
    uintptr_t wanted = (uintptr_t)address;
    fw_ticket_office *found = is_in_known_gap(wanted) ? NULL : search_for_office(wanted);
    return !found && or_of_caller && here()->kind == SITE_BODY ? here()->runner->tickets : found;
}

void fw__set_findable(rewinder *self, bool is_findable) {
    fw__lock_finder();
    if (is_findable) {
        list_append(&findable, &self->findable);
    } else {
        list_remove(&self->findable);
    }
    FW_STORE_(&fw_state_finder, list_is_empty(&findable) ? NULL : find_office);
    fw__unlock_finder();
}
