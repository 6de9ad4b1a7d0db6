/// The *finder* says whose state memory an address is in, for the C++ handles and scopes of
/// ordinary runners. Any thread may ask, so a lock guards the list of rewinders, each arena's list
/// of chunks, and what each has included.
#ifndef FW_FINDER_H
#define FW_FINDER_H

#include "../core/state.h"

/// A stretch of addresses with no state memory in it.
typedef struct state_gap {
    uintptr_t start, end;
} state_gap;

/// A rewinder, as the finder sees it.
typedef struct findable {
    list_node node;
    /// Its ticket office, if the address is in its state memory. If not, it cuts that memory off
    /// the gap around the address, and gives NULL.
    fw_ticket_office *(*office_at)(struct findable *self, uintptr_t address, state_gap *gap);
} findable;

/// Around each change to what the lock guards.
void fw__lock_finder(void);
void fw__unlock_finder(void);

/// Adds a rewinder to those that are searched, or takes it away.
void fw__set_findable(findable *self, bool is_findable);

#endif
