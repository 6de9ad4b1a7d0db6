/// What a coroutine leaves for its end: cleanups to run, and memory to give back.
#ifndef FW_CLEANUP_H
#define FW_CLEANUP_H

#include "frame.h"

/// Removes the newest cleanup and runs it. The frame must be pinned or executing.
void fw__run_newest_cleanup(fw_frame *frame);

void fw__free_allocations(fw_frame *frame);

#endif
