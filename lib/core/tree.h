/// Who belongs to whom. A frame is among its owner's children, or else among its group's members,
/// and a group is among its parent's children. A group's memory is counted by references, so that
/// it can be destroyed while a frame of its own is still in the middle of a call.
#ifndef FW_TREE_H
#define FW_TREE_H

#include "state.h"

static inline void frame_link(fw_frame *frame, fw_frame **newest) {
    frame->older_sibling = *newest;
    if (*newest) (*newest)->linked_from = &frame->older_sibling;
    *newest = frame;
    frame->linked_from = newest;
}

static inline void frame_unlink(fw_frame *frame) {
    if (!frame->linked_from) return;
    *frame->linked_from = frame->older_sibling;
    if (frame->older_sibling) frame->older_sibling->linked_from = frame->linked_from;
    frame->linked_from = NULL;
    frame->owner = NULL;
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

/// Gives back a frame's block, and its reference to its group.
static inline void frame_free(fw_runner *runner, fw_frame *frame) {
    fw_group *group = frame->group;
    pool_give_back(&runner->pool, frame, frame->size);
    group_release(group);
}

#endif
