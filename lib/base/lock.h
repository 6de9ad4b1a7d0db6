/// A spin lock, for the few words that all of a process's runners share. Zero is unlocked.
#ifndef FW_LOCK_H
#define FW_LOCK_H

#include <framewise/core/compiler.h>

#ifdef _MSC_VER
// In the two-file build, <intrin.h> would come before Wine's <windows.h> and clash with it.
long _InterlockedExchange(long volatile *target, long value);
#pragma intrinsic(_InterlockedExchange)
#endif

typedef volatile long spin_lock;

// NOLINTBEGIN(readability-non-const-parameter): the swap writes to it.
static inline void take_lock(spin_lock *lock) {
    while (FW_SWAP_(lock, 1)) continue;
}

static inline void drop_lock(spin_lock *lock) {
    (void)FW_SWAP_(lock, 0);
}
// NOLINTEND(readability-non-const-parameter)

#endif
