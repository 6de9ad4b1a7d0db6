/// Giving frames their turns. The calls for due and woken frames are made from a site of the
/// runner's own.
#ifndef FW_DISPATCH_H
#define FW_DISPATCH_H

#include "site.h"

/// Whether an entry of the due array can simply be run, if its runner is not `cautious`.
static inline bool needs_only_a_turn(const fw_frame *frame) {
    return !frame->wait && !frame->held_back;
}

static inline void begin_turn(fw_frame *frame) {
    frame->place = PLACE_NONE;
    frame->executing = true;
    frame->resumes++;
    fw__here.frame = frame;
}

/// Visits everything that waited for this update.
void fw__run_due(fw_runner *runner);

/// Runs what has been woken, until nothing is.
void fw__run_woken(fw_runner *runner);

/// Runs a new frame to its first wait, inside the call that starts it.
void fw__run_eagerly(fw_frame *frame);

#endif
