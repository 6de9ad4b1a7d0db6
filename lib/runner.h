#ifndef FW_RUNNER_H
#define FW_RUNNER_H

#include "group.h"
#include "queue.h"
#include "site.h"
#include "slots.h"

struct fw_runner {
    run_queue queue;
    bool cautious;      ///< A resume needs more than the plain path: see `runner_update_caution`.
    bool checks_stacks; ///< It has been given a stack with no guard.
    bool updating;      ///< In an update or a flush.
    bool destroying;
    bool reporting_refusal; ///< The hooks are being told of a start that could not be served.
    uint32_t group_stops;   ///< Calls of `fw_group_stop` in progress.

    size_t running;
    size_t max_coroutines;
    uint32_t max_wakes;
    uint32_t pass; ///< Counts updates and flushes.
    uint64_t started;
    uint64_t sequence; ///< The source of every frame's `order` and every waker's ticket.

    uint64_t frame;
    double dt;
    fw_sum elapsed;

    struct hook_set *first_hooks;
    struct announcement *first_announcement;
    uint32_t newest_hooks_id;
    uint32_t tracers;    ///< Hook sets that follow every resume.
    uint32_t registrars; ///< Hook sets that hear of starts or ends. The timers' set does not.

    size_t paused_groups;
    uint64_t pause_changes; ///< Dates each group's `paused_by`.
    fw_group root;

    struct extension *newest_extension;
    slot_map slots;
    stack_pool *stacks;
    pool pool;
};

/// Gathers the rare reasons for extra work at each resume into one flag.
static inline void runner_update_caution(fw_runner *runner) {
    runner->cautious = runner->tracers > 0 || runner->paused_groups > 0 || runner->checks_stacks;
    runner->queue.handoff_limit = 0;
}

/// The coroutine that a handle names, if it has not begun to end.
static inline fw_frame *find_alive(const fw_runner *runner, fw_handle handle) {
    fw_frame *frame = slots_find(&runner->slots, handle);
    return frame && is_alive(frame) ? frame : NULL;
}

/// A body that runs on after its group was destroyed belongs to the nearest one that was not, so
/// that what an entity starts as it dies still ends with the level.
static inline fw_group *frame_group(const fw_frame *frame) {
    fw_group *group = frame->group;
    while (group->destroyed) group = group->parent;
    return group;
}

static inline fw_group *current_group(fw_runner *runner) {
    const fw_frame *frame = calling_frame(runner);
    return frame ? frame_group(frame) : &runner->root;
}

static inline void frame_free(fw_runner *runner, fw_frame *frame) {
    fw_group *group = frame->group;
    pool_give_back(&runner->pool, frame, frame->size);
    group_release(group);
}

/// Runs each extension's destructor, newest first.
void fw__destroy_extensions(fw_runner *runner);

#endif
