#include "pause.h"

#include <framewise/core/coroutine.h>

fw_group *fw__paused_by(fw_group *group) {
    uint64_t now = group->runner->pause_changes;
    fw_group *known = group;
    while (known && known->paused_by_as_of != now && !known->paused) known = known->parent;
    fw_group *pauser = !known || known->paused ? known : known->paused_by;
    // Every group on the way learns the answer, so that none is walked over twice.
    for (; group != known; group = group->parent) {
        group->paused_by = pauser;
        group->paused_by_as_of = now;
    }
    return pauser;
}

void fw__hold(fw_frame *frame, frame_place place) {
    frame->place = (uint8_t)place;
    // `fw_resume` finds its frames through their owners, so those need no list.
    if (frame->held_back) {
        list_init(&frame->node);
    } else {
        list_append(&fw__paused_by(frame->group)->held, &frame->node);
    }
}

/// Empties a list of held frames. Each goes back to the run queue, unless another pause holds it.
static void release(fw_runner *runner, list_node *held) {
    fw__sort_frames(held);
    while (!list_is_empty(held)) {
        fw_frame *frame = pop_frame(held);
        if (is_paused(frame)) {
            fw__hold(frame, (frame_place)frame->place);
        } else if (frame->place == PLACE_HELD_WOKEN) {
            queue_woken(&runner->queue, frame);
        } else {
            frame->place = PLACE_OVERDUE;
            list_append(&runner->queue.overdue, &frame->node);
        }
    }
}

void fw_group_set_paused(fw_group *group, bool paused) {
    if (group->paused == paused) return;
    fw_runner *runner = group->runner;
    group->paused = paused;
    runner->paused_groups = paused ? runner->paused_groups + 1 : runner->paused_groups - 1;
    runner->pause_changes++;
    runner_update_caution(runner);
    if (!paused) release(runner, &group->held);
}

/// The next frame in a walk over `top` and all that it owns, owners first.
static fw_frame *next_owned(fw_frame *frame, const fw_frame *top, bool descend) {
    if (descend && frame->newest_child) return frame->newest_child;
    while (frame != top && !frame->older_sibling) frame = frame->owner;
    return frame == top ? NULL : frame->older_sibling;
}

static bool set_paused(fw_handle handle, bool paused, const char *call) {
    fw_runner *runner = require_runner(call);
    fw_frame *top = runner ? find_alive(runner, handle) : NULL;
    if (!top) return false;
    top->paused = paused;

    list_node held;
    list_init(&held);
    for (fw_frame *frame = top; frame;) {
        bool held_back = frame->paused || (frame->owner && frame->owner->held_back);
        bool changed = held_back != frame->held_back;
        frame->held_back = held_back;
        if (changed && !held_back && frame->place >= PLACE_HELD_DUE) {
            list_remove(&frame->node);
            list_append(&held, &frame->node);
        }
        frame = next_owned(frame, top, changed);
    }
    release(runner, &held);
    return true;
}

bool fw_pause(fw_handle handle) {
    return set_paused(handle, true, __func__);
}

bool fw_resume(fw_handle handle) {
    return set_paused(handle, false, __func__);
}

bool fw_is_paused(fw_handle handle) {
    const fw_runner *runner = require_runner(__func__);
    const fw_frame *frame = runner ? find_alive(runner, handle) : NULL;
    return frame && is_paused(frame);
}
