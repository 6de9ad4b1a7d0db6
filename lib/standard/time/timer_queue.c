#include "timer_queue.h"

#include "../../base/memory.h"

#include <string.h>

enum { WAYS = 4, MOST_CELLS = 1 << 27 };

// Room

void fw__timers_init(fw_timer_queue *queue) {
    *queue = (fw_timer_queue){.cells = queue->inline_cells, .capacity = FW_INLINE_TIMERS};
}

void fw__timers_free(fw_timer_queue *queue, const fw_runner *owner) {
    if (queue->cells == queue->inline_cells) return;
    deallocate(fw_runner_allocator(owner), queue->cells, queue->capacity * sizeof *queue->cells);
}

bool fw__timers_grow(fw_timer_queue *queue, const fw_runner *owner) {
    if (queue->capacity >= MOST_CELLS) return false;
    uint32_t capacity = queue->capacity * 2;
    fw_timer_cell *cells = allocate_zeroed(fw_runner_allocator(owner), capacity * sizeof *cells);
    if (!cells) return false;
    memcpy(cells, queue->cells, queue->count * sizeof *cells);
    fw__timers_free(queue, owner);
    queue->cells = cells;
    queue->capacity = capacity;
    return true;
}

// The heap

/// The bits of a double that is not negative are in the same order as its values.
static int64_t rough(fw_sum moment) {
    double key = moment.whole + moment.fraction;
    int64_t bits = 0;
    if (key > 0) memcpy(&bits, &key, sizeof key);
    return bits;
}

static fw_timer_cell cell_for(fw_queued *timer) {
    return (fw_timer_cell){rough(timer->entry.key), timer};
}

static OUT_OF_LINE bool wins_rough_tie(const fw_queued *a, const fw_queued *b) {
    return fw__heap_precedes(&a->entry, &b->entry);
}

static inline bool is_sooner(const fw_timer_cell *a, const fw_timer_cell *b) {
    if (RARELY(a->rough_key == b->rough_key)) return wins_rough_tie(a->timer, b->timer);
    return a->rough_key < b->rough_key;
}

static inline void put_cell(fw_timer_cell *cells, size_t at, fw_timer_cell cell) {
    cells[at] = cell;
    cell.timer->cell = (uint32_t)at + 1;
}

/// The index of the soonest of the cells from `first` up to `end`.
static OUT_OF_LINE size_t soonest_of(const fw_timer_cell *cells, size_t first, size_t end) {
    for (size_t other = first + 1; other < end; other++) {
        if (is_sooner(&cells[other], &cells[first])) first = other;
    }
    return first;
}

/// The same for four, with no branch that a processor could not predict.
static inline size_t soonest_of_four(const fw_timer_cell *cells, size_t first) {
    int64_t a = cells[first].rough_key, b = cells[first + 1].rough_key;
    int64_t c = cells[first + 2].rough_key, d = cells[first + 3].rough_key;
    int64_t left = a < b ? a : b, right = c < d ? c : d;
    if (RARELY(a == b) || RARELY(c == d) || RARELY(left == right)) {
        return soonest_of(cells, first, first + WAYS);
    }
    size_t in_left = b < a, in_right = 2 + (d < c);
    return first + in_left + ((in_right - in_left) & (0 - (size_t)(right < left)));
}

/// Puts a cell in the hole at `at`, or as far above it as it belongs.
static void rise_from(fw_timer_cell *cells, size_t at, fw_timer_cell cell) {
    for (; at > 0 && is_sooner(&cell, &cells[(at - 1) / WAYS]); at = (at - 1) / WAYS) {
        put_cell(cells, at, cells[(at - 1) / WAYS]);
    }
    put_cell(cells, at, cell);
}

/// Puts a cell where it belongs, by way of the hole at `at`.
static void fill_hole(const fw_timer_queue *queue, size_t at, fw_timer_cell cell) {
    fw_timer_cell *cells = queue->cells;
    size_t count = queue->count;
    for (size_t first = at * WAYS + 1; first < count; first = at * WAYS + 1) {
        size_t child = USUALLY(first + WAYS <= count) ? soonest_of_four(cells, first)
                                                      : soonest_of(cells, first, count);
        if (!is_sooner(&cells[child], &cell)) break;
        put_cell(cells, at, cells[child]);
        at = child;
    }
    rise_from(cells, at, cell);
}

size_t fw__timers_list_due(const fw_timer_queue *queue, fw_sum limit, fw_queued **list,
                           size_t most) {
    int64_t last = rough(limit);
    size_t found = 0;
    // A walk of the tree, which passes over all that is below a cell that is not due.
    for (size_t at = 0; found < most;) {
        if (at < queue->count && queue->cells[at].rough_key <= last) {
            fetch_lines(list[found++] = queue->cells[at].timer, -1, 2);
            at = at * WAYS + 1;
            continue;
        }
        while (at > 0 && at % WAYS == 0) at = (at - 1) / WAYS;
        if (at++ == 0) break;
    }
    return found;
}

// Runs

static bool may_follow(const fw_heap_entry *entry, const fw_heap_entry *before) {
    return entry->key.fraction == before->key.fraction && entry->key.whole == before->key.whole &&
           entry->age > before->age;
}

void fw__timers_add(fw_timer_queue *queue, fw_queued *timer) {
    if (queue->latest && may_follow(&timer->entry, &queue->latest->entry)) {
        timer->entry.previous = &queue->latest->entry;
        queue->latest->entry.next = &timer->entry;
    } else {
        rise_from(queue->cells, queue->count++, cell_for(timer));
    }
    queue->latest = timer;
}

void fw__timers_remove(fw_timer_queue *queue, fw_queued *timer) {
    fw_heap_entry *next = timer->entry.next, *previous = timer->entry.previous;
    uint32_t cell = timer->cell;
    timer->entry.next = timer->entry.previous = NULL;
    timer->cell = 0;
    if (timer == queue->latest) queue->latest = NULL;
    if (next) next->previous = previous;
    if (previous) previous->next = next;
    if (!cell) return;
    if (next) {
        fill_hole(queue, cell - 1, cell_for((fw_queued *)next));
    } else if (cell <= --queue->count) {
        fill_hole(queue, cell - 1, queue->cells[queue->count]);
    }
}
