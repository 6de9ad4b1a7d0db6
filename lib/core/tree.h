/// Who belongs to whom. A coroutine is among its owner's children, or else among its group's
/// members, and a group is among its parent's children. A group's memory is counted by references,
/// so that it can be destroyed while a coroutine of its own is still in the middle of a call.
#ifndef FW_TREE_H
#define FW_TREE_H

#include "state.h"

static inline void coro_link(fw_coroutine *coro, fw_coroutine **newest) {
    coro->older_sibling = *newest;
    if (*newest) (*newest)->linked_from = &coro->older_sibling;
    *newest = coro;
    coro->linked_from = newest;
}

static inline void coro_unlink(fw_coroutine *coro) {
    if (!coro->linked_from) return;
    *coro->linked_from = coro->older_sibling;
    if (coro->older_sibling) coro->older_sibling->linked_from = coro->linked_from;
    coro->linked_from = NULL;
    coro->owner = NULL;
}

static inline void group_retain(fw_group *group) {
    group->references++;
}

static inline void group_release(fw_group *group) {
    // The root never gets here, since the runner keeps its reference.
    while (RARELY(--group->references == 0)) {
        fw_group *parent = group->parent;
        list_remove(&group->node);
        pool_give_back(&parent->runner->pool, group, sizeof *group);
        group = parent;
    }
}

/// Gives back a coroutine's block, and its reference to its group.
static inline void coro_free(fw_runner *runner, fw_coroutine *coro) {
    fw_group *group = coro->group;
    pool_give_back(&runner->pool, coro, coro->size);
    group_release(group);
}

#endif
