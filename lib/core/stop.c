/// Stopping a coroutine, or a group with all that is inside it. ending.c ends each frame; this file
/// says which, and keeps stops from nesting without bound.
///
/// A cleanup or a hook may make a stop of its own, whose cleanups may make another, all on one
/// stack. So the stop at depth DEEPEST_STOP *postpones* those that are made inside it, and carries
/// them out one after another before it returns.
#include "cleanup.h"
#include "ending.h"
#include "group.h"
#include "site.h"

#include <framewise/core/coroutine.h>

/// This many fit a coroutine's default stack with room to spare. The guide states the number.
enum { DEEPEST_STOP = 64 };

// Groups

static void stop_members(fw_group *group, void *unused) {
    (void)unused;
    while (group->newest_member) fw__dismiss(group->newest_member);
}

static void mark_destroyed(fw_group *group, void *unused) {
    (void)unused;
    if (group->destroyed || !group->parent) return;
    group->destroyed = true;
    fw_group_set_paused(group, false);
    if (group->on_destroyed) group->on_destroyed(group->scope);
}

/// A cleanup may destroy a group around its own. That walk comes here too, and runs the rest first.
static void clear_away(fw_group *group, void *unused) {
    (void)unused;
    if (!group->destroyed) return;
    while (group->newest_cleanup) fw__run_group_cleanup(group);
    if (!group->cleared) group->references--;
    group->cleared = true;
}

/// Makes the group, and those inside it, refuse starts until `end_stopping`.
static void begin_stopping(fw_group *group) {
    group_retain(group);
    group->stops++;
    group->runner->group_stops++;
}

static void end_stopping(fw_group *group, bool destroy) {
    fw__walk_groups(group, stop_members, NULL);
    group->runner->group_stops--;
    group->stops--;
    if (destroy) {
        // The cleanups may do anything, so they wait until the whole tree is marked.
        fw__walk_groups(group, mark_destroyed, NULL);
        fw__walk_groups(group, clear_away, NULL);
    }
    group_release(group);
}

// Postponing

static void postpone_frame(fw_runner *runner, fw_frame *frame) {
    if (frame->postponed) return;
    if (is_alive(frame)) fw__stop_counting(frame, FW_STOPPED);
    frame->postponed = true;
    pin(frame);
    list_append(&runner->postponed_frames, &frame->node);
}

static void postpone_group(fw_group *group, bool destroy) {
    group->postponed_destroy |= destroy;
    if (group->postponed) return;
    group->postponed = true;
    begin_stopping(group);
    list_append(&group->runner->postponed_groups, &group->postponed_node);
}

/// Carries out the oldest postponed stop. Returns whether there was one.
static bool carry_out_postponed(fw_runner *runner) {
    if (!list_is_empty(&runner->postponed_frames)) {
        fw_frame *frame = pop_frame(&runner->postponed_frames);
        frame->postponed = false;
        fw__dismiss(frame);
        unpin(frame);
        return true;
    }
    if (list_is_empty(&runner->postponed_groups)) return false;
    fw_group *group = CONTAINER_OF(runner->postponed_groups.next, fw_group, postponed_node);
    list_remove(&group->postponed_node);
    bool destroy = group->postponed_destroy;
    group->postponed = group->postponed_destroy = false;
    end_stopping(group, destroy);
    return true;
}

static void leave_stop(fw_runner *runner) {
    while (RARELY(runner->stop_depth == DEEPEST_STOP) && carry_out_postponed(runner)) continue;
    runner->stop_depth--;
}

// The calls

/// An owner counts on its fork, and must learn as it joins that something else has stopped it.
static bool owner_must_hear(const fw_frame *frame) {
    return frame->is_fork && is_alive(frame) && frame->owner &&
           frame->owner != calling_frame(frame_runner(frame));
}

bool fw_runner_stop(fw_runner *runner, fw_handle handle) {
    fw_frame *frame = slots_find(&runner->slots, handle);
    if (!frame) return false;
    bool was_alive = is_alive(frame);
    // One that is in the middle of ending is left to the call that is ending it.
    if (frame->phase < PHASE_ENDED && !owner_must_hear(frame)) fw__drop_outcome(frame);
    if (!was_alive && frame->phase < PHASE_ENDED) return false;
    if (RARELY(runner->stop_depth == DEEPEST_STOP)) {
        postpone_frame(runner, frame);
        return was_alive;
    }
    runner->stop_depth++;
    if (was_alive) {
        fw__end(frame, FW_STOPPED);
    } else {
        fw__drop_outcome(frame);
    }
    leave_stop(runner);
    return was_alive;
}

bool fw_stop(fw_handle handle) {
    fw_runner *runner = require_runner(__func__);
    return runner && fw_runner_stop(runner, handle);
}

static void stop_group(fw_group *group, bool destroy) {
    fw_runner *runner = group->runner;
    if (runner->stop_depth == DEEPEST_STOP) {
        postpone_group(group, destroy);
        return;
    }
    runner->stop_depth++;
    begin_stopping(group);
    end_stopping(group, destroy);
    leave_stop(runner);
}

void fw_group_stop(fw_group *group) {
    stop_group(group, false);
}

void fw_group_destroy(fw_group *group) {
    stop_group(group, true);
}
