/// Calling an allocator, and an array that grows to cover any index that it is asked for.
#ifndef FW_MEMORY_H
#define FW_MEMORY_H

#include <framewise/core/runner.h>

#include <string.h>

static inline void *allocate(fw_allocator allocator, size_t size) {
    return allocator.allocate(allocator.user, size);
}

static inline void *allocate_zeroed(fw_allocator allocator, size_t size) {
    void *block = allocate(allocator, size);
    return block ? memset(block, 0, size) : NULL;
}

/// NULL is ignored.
static inline void deallocate(fw_allocator allocator, void *block, size_t size) {
    if (block) allocator.deallocate(allocator.user, block, size);
}

/// All zero is an empty one. Every call must give it the same item size and allocator.
typedef struct fw_array {
    void *items;
    size_t count;
} fw_array;

static inline void array_free(fw_array *array, size_t item_size, fw_allocator allocator) {
    deallocate(allocator, array->items, array->count * item_size);
}

/// The item at `index`, or NULL if there is no memory. New items are zeroed; old ones may move.
static inline void *array_cover(fw_array *array, size_t item_size, size_t index,
                                fw_allocator allocator) {
    if (index >= array->count) {
        if (index > SIZE_MAX / item_size / 4) return NULL;
        size_t count = index + index / 2 + 16;
        void *items = allocate_zeroed(allocator, count * item_size);
        if (!items) return NULL;
        if (array->count) memcpy(items, array->items, array->count * item_size);
        array_free(array, item_size, allocator);
        *array = (fw_array){items, count};
    }
    return (char *)array->items + index * item_size;
}

#endif
