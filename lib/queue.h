/// The run queue, which alone decides order. A sleeping coroutine is in none of its parts.
#ifndef FW_QUEUE_H
#define FW_QUEUE_H

#include "frame.h"

typedef struct run_queue {
    /// Those that wait for a frame or on a predicate, in the order they began to: `due` for this
    /// update and `next` for the one after. They are arrays so that the runner can fetch ahead.
    /// One that ends leaves a QUEUE_GAP behind.
    fw_frame **due, **next;
    uint32_t cursor, due_count, next_count;
    /// Below this index of `due`, a coroutine that yields may hand off straight to its successor.
    /// Whatever needs the dispatcher's attention sets it to zero.
    uint32_t handoff_limit;
    uint32_t next_gaps, capacity;

    list_node urgent;  ///< An awaited child, or its awaiter: these run before anything else.
    list_node woken;   ///< These run after all that were due.
    list_node overdue; ///< These run first in the next update.
} run_queue;

/// It is always held back, so a hand-off needs no separate test for a gap. Nothing writes to it.
extern const fw_frame fw__queue_gap;
#define QUEUE_GAP ((fw_frame *)&fw__queue_gap)

void fw__queue_init(run_queue *queue);
void fw__queue_destroy(run_queue *queue, const fw_allocator *allocator);
bool fw__queue_make_room(run_queue *queue, size_t running, const fw_allocator *allocator);

/// Makes what was next due.
void fw__queue_advance(run_queue *queue);

/// Sorts a list of frames by their `order`.
void fw__sort_frames(list_node *list);

/// Makes room for one more beside `running` coroutines, so that waiting never has to allocate.
static inline bool queue_reserve(run_queue *queue, size_t running, const fw_allocator *allocator) {
    if (USUALLY(running + queue->next_gaps < queue->capacity)) return true;
    return fw__queue_make_room(queue, running, allocator);
}

static inline void queue_for_next_update(run_queue *queue, fw_frame *frame) {
    uint32_t position = queue->next_count++;
    queue->next[position] = frame;
    frame->position = position;
    frame->place = PLACE_DUE;
}

static inline void queue_woken(run_queue *queue, fw_frame *frame) {
    frame->place = PLACE_WOKEN;
    list_append(&queue->woken, &frame->node);
}

static inline void queue_urgent(run_queue *queue, fw_frame *frame) {
    frame->place = PLACE_WOKEN;
    list_append(&queue->urgent, &frame->node);
    queue->handoff_limit = 0;
}

/// Takes a frame from wherever it stands, a list of held frames included.
static inline void queue_remove(run_queue *queue, fw_frame *frame) {
    if (frame->place == PLACE_NONE) return;
    if (frame->place != PLACE_DUE) {
        list_remove(&frame->node);
    } else if (frame->position < queue->next_count && queue->next[frame->position] == frame) {
        queue->next[frame->position] = QUEUE_GAP;
        queue->next_gaps++;
    } else {
        queue->due[frame->position] = QUEUE_GAP;
    }
    frame->place = PLACE_NONE;
}

static inline fw_frame *first_frame(const list_node *list) {
    return CONTAINER_OF(list->next, fw_frame, node);
}

/// Removes the first frame of a list that is not empty. Its `place` is the caller's to set.
static inline fw_frame *pop_frame(list_node *list) {
    fw_frame *frame = first_frame(list);
    list_remove(&frame->node);
    return frame;
}

#endif
