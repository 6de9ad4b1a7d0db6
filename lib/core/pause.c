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

void fw__bench(fw_frame *frame, bool was_woken) {
    // `fw_resume` finds its frames through their owners, so those need no list.
    queue_bench(frame->under_pause ? NULL : &fw__paused_by(frame->group)->bench, frame, was_woken);
}

/// Empties a bench. Each frame goes back to the run queue, unless it is under another pause.
static void clear_bench(fw_runner *runner, list_node *bench) {
    fw__sort_frames(bench);
    while (!list_is_empty(bench)) {
        fw_frame *frame = pop_frame(bench);
        bool was_woken = frame->place == PLACE_BENCHED_WOKEN;
        if (is_paused(frame)) {
            fw__bench(frame, was_woken);
        } else if (was_woken) {
            queue_woken(&runner->queue, frame);
        } else {
            queue_overdue(&runner->queue, frame);
        }
    }
}

void fw_group_set_paused(fw_group *group, bool paused) {
    if (group->paused == paused) return;
    fw_runner *runner = group->runner;
    group->paused = paused;
    runner->paused_groups = paused ? runner->paused_groups + 1 : runner->paused_groups - 1;
    runner->pause_changes++;
    fw__review_short_cuts(runner);
    if (!paused) clear_bench(runner, &group->bench);
}

static bool set_paused(fw_handle handle, bool paused, const char *call) {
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
