#include "queue.h"

enum { FIRST_CAPACITY = 64, MAX_CAPACITY = 1 << 28 };

// `stackless` keeps the overflow handler from looking for a stack. `suspended` is prefetched.
const fw_coroutine fw__queue_gap = {.under_pause = true, .stackless = true, .suspended = QUEUE_GAP};

void fw__queue_init(run_queue *queue) {
    *queue = (run_queue){0};
    list_init(&queue->urgent);
    list_init(&queue->woken);
    list_init(&queue->aside);
    list_init(&queue->last);
    list_init(&queue->overdue);
}

/// The two arrays are the halves of one block, and trade places in each update.
static void free_arrays(run_queue *queue, const fw_allocator *allocator) {
    fw_coroutine **block = queue->due < queue->next ? queue->due : queue->next;
    deallocate(*allocator, block, 2 * sizeof(fw_coroutine *) * queue->capacity);
}

void fw__queue_destroy(run_queue *queue, const fw_allocator *allocator) {
    if (queue->capacity > 0) free_arrays(queue, allocator);
}

static void close_gaps(run_queue *queue) {
    uint32_t count = queue->next_count, floor = queue->floor;
    queue->next_count = queue->next_gaps = 0;
    queue->closings++;
    for (uint32_t i = 0; i < count; i++) {
        if (queue->next[i] != QUEUE_GAP) queue_for_next_update(queue, queue->next[i]);
        if (i < floor) queue->floor = queue->next_count;
    }
}

static bool grow_queue(run_queue *queue, const fw_allocator *allocator) {
    if (queue->capacity == MAX_CAPACITY) return false;
    uint32_t capacity = queue->capacity ? queue->capacity * 2 : FIRST_CAPACITY;
    fw_coroutine **block = allocate(*allocator, 2 * sizeof(fw_coroutine *) * capacity);
    if (!block) return false;
    for (uint32_t i = 0; i < queue->due_count; i++) block[i] = queue->due[i];
    for (uint32_t i = 0; i < queue->next_count; i++) block[capacity + i] = queue->next[i];
    fw__queue_destroy(queue, allocator);
    queue->due = block;
    queue->next = block + capacity;
    queue->capacity = capacity;
    return true;
}

bool fw__queue_make_room(run_queue *queue, size_t running, const fw_allocator *allocator) {
    // Closing a few gaps at every start would be quadratic.
    if (running >= queue->capacity - queue->capacity / 4) return grow_queue(queue, allocator);
    close_gaps(queue);
    return true;
}

void fw__queue_keep_room(run_queue *queue, size_t running, const fw_allocator *allocator) {
    if (running + queue->next_gaps <= queue->capacity) return;
    // Growing only makes this rarer, so a failure to grow does no harm.
    (void)fw__queue_make_room(queue, running, allocator);
    close_gaps(queue);
}

void fw__queue_advance(run_queue *queue) {
    fw_coroutine **spent = queue->due;
    queue->due = queue->next;
    queue->due_count = queue->next_count;
    queue->next = spent;
    queue->cursor = queue->next_count = queue->next_gaps = 0;
}

void fw__queue_advance_focus(run_queue *queue) {
    uint32_t count = queue->next_count;
    queue->next_count = queue->floor;
    queue->cursor = queue->due_count = 0;
    for (uint32_t i = queue->floor; i < count; i++) {
        fw_coroutine *coro = queue->next[i];
        if (coro == QUEUE_GAP) {
            queue->next_gaps--;
        } else if (is_in_focus(queue, coro)) {
            coro->position = queue->due_count;
            queue->due[queue->due_count++] = coro;
        } else {
            queue_for_next_update(queue, coro);
        }
    }
    queue->floor = queue->next_count;
}

static void move_first(list_node *from, list_node *to) {
    list_append(to, &pop_coro(from)->node);
}

/// A merge sort, since it must not allocate. It recurses to the logarithm of the length.
void fw__sort_coros(list_node *list) {
    if (list->next == list->previous) return;
    list_node halves[2];
    list_init(&halves[0]);
    list_init(&halves[1]);
    for (int side = 0; !list_is_empty(list); side = !side) move_first(list, &halves[side]);
    fw__sort_coros(&halves[0]);
    fw__sort_coros(&halves[1]);

    while (!list_is_empty(&halves[0]) && !list_is_empty(&halves[1])) {
        int side = first_coro(&halves[1])->order < first_coro(&halves[0])->order;
        move_first(&halves[side], list);
    }
    for (int side = 0; side < 2; side++) list_append_all(list, &halves[side]);
}
