/// What a coroutine leaves for its end: the cleanups of `fw_defer`, and the memory of `fw_alloc`.
/// Each is a list in the frame, newest first. This file adds to them, and ending.c says when they
/// are run and given back. A group has cleanups too, which stop.c runs.
#ifndef FW_CLEANUP_H
#define FW_CLEANUP_H

#include "state.h"

/// Removes the newest cleanup and runs it. The frame must be pinned or executing.
void fw__run_newest_cleanup(fw_frame *frame);

void fw__free_allocations(fw_frame *frame);

/// The cleanups of several groups, in the order in which they are to run.
typedef struct cleanup_line {
    struct cleanup *first, **end;
} cleanup_line;

/// Moves a group's cleanups to the end of the line.
void fw__line_up_cleanups(fw_group *group, cleanup_line *line);

/// Removes the first of a list of groups' cleanups, and runs it as a hook.
void fw__run_group_cleanup(fw_runner *runner, struct cleanup **first);

#endif
