/// Which runner is a thread's active one, and which takes its place when it is destroyed.
#ifndef FW_ACTIVE_H
#define FW_ACTIVE_H

#include "state.h"

/// Counts a new runner among those that exist.
void fw__remember_runner(fw_runner *runner);

/// Wherever this thread has `runner` as its active one, puts back the one that was active before.
void fw__forget_runner(fw_runner *runner);

#endif
