#include "finder.h"

#include "../base/lock.h"
#include "../core/site.h"

static list_node all_findable = {&all_findable, &all_findable};
static spin_lock finder_lock;
static volatile size_t finder_changes;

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

static OUT_OF_LINE fw_ticket_office *search_for_office(uintptr_t address) {
    fw_ticket_office *found = NULL;
    state_gap gap = {0, UINTPTR_MAX};
    take_lock(&finder_lock);
    if (known_gaps.changes != finder_changes) {
        known_gaps = (struct known_gaps){.changes = finder_changes};
    }
    for (list_node *node = all_findable.next; !found && node != &all_findable; node = node->next) {
        findable *each = CONTAINER_OF(node, findable, node);
        found = each->office_at(each, address, &gap);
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

void fw__set_findable(findable *self, bool is_findable) {
    fw__lock_finder();
    if (is_findable) {
        list_append(&all_findable, &self->node);
    } else {
        list_remove(&self->node);
    }
    FW_STORE_(&fw_state_finder, list_is_empty(&all_findable) ? NULL : find_office);
    fw__unlock_finder();
}
