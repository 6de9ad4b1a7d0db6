#include "arena.h"

#include "../base/checkers.h"
#include "../base/pool.h"
#include "finder.h"

enum {
    FINE_STRIDES = 2048, ///< Up to here, strides go in steps of 16; from here, in 8 an octave.
    LARGEST_SHARED = 32 * 1024, ///< A longer stride gets a chunk to itself.
    FIRST_CAPACITY_OF_CHUNK = 64 * 1024,
    LAST_CAPACITY_OF_CHUNK = 4 * 1024 * 1024,
};

// Memory checkers. They see only whole chunks, unless they are told of each block.

static void (*const asan_poison)(const volatile void *, size_t) = PROGRAM_POISONS;
static void (*const asan_unpoison)(const volatile void *, size_t) = PROGRAM_UNPOISONS;

static void forbid_bytes(const arena *self, void *start, size_t size) {
    if (USUALLY(!self->is_checked)) return;
    if (asan_poison) asan_poison(start, size);
    (void)VALGRIND_MAKE_MEM_NOACCESS(start, size);
}

static void allow_bytes(const arena *self, void *start, size_t size) {
    if (USUALLY(!self->is_checked)) return;
    if (asan_unpoison) asan_unpoison(start, size);
    (void)VALGRIND_MAKE_MEM_UNDEFINED(start, size);
}

UNCHECKED_BY_ASAN void fw__copy_unchecked(void *to, const void *from, size_t size) {
    VALGRIND_DISABLE_ERROR_REPORTING;
    // Being volatile, this cannot become a call of memcpy, which ASan would check.
    const volatile unsigned char *source = from;
    for (size_t i = 0; i < size; i++) ((unsigned char *)to)[i] = source[i];
    VALGRIND_ENABLE_ERROR_REPORTING;
}

// Sizes

typedef struct size_class {
    size_t stride; ///< From one header to the next.
    size_t index;  ///< Of the free list. It means nothing for a large block.
} size_class;

static inline size_class class_of_size(const arena *self, size_t size) {
    // A checker needs a gap after each block, in which to notice an overrun.
    size_t stride = pool_round(size + sizeof(block_header) + (self->is_checked ? 16 : 0));
    if (USUALLY(stride <= FINE_STRIDES)) return (size_class){stride, stride / POOL_ALIGNMENT};
    size_t octave = FINE_STRIDES, index = FINE_STRIDES / POOL_ALIGNMENT;
    for (; stride > 2 * octave; octave *= 2) index += 8;
    size_t steps = (stride - octave - 1) / (octave / 8) + 1;
    return (size_class){octave + steps * (octave / 8), index + steps};
}

// Chunks

static size_t chunk_memory_size(size_t capacity) {
    return POOL_ALIGNMENT + sizeof(arena_chunk) + capacity;
}

/// Takes the oldest empty chunk that suits. So a replay gets the addresses of the first play.
static arena_chunk *empty_chunk(arena *self, size_t stride) {
    bool is_large = stride > LARGEST_SHARED;
    arena_chunk **link = &self->first;
    for (; *link; link = &(*link)->next) {
        arena_chunk *each = *link;
        if (each->used > 0 || each->is_for_one_block != is_large) continue;
        if (!is_large || (stride <= each->capacity && stride > each->capacity / 2)) return each;
    }
    size_t capacity = is_large ? stride : self->next_capacity;
    void *memory = allocate(self->host, chunk_memory_size(capacity));
    if (!memory) return NULL;
    if (!is_large && capacity < LAST_CAPACITY_OF_CHUNK) self->next_capacity *= 2;
    arena_chunk *added = (arena_chunk *)pool_round((uintptr_t)memory);
    *added = (arena_chunk){.memory = memory, .capacity = capacity, .is_for_one_block = is_large};
    forbid_bytes(self, added->bytes, capacity);
    fw__lock_finder();
    *link = added;
    fw__unlock_finder();
    return added;
}

arena_chunk *fw__arena_chunk_of(const arena *self, const void *address) {
    arena_chunk *each = self->first;
    while (each && (uintptr_t)address - (uintptr_t)each->bytes >= each->used) each = each->next;
    return each;
}

// Blocks

static OUT_OF_LINE void *cut_block(arena *self, size_t stride) {
    arena_chunk *chunk = stride > LARGEST_SHARED ? NULL : self->state.shared;
    if (!chunk || chunk->capacity - chunk->used < stride) chunk = empty_chunk(self, stride);
    if (!chunk) return NULL;
    if (!chunk->is_for_one_block) self->state.shared = chunk;
    unsigned char *start = chunk->bytes + chunk->used;
    chunk->used += stride;
    // No checkpoint holds these bytes, so a replay would find in them what the first play left.
    allow_bytes(self, start, stride);
    memset(start, 0, stride);
    forbid_bytes(self, start + sizeof(block_header), stride - sizeof(block_header));
    return start + sizeof(block_header);
}

void *fw__arena_take(arena *self, size_t size, block_kind kind) {
    if (size > INT32_MAX) return NULL;
    size_class sized = class_of_size(self, size);
    void **block = sized.stride > LARGEST_SHARED ? NULL : (void **)self->state.free[sized.index];
    if (block) {
        self->state.free[sized.index] = *block;
        forbid_bytes(self, (void *)block, sizeof *block);
    } else {
        block = (void **)cut_block(self, sized.stride);
        if (!block) return NULL;
    }
    *header_of_block((void *)block) = (block_header){(uint32_t)size, kind};
    allow_bytes(self, (void *)block, size);
    return (void *)block;
}

void fw__arena_give_back(arena *self, void *block) {
    block_header *header = header_of_block(block);
    size_class sized = class_of_size(self, header->size);
    header->kind = BLOCK_FREE;
    // Zeroes take no room in a checkpoint.
    if (sized.stride <= LARGEST_SHARED) memset(block, 0, header->size);
    forbid_bytes(self, block, header->size);
    if (sized.stride > LARGEST_SHARED) {
        ((arena_chunk *)(void *)((char *)header - offsetof(arena_chunk, bytes)))->used = 0;
        return;
    }
    allow_bytes(self, block, sizeof(void *));
    *(void **)block = self->state.free[sized.index];
    self->state.free[sized.index] = block;
}

void *fw__arena_next_block(const arena *self, arena_chunk *chunk, void *block) {
    unsigned char *next = chunk->bytes + sizeof(block_header);
    if (block)
        next = (unsigned char *)block + class_of_size(self, header_of_block(block)->size).stride;
    return next < chunk->bytes + chunk->used ? next : NULL;
}

// Restoring

void fw__arena_begin_restore(arena *self) {
    for (arena_chunk *each = self->first; each; each = each->next) {
        each->used = 0;
        allow_bytes(self, each->bytes, each->capacity);
    }
}

void fw__arena_finish_restore(arena *self) {
    for (arena_chunk *chunk = self->first; self->is_checked && chunk; chunk = chunk->next) {
        for (char *block = NULL; (block = fw__arena_next_block(self, chunk, block));) {
            const block_header *header = header_of_block(block);
            size_t room = class_of_size(self, header->size).stride - sizeof *header;
            size_t allowed = header->kind == BLOCK_FREE ? sizeof(void *) : header->size;
            forbid_bytes(self, block + allowed, room - allowed);
        }
        forbid_bytes(self, chunk->bytes + chunk->used, (size_t)(chunk->capacity - chunk->used));
    }
}

// The arena's life

arena *fw__arena_create(fw_allocator host) {
    arena *self = allocate(host, sizeof *self);
    if (!self) return NULL;
    *self = (arena){.state.holds = 1,
                    .host = host,
                    .next_capacity = FIRST_CAPACITY_OF_CHUNK,
                    .is_checked = HEAP_IS_CHECKED};
    return self;
}

void fw__arena_let_go(arena *self) {
    if (--self->state.holds > 0) return;
    while (self->first) {
        arena_chunk *chunk = self->first;
        self->first = chunk->next;
        allow_bytes(self, chunk->bytes, chunk->capacity);
        deallocate(self->host, chunk->memory, chunk_memory_size(chunk->capacity));
    }
    deallocate(self->host, self, sizeof *self);
}

static void *take_for_library(void *user, size_t size) {
    arena *self = user;
    void *block = fw__arena_take(self, size, BLOCK_OF_LIBRARY);
    self->state.holds += block != NULL;
    return block;
}

static void give_back_for_library(void *user, void *block, size_t size) {
    (void)size;
    fw__arena_give_back(user, block);
    fw__arena_let_go(user);
}

fw_allocator fw__arena_allocator(arena *self) {
    return (fw_allocator){take_for_library, give_back_for_library, self};
}
