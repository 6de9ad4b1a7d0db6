/// When idle stacks go back to the system.
#ifndef FW_IDLE_H
#define FW_IDLE_H

#include <stddef.h>

/// A program that ends many coroutines in one update and starts as many in the next should not pay
/// for new stacks each time. So a stack is surplus only once it has lain idle through an update,
/// or if the pool has grown to this many times its bound.
enum { IDLE_HARD_FACTOR = 16 };

typedef struct idle_stacks {
    size_t count;
    size_t fewest; ///< The lowest that `count` has been since the last trim.
    size_t bound;
} idle_stacks;

static inline void idle_take(idle_stacks *idle) {
    if (--idle->count < idle->fewest) idle->fewest = idle->count;
}

/// Returns how many stacks to release now, and counts them as gone.
static inline size_t idle_trim(idle_stacks *idle) {
    size_t surplus = idle->fewest > idle->bound ? idle->fewest - idle->bound : 0;
    size_t kept = idle->count - surplus;
    if (kept / IDLE_HARD_FACTOR > idle->bound) kept = idle->bound * IDLE_HARD_FACTOR;
    surplus = idle->count - kept;
    idle->count = idle->fewest = kept;
    return surplus;
}

#endif
