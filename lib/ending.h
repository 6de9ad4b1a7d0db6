/// How a coroutine ends, and when its parts are given back. Any callback on the way may stop any
/// other coroutine, so progress is kept in the frames, where a nested stop can carry it on.
#ifndef FW_ENDING_H
#define FW_ENDING_H

#include "runner.h"

/// Ends a frame that is alive: its children, its cleanups, its hooks, then those waiting for it.
void fw__end(fw_frame *frame, fw_status status);

/// Whether ending a frame that is alive would call nothing and leave nothing behind.
static inline bool ends_quietly(const fw_runner *runner, const fw_frame *frame) {
    const fw_frame_type *type = frame->type;
    return !(frame->newest_child || frame->newest_cleanup || frame->newest_allocation ||
             frame->wakers || frame->first_watch || frame->error || frame->wait || frame->kept ||
             frame->pins || type->final_suspend || type->destroy || runner->registrars);
}

/// The short way to end and destroy such a frame as it returns.
static ALWAYS_INLINE void end_quietly(fw_runner *runner, fw_frame *frame) {
    runner->running--;
    frame_unlink(frame);
    slots_free(&runner->slots, frame->handle);
    frame_release_stack(runner->stacks, frame);
    frame_free(runner, frame);
}

/// Does whatever it takes for a frame to leave its owner or group, and drops its outcome.
void fw__dismiss(fw_frame *frame);

/// Gives up a fork's own claim on its outcome.
void fw__drop_outcome(fw_frame *frame);

/// Gives back whatever an ended frame no longer needs, up to the frame itself.
void fw__reclaim(fw_frame *frame);

/// Keeps the frame's memory, its stack and what `fw_alloc` gave it, however it may end meanwhile.
static inline void pin(fw_frame *frame) {
    frame->pins++;
}

static inline void unpin(fw_frame *frame) {
    frame->pins--;
    if (frame->phase >= PHASE_ENDED) fw__reclaim(frame);
}

#endif
