/// Waits. Every wait but the plain yield is a record: a type that can finish or undo it, and its
/// state. Bodies and steps set one up by the same code, which gives the `fw_step` to take. A step
/// returns that to the scheduler, and a body passes it to `fw_suspend`. The calls by which a body
/// or a step says that it has ended are here too, since they leave by the same door.
#ifndef FW_WAIT_H
#define FW_WAIT_H

#include "site.h"

static inline wait_record *wait_of(const void *state) {
    return CONTAINER_OF(state, wait_record, state);
}

/// The state of the frame's wait if it is of that type, or NULL.
static inline void *wait_state(const fw_frame *frame, const fw_wait_type *type) {
    return frame->wait && frame->wait->type == type ? frame->wait->state : NULL;
}

/// `fw_wait_begin` for any frame that has no wait.
void *fw__begin_wait(fw_frame *frame, const fw_wait_type *type, size_t size);

/// Disposes of the frame's wait, and of any wake that it has had.
void fw__end_wait(fw_frame *frame);

/// Wakes a frame that sleeps in a wait. One that is `urgent` runs before anything else.
void fw__wake(fw_frame *frame, bool urgent);

/// If the caller is a body, fails it for want of memory in `call`, and does not return.
void fw__fail_body_for_memory(const char *call);

#endif
