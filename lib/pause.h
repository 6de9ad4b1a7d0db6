/// Pausing. A paused frame stays where it is in the run queue. Only when its turn comes is it
/// taken out and held, and resuming puts back just those.
#ifndef FW_PAUSE_H
#define FW_PAUSE_H

#include "runner.h"

/// The nearest paused group, from this one outwards, or NULL.
fw_group *fw__paused_by(fw_group *group);

static inline bool is_paused(const fw_frame *frame) {
    if (frame->held_back) return true;
    return frame_runner(frame)->paused_groups > 0 && fw__paused_by(frame->group);
}

/// Keeps a paused frame, which is in no list, until it is resumed.
void fw__hold(fw_frame *frame, frame_place place);

#endif
