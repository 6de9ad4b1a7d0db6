/// Finding the coroutines that wait for each other's end. It is a depth-first search along "cannot
/// go on before that one has ended", with its path in an array, since awaits nest deeply.
#include "../combinators/contest.h"

#include <framewise/standard/dump.h>

#include <string.h>

/// What the search knows of one slot.
typedef struct cycle_mark {
    bool reached;
    uint32_t depth;  ///< Its place on the path, counted from 1, or 0 while it is not on it.
    size_t followed; ///< How many of those that it needs have been looked at.
} cycle_mark;

typedef struct cycle_search {
    const fw_runner *runner;
    fw_deadlock_visitor *visit;
    void *user;
    cycle_mark *marks;
    fw_handle *path;
    uint32_t length;
    uint32_t reported; ///< A cycle that began this low on the path would overlap an earlier one.
} cycle_search;

/// Gives the next coroutine whose end this one needs. Returns false if there are no more.
static bool next_needed(const cycle_search *search, fw_handle waiter, fw_handle *needed) {
    size_t index = search->marks[fw_handle_index(waiter)].followed++;
    fw_slot_info slot;
    if (!fw_inspect(search->runner, waiter, &slot)) return false;
    if (!slot.awaiting.id) return fw__contest_needs(fw_frame_of(waiter), index, needed);
    *needed = slot.awaiting;
    return index == 0;
}

static void reach_waiter(cycle_search *search, fw_handle handle) {
    if (!fw_runner_is_running(search->runner, handle)) return;
    cycle_mark *mark = &search->marks[fw_handle_index(handle)];
    if (!mark->reached) {
        search->path[search->length++] = handle;
        *mark = (cycle_mark){.reached = true, .depth = search->length};
    } else if (mark->depth > search->reported) {
        uint32_t first = mark->depth - 1;
        search->visit(search->user, &search->path[first], search->length - first);
        search->reported = search->length;
    }
}

static void search_from(cycle_search *search, fw_handle start) {
    reach_waiter(search, start);
    while (search->length > 0) {
        fw_handle last = search->path[search->length - 1], needed;
        if (next_needed(search, last, &needed)) {
            reach_waiter(search, needed);
            continue;
        }
        search->marks[fw_handle_index(last)].depth = 0;
        if (search->reported == search->length--) search->reported--;
    }
}

bool fw_inspect_deadlocks(const fw_runner *runner, fw_deadlock_visitor *visit, void *user) {
    uint32_t slots = fw_inspect_runner(runner).slots;
    if (slots == 0) return true;
    size_t size = slots * (sizeof(fw_handle) + sizeof(cycle_mark));
    // From the pool, because a trace searches in every update.
    fw_handle *path = fw_runner_take_block((fw_runner *)runner, size);
    if (!path) return false;
    memset(path, 0, size);

    cycle_search search = {runner, visit, user, (void *)(path + slots), path, 0, 0};
    // `fw_frame_of` asks the active runner.
    fw_runner *before = fw_runner_activate((fw_runner *)runner);
    fw_slot_info slot;
    for (uint32_t index = 0; fw_inspect_slot(runner, index, &slot); index++) {
        search_from(&search, slot.handle);
    }
    fw_runner_activate(before);
    fw_runner_give_block_back((fw_runner *)runner, path, size);
    return true;
}
