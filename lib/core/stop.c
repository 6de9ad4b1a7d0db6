/// Stopping a coroutine, or a group with all that is inside it. ending.c ends each coroutine; this
/// file says which, and keeps stops from nesting without bound.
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

static void postpone_coro(fw_runner *runner, fw_coroutine *coro) {
    if (coro->postponed) return;
    if (is_alive(coro)) fw__stop_counting(coro, FW_STOPPED);
    coro->postponed = true;
    pin(coro);
    list_append(&runner->postponed_coros, &coro->node);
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
    if (!list_is_empty(&runner->postponed_coros)) {
        fw_coroutine *coro = pop_coro(&runner->postponed_coros);
        coro->postponed = false;
        fw__dismiss(coro);
        unpin(coro);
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

/// If anything but its owner stops a fork, the outcome is kept so that the owner's join sees it.
static bool owner_must_hear(const fw_coroutine *coro) {
    return coro->is_fork && is_alive(coro) && coro->owner &&
           coro->owner != calling_coro(coro_runner(coro));
}

bool fw_runner_stop(fw_runner *runner, fw_handle handle) {
    fw_coroutine *coro = slots_find(&runner->slots, handle);
    if (!coro) return false;
    bool was_alive = is_alive(coro);
    // One that is in the middle of ending is left to the call that is ending it.
    if (coro->phase < PHASE_ENDED && !owner_must_hear(coro)) fw__drop_outcome(coro);
    if (!was_alive && coro->phase < PHASE_ENDED) return false;
    if (RARELY(runner->stop_depth == DEEPEST_STOP)) {
        postpone_coro(runner, coro);
        return was_alive;
    }
    runner->stop_depth++;
    if (was_alive) {
        fw__end(coro, FW_STOPPED);
    } else {
        fw__drop_outcome(coro);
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
