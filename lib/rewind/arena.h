/// The *arena*: the allocator behind a rewindable runner's state memory. It takes large *chunks*
/// from the host's allocator, and neither moves nor frees one while it lives. So a checkpoint can
/// copy the used part of each chunk, and put it back at the same address.
///
///     a chunk:  [ arena_chunk ... used ][ header | block ][ header | block ] ... unused
///
/// Small blocks are cut one after another from a shared chunk, and freed ones are kept in lists by
/// size. A large block has a chunk to itself, which is not copied while it is free.
#ifndef FW_ARENA_H
#define FW_ARENA_H

#include "../base/memory.h"

/// They are unlikely numbers, so that a pointer to anything else is noticed.
typedef enum block_kind {
    BLOCK_FREE = 0x5EED0F4E,
    BLOCK_OF_LIBRARY, ///< The arena lasts, beyond its runner, until the last of these is freed.
    BLOCK_OF_PROGRAM, ///< From `fw_state_alloc`.
} block_kind;

typedef struct block_header {
    uint32_t size; ///< As it was asked for.
    uint32_t kind;
} block_header;

typedef struct arena_chunk {
    struct arena_chunk *next; ///< A newer one.
    void *memory;             ///< What the host's allocator gave.
    size_t capacity;
    bool is_for_one_block;
    /// Of `bytes`. A checkpoint copies from here on. Being 8 bytes long, this puts each block,
    /// which follows a header, at a multiple of 16.
    FW_ALIGNED_ uint64_t used;
    unsigned char bytes[];
} arena_chunk;

enum { ARENA_CLASSES = 161 };

/// What a checkpoint holds of the arena, besides its chunks.
typedef struct arena_state {
    arena_chunk *shared; ///< The chunk that small blocks are being cut from, or NULL.
    size_t holds;        ///< The library's blocks, and one for the runner.
    void *free[ARENA_CLASSES];
} arena_state;

typedef struct arena {
    arena_state state;
    fw_allocator host;
    arena_chunk *first;
    size_t next_capacity; ///< Of a shared chunk.
    bool is_checked;      ///< ASan or Valgrind is watching.
} arena;

/// An arena with one hold on it, or NULL if there is no memory.
arena *fw__arena_create(fw_allocator host);

/// Takes off one hold, and frees the arena if that was the last.
void fw__arena_let_go(arena *self);

/// The allocator of the library's blocks.
fw_allocator fw__arena_allocator(arena *self);

/// Returns `size` bytes, aligned to 16 and not cleared; or NULL.
void *fw__arena_take(arena *self, size_t size, block_kind kind);
void fw__arena_give_back(arena *self, void *block);

static inline block_header *header_of_block(const void *block) {
    return (block_header *)block - 1;
}

/// The chunk whose used part has that address in it, or NULL.
arena_chunk *fw__arena_chunk_of(const arena *self, const void *address);

/// The block after `block` in the chunk, free or not, or for NULL its first. NULL at the end.
void *fw__arena_next_block(const arena *self, arena_chunk *chunk, void *block);

/// Around a restore. The first empties every chunk, so that those which the checkpoint knows
/// nothing of stay empty. The second tells a memory checker which blocks are in use now.
void fw__arena_begin_restore(arena *self);
void fw__arena_finish_restore(arena *self);

/// `memcpy`, which reads even what a memory checker forbids: free blocks, and a stack's red zones.
void fw__copy_unchecked(void *to, const void *from, size_t size);

#endif
