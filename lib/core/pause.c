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

void fw__bench(fw_frame *frame, bool was_woken) {
    // `fw_resume` finds its frames through their owners, so those need no list.
    queue_bench(frame->under_pause ? NULL : &fw__paused_by(frame->group)->bench, frame, was_woken);
}

static void tell_wait(fw_runner *runner, fw_frame *frame) {
    site_call(runner, frame, SITE_CALLBACK, frame->wait->type->resumed, frame->wait->state);
}

/// Empties a bench. Each frame goes back to the run queue, unless it is under another pause.
static void clear_bench(fw_runner *runner, list_node *bench) {
    fw__sort_frames(bench);
    while (!list_is_empty(bench)) {
        fw_frame *frame = pop_frame(bench);
        bool was_woken = frame->place == PLACE_BENCHED_WOKEN;
        if (is_paused(frame)) {
            fw__bench(frame, was_woken);
            continue;
        }
        if (was_woken) {
            queue_woken(&runner->queue, frame);
        } else {
            queue_overdue(&runner->queue, frame);
        }
        if (frame->wait && frame->wait->type->resumed) tell_wait(runner, frame);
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
    if (paused) check_due_frames_for_pauses(runner);
    if (paused || list_is_empty(&group->bench)) return;
    // Under an outer pause the bench moves as a whole, or resuming from the inside out would be
    // quadratic.
    fw_group *outer = fw__paused_by(group);
    if (outer) {
        list_append_all(&outer->bench, &group->bench);
    } else {
        clear_bench(runner, &group->bench);
    }
}

static bool set_frame_paused(fw_handle handle, bool paused, const char *call) {
    fw_runner *runner = require_runner(call);
    fw_frame *top = runner ? find_alive(runner, handle) : NULL;
    if (!top) return false;
    top->paused = paused;

    list_node freed;
    list_init(&freed);
    for (fw_frame *frame = top; frame;) {
        bool under_pause = frame->paused || (frame->owner && frame->owner->under_pause);
        bool changed = under_pause != frame->under_pause;
        frame->under_pause = under_pause;
        if (changed && is_alive(frame)) tell_wait_of_pause(frame);
        if (changed && !under_pause && is_benched(frame)) {
            list_remove(&frame->node);
            list_append(&freed, &frame->node);
        }
        frame = next_owned(frame, top, changed);
    }
    clear_bench(runner, &freed);
    return true;
}

bool fw_pause(fw_handle handle) {
    return set_frame_paused(handle, true, __func__);
}

bool fw_resume(fw_handle handle) {
    return set_frame_paused(handle, false, __func__);
}

bool fw_is_paused(fw_handle handle) {
    const fw_runner *runner = require_runner(__func__);
    const fw_frame *frame = runner ? find_alive(runner, handle) : NULL;
    return frame && is_paused(frame);
}
