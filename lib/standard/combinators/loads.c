/// *Loads*: waits for something that takes real time, such as a future or a promise. A skip cannot
/// hurry a load, so it must end before a timeout or another branch of a race could beat one. This
/// file lists the loads, and searches from them to all the coroutines that wait for them.
#include "../../base/memory.h"
#include "contest.h"

#include <framewise/standard/skip.h>

/// What is known of one slot.
typedef struct load_mark {
    /// The coroutine that has noted a load here, and in which of its turns. Nobody takes a load off
    /// the list when it is over: the next search does.
    fw_handle loader;
    uint32_t resumes;
    uint32_t next_load; ///< One more than the next slot in the list, or 0.

    uint64_t search;     ///< The latest that has reached this slot.
    fw_handle next_open; ///< In the stack of those that the search has yet to look at.
} load_mark;

typedef struct loads {
    fw_extension extension;
    fw_array marks;
    uint32_t first_load; ///< As `next_load`.

    uint64_t search;
    fw_handle top;
    const fw_group *focus;
    bool found;
} loads;

static void release_loads(void *extension) {
    loads *all = extension;
    array_free(&all->marks, sizeof(load_mark), fw_runner_allocator(all->extension.runner));
}

static const fw_extension_type loads_type = {.size = sizeof(loads),
                                             .at[FW_AT_DESTRUCTION] = release_loads};

/// NULL if there is no memory.
static load_mark *mark_at(loads *all, uint32_t index) {
    fw_allocator allocator = fw_runner_allocator(all->extension.runner);
    return array_cover(&all->marks, sizeof(load_mark), index, allocator);
}

bool fw_note_load(void) {
    fw_runner *runner = fw_runner_require(__func__);
    fw_slot_info slot;
    if (!runner || !fw_inspect(runner, fw_self(), &slot)) return false;
    loads *all = fw_extension_obtain(runner, &loads_type);
    load_mark *mark = all ? mark_at(all, slot.index) : NULL;
    if (!mark) return false;
    if (!mark->loader.id) {
        mark->next_load = all->first_load;
        all->first_load = slot.index + 1;
    }
    mark->loader = slot.handle;
    mark->resumes = slot.resumes;
    return true;
}

static void mark_reached(loads *all, fw_handle handle) {
    load_mark *mark = mark_at(all, fw_handle_index(handle));
    all->found |= mark == NULL;
    if (!mark || mark->search == all->search) return;
    mark->search = all->search;
    mark->next_open = all->top;
    all->top = handle;
}

static void reach_loads(loads *all) {
    for (uint32_t *link = &all->first_load; *link;) {
        load_mark *mark = mark_at(all, *link - 1);
        fw_slot_info slot;
        if (fw_inspect(all->extension.runner, mark->loader, &slot) && slot.status == FW_PENDING &&
            slot.resumes == mark->resumes) {
            mark_reached(all, mark->loader);
            link = &mark->next_load;
        } else {
            mark->loader = FW_NO_HANDLE;
            *link = mark->next_load;
        }
    }
}

static void reach_watcher(void *extension, fw_handle watcher) {
    loads *all = extension;
    fw_slot_info slot;
    if (!fw_inspect(all->extension.runner, watcher, &slot)) return;
    all->found |=
        fw__contest_has_rivals(fw_frame_of(watcher)) && fw_drive_is_within(slot.group, all->focus);
    mark_reached(all, watcher);
}

bool fw__is_racing_a_load(fw_runner *runner, const fw_group *focus) {
    loads *all = fw_extension_find(runner, &loads_type);
    if (!all) return false;
    all->search++;
    all->top = FW_NO_HANDLE;
    all->focus = focus;
    all->found = false;
    reach_loads(all);
    while (all->top.id && !all->found) {
        const fw_coroutine *coro = fw_frame_of(all->top), *owner = fw_frame_owner(coro);
        all->top = mark_at(all, fw_handle_index(all->top))->next_open;
        fw_coroutine_each_watcher(coro, reach_watcher, all);
        if (owner) mark_reached(all, fw_frame_handle(owner));
    }
    return all->found;
}
