/// Wakers, and the wait called parking. A waker is a plain value that a program may keep for ever,
/// so it points to nothing: it is a handle and a ticket. The coroutine has a record for each
/// ticket, from the making of the waker to the end of its park, which remembers an early wake.
#ifndef FW_WAKER_H
#define FW_WAKER_H

#include "state.h"

/// Parks a new coroutine on the waker that its `initial_suspend` has made. Returns false if the
/// coroutine should be scheduled after all.
bool fw__park_at_start(fw_coroutine *coro);

/// Whether the coroutine began parked and has never been woken.
bool fw__is_parked_since_start(const fw_coroutine *coro);

/// The coroutine must have some.
void fw__free_wakers(fw_coroutine *coro);

#endif
