/// Giving frames their turns. The first two calls are made from a site of the runner's own.
#ifndef FW_DISPATCH_H
#define FW_DISPATCH_H

#include "frame.h"

/// Visits everything that waited for this update.
void fw__run_due(fw_runner *runner);

/// Runs what has been woken, until nothing is.
void fw__run_woken(fw_runner *runner);

/// Runs a new frame to its first wait, inside the call that starts it.
void fw__run_eagerly(fw_frame *frame);

#endif
