/// Every wait but the plain yield is a record: a type that can finish or undo it, and its state.
/// Bodies and steps set one up by the same code, which returns the fw_step to take.
#ifndef FW_WAIT_H
#define FW_WAIT_H

#include "site.h"

typedef struct wait_record {
    const fw_wait_type *type;
    fw_frame *frame;
    size_t size;
    bool passes_on; ///< If it finishes with FW_FAILED or FW_STOPPED, the frame ends that way.
    FW_ALIGNED_ unsigned char state[];
} wait_record;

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

#endif
