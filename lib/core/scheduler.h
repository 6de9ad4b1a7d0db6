/// The scheduler, which gives coroutines their turns in the order that the run queue dictates.
///
/// A full turn is `visit`: a paused coroutine is benched, a coroutine with a wait has it finished,
/// and then the body or step runs until it asks for something, which `follow` carries out. The
/// commonest turns have short cuts, which leave the runner in the very state that a full turn
/// would:
///
/// - The *hand-off*: a coroutine that yields begins the next one's turn itself.
/// - Waits that have a test are asked one after another, in one loop.
/// - An awaiter *cuts* straight to its child, and a child that returns straight back.
///
/// Every way goes through `begin_turn` and `end_turn_by_yielding`.
#ifndef FW_SCHEDULER_H
#define FW_SCHEDULER_H

#include "state.h"

/// Visits everything that waited for this update. The caller has entered a site for the runner.
void fw__run_due(fw_runner *runner);

/// Likewise runs what has been woken, until nothing is.
void fw__run_woken(fw_runner *runner);

/// Runs a new coroutine to its first wait, inside the call that starts it.
void fw__run_eagerly(fw_coroutine *coro);

/// What every coroutine's stack begins with. It never returns.
void fw__run_body(void);

/// `fw_suspend` for a body that has just begun to await a child.
fw_status fw__suspend_for_child(void);

#endif
