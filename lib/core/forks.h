/// Warnings about forks that nobody joins. A fork keeps its outcome for its owner, and its failure
/// is reported only when the owner ends without it. An owner that never ends would hide that
/// failure, and gather slots, for ever.
#ifndef FW_FORKS_H
#define FW_FORKS_H

#include "state.h"

/// For a fork that has failed, and that nobody has yet joined.
void fw__note_failed_fork(fw_coroutine *fork);

/// As each update ends: warns of the failures that have been unseen for too long.
void fw__check_failed_forks(fw_runner *runner);

void fw__forget_failed_forks(fw_runner *runner);

/// After each fork: now and then warns a caller that goes on forking, and has joined very few.
void fw__count_fork(fw_runner *runner);

#endif
