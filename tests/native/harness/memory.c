// The allocator of every test's runner.
#include "checkers.h"
#include "internal.h"

#include <stdlib.h>

enum { JUNK = 0xA5 };

typedef union header {
    size_t size;
    FW_MAX_ALIGN_ alignment;
    char on_any_compiler[16];
} header;

memory_counts memory;
static size_t left_to_grant, left_to_refuse;

void refuse_memory(size_t granted, size_t refused) {
    left_to_grant = granted;
    left_to_refuse = refused;
}

bool can_warm_up(void) {
    if (HEAP_IS_CHECKED) skip("nothing is pooled under a memory checker");
    return !HEAP_IS_CHECKED;
}

bool should_refuse(void) {
    if (left_to_refuse == 0) return false;
    if (left_to_grant > 0) {
        left_to_grant--;
        return false;
    }
    left_to_refuse--;
    memory.refused++;
    return true;
}

static void *allocate(void *user, size_t size) {
    (void)user;
    memory.requests++;
    if (should_refuse() || size > SIZE_MAX / 4) return NULL;
    header *block = real_malloc(sizeof *block + size);
    if (!block) return NULL;
    block->size = size;
    memory.blocks++;
    memory.bytes += size;
    return memset(block + 1, JUNK, size);
}

static void deallocate(void *user, void *pointer, size_t size) {
    (void)user;
    header *block = (header *)pointer - 1;
    if (block->size != size) fail(HERE, "%zu bytes were given back as %zu", block->size, size);
    memory.blocks--;
    memory.bytes -= block->size;
    // Through a pointer, or the compiler drops the fill as a store that nothing may read.
    static void *(*volatile fill)(void *, int, size_t) = memset;
    fill(pointer, JUNK, block->size);
    free(block);
}

fw_allocator counting_allocator(void) {
    return (fw_allocator){allocate, deallocate, NULL};
}
