/// An array that grows to cover any index that it is asked for. New items are zeroed.
#ifndef FW_ARRAY_H
#define FW_ARRAY_H

#include <framewise/core/runner.h>

#include <string.h>

/// All zero is an empty one. Every call must give it the same item size and allocator.
typedef struct fw_array {
    void *items;
    size_t count;
} fw_array;

static inline void array_free(fw_array *array, size_t item_size, fw_allocator allocator) {
    if (array->items) allocator.deallocate(allocator.user, array->items, array->count * item_size);
}

/// The item at `index`, or NULL if there is no memory. The other items may move.
static inline void *array_cover(fw_array *array, size_t item_size, size_t index,
                                fw_allocator allocator) {
    if (index >= array->count) {
        if (index > SIZE_MAX / item_size / 4) return NULL;
        size_t count = index + index / 2 + 16, kept = array->count * item_size;
        char *items = allocator.allocate(allocator.user, count * item_size);
        if (!items) return NULL;
        if (kept) memcpy(items, array->items, kept);
        memset(items + kept, 0, count * item_size - kept);
        array_free(array, item_size, allocator);
        *array = (fw_array){items, count};
    }
    return (char *)array->items + index * item_size;
}

#endif
