/// The timers of one clock, in the order of their deadlines. It is a four-way heap in an array,
/// whose cells carry a rough deadline so that ordering them seldom touches a timer. A timer that
/// has the same deadline as the one added just before it takes no cell, but follows that one in a
/// *run*. So a crowd that waits for the same time in the same update costs nothing to order.
#ifndef FRAMEWISE_TIMER_QUEUE_H
#define FRAMEWISE_TIMER_QUEUE_H

#include "../../base/hints.h"
#include "../support/heap.h"

/// An entry in a queue: a timer, or a *proxy*, which stands for an inner clock's earliest timer.
typedef struct fw_queued {
    /// First, for casts. The key is when it is due. `next` and `previous` link its run.
    fw_heap_entry entry;
    uint32_t cell; ///< From 1, if it heads a run. Otherwise 0.
    bool is_proxy;
} fw_queued;

typedef struct fw_timer_cell {
    int64_t rough_key; ///< It rises with the timer's key, but may be equal where that is not.
    fw_queued *timer;
} fw_timer_cell;

enum { FW_INLINE_TIMERS = 4 };

/// A queue points into itself, so it must not be moved.
typedef struct fw_timer_queue {
    fw_timer_cell *cells;
    uint32_t count, capacity;
    /// How many cells are reserved. Each timer and proxy has one for its whole life, so adding it
    /// to the queue never fails.
    uint32_t promised;
    uint32_t fetched_in; ///< Names the frame for which its waiters have been fetched ahead.
    fw_queued *latest;   ///< The one added last, or NULL if that has been removed.
    fw_timer_cell inline_cells[FW_INLINE_TIMERS];
} fw_timer_queue;

void fw__timers_init(fw_timer_queue *queue);
void fw__timers_free(fw_timer_queue *queue, const fw_runner *owner);
bool fw__timers_grow(fw_timer_queue *queue, const fw_runner *owner);

/// Makes room to reserve one or two more cells. Returns false if there is no memory.
static inline bool fw__timers_reserve(fw_timer_queue *queue, uint32_t more,
                                      const fw_runner *owner) {
    return queue->promised + more <= queue->capacity || fw__timers_grow(queue, owner);
}

/// A cell must have been reserved for the timer.
void fw__timers_add(fw_timer_queue *queue, fw_queued *timer);

/// Takes out a timer that is in this queue. One that is in no queue is ignored.
void fw__timers_remove(fw_timer_queue *queue, fw_queued *timer);

/// The earliest, or NULL.
static inline fw_queued *fw__timers_first(const fw_timer_queue *queue) {
    return queue->count > 0 ? queue->cells[0].timer : NULL;
}

/// Lists the timers that head a run and are due by `limit`, roughly, and starts to fetch them. They
/// come in no order, and `most` of them at most. Returns their number.
size_t fw__timers_list_due(const fw_timer_queue *queue, fw_sum limit, fw_queued **list,
                           size_t most);

#endif
