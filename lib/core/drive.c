/// The calls by which a driver runs coroutines, and the *focus* by which it runs one group alone.
///
/// A focus must cost nothing for the coroutines outside it. So it marks the groups inside, and
/// moves their members to the top of the run queue's `next` array, above a *floor*. Each driven
/// frame then takes only what lies above the floor. An outsider that is woken is sidelined when its
/// turn comes, and put back when the focus ends. Focuses nest, and going back to an outer one costs
/// nothing for its members.
#include "group.h"
#include "scheduler.h"
#include "site.h"
#include "tree.h"

void fw_runner_drive_before_hooks(fw_runner *runner, fw_driver *call, void *user) {
    runner->before_hooks = (driver){call, user};
}

void fw_runner_drive_before_due(fw_runner *runner, fw_driver *call, void *user) {
    runner->before_due = (driver){call, user};
}

void fw_runner_drive_after_woken(fw_runner *runner, fw_driver *call, void *user) {
    runner->after_woken = (driver){call, user};
}

fw_sum fw_drive_reached(const fw_runner *runner) {
    return runner->reached;
}

static bool is_driver(const fw_runner *runner, const char *call) {
    bool holds = site_is_the_schedulers(runner) && here()->kind == SITE_HOOK;
    if (!holds) fw__misplaced(call, "it is for a driver");
    return holds;
}

void fw_drive_woken(fw_runner *runner) {
    if (is_driver(runner, __func__)) fw__run_woken(runner);
}

// Focusing

/// Marks a group as in focus, and takes its members out of the `next` array and the sidelines.
static void gather(fw_group *group, void *gathered) {
    run_queue *queue = &group->runner->queue;
    group->focus = queue->focus;
    for (fw_frame *top = group->newest_member; top; top = top->older_sibling) {
        for (fw_frame *frame = top; frame; frame = next_owned(frame, top, true)) {
            if (frame->place == PLACE_OVERDUE) {
                queue_remove(queue, frame);
                queue_overdue(queue, frame);
            } else if (frame->place == PLACE_DUE) {
                uint32_t position = frame->position;
                queue_remove(queue, frame);
                frame->order = position;
                list_append(gathered, &frame->node);
            }
        }
    }
}

fw_focus fw_drive_focus(fw_group *group) {
    fw_runner *runner = group->runner;
    run_queue *queue = &runner->queue;
    fw_focus outer = {runner->pass, queue->floor, queue->closings};
    if (!is_driver(runner, __func__)) return outer;
    group_retain(group);
    group->outer_focus = runner->in_focus;
    runner->in_focus = group;
    queue->focus = ++runner->sequence;
    list_init(&group->sidelined_woken);
    list_init(&group->sidelined_overdue);
    list_append_all(&group->sidelined_overdue, &queue->overdue);

    list_node gathered;
    list_init(&gathered);
    fw__walk_groups(group, gather, &gathered);
    fw__sort_frames(&gathered);
    fw__queue_keep_room(queue, runner->running, &runner->pool.allocator);
    queue->floor = queue->next_count;
    while (!list_is_empty(&gathered)) queue_for_next_update(queue, pop_frame(&gathered));
    return outer;
}

/// The sidelined were woken before any that are in the list now.
static void put_back(list_node *sidelined, list_node *list) {
    list_append_all(sidelined, list);
    list_append_all(list, sidelined);
}

void fw_drive_unfocus(fw_runner *runner, fw_focus outer) {
    fw_group *left = runner->in_focus;
    if (!is_driver(runner, __func__) || !left) return;
    run_queue *queue = &runner->queue;
    put_back(&left->sidelined_woken, &queue->woken);
    put_back(&left->sidelined_overdue, &queue->overdue);
    runner->in_focus = left->outer_focus;
    queue->focus = runner->in_focus ? runner->in_focus->focus : 0;
    // A floor of 0 is always right, and the next frame raises it.
    queue->floor = queue->closings == outer.closings_ ? outer.floor_ : 0;
    // Those outside go on counting their wakes from where they were.
    runner->pass = outer.pass_;
    group_release(left);
}

bool fw_drive_is_within(const fw_group *group, const fw_group *focus) {
    return group->focus >= (focus ? focus->focus : group->runner->queue.focus);
}

// Frames

static bool has_member(const run_queue *queue, const list_node *list) {
    const list_node *node = list->next;
    while (node != list && !is_in_focus(queue, CONTAINER_OF(node, fw_frame, node)))
        node = node->next;
    return node != list;
}

bool fw_drive_has_work(const fw_runner *runner) {
    const run_queue *queue = &runner->queue;
    for (uint32_t i = queue->floor; i < queue->next_count; i++) {
        if (queue->next[i] != QUEUE_GAP && is_in_focus(queue, queue->next[i])) return true;
    }
    return has_member(queue, &queue->overdue) || has_member(queue, &queue->urgent) ||
           has_member(queue, &queue->woken);
}

void fw_drive_begin_frame(fw_runner *runner) {
    if (!is_driver(runner, __func__)) return;
    runner->pass = ++runner->passes;
    fw__queue_advance_focus(&runner->queue);
}

void fw_drive_finish_frame(fw_runner *runner) {
    if (!is_driver(runner, __func__)) return;
    fw__run_due(runner);
    fw__run_woken(runner);
}
