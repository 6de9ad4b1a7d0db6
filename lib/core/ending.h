/// How a coroutine ends, and when its parts are given back. This file alone moves a frame from one
/// phase to the next.
///
/// Any callback on the way may stop any other coroutine, its own ancestors included. So ending is a
/// loop whose progress is kept in the frames, where a nested stop can carry it on. A call that
/// needs a frame to outlast such surprises *pins* it, and the last `unpin` gives it back.
#ifndef FW_ENDING_H
#define FW_ENDING_H

#include "tree.h"

/// Ends a frame that is alive: its children, its cleanups, its hooks, then those waiting for it.
void fw__end(fw_frame *frame, fw_status status);

/// Only the first step of that, which calls nothing: the frame is no longer running, and leaves the
/// run queue. It must be pinned, and `fw__dismiss` does the rest.
void fw__stop_counting(fw_frame *frame, fw_status status);

/// Does the rest of ending a coroutine whose step has called `fw_step_end_children`, and is over.
void fw__end_after_step(fw_frame *frame);

/// Whether the coroutine has anything to see to as it ends, other than telling its watches.
static inline bool has_belongings(const fw_frame *frame) {
    uintptr_t any = 0;
    for (size_t at = 0; at < sizeof frame->own; at += sizeof any) {
        uintptr_t word;
        memcpy(&word, (const char *)&frame->own + at, sizeof word);
        if (at != offsetof(belongings, first_watch)) any |= word;
    }
    return any != 0;
}

/// Whether ending a frame that is alive would call nothing and leave nothing behind, but for its
/// watches.
static inline bool only_watches_mind_the_end(const fw_runner *runner, const fw_frame *frame) {
    return !(has_belongings(frame) || frame->wait || frame->kept || frame->ends_in_full ||
             frame->pins || runner->lifetime_hooks);
}

static inline bool ends_quietly(const fw_runner *runner, const fw_frame *frame) {
    return !frame->own.first_watch && only_watches_mind_the_end(runner, frame);
}

/// Gives back the stack, if there is one. Nothing may be running on it.
static inline void frame_release_stack(stack_pool *stacks, fw_frame *frame) {
    if (frame->stackless || !frame_fiber(frame)->stack) return;
    fiber *own = frame_fiber(frame);
    context_discard(own->stack, frame->suspended);
    fw__stack_give_back(stacks, own->stack);
    own->stack = NULL;
}

/// The short way to end and destroy a frame that `ends_quietly`, as it returns.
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

/// Counts one of an ended frame's `receipts` less. The frame may be gone afterwards.
void fw__drop_receipt(fw_frame *frame);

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
