/// The *finder* says whose state memory an address is in, for the C++ handles and scopes of
/// ordinary runners. Any thread may ask, so a lock guards the list of rewinders, each arena's list
/// of chunks, and what each has included.
#ifndef FW_FINDER_H
#define FW_FINDER_H

#include "rewinder.h"

/// Around each change to what the lock guards.
void fw__lock_finder(void);
void fw__unlock_finder(void);

/// Adds a rewinder to those that are searched, or takes it away.
void fw__set_findable(rewinder *self, bool is_findable);

/// The place of the first included piece that has `address` in it, or lies above it.
size_t fw__first_included_past(const rewinder *self, uintptr_t address);

static inline uintptr_t end_of_piece(piece whole) {
    return (uintptr_t)whole.address + whole.size;
}

#endif
