#include "loads.h"

#include "../support/service.h"
#include "contest.h"

#include <framewise/standard/skip.h>

#include <string.h>

/// Nobody removes a load. It names its coroutine and that one's turn, and lapses with either.
typedef struct load {
    fw_handle handle;
    uint64_t resumes;
} load;

/// What a search has noted of one slot.
typedef struct load_mark {
    uint64_t search;
    fw_handle next; ///< In the stack of those that have yet to be looked at.
} load_mark;

typedef struct loads {
    fw_service service;
    load *list;
    size_t count, capacity;

    // The search from the loads to all that depend on them.
    load_mark *marks;
    size_t mark_count;
    uint64_t search;
    fw_handle top;
    const fw_group *focus;
    bool found;
} loads;

static void release_loads(void *service) {
    loads *all = service;
    fw_allocator allocator = fw_runner_allocator(all->service.runner);
    fw__give_back(allocator, all->list, all->capacity * sizeof *all->list);
    fw__give_back(allocator, all->marks, all->mark_count * sizeof *all->marks);
}

static const fw_service_type loads_type = {.size = sizeof(loads), .release = release_loads};

static void drop_lapsed(loads *all) {
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++) {
        fw_slot_info slot;
        if (fw_inspect(all->service.runner, all->list[i].handle, &slot) &&
            slot.status == FW_PENDING && slot.resumes == all->list[i].resumes) {
            all->list[kept++] = all->list[i];
        }
    }
    all->count = kept;
}

static bool make_room_for_a_load(loads *all) {
    drop_lapsed(all);
    if (all->count < all->capacity / 2) return true;
    fw_allocator allocator = fw_runner_allocator(all->service.runner);
    size_t capacity = all->capacity ? 2 * all->capacity : 8;
    load *list = fw__zeroed(allocator, capacity * sizeof *list);
    if (!list) return false;
    if (all->count > 0) memcpy(list, all->list, all->count * sizeof *list);
    fw__give_back(allocator, all->list, all->capacity * sizeof *list);
    all->list = list;
    all->capacity = capacity;
    return true;
}

bool fw_note_load(void) {
    fw_runner *runner = fw_runner_require(__func__);
    fw_slot_info slot;
    if (!runner || !fw_inspect(runner, fw_self(), &slot)) return false;
    loads *all = fw__service_obtain(runner, &loads_type);
    if (!all || (all->count == all->capacity && !make_room_for_a_load(all))) return false;
    all->list[all->count++] = (load){slot.handle, slot.resumes};
    return true;
}

// The search

static bool reserve_marks(loads *all) {
    size_t slots = fw_inspect_runner(all->service.runner).slots;
    if (slots <= all->mark_count) return true;
    fw_allocator allocator = fw_runner_allocator(all->service.runner);
    fw__give_back(allocator, all->marks, all->mark_count * sizeof *all->marks);
    all->marks = fw__zeroed(allocator, 2 * slots * sizeof *all->marks);
    all->mark_count = all->marks ? 2 * slots : 0;
    return all->marks != NULL;
}

static void mark_reached(loads *all, fw_handle handle) {
    load_mark *mark = &all->marks[fw_handle_index(handle)];
    if (mark->search == all->search) return;
    *mark = (load_mark){all->search, all->top};
    all->top = handle;
}

static void reach_watcher(void *service, fw_handle watcher) {
    loads *all = service;
    fw_slot_info slot;
    if (!fw_inspect(all->service.runner, watcher, &slot)) return;
    all->found |=
        fw__contest_has_rivals(fw_frame_of(watcher)) && fw_drive_is_within(slot.group, all->focus);
    mark_reached(all, watcher);
}

bool fw__is_racing_a_load(fw_runner *runner, const fw_group *focus) {
    loads *all = fw_runner_extension(runner, &loads_type);
    if (all) drop_lapsed(all);
    if (!all || all->count == 0) return false;
    if (!reserve_marks(all)) return true;
    all->search++;
    all->top = FW_NO_HANDLE;
    all->focus = focus;
    all->found = false;
    for (size_t i = 0; i < all->count; i++) mark_reached(all, all->list[i].handle);
    while (all->top.id && !all->found) {
        const fw_frame *frame = fw_frame_of(all->top), *owner = fw_frame_owner(frame);
        all->top = all->marks[fw_handle_index(all->top)].next;
        fw_frame_each_watcher(frame, reach_watcher, all);
        if (owner) mark_reached(all, fw_frame_handle(owner));
    }
    return all->found;
}
