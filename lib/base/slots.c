#include "slots.h"

#include "pool.h"

enum { FIRST_DIRECTORY = 4, MAX_PAGES = UINT32_MAX / SLOTS_PER_PAGE };

static bool grow_directory(slot_map *map, const fw_allocator *allocator) {
    uint32_t capacity = map->page_capacity ? map->page_capacity * 2 : FIRST_DIRECTORY;
    slot **pages = allocate(*allocator, capacity * sizeof(slot *));
    if (!pages) return false;
    for (uint32_t i = 0; i < map->page_count; i++) pages[i] = map->pages[i];
    deallocate(*allocator, map->pages, map->page_capacity * sizeof(slot *));
    map->pages = pages;
    map->page_capacity = capacity;
    return true;
}

bool fw__slots_add_page(slot_map *map, const fw_allocator *allocator) {
    if (map->page_count == MAX_PAGES) return false;
    if (map->page_count == map->page_capacity && !grow_directory(map, allocator)) return false;
    slot *page = allocate(*allocator, SLOTS_PER_PAGE * sizeof(slot));
    if (!page) return false;
    map->pages[map->page_count++] = page;
    return true;
}

void fw__slots_destroy(slot_map *map, const fw_allocator *allocator) {
    for (uint32_t i = 0; i < map->page_count; i++) {
        deallocate(*allocator, map->pages[i], SLOTS_PER_PAGE * sizeof(slot));
    }
    deallocate(*allocator, map->pages, map->page_capacity * sizeof(slot *));
}
