/// What a frame type decides about a coroutine's result, and the `fw_frame_` calls by which a type
/// or a program reads a coroutine. start.c makes coroutines and ending.c destroys them.
#ifndef FW_FRAME_H
#define FW_FRAME_H

#include "state.h"

#include <string.h>

static inline const fw_frame_type *task_type(const fw_task *task) {
    return task->type_ ? task->type_ : &fw_default_frame;
}

/// Whether the runner keeps the result, or leaves that to the type alone.
static inline bool runner_stores_result(const fw_frame_type *type) {
    return !type->return_value || !type->get;
}

/// The size of what a receiver gets.
static inline size_t received_size(const fw_frame_type *type, size_t result_size) {
    return type->get && type->result_size ? type->result_size : result_size;
}

/// `memmove`, with no call for the usual sizes.
static inline void copy_result(void *to, const void *from, size_t size) {
    if (size == sizeof(uint32_t)) {
        memmove(to, from, sizeof(uint32_t));
    } else if (size == sizeof(uint64_t)) {
        memmove(to, from, sizeof(uint64_t));
    } else {
        memmove(to, from, size);
    }
}

/// Takes the value that a body or a step returns.
void fw__coro_store_result(fw_coroutine *coro, const void *value, size_t size);

#endif
