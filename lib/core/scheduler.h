/// The scheduler, which gives coroutines their turns in the order that the run queue dictates.
///
/// A full turn is `visit`. A paused coroutine is *benched*: set aside until it is resumed. Any
/// other has its wait finished, and then runs until it returns an `fw_step`, which `follow` carries
/// out. The commonest turns have *short ways*, which leave the runner as a full turn would:
///
/// - The *hand-off*: a coroutine that yields begins the next one's turn itself.
/// - Waits that have a test are asked one after another, in one loop.
/// - An awaiter *cuts* straight to its child, and a child that returns straight back.
/// - A coroutine that returns with nothing to release skips the phases of ending.
#ifndef FW_SCHEDULER_H
#define FW_SCHEDULER_H

#include "state.h"

/// Runs the coroutines that waited for this update. The caller must have called `site_enter`.
void fw__run_due(fw_runner *runner);

/// Runs the woken coroutines until none is left. The same rule holds for the caller.
void fw__run_woken(fw_runner *runner);

/// Runs a new coroutine to its first wait, inside the call that starts it.
void fw__run_eagerly(fw_coroutine *coro);

/// What every coroutine's stack begins with. It never returns.
void fw__run_body(void);

#endif
