/// The frame: all that the runner knows of one started task, in one block of its pool.
///
///     [ fw_frame ][ fiber, if it has a stack ][ arguments ][ type's state ][ result ][ name ]
#ifndef FW_FRAME_H
#define FW_FRAME_H

#include "context/context.h"
#include "list.h"
#include "pool.h"

#include <framewise/core/extend.h>
#include <framewise/core/frame.h>

/// A frame only ever moves down this list.
typedef enum frame_phase {
    PHASE_ALIVE,
    PHASE_ENDING,     ///< Its children are being stopped and its cleanups run.
    PHASE_CONCLUDING, ///< Its `finished` hooks are being called.
    PHASE_ENDED,      ///< It keeps its slot for as long as somebody has a claim on its outcome.
    PHASE_GONE,       ///< Its slot is free. The memory stays while a call is still using it.
} frame_phase;

/// Where in the run queue a frame stands.
typedef enum frame_place {
    PLACE_NONE,       ///< It is running, asleep or over.
    PLACE_DUE,        ///< In one of the two arrays, at `position`.
    PLACE_WOKEN,      ///< In the woken or the urgent list.
    PLACE_OVERDUE,    ///< It was held when due, and has been resumed since.
    PLACE_HELD_DUE,   ///< It came due while paused.
    PLACE_HELD_WOKEN, ///< It was woken while paused.
} frame_place;

struct fw_frame {
    const fw_frame_type *type;
    const char *name;
    void *user;
    fw_handle handle;
    fw_handle parent;
    fw_group *group; ///< Holds a reference.

    /// A frame is among its owner's children or, with no owner, its group's members: newest first.
    fw_frame *owner;
    fw_frame *newest_child;
    fw_frame *older_sibling;
    fw_frame **linked_from; ///< The pointer that leads here, or NULL once it has left.

    struct cleanup *newest_cleanup;
    struct allocation *newest_allocation;
    struct waker_table *wakers;
    fw_watch *first_watch;
    const fw_error *error;
    list_node node; ///< In a list of the run queue's, or of held frames.

    uint32_t size; ///< Of the whole block.
    uint32_t result_size;
    uint32_t wakes, wakes_pass; ///< How often it has been woken, and in which update or flush.
    uint16_t pins;              ///< Calls in progress that need the frame's memory to stay.
    uint8_t arguments_size;
    uint8_t status;      ///< An fw_status.
    bool kept : 1;       ///< A fork whose outcome has been neither joined nor dropped.
    bool paused : 1;     ///< By `fw_pause` on this very frame.
    bool handled : 1;    ///< Its error has been received or reported.
    bool holding : 1;    ///< It has ended, and its type has yet to release the outcome.
    bool warned : 1;     ///< Of the wake limit.
    bool hands_over : 1; ///< It ended in its own turn, so its awaiter runs next.

    // A resume touches only what follows, and a step the start of `storage` too.
    FW_ALIGNED_ uint8_t phase; ///< A frame_phase.
    bool held_back : 1;        ///< It or one of its owners is `paused`.
    bool stackless : 1;
    uint8_t place;  ///< A frame_place.
    bool executing; ///< Its body, its step or a callback of its wait is in progress.
    uint32_t resumes;
    union {
        uint32_t position; ///< While it is due.
        uint64_t order;    ///< When it was held or, once it has ended, when it did.
    };
    struct wait_record *wait; ///< NULL if it waits for nothing but its turn.
    union {
        fw_step (*step)(void *state); ///< If it is stackless.
        context suspended;            ///< If it is not.
    };
    FW_ALIGNED_ unsigned char storage[];
};

typedef struct fiber {
    FW_ALIGNED_ stack *stack; ///< NULL once it has gone back to the pool.
    void (*body)(void *arguments);
} fiber;

static inline bool is_alive(const fw_frame *frame) {
    return frame->phase == PHASE_ALIVE;
}

static inline fiber *frame_fiber(fw_frame *frame) {
    return (fiber *)(void *)frame->storage;
}

static inline unsigned char *frame_arguments(fw_frame *frame) {
    return frame->stackless ? frame->storage : frame->storage + sizeof(fiber);
}

static inline unsigned char *frame_state(fw_frame *frame) {
    return frame_arguments(frame) + pool_round(frame->arguments_size);
}

static inline unsigned char *frame_result(fw_frame *frame) {
    return frame_state(frame) + pool_round(frame->type->state_size);
}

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

static inline void frame_link(fw_frame *frame, fw_frame **newest) {
    frame->older_sibling = *newest;
    if (*newest) (*newest)->linked_from = &frame->older_sibling;
    *newest = frame;
    frame->linked_from = newest;
}

static inline void frame_unlink(fw_frame *frame) {
    if (!frame->linked_from) return;
    *frame->linked_from = frame->older_sibling;
    if (frame->older_sibling) frame->older_sibling->linked_from = frame->linked_from;
    frame->linked_from = NULL;
    frame->owner = NULL;
}

/// Makes the frame of a task, with its stack but in no slot or list. NULL if there is no memory.
fw_frame *fw__frame_create(fw_group *group, const fw_task *task);

/// Gives back the stack, if there is one. Nothing may be running on it.
static inline void frame_release_stack(stack_pool *stacks, fw_frame *frame) {
    if (frame->stackless || !frame_fiber(frame)->stack) return;
    fiber *own = frame_fiber(frame);
    context_discard(own->stack, frame->suspended);
    fw__stack_give_back(stacks, own->stack);
    own->stack = NULL;
}

/// Lets the type dispose of what it has stored, and frees the frame.
void fw__frame_destroy(fw_frame *frame);

/// Takes the value that a body or a step returns.
void fw__frame_store_result(fw_frame *frame, const void *value, size_t size);

#endif
