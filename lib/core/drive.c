#include "drive.h"

#include "group.h"
#include "scheduler.h"
#include "site.h"
#include "tree.h"

#include <string.h>

void *fw_extension_find(const fw_runner *runner, const fw_extension_type *type) {
    fw_extension *found = runner->newest_extension;
    while (found && found->type != type) found = found->older;
    return found;
}

static void tell_extension(fw_extension *extension, fw_moment moment) {
    if (extension->type->at[moment]) call_noexcept(extension->type->at[moment], extension);
}

/// Those that a restore leaves alone end the list. The first of them is there from the runner's
/// creation, so every checkpoint's list leads to them all.
static bool stays_put(const fw_runner *runner, const fw_extension_type *type) {
    return is_rewindable(runner) && type->is_hosts;
}

static OUT_OF_LINE fw_extension *add_extension(fw_runner *runner, const fw_extension_type *type) {
    fw_extension *added = stays_put(runner, type) ? take_for_host(runner, type->size)
                                                  : pool_take(&runner->pool, type->size);
    if (!added) return NULL;
    memset(added, 0, type->size);
    fw_extension **link = &runner->newest_extension;
    while (stays_put(runner, type) && *link) link = &(*link)->older;
    *added = (fw_extension){type, runner, *link};
    *link = added;
    tell_extension(added, FW_AT_CREATION);
    return added;
}

void *fw_extension_obtain(fw_runner *runner, const fw_extension_type *type) {
    fw_extension *found = fw_extension_find(runner, type);
    return found ? found : add_extension(runner, type);
}

void fw__tell_extensions(fw_runner *runner, fw_moment moment) {
    for (fw_extension *each = runner->newest_extension; each; each = each->older) {
        tell_extension(each, moment);
    }
}

void fw__destroy_extensions(fw_runner *runner) {
    for (fw_extension *newest; (newest = runner->newest_extension);) {
        runner->newest_extension = newest->older;
        tell_extension(newest, FW_AT_DESTRUCTION);
        if (stays_put(runner, newest->type)) {
            give_back_for_host(runner, newest, newest->type->size);
        } else {
            pool_give_back(&runner->pool, newest, newest->type->size);
        }
    }
}

fw_sum fw_drive_reached(const fw_runner *runner) {
    return runner->reached;
}

bool fw_drive_is_before_due(const fw_runner *runner) {
    return runner->now.update != runner->updates;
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
    for (fw_coroutine *top = group->newest_member; top; top = top->older_sibling) {
        for (fw_coroutine *coro = top; coro; coro = next_owned(coro, top, true)) {
            if (coro->place == PLACE_OVERDUE) {
                queue_remove(queue, coro);
                queue_overdue(queue, coro);
            } else if (coro->place == PLACE_DUE) {
                uint32_t position = coro->position;
                queue_remove(queue, coro);
                coro->order = position;
                list_append(gathered, &coro->node);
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
    fw__sort_coros(&gathered);
    fw__queue_keep_room(queue, runner->running, &runner->pool.allocator);
    queue->floor = queue->next_count;
    while (!list_is_empty(&gathered)) queue_for_next_update(queue, pop_coro(&gathered));
    fw__tell_extensions(runner, FW_AT_FOCUS);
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
    fw__tell_extensions(runner, FW_AT_FOCUS);
}

bool fw_drive_is_within(const fw_group *group, const fw_group *focus) {
    return group->focus >= (focus ? focus->focus : group->runner->queue.focus);
}

// Frames

static bool has_member(const run_queue *queue, const list_node *list) {
    const list_node *node = list->next;
    while (node != list && !is_in_focus(queue, CONTAINER_OF(node, fw_coroutine, node)))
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
