#include "start.h"

#include "dispatch.h"
#include "ending.h"
#include "errors.h"
#include "hooks.h"
#include "pause.h"
#include "site.h"
#include "waker.h"

#include <framewise/core/coroutine.h>

bool fw__task_is_sound(const fw_task *task, const char *call) {
    if (task->body_ || task->step_ || task_type(task)->resume) return true;
    fw_misuse(call, "the task has no body, step or `resume` callback to run");
    return false;
}

bool fw__refuses_starts(const fw_group *group) {
    const fw_runner *runner = group->runner;
    return runner->destroying || (runner->group_stops > 0 && fw__group_is_stopping(group));
}

static ALWAYS_INLINE fw_frame *create_frame(fw_group *group, const fw_task *task, fw_error *error) {
    fw_runner *runner = group->runner;
    if (RARELY(runner->running >= runner->max_coroutines)) {
        fw__error_make(error, FW_ERROR_LIMIT, "cannot start \"%.64s\": max_coroutines is %zu",
                       task->name_, runner->max_coroutines);
        return NULL;
    }
    const fw_allocator *allocator = &runner->pool.allocator;
    bool has_room = slots_reserve(&runner->slots, allocator) &&
                    queue_reserve(&runner->queue, runner->running, allocator);
    fw_frame *frame = has_room ? fw__frame_create(group, task) : NULL;
    if (RARELY(!frame)) {
        fw__error_make(error, FW_ERROR_NO_MEMORY, "cannot start \"%.64s\": out of memory",
                       task->name_);
    }
    return frame;
}

static ALWAYS_INLINE fw_frame *admit(fw_group *group, const fw_task *task, start_kind kind,
                                     fw_error *error) {
    fw_runner *runner = group->runner;
    fw_frame *frame = create_frame(group, task, error);
    if (!frame) return NULL;
    frame->handle = slots_take(&runner->slots, frame, runner->updating);
    if (kind == START_FORKED) frame->kept = true;
    runner->running++;
    runner->started++;

    fw_frame *starter = calling_frame(runner);
    // A parent is only named while its `finished` is still to come.
    if (starter && starter->phase < PHASE_CONCLUDING) frame->parent = starter->handle;
    if (starter && kind != START_DETACHED) {
        frame->owner = starter;
        frame->held_back = starter->held_back;
    }
    frame_link(frame, frame->owner ? &frame->owner->newest_child : &group->newest_member);
    return frame;
}

fw_frame *fw__admit(fw_group *group, const fw_task *task, start_kind kind, fw_error *error) {
    return admit(group, task, kind, error);
}

static fw_start_policy ask_policy(fw_frame *frame) {
    site outer;
    site_enter(&outer, frame_runner(frame), frame, SITE_CALLBACK);
    fw_start_policy policy = frame->type->initial_suspend(frame);
    if (policy == FW_START_PARKED && is_alive(frame) && !fw__park_at_start(frame)) {
        policy = FW_START_SCHEDULED;
    }
    site_leave(&outer);
    return policy;
}

static void schedule(fw_runner *runner, fw_frame *frame, start_kind kind) {
    if (kind == START_AWAITED) {
        queue_urgent(&runner->queue, frame);
    } else if (frame->owner) {
        queue_woken(&runner->queue, frame);
    } else {
        queue_for_next_update(&runner->queue, frame);
    }
}

/// An awaited child is never eager: it runs next in any case.
static bool may_run_at_once(start_kind kind) {
    return kind != START_AWAITED && (fw__here.kind == SITE_HOST || fw__here.kind == SITE_BODY);
}

static OUT_OF_LINE void launch_in_full(fw_runner *runner, fw_frame *frame, start_kind kind,
                                       bool eager) {
    // Posted first, in case `initial_suspend` stops the frame or its parent.
    announcement event = {.kind = EVENT_STARTED, .handle = frame->handle, .parent = frame->parent};
    fw__post(runner, &event);
    pin(frame);
    fw_start_policy policy = frame->type->initial_suspend ? ask_policy(frame) : FW_START_SCHEDULED;
    bool parked = policy == FW_START_PARKED;
    eager = (eager || policy == FW_START_EAGER) && !parked && may_run_at_once(kind);
    if (is_alive(frame) && !parked && !eager) schedule(runner, frame, kind);
    fw__deliver(runner);

    // An error so soon means that `initial_suspend` ran out of memory.
    if (is_alive(frame) && frame->error) fw__end(frame, FW_FAILED);
    if (is_alive(frame) && eager) {
        if (is_paused(frame)) {
            schedule(runner, frame, kind);
        } else {
            fw__run_eagerly(frame);
        }
    }
    unpin(frame);
}

static ALWAYS_INLINE void launch(fw_runner *runner, fw_frame *frame, start_kind kind, bool eager) {
    if (RARELY(eager || runner->registrars > 0 || frame->type->initial_suspend)) {
        launch_in_full(runner, frame, kind, eager);
    } else {
        schedule(runner, frame, kind);
    }
}

void fw__launch(fw_frame *frame, start_kind kind, bool eager) {
    launch(frame_runner(frame), frame, kind, eager);
}

static OUT_OF_LINE void report_refusal(fw_runner *runner, const fw_error *error) {
    // A hook that answers each error with a start would otherwise be called without end.
    if (runner->reporting_refusal) {
        fw__error_print(error);
        return;
    }
    runner->reporting_refusal = true;
    fw__error_report(runner, FW_NO_HANDLE, error);
    runner->reporting_refusal = false;
}

/// Writes the new handle before anything can run that might look at it, or free it.
static ALWAYS_INLINE void start(fw_group *group, const fw_task *task, start_kind kind,
                                fw_handle *handle) {
    *handle = FW_NO_HANDLE;
    if (fw__refuses_starts(group)) return;
    fw_error error;
    fw_frame *frame = admit(group, task, kind, &error);
    if (!frame) {
        report_refusal(group->runner, &error);
        return;
    }
    *handle = frame->handle;
    launch(group->runner, frame, kind, task->eager_);
}

static bool may_own(const fw_frame *starter, const char *call) {
    if (!starter) return true;
    if (fw__here.kind == SITE_CLEANUP) {
        fw__misplaced(call, "a cleanup may use fw_start, but cannot own a coroutine");
        return false;
    }
    // One that has been stopped in the middle of a call cannot know, so that is no misuse.
    return is_alive(starter);
}

static ALWAYS_INLINE fw_handle start_from_caller(fw_runner *runner, const fw_task *task,
                                                 start_kind kind, const char *call) {
    fw_handle handle = FW_NO_HANDLE;
    if (!runner || !fw__task_is_sound(task, call)) return handle;
    if (kind != START_DETACHED && !may_own(calling_frame(runner), call)) return handle;
    start(current_group(runner), task, kind, &handle);
    return handle;
}

fw_handle fw_start(fw_task task) {
    return start_from_caller(require_runner(__func__), &task, START_DETACHED, __func__);
}

fw_handle fw_spawn(fw_task task) {
    return start_from_caller(require_runner(__func__), &task, START_SPAWNED, __func__);
}

fw_handle fw_fork(fw_task task) {
    return start_from_caller(require_runner(__func__), &task, START_FORKED, __func__);
}

fw_status fw_try_fork(fw_task task, fw_handle *handle, fw_error *error) {
    *handle = FW_NO_HANDLE;
    fw_runner *runner = require_runner(__func__);
    if (!runner || !fw__task_is_sound(&task, __func__)) return FW_MISUSE;
    fw_group *group = current_group(runner);
    if (!may_own(calling_frame(runner), __func__) || fw__refuses_starts(group)) return FW_STOPPED;
    fw_error unwanted;
    fw_frame *frame = fw__admit(group, &task, START_FORKED, error ? error : &unwanted);
    if (!frame) return FW_FAILED;
    *handle = frame->handle;
    fw__launch(frame, START_FORKED, task.eager_);
    return FW_OK;
}

fw_handle fw_runner_start(fw_runner *runner, fw_task task) {
    if (!runner) fw_misuse(__func__, "the runner is NULL");
    return start_from_caller(runner, &task, START_DETACHED, __func__);
}

fw_handle fw_group_start(fw_group *group, fw_task task) {
    fw_handle handle = FW_NO_HANDLE;
    if (fw__task_is_sound(&task, __func__)) start(group, &task, START_DETACHED, &handle);
    return handle;
}

void fw_restart(fw_handle *handle, fw_task task) {
    fw_runner *runner = require_runner(__func__);
    if (!runner || !fw__task_is_sound(&task, __func__)) return;
    fw_runner_stop(runner, *handle);
    start(current_group(runner), &task, START_DETACHED, handle);
}
