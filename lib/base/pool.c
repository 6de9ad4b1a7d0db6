#include "pool.h"

#include <framewise/detail/core.h>

enum { FIRST_CHUNK = 4 * 1024, LARGEST_CHUNK = 256 * 1024 };

typedef struct pool_chunk {
    struct pool_chunk *older;
    size_t size;
} pool_chunk;

/// The first aligned address beyond `address`. In WebAssembly, malloc aligns to 8 only.
static char *aligned_beyond(char *address) {
    return address + (POOL_ALIGNMENT - (uintptr_t)address % POOL_ALIGNMENT);
}

static bool is_kept(const pool *self, size_t size) {
    return self->limit > 0 && size <= POOL_LIMIT;
}

static size_t pool_class(size_t size) {
    if (size <= POOL_FINE_LIMIT) return pool_round(size) / POOL_ALIGNMENT;
    size_t class_index = POOL_FINE_LIMIT / POOL_ALIGNMENT;
    for (size_t fits = POOL_FINE_LIMIT; fits < size; fits *= 2) class_index++;
    return class_index;
}

static size_t class_size(size_t size) {
    if (size <= POOL_FINE_LIMIT) return pool_round(size);
    return (size_t)POOL_FINE_LIMIT << (pool_class(size) - POOL_FINE_LIMIT / POOL_ALIGNMENT);
}

static bool add_chunk(pool *self, size_t needed) {
    size_t size = self->newest_chunk ? self->newest_chunk->size : FIRST_CHUNK / 2;
    if (size < LARGEST_CHUNK) size *= 2;
    while (size < needed + sizeof(pool_chunk) + POOL_ALIGNMENT) size *= 2;

    pool_chunk *chunk = allocate(self->allocator, size);
    if (!chunk) return false;
    *chunk = (pool_chunk){.older = self->newest_chunk, .size = size};
    self->newest_chunk = chunk;
    self->unused = aligned_beyond((char *)(chunk + 1));
    self->unused_size = (size_t)((char *)chunk + size - self->unused);
    return true;
}

/// The byte before a large block says how far it was moved to align it.
static void *take_large(pool *self, size_t size) {
    if (FW_HAS_REWIND_ && self->is_in_arena) return allocate(self->allocator, size);
    if (size > SIZE_MAX / 2) return NULL;
    char *memory = allocate(self->allocator, size + POOL_ALIGNMENT);
    if (!memory) return NULL;
    char *block = aligned_beyond(memory);
    block[-1] = (char)(block - memory);
    return block;
}

void fw__pool_give_back_any(pool *self, void *block, size_t size) {
    if (is_kept(self, size)) {
        pool_keep(&self->free[pool_class(size)], block);
        return;
    }
    if (FW_HAS_REWIND_ && self->is_in_arena) {
        deallocate(self->allocator, block, size);
        return;
    }
    char *aligned = block;
    deallocate(self->allocator, aligned - aligned[-1], size + POOL_ALIGNMENT);
}

void *fw__pool_take_any(pool *self, size_t size) {
    if (!is_kept(self, size)) return take_large(self, size);
    pool_block **first = &self->free[pool_class(size)], *kept = *first;
    if (kept) {
        *first = kept->next;
        return kept;
    }
    size_t needed = class_size(size);
    if (needed > self->unused_size && !add_chunk(self, needed)) return NULL;
    char *block = self->unused;
    self->unused += needed;
    self->unused_size -= needed;
    return block;
}

void fw__pool_destroy(pool *self) {
    while (self->newest_chunk) {
        pool_chunk *chunk = self->newest_chunk;
        self->newest_chunk = chunk->older;
        deallocate(self->allocator, chunk, chunk->size);
    }
}
