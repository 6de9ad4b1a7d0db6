/// What a coroutine leaves for its end: the cleanups of `fw_defer`, and the memory of `fw_alloc`.
/// Each is a list in the coroutine, newest first. This file adds to them, and ending.c says when
/// they are run and given back. A group has cleanups too, which stop.c runs.
#ifndef FW_CLEANUP_H
#define FW_CLEANUP_H

#include "state.h"

/// Whether a cleanup can run now. One from `fw_defer_teardown` waits while the step is running.
bool fw__may_run_cleanup(const fw_coroutine *coro);

/// Removes the newest cleanup and runs it. The coroutine must be pinned or executing.
void fw__run_newest_cleanup(fw_coroutine *coro);

void fw__free_allocations(fw_coroutine *coro);

/// Runs the newest of a group's cleanups. The group must have one, and be retained.
void fw__run_group_cleanup(fw_group *group);

#endif
