#include "pause.h"

#include <framewise/core/coroutine.h>

/// The next group outwards that may be paused. What a group remembers holds until some group is
/// paused: if the one that it names has been resumed since, the search goes on from there.
static fw_group *next_candidate(const fw_group *group) {
    return group->paused_by_as_of == group->runner->pauses ? group->paused_by : group->parent;
}

fw_group *fw__paused_by(fw_group *group) {
    fw_group *pauser = group;
    while (pauser && !pauser->paused) pauser = next_candidate(pauser);
    // Every group on the way learns the answer, so that none is walked over twice.
    while (group != pauser) {
        fw_group *next = next_candidate(group);
        group->paused_by = pauser;
        group->paused_by_as_of = group->runner->pauses;
        group = next;
    }
    return pauser;
}

void fw__bench(fw_coroutine *coro, bool was_woken) {
    // `fw_resume` finds its coroutines through their owners, so those need no list.
    queue_bench(coro->under_pause ? NULL : &fw__paused_by(coro->group)->bench, coro, was_woken);
}

static void tell_wait(fw_runner *runner, fw_coroutine *coro) {
    site_call(runner, coro, SITE_CALLBACK, coro->wait->type->resumed, coro->wait->state);
}

/// Puts each benched coroutine of a list back in the run queue, unless another pause holds it.
static void clear_bench(fw_runner *runner, list_node *bench) {
    fw__sort_coros(bench);
    while (!list_is_empty(bench)) {
        fw_coroutine *coro = pop_coro(bench);
        bool was_woken = coro->place == PLACE_BENCHED_WOKEN;
        if (is_paused(coro_runner(coro), coro)) {
            fw__bench(coro, was_woken);
            continue;
        }
        if (was_woken) {
            queue_woken(&runner->queue, coro);
        } else {
            queue_overdue(&runner->queue, coro);
        }
        if (coro->wait && coro->wait->type->resumed) tell_wait(runner, coro);
    }
}

bool fw_group_is_paused(fw_group *group) {
    return group->runner->paused_groups > 0 && fw__paused_by(group);
}

void fw_group_set_paused(fw_group *group, bool paused) {
    if (group->paused == paused) return;
    fw_runner *runner = group->runner;
    group->paused = paused;
    runner->paused_groups = paused ? runner->paused_groups + 1 : runner->paused_groups - 1;
    runner->pauses += paused;
    if (paused) check_due_coros_for_pauses(runner);
    if (paused || list_is_empty(&group->bench)) return;
    // Move the whole list to the outer pause, or resuming from the inside out would be quadratic.
    fw_group *outer = fw__paused_by(group);
    if (outer) {
        list_append_all(&outer->bench, &group->bench);
    } else {
        clear_bench(runner, &group->bench);
    }
}

static bool set_coro_paused(fw_handle handle, bool paused, const char *call) {
    fw_runner *runner = require_runner(call);
    fw_coroutine *top = runner ? find_alive(runner, handle) : NULL;
    if (!top) return false;
    top->paused = paused;

    list_node freed;
    list_init(&freed);
    for (fw_coroutine *coro = top; coro;) {
        bool under_pause = coro->paused || (coro->owner && coro->owner->under_pause);
        bool changed = under_pause != coro->under_pause;
        coro->under_pause = under_pause;
        if (changed && is_alive(coro)) tell_wait_of_pause(coro);
        if (changed && !under_pause && is_benched(coro)) {
            list_remove(&coro->node);
            list_append(&freed, &coro->node);
        }
        coro = next_owned(coro, top, changed);
    }
    clear_bench(runner, &freed);
    return true;
}

bool fw_pause(fw_handle handle) {
    return set_coro_paused(handle, true, __func__);
}

bool fw_resume(fw_handle handle) {
    return set_coro_paused(handle, false, __func__);
}

bool fw_is_paused(fw_handle handle) {
    const fw_runner *runner = require_runner(__func__);
    const fw_coroutine *coro = runner ? find_alive(runner, handle) : NULL;
    return coro && is_paused(coro_runner(coro), coro);
}
