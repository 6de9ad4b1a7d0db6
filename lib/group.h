/// Groups: the tree that scopes are made of.
#ifndef FW_GROUP_H
#define FW_GROUP_H

#include "frame.h"

struct fw_group {
    fw_runner *runner;
    fw_group *parent;   ///< Holds a reference. NULL for the root.
    list_node children; ///< Oldest first. A destroyed one stays until it is freed.
    list_node node;     ///< In the parent's `children`.
    fw_frame *newest_member;
    list_node held; ///< Frames that this group's pause has held.
    void *user;
    void (*on_destroyed)(void *user);

    /// The nearest paused group, from this one outwards, as of the runner's `pause_changes`.
    fw_group *paused_by;
    uint64_t paused_by_as_of;

    size_t references; ///< Its creator, its frames, its children, and walks that stand on it.
    uint32_t stops;    ///< How many calls are stopping it now.
    bool paused, destroyed;
};

void fw__group_init(fw_group *group, fw_runner *runner, fw_group *parent);
void fw__group_free(fw_group *group);

/// Whether it, or a group around it, is being stopped.
bool fw__group_is_stopping(const fw_group *group);

static inline void group_retain(fw_group *group) {
    group->references++;
}

static inline void group_release(fw_group *group) {
    if (--group->references == 0) fw__group_free(group);
}

static inline fw_runner *frame_runner(const fw_frame *frame) {
    return frame->group->runner;
}

#endif
