/// Pausing a coroutine or a group. A paused frame stays where it is in the run queue, so a pause
/// touches no queue. Only when its turn comes does the scheduler take it out and *bench* it, and
/// resuming puts back just the benched. Pausing a coroutine also freezes its wait; a paused scope
/// stops its clocks instead.
#ifndef FW_PAUSE_H
#define FW_PAUSE_H

#include "site.h"

/// The nearest paused group, from this one outwards, or NULL.
fw_group *fw__paused_by(fw_group *group);

static inline bool is_paused(const fw_frame *frame) {
    if (frame->under_pause) return true;
    return frame_runner(frame)->paused_groups > 0 && fw__paused_by(frame->group);
}

/// Tells the frame's wait, if it measures time, whether `fw_pause` holds the frame.
static inline void tell_wait_of_pause(const fw_frame *frame) {
    wait_record *wait = frame->wait;
    if (wait && wait->type->freeze) wait->type->freeze(wait->state, frame->under_pause);
}

/// Keeps a paused frame, which is in no list, until it is resumed.
void fw__bench(fw_frame *frame, bool was_woken);

/// Queues a frame for the next update that has not just been found free of pauses.
static inline void queue_unchecked(fw_runner *runner, fw_frame *frame) {
    queue_for_next_update(&runner->queue, frame);
    if (RARELY(runner->paused_groups > 0) && fw__paused_by(frame->group)) {
        check_due_frames_for_pauses(runner);
    }
}

#endif
