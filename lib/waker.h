/// Wakers and parking. Each waker has a record in its frame, from its making to the end of its
/// park.
#ifndef FW_WAKER_H
#define FW_WAKER_H

#include "frame.h"

/// Parks a new frame on the waker that its `initial_suspend` has made. Returns false if the frame
/// should be scheduled after all.
bool fw__park_at_start(fw_frame *frame);

/// Whether the frame began parked and has never been woken.
bool fw__is_parked_since_start(const fw_frame *frame);

/// The frame must have some.
void fw__free_wakers(fw_frame *frame);

#endif
