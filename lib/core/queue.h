/// The run queue, which alone decides order, and alone writes a coroutine's `place`. It also keeps
/// the limit on hand-offs: a coroutine that merely yields may switch straight to the next one that
/// is due, until something happens that the scheduler has to look at.
#ifndef FW_QUEUE_H
#define FW_QUEUE_H

#include "state.h"

/// Stands in an array for a coroutine that has left. It looks paused, so hand-offs stop at it.
extern const fw_coroutine fw__queue_gap;
#define QUEUE_GAP ((fw_coroutine *)&fw__queue_gap)

void fw__queue_init(run_queue *queue);
void fw__queue_destroy(run_queue *queue, const fw_allocator *allocator);
bool fw__queue_make_room(run_queue *queue, size_t running, const fw_allocator *allocator);

/// Begins an update: the `next` array becomes the `due` array.
void fw__queue_advance(run_queue *queue);

/// The same for a frame of a skip, with only the coroutines in focus: see drive.h.
void fw__queue_advance_focus(run_queue *queue);

/// After coroutines have left `next` without ending: makes sure that they have room to come back.
void fw__queue_keep_room(run_queue *queue, size_t running, const fw_allocator *allocator);

/// Sorts a list of coroutines by their `order`.
void fw__sort_coros(list_node *list);

/// Makes room for one more beside `running` coroutines, so that waiting never has to allocate.
static inline bool queue_reserve(run_queue *queue, size_t running, const fw_allocator *allocator) {
    if (USUALLY(running + queue->next_gaps < queue->capacity)) return true;
    return fw__queue_make_room(queue, running, allocator);
}

static inline bool is_in_focus(const run_queue *queue, const fw_coroutine *coro) {
    return USUALLY(queue->focus == 0) || coro->group->focus >= queue->focus;
}

// Hand-offs

static inline void queue_allow_handoffs(run_queue *queue) {
    queue->handoff_limit = queue->due_count;
}

/// Makes the running coroutine's next yield go back to the scheduler.
static inline void queue_forbid_handoffs(run_queue *queue) {
    queue->handoff_limit = 0;
}

/// Gathers the rare reasons for extra work at each turn into one flag. Call it when one changes.
static inline void fw__review_short_ways(fw_runner *runner) {
    runner->needs_full_turns = runner->turn_hooks > 0 || runner->pause_checks > 0;
    queue_forbid_handoffs(&runner->queue);
}

/// Says that a coroutine in either array may now be in a paused group. By the end of the next
/// update it has been set aside, so a long pause costs the other coroutines nothing.
static inline void check_due_coros_for_pauses(fw_runner *runner) {
    runner->pause_checks = 2;
    fw__review_short_ways(runner);
}

/// Call it as each update begins.
static inline void count_down_pause_checks(fw_runner *runner) {
    if (runner->pause_checks > 0 && --runner->pause_checks == 0) fw__review_short_ways(runner);
}

// Moving a coroutine

static inline void queue_for_next_update(run_queue *queue, fw_coroutine *coro) {
    uint32_t position = queue->next_count++;
    queue->next[position] = coro;
    coro->position = position;
    coro->place = PLACE_DUE;
}

static inline void queue_woken(run_queue *queue, fw_coroutine *coro) {
    coro->place = PLACE_WOKEN;
    list_append(&queue->woken, &coro->node);
}

static inline void queue_urgent(run_queue *queue, fw_coroutine *coro) {
    coro->place = PLACE_WOKEN;
    list_append(&queue->urgent, &coro->node);
    queue_forbid_handoffs(queue);
}

static inline void queue_last(run_queue *queue, fw_coroutine *coro) {
    coro->place = PLACE_LAST;
    list_append(&queue->last, &coro->node);
}

static inline void queue_overdue(run_queue *queue, fw_coroutine *coro) {
    coro->place = PLACE_OVERDUE;
    list_append(&queue->overdue, &coro->node);
}

/// Keeps a coroutine that has been taken from its list until the focus changes. Its place stays.
static inline void queue_sideline(fw_group *focus, fw_coroutine *coro) {
    bool is_overdue = coro->place == PLACE_OVERDUE;
    list_append(is_overdue ? &focus->sidelined_overdue : &focus->sidelined_woken, &coro->node);
}

/// Sets a paused coroutine aside (*benches* it): in the list `bench`, or with NULL in no list.
static inline void queue_bench(list_node *bench, fw_coroutine *coro, bool was_woken) {
    coro->place = was_woken ? PLACE_BENCHED_WOKEN : PLACE_BENCHED_DUE;
    if (bench) {
        list_append(bench, &coro->node);
    } else {
        list_init(&coro->node);
    }
}

/// For a coroutine that has been taken from the front of its array or list, to have its turn.
static inline void queue_note_taken(fw_coroutine *coro) {
    coro->place = PLACE_NONE;
}

/// Takes a coroutine from wherever it stands, a bench included.
static inline void queue_remove(run_queue *queue, fw_coroutine *coro) {
    if (coro->place == PLACE_NONE) return;
    if (coro->place != PLACE_DUE) {
        list_remove(&coro->node);
    } else if (coro->position < queue->next_count && queue->next[coro->position] == coro) {
        queue->next[coro->position] = QUEUE_GAP;
        queue->next_gaps++;
    } else {
        queue->due[coro->position] = QUEUE_GAP;
    }
    coro->place = PLACE_NONE;
}

static inline fw_coroutine *first_coro(const list_node *list) {
    return CONTAINER_OF(list->next, fw_coroutine, node);
}

/// Removes the first coroutine of a list that is not empty. The caller then gives it a new place.
static inline fw_coroutine *pop_coro(list_node *list) {
    fw_coroutine *coro = first_coro(list);
    list_remove(&coro->node);
    return coro;
}

#endif
