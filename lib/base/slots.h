/// The generational slot map, which turns a handle into a coroutine by an index and a compare.
/// Slots lie in pages, so none ever moves.
#ifndef FW_SLOTS_H
#define FW_SLOTS_H

#include "hints.h"
#include "memory.h"

#include <framewise/detail/core.h>

enum { SLOTS_PER_PAGE = 256 };

typedef struct slot {
    fw_coroutine *coro;  ///< NULL if free or retired.
    uint32_t generation; ///< Of its coroutine or, if it is free, of the next to take it.
    uint32_t next_free;  ///< A retired slot names itself.
} slot;

typedef struct slot_map {
    fw_array pages; ///< Of pointers to them.
    uint32_t page_count;
    uint32_t count;    ///< Slots that have ever been taken.
    uint32_t inserted; ///< Slots from here up to `count` are *staged*: added in this update.
    uint32_t first_free, free_count, retired_count;
} slot_map;

static inline slot *slots_at(const slot_map *map, uint32_t index) {
    return &((slot **)map->pages.items)[index / SLOTS_PER_PAGE][index % SLOTS_PER_PAGE];
}

/// NULL for a stale or made-up handle.
static inline fw_coroutine *slots_find(const slot_map *map, fw_handle handle) {
    if (fw_handle_index(handle) >= map->count) return NULL;
    const slot *found = slots_at(map, fw_handle_index(handle));
    return found->generation == fw_handle_generation(handle) ? found->coro : NULL;
}

/// Makes sure that `slots_take` has a slot to give. Returns false if there is no memory.
static inline bool slots_reserve(slot_map *map, const fw_allocator *allocator) {
    if (USUALLY(map->free_count > 0) || map->count < map->page_count * SLOTS_PER_PAGE) return true;
    if (map->page_count == UINT32_MAX / SLOTS_PER_PAGE) return false;
    slot **page = (slot **)array_cover(&map->pages, sizeof(slot *), map->page_count, *allocator);
    if (!page) return false;
    *page = allocate(*allocator, SLOTS_PER_PAGE * sizeof(slot));
    map->page_count += *page != NULL;
    return *page != NULL;
}

static inline void slots_destroy(slot_map *map, fw_allocator allocator) {
    for (uint32_t i = 0; i < map->page_count; i++) {
        deallocate(allocator, ((slot **)map->pages.items)[i], SLOTS_PER_PAGE * sizeof(slot));
    }
    array_free(&map->pages, sizeof(slot *), allocator);
}

/// Takes the slot freed last, or else a new one. A new one is staged if `stage`, and also if it
/// comes after others that are.
static inline fw_handle slots_take(slot_map *map, fw_coroutine *coro, bool stage) {
    uint32_t index = map->first_free;
    if (USUALLY(map->free_count > 0)) {
        map->first_free = slots_at(map, index)->next_free;
        map->free_count--;
    } else {
        if (!stage && map->inserted == map->count) map->inserted++;
        index = map->count++;
        slots_at(map, index)->generation = 1;
    }
    slot *taken = slots_at(map, index);
    taken->coro = coro;
    return (fw_handle){(uint64_t)taken->generation << 32 | index};
}

static inline void slots_free(slot_map *map, fw_handle handle) {
    uint32_t index = fw_handle_index(handle);
    slot *freed = slots_at(map, index);
    freed->coro = NULL;
    // Retire the slot: a wrapped generation would revive old handles.
    if (RARELY(freed->generation == UINT32_MAX)) {
        freed->next_free = index;
        map->retired_count++;
        return;
    }
    freed->generation++;
    freed->next_free = map->first_free;
    map->first_free = index;
    map->free_count++;
}

#endif
