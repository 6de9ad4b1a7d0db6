#include "dispatch.h"

#include "ending.h"
#include "errors.h"
#include "hooks.h"
#include "pause.h"
#include "wait.h"

/// Makes the site that of `frame`. One site serves a whole update, which saves entering each.
static inline void turn_to(fw_runner *runner, fw_frame *frame, site_kind kind) {
    fw__here.active = runner;
    fw__here.frame = frame;
    fw__here.kind = kind;
}

/// Closes a stretch in which the frame was executing. Returns whether it is still alive.
static bool stop_executing(fw_frame *frame) {
    frame->executing = false;
    fw__here.frame = NULL;
    fw__here.kind = SITE_HOOK;
    if (is_alive(frame)) return true;
    if (frame->phase >= PHASE_ENDED) fw__reclaim(frame);
    return false;
}

static void end_in_own_turn(fw_frame *frame, fw_status status) {
    fw_runner *runner = frame_runner(frame);
    if (status == FW_OK && ends_quietly(runner, frame)) {
        end_quietly(runner, frame);
        return;
    }
    if (status == FW_FAILED && !frame->error) {
        fw_error error;
        fw__error_make(&error, 0, "failed without saying why");
        fw__error_record(frame, &error);
    }
    frame->hands_over = true;
    fw__end(frame, status);
}

/// Makes a step agree with whether a wait has been set up. What does not is misuse, and a yield.
static fw_step reconcile(fw_frame *frame, fw_step step) {
    bool ends = step == FW_STEP_DONE || step == FW_STEP_FAILED || step == FW_STEP_STOPPED;
    bool sound = step == (frame->wait ? FW_STEP_WAITING : FW_STEP_YIELD);
    if (ends || sound || !is_alive(frame)) return step;
    if (step != FW_STEP_REFUSED) {
        fw_misuse("step",
                  "coroutine \"%.64s\" must return what its fw_step_ call gave it, or else "
                  "FW_STEP_YIELD or FW_STEP_DONE",
                  frame->name);
    }
    if (frame->wait) fw__end_wait(frame);
    return FW_STEP_YIELD;
}

/// Does what the frame asked for as it stopped running.
static void follow(fw_runner *runner, fw_frame *frame, fw_step step) {
    step = reconcile(frame, step);
    if (runner->cautious) {
        if (!frame->stackless) fw__stack_check(frame_fiber(frame)->stack, frame->name);
        if (runner->tracers > 0) announce(runner, EVENT_SUSPENDED, frame->handle);
    }
    if (!stop_executing(frame)) return;
    switch (step) {
    case FW_STEP_DONE: end_in_own_turn(frame, FW_OK); break;
    case FW_STEP_FAILED: end_in_own_turn(frame, FW_FAILED); break;
    case FW_STEP_STOPPED: end_in_own_turn(frame, FW_STOPPED); break;
    default:
        if (!frame->wait || frame->wait->type->polled) queue_for_next_update(&runner->queue, frame);
    }
}

/// Steps again for as long as the frame's waits are over at once.
static fw_step step_while_ready(fw_frame *frame, fw_step step) {
    while (step == FW_STEP_READY && is_alive(frame) && !frame->wait) {
        step = frame->step(frame->storage);
    }
    return step;
}

/// Runs a step and, as bodies hand off to one another, the steps after it for as long as each just
/// yields. `*running` becomes the last of them, whose request is returned.
static inline fw_step run_steps(fw_runner *runner, fw_frame **running) {
    run_queue *queue = &runner->queue;
    fw_frame *frame = *running;
    uint32_t cursor = queue->cursor;
    turn_to(runner, frame, SITE_STEP);
    fw_step step = frame->step(frame->storage);
    while (step == FW_STEP_YIELD && cursor < queue->handoff_limit) {
        fw_frame *next = queue->due[cursor];
        if (!is_alive(frame) || frame->wait || !needs_only_a_turn(next) || !next->stackless) break;
        cursor++;
        frame->executing = false;
        queue_for_next_update(queue, frame);
        frame = next;
        begin_turn(frame);
        fw__here.wait_status = FW_OK;
        step = frame->step(frame->storage);
    }
    queue->cursor = cursor;
    *running = frame;
    return step_while_ready(frame, step);
}

/// Runs a frame that has no wait left to finish. It is inlined because the first return after a
/// switch is mispredicted.
static ALWAYS_INLINE void resume(fw_runner *runner, fw_frame *frame, fw_status wait_status) {
    begin_turn(frame);
    fw__here.wait_status = wait_status;
    fw_step step;
    if (frame->stackless) {
        step = run_steps(runner, &frame);
    } else {
        turn_to(runner, frame, SITE_BODY);
        context_switch(&fw__here.resumer, frame->suspended);
        // Bodies hand off to one another, so a later one may be switching back.
        frame = fw__here.frame;
        step = fw__here.left_with;
    }
    if (step == FW_STEP_YIELD && is_alive(frame) && !frame->wait && !runner->cautious) {
        frame->executing = false;
        queue_for_next_update(&runner->queue, frame);
    } else {
        follow(runner, frame, step);
    }
}

static void resume_traced(fw_runner *runner, fw_frame *frame, fw_status wait_status) {
    if (runner->tracers > 0) {
        frame->executing = true;
        announce(runner, EVENT_RESUMED, frame->handle);
        if (!is_alive(frame)) {
            follow(runner, frame, FW_STEP_STOPPED);
            return;
        }
    }
    resume(runner, frame, wait_status);
}

/// Asks the frame's wait whether it is over, and if so carries on with the frame.
static void finish_wait(fw_runner *runner, fw_frame *frame) {
    const fw_wait_type *type = frame->wait->type;
    frame->executing = true;
    turn_to(runner, frame, SITE_CALLBACK);
    fw_status status = type->finish ? type->finish(frame->wait->state) : FW_OK;
    bool passes_on = frame->wait->passes_on && (status == FW_FAILED || status == FW_STOPPED);
    if (status != FW_PENDING) fw__end_wait(frame);
    if (!stop_executing(frame)) return;

    if (status == FW_PENDING) {
        if (type->polled) queue_for_next_update(&runner->queue, frame);
    } else if (passes_on) {
        end_in_own_turn(frame, status);
    } else {
        resume_traced(runner, frame, status);
    }
}

static void hold(fw_runner *runner, fw_frame *frame, frame_place came_from) {
    // One that has been held before keeps its seniority.
    if (came_from != PLACE_OVERDUE) frame->order = ++runner->sequence;
    fw__hold(frame, came_from == PLACE_WOKEN ? PLACE_HELD_WOKEN : PLACE_HELD_DUE);
    if (!frame->wait || !frame->wait->type->held) return;
    frame->executing = true;
    turn_to(runner, frame, SITE_CALLBACK);
    frame->wait->type->held(frame->wait->state);
    stop_executing(frame);
}

/// Gives a turn to a frame that has just been taken from the run queue.
static void visit(fw_runner *runner, fw_frame *frame) {
    frame_place came_from = (frame_place)frame->place;
    frame->place = PLACE_NONE;
    if (is_paused(frame)) {
        hold(runner, frame, came_from);
    } else if (frame->wait) {
        finish_wait(runner, frame);
    } else {
        resume_traced(runner, frame, FW_OK);
    }
}

/// Coroutines that wake each other without end would otherwise keep the update from returning.
static void carry_over(fw_runner *runner, fw_frame *frame) {
    queue_for_next_update(&runner->queue, frame);
    if (frame->warned) return;
    frame->warned = true;
    fw__warn(frame, FW_WARNING_WAKE_LIMIT,
             "was woken more than max_wakes times in one update, and is carried to the next");
}

static void visit_woken(fw_runner *runner, fw_frame *frame) {
    if (frame->wakes_pass != runner->pass) {
        frame->wakes_pass = runner->pass;
        frame->wakes = 0;
    }
    if (frame->wait && frame->wakes++ == runner->max_wakes) {
        carry_over(runner, frame);
    } else {
        visit(runner, frame);
    }
}

static void run_urgent(fw_runner *runner) {
    list_node *urgent = &runner->queue.urgent;
    runner->queue.handoff_limit = 0;
    while (!list_is_empty(urgent)) visit_woken(runner, pop_frame(urgent));
}

static void run_overdue(fw_runner *runner) {
    if (list_is_empty(&runner->queue.overdue)) return;
    // Those that are resumed from here on belong to the next update.
    list_node overdue;
    list_init(&overdue);
    while (!list_is_empty(&runner->queue.overdue)) {
        list_append(&overdue, &pop_frame(&runner->queue.overdue)->node);
    }
    fw__sort_frames(&overdue);
    run_urgent(runner);
    while (!list_is_empty(&overdue)) {
        visit(runner, pop_frame(&overdue));
        run_urgent(runner);
    }
}

void fw__run_due(fw_runner *runner) {
    run_overdue(runner);
    run_urgent(runner);
    run_queue *queue = &runner->queue;
    while (queue->cursor < queue->due_count) {
        fw_frame *frame = queue->due[queue->cursor++];
        if (frame == QUEUE_GAP) continue;
        if (runner->cautious || !needs_only_a_turn(frame)) {
            visit(runner, frame);
        } else {
            queue->handoff_limit = queue->due_count;
            resume(runner, frame, FW_OK);
        }
        if (!list_is_empty(&queue->urgent)) run_urgent(runner);
    }
}

void fw__run_woken(fw_runner *runner) {
    list_node *woken = &runner->queue.woken;
    run_urgent(runner);
    while (!list_is_empty(woken)) {
        visit_woken(runner, pop_frame(woken));
        run_urgent(runner);
    }
}

void fw__run_eagerly(fw_frame *frame) {
    fw_runner *runner = frame_runner(frame);
    // Its first yield must come back here.
    runner->queue.handoff_limit = 0;
    site outer;
    site_enter(&outer, runner, NULL, SITE_HOOK);
    resume_traced(runner, frame, FW_OK);
    site_leave(&outer);
}
