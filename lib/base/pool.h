/// A runner's small blocks. Freed ones are kept by size, so a warmed-up update allocates nothing.
#ifndef FW_POOL_H
#define FW_POOL_H

#include "hints.h"
#include "memory.h"

enum {
    POOL_ALIGNMENT = 16,
    POOL_FINE_LIMIT = 1024, ///< Sizes up to here go in steps of 16, and from here on double.
    POOL_LIMIT = 64 * 1024, ///< A larger block is never kept.
    POOL_CLASSES = POOL_FINE_LIMIT / POOL_ALIGNMENT + 7,
};

typedef struct pool_block {
    struct pool_block *next;
} pool_block;

typedef struct pool {
    fw_allocator allocator;
    size_t limit; ///< POOL_FINE_LIMIT, or 0 if every block goes straight to the allocator and back.
    /// The allocator is a rewindable runner's arena, which aligns and reuses blocks by itself.
    bool is_in_arena;
    struct pool_chunk *newest_chunk;
    char *unused; ///< What is left of the newest chunk.
    size_t unused_size;
    pool_block *free[POOL_CLASSES];
} pool;

static inline size_t pool_round(size_t size) {
    return (size + POOL_ALIGNMENT - 1) & ~(size_t)(POOL_ALIGNMENT - 1);
}

void *fw__pool_take_any(pool *self, size_t size);
void fw__pool_give_back_any(pool *self, void *block, size_t size);
void fw__pool_destroy(pool *self);

/// Returns `size` bytes, at least one, aligned to 16 and not cleared; or NULL.
static inline void *pool_take(pool *self, size_t size) {
    if (RARELY(size > self->limit)) return fw__pool_take_any(self, size);
    pool_block **first = &self->free[pool_round(size) / POOL_ALIGNMENT];
    pool_block *block = *first;
    if (RARELY(!block)) return fw__pool_take_any(self, size);
    *first = block->next;
    return block;
}

static inline void pool_keep(pool_block **first, void *memory) {
    pool_block *block = memory;
    block->next = *first;
    *first = block;
}

/// `size` is the one that the block was taken with.
static inline void pool_give_back(pool *self, void *memory, size_t size) {
    if (RARELY(size > self->limit)) {
        fw__pool_give_back_any(self, memory, size);
    } else {
        pool_keep(&self->free[pool_round(size) / POOL_ALIGNMENT], memory);
    }
}

#endif
