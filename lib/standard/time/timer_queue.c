#include "timer_queue.h"

#include "../../base/hints.h"
#include "../support/service.h"

#include <string.h>

enum { WAYS = 4, MOST_CELLS = 1 << 27 };

// Room

void fw__timers_init(fw_timer_queue *queue) {
    *queue = (fw_timer_queue){.cells = queue->inline_cells, .capacity = FW_INLINE_TIMERS};
}

void fw__timers_free(fw_timer_queue *queue, const fw_runner *owner) {
    if (queue->cells == queue->inline_cells) return;
    fw__give_back(fw_runner_allocator(owner), queue->cells, queue->capacity * sizeof *queue->cells);
}

bool fw__timers_grow(fw_timer_queue *queue, const fw_runner *owner) {
    if (queue->capacity >= MOST_CELLS) return false;
    uint32_t capacity = queue->capacity * 2;
    fw_timer_cell *cells = fw__zeroed(fw_runner_allocator(owner), capacity * sizeof *cells);
    if (!cells) return false;
    memcpy(cells, queue->cells, queue->count * sizeof *cells);
    fw__timers_free(queue, owner);
    queue->cells = cells;
    queue->capacity = capacity;
    return true;
}

// The heap

static fw_timer_cell cell_for(fw_timer *timer) {
    return (fw_timer_cell){timer->entry.key.whole + timer->entry.key.fraction, timer};
}

static inline bool is_sooner(const fw_timer_cell *a, const fw_timer_cell *b) {
    if (USUALLY(a->rounded_key != b->rounded_key)) return a->rounded_key < b->rounded_key;
    return fw__heap_precedes(&a->timer->entry, &b->timer->entry);
}

static void put_cell(fw_timer_queue *queue, uint32_t at, fw_timer_cell cell) {
    queue->cells[at] = cell;
    cell.timer->cell = at + 1;
}

/// The soonest of the siblings that begin at `first`. It adds where it might branch, since no
/// processor could predict the answers.
static uint32_t soonest_sibling(const fw_timer_queue *queue, uint32_t first) {
    const fw_timer_cell *cells = queue->cells;
    if (RARELY(first + WAYS > queue->count)) {
        uint32_t best = first;
        for (uint32_t at = first + 1; at < queue->count; at++) {
            if (is_sooner(&cells[at], &cells[best])) best = at;
        }
        return best;
    }
    uint32_t left = first + is_sooner(&cells[first + 1], &cells[first]);
    uint32_t right = first + 2 + is_sooner(&cells[first + 3], &cells[first + 2]);
    return left + ((right - left) & (0 - (uint32_t)is_sooner(&cells[right], &cells[left])));
}

/// Puts a cell where it belongs, by way of the hole at `at`.
static void fill_hole(fw_timer_queue *queue, uint32_t at, fw_timer_cell cell) {
    while (at > 0 && is_sooner(&cell, &queue->cells[(at - 1) / WAYS])) {
        put_cell(queue, at, queue->cells[(at - 1) / WAYS]);
        at = (at - 1) / WAYS;
    }
    while (at * WAYS + 1 < queue->count) {
        uint32_t child = soonest_sibling(queue, at * WAYS + 1);
        if (!is_sooner(&queue->cells[child], &cell)) break;
        put_cell(queue, at, queue->cells[child]);
        at = child;
    }
    put_cell(queue, at, cell);
}

// Runs

static bool may_follow(const fw_heap_entry *entry, const fw_heap_entry *before) {
    return entry->key.fraction == before->key.fraction && entry->key.whole == before->key.whole &&
           entry->age > before->age;
}

void fw__timers_add(fw_timer_queue *queue, fw_timer *timer) {
    if (queue->latest && may_follow(&timer->entry, &queue->latest->entry)) {
        timer->entry.previous = &queue->latest->entry;
        queue->latest->entry.next = &timer->entry;
    } else {
        fill_hole(queue, queue->count++, cell_for(timer));
    }
    queue->latest = timer;
}

void fw__timers_remove(fw_timer_queue *queue, fw_timer *timer) {
    fw_heap_entry *next = timer->entry.next, *previous = timer->entry.previous;
    uint32_t cell = timer->cell;
    timer->entry.next = timer->entry.previous = NULL;
    timer->cell = 0;
    if (timer == queue->latest) queue->latest = NULL;
    if (next) next->previous = previous;
    if (previous) previous->next = next;
    if (!cell) return;
    if (next) {
        fill_hole(queue, cell - 1, cell_for((fw_timer *)next));
    } else if (cell <= --queue->count) {
        fill_hole(queue, cell - 1, queue->cells[queue->count]);
    }
}
