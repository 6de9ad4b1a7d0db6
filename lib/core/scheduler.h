/// The scheduler, which gives frames their turns in the order that the run queue dictates.
///
/// A full turn is `visit`: a paused frame is benched, a frame with a wait has it finished, and then
/// the body or step runs until it asks for something, which `follow` carries out. Most turns are
/// only a yield, so there is a short cut, the *hand-off*: a coroutine that yields begins the next
/// one's turn itself. Both ways go through `begin_turn` and `end_turn_by_yielding`.
#ifndef FW_SCHEDULER_H
#define FW_SCHEDULER_H

#include "state.h"

/// Visits everything that waited for this update. The caller has entered a site for the runner.
void fw__run_due(fw_runner *runner);

/// Likewise runs what has been woken, until nothing is.
void fw__run_woken(fw_runner *runner);

/// Runs a new frame to its first wait, inside the call that starts it.
void fw__run_eagerly(fw_frame *frame);

/// What every coroutine's stack begins with. It never returns.
void fw__run_body(void);

#endif
