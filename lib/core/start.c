#include "start.h"

#include "ending.h"
#include "errors.h"
#include "forks.h"
#include "frame.h"
#include "group.h"
#include "hooks.h"
#include "notes.h"
#include "pause.h"
#include "scheduler.h"
#include "waker.h"

#include <framewise/core/coroutine.h>

typedef enum start_kind { START_DETACHED, START_SPAWNED, START_FORKED, START_AWAITED } start_kind;

// Building the frame

/// Far beyond any real need, and small enough that a frame's parts add up within 32 bits.
enum { LARGEST_PART = 1 << 30 };

/// Lets a type's `resume` be called like any other step.
static fw_step resume_by_type(void *storage) {
    fw_frame *frame = CONTAINER_OF(storage, fw_frame, storage);
    return frame->type->resume(frame);
}

/// Returns the frame, or frees it and returns NULL if there is no stack to be had.
static ALWAYS_INLINE fw_frame *with_stack(fw_runner *runner, fw_frame *frame, const fw_task *task) {
    stack *taken = fw__stack_take(runner->stacks, task->stack_size_);
    if (RARELY(!taken)) {
        frame_free(runner, frame);
        return NULL;
    }
    if (RARELY(!fw__stack_is_guarded(taken))) frame->unguarded = true;
    *frame_fiber(frame) = (fiber){taken, task->body_};
    frame->suspended = context_begin(taken, fw__run_body, frame->name);
    return frame;
}

/// In pieces, since gcc clears anything larger with a string instruction that is slow to start.
static inline void clear(fw_frame *frame) {
    enum { PIECE = 64, LAST = sizeof *frame - PIECE, MIDDLE = LAST / 2 };
    _Static_assert(sizeof *frame <= (size_t)3 * PIECE, "three pieces must cover a frame");
    memset(frame, 0, PIECE);
    memset((char *)frame + MIDDLE, 0, PIECE);
    memset((char *)frame + LAST, 0, PIECE);
}

/// Makes a frame that has `extra_size` bytes after its arguments.
static ALWAYS_INLINE fw_frame *allocate_frame(fw_group *group, const fw_task *task,
                                              const fw_frame_type *type, fw_step (*step)(void *),
                                              size_t extra_size, bool ends_in_full) {
    fw_runner *runner = group->runner;
    uint8_t arguments_size = task->arguments_size_;
    size_t size =
        sizeof(fw_frame) + (step ? 0 : sizeof(fiber)) + pool_round(arguments_size) + extra_size;
    fw_frame *frame = pool_take(&runner->pool, size);
    if (!frame) return NULL;

    clear(frame);
    frame->status = FW_PENDING;
    frame->type = type;
    frame->name = task->name_;
    frame->user = task->user_;
    frame->group = group;
    frame->step = step;
    frame->stackless = step != NULL;
    frame->size = (uint32_t)size;
    frame->arguments_size = arguments_size;
    frame->may_point_outside = step && arguments_size >= sizeof(void *);
    frame->ends_in_full = ends_in_full;
    unsigned char *arguments = frame_arguments(frame);
    // With a constant bound gcc unrolls this, instead of making it a string instruction.
    for (size_t at = 0; at < FW_MAX_ARGUMENTS && at < arguments_size; at += POOL_ALIGNMENT) {
        memcpy(arguments + at, task->arguments_ + at, POOL_ALIGNMENT);
    }
    group_retain(group);
    return frame;
}

static void open_ledger(fw_frame *frame, const fw_task *task) {
    frame->has_ledger = true;
    frame->is_form = task->is_form_;
    *frame_ledger(frame) = (ledger){.drop = task->result_size_ > 0 ? task->drop_ : NULL};
    if (RARELY(frame_runner(frame)->notes) && frame->is_form) fw__note_item(frame);
}

static inline bool needs_ledger(const fw_task *task) {
    return task->is_form_ || (task->drop_ && task->result_size_ > 0);
}

static inline bool minds_the_end(const fw_frame_type *type) {
    return type->final_suspend || type->destroy;
}

/// For any task at all.
static OUT_OF_LINE fw_frame *build_in_full(fw_group *group, const fw_task *task) {
    const fw_frame_type *type = task_type(task);
    size_t name_size = task->copy_name_ ? strlen(task->name_) + 1 : 0;
    if ((type->state_size | task->result_size_ | name_size) >= LARGEST_PART) return NULL;
    size_t blank_size = pool_round(type->state_size);
    if (runner_stores_result(type)) blank_size += task->result_size_;

    fw_step (*step)(void *) = type->resume ? resume_by_type : task->step_;
    size_t extra_size = blank_size + name_size;
    if (needs_ledger(task)) extra_size = pool_round(extra_size) + sizeof(ledger);
    fw_frame *frame = allocate_frame(group, task, type, step, extra_size,
                                     needs_ledger(task) || minds_the_end(type));
    if (!frame) return NULL;
    frame->result_size = task->result_size_;
    if (needs_ledger(task)) open_ledger(frame, task);
    if (blank_size > 0) memset(frame_state(frame), 0, blank_size);
    if (name_size > 0)
        frame->name = memcpy(frame_state(frame) + blank_size, task->name_, name_size);
    return step ? frame : with_stack(group->runner, frame, task);
}

/// Whether a task is a step whose frame holds nothing after its arguments.
static inline bool is_bare_step(const fw_task *task) {
    const fw_frame_type *type = task->type_;
    return task->step_ && type && !type->state_size && !type->resume && !task->result_size_ &&
           !task->copy_name_ && !task->is_form_;
}

/// Makes the frame of a task, with its stack but in no slot or list. NULL if there is no memory.
static ALWAYS_INLINE fw_frame *build_frame(fw_group *group, const fw_task *task) {
    if (RARELY(task->type_ || task->step_ || task->drop_ || task->copy_name_ ||
               task->result_size_ >= LARGEST_PART)) {
        if (!is_bare_step(task)) return build_in_full(group, task);
        return allocate_frame(group, task, task->type_, task->step_, 0, minds_the_end(task->type_));
    }
    fw_runner *runner = group->runner;
    fw_frame *frame =
        allocate_frame(group, task, &fw_default_frame, NULL, task->result_size_, false);
    if (!frame) return NULL;
    // A body writes its result before anything reads it, so that needs no clearing.
    frame->result_size = task->result_size_;
    return with_stack(runner, frame, task);
}

// Admitting it

/// Whether the group, or its whole runner, is being stopped.
static bool refuses_starts(const fw_group *group) {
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
    fw_frame *frame = has_room ? build_frame(group, task) : NULL;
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
        frame->under_pause = starter->under_pause;
    }
    frame_link(frame, frame->owner ? &frame->owner->own.newest_child : &group->newest_member);
    return frame;
}

// Launching it

static void call_initial_suspend(void *answer) {
    fw_frame *frame = here()->frame;
    fw_start_policy *policy = answer;
    *policy = frame->type->initial_suspend(frame);
    if (*policy == FW_START_PARKED && is_alive(frame) && !fw__park_at_start(frame)) {
        *policy = FW_START_SCHEDULED;
    }
}

static fw_start_policy ask_policy(fw_frame *frame) {
    fw_start_policy policy = FW_START_SCHEDULED;
    site_call(frame_runner(frame), frame, SITE_CALLBACK, call_initial_suspend, &policy);
    return policy;
}

/// Coroutines that each start several more never make a long chain, so their number is bounded too.
static void count_offspring(fw_runner *runner, fw_frame *frame) {
    const fw_frame *starter = calling_frame(runner);
    frame->round = runner->round;
    bool starter_is_new = runner->chain_round == runner->round || (starter && starter->warned);
    if (USUALLY(!starter_is_new) || ++runner->offspring <= runner->max_wakes) return;
    frame->wakes = runner->max_wakes;
    // One warning speaks for them all.
    frame->warned = runner->offspring - 1 > runner->max_wakes;
}

/// A new coroutine runs without waiting for a frame. It inherits its starter's count of wakes,
/// since coroutines that each start the next would otherwise keep the update from returning.
static inline void schedule(fw_runner *runner, fw_frame *frame, start_kind kind) {
    frame->wakes = runner->chain + (kind == START_DETACHED);
    // A child always gets its first turn, so that a loop of children is blamed on their owner.
    if (RARELY(frame->wakes >= runner->max_wakes) && frame->owner) {
        frame->wakes = runner->max_wakes - 1;
    }
    frame->wakes_pass = runner->pass;
    frame->round = runner->chain_round;
    if (kind == START_DETACHED) count_offspring(runner, frame);
    if (kind == START_AWAITED) {
        queue_urgent(&runner->queue, frame);
    } else {
        queue_woken(&runner->queue, frame);
    }
}

/// An awaited child is never eager: it runs next in any case.
static bool may_run_at_once(start_kind kind) {
    return kind != START_AWAITED && (here()->kind == SITE_HOST || here()->kind == SITE_BODY);
}

static OUT_OF_LINE void launch_in_full(fw_runner *runner, fw_frame *frame, start_kind kind,
                                       bool eager) {
    // Posted first, in case `initial_suspend` stops the frame or its parent.
    announcement event = {.kind = EVENT_STARTED, .handle = frame->handle, .parent = frame->parent};
    bool is_announced = runner->lifetime_hooks > 0;
    if (is_announced) fw__post(runner, &event);
    pin(frame);
    fw_start_policy policy = frame->type->initial_suspend ? ask_policy(frame) : FW_START_SCHEDULED;
    bool parked = policy == FW_START_PARKED;
    eager = (eager || policy == FW_START_EAGER) && !parked && may_run_at_once(kind);
    if (is_alive(frame) && !parked && !eager) schedule(runner, frame, kind);
    if (is_announced) fw__deliver(runner);

    // An error so soon means that `initial_suspend` ran out of memory.
    if (is_alive(frame) && frame->own.error) fw__end(frame, FW_FAILED);
    if (is_alive(frame) && eager) {
        if (is_paused(frame) || !is_in_focus(&runner->queue, frame)) {
            schedule(runner, frame, kind);
        } else {
            fw__run_eagerly(frame);
        }
    }
    unpin(frame);
}

static ALWAYS_INLINE void launch(fw_runner *runner, fw_frame *frame, start_kind kind, bool eager) {
    if (RARELY(eager || runner->lifetime_hooks > 0 || frame->type->initial_suspend)) {
        launch_in_full(runner, frame, kind, eager);
    } else {
        schedule(runner, frame, kind);
    }
}

fw_frame *fw__admit_awaited(const fw_task *task, fw_error *error) {
    return admit(here()->frame->group, task, START_AWAITED, error);
}

void fw__launch_awaited(fw_frame *frame) {
    launch(frame_runner(frame), frame, START_AWAITED, false);
}

// The ways to start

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
    if (refuses_starts(group)) return;
    fw_error error;
    fw_frame *frame = admit(group, task, kind, &error);
    if (!frame) {
        report_refusal(group->runner, &error);
        return;
    }
    *handle = frame->handle;
    if (kind == START_FORKED) frame->is_fork = true;
    launch(group->runner, frame, kind, task->eager_);
}

static bool may_own(const fw_frame *starter, const char *call) {
    if (!starter) return true;
    if (here()->kind == SITE_CLEANUP) {
        fw__misplaced(call, "a cleanup may use fw_start, but cannot own a coroutine");
        return false;
    }
    // One that has been stopped in the middle of a call cannot know, so that is no misuse.
    return is_alive(starter);
}

static ALWAYS_INLINE fw_handle start_from_caller(fw_runner *runner, const fw_task *task,
                                                 start_kind kind, const char *call) {
    fw_handle handle = FW_NO_HANDLE;
    if (!runner || !task_is_sound(task, call)) return handle;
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
    fw_runner *runner = require_runner(__func__);
    fw_handle fork = start_from_caller(runner, &task, START_FORKED, __func__);
    if (fork.id) fw__count_fork(runner);
    return fork;
}

fw_status fw_fork_branch(const fw_task *task, fw_handle *handle, fw_error *error) {
    *handle = FW_NO_HANDLE;
    const char *call = "a combinator";
    fw_runner *runner = require_runner(call);
    if (!runner || !task_is_sound(task, call)) return FW_MISUSE;
    fw_group *group = current_group(runner);
    if (!may_own(calling_frame(runner), call) || refuses_starts(group)) return FW_STOPPED;
    fw_error unwanted;
    fw_frame *frame = admit(group, task, START_FORKED, error ? error : &unwanted);
    if (!frame) return FW_FAILED;
    *handle = frame->handle;
    launch(runner, frame, START_FORKED, task->eager_);
    return FW_OK;
}

fw_handle fw_runner_start(fw_runner *runner, fw_task task) {
    if (!runner) fw_misuse(__func__, "the runner is NULL");
    fw_handle handle = FW_NO_HANDLE;
    if (runner && task_is_sound(&task, __func__)) {
        start(&runner->root, &task, START_DETACHED, &handle);
    }
    return handle;
}

fw_handle fw_group_start(fw_group *group, fw_task task) {
    fw_handle handle = FW_NO_HANDLE;
    if (task_is_sound(&task, __func__)) start(group, &task, START_DETACHED, &handle);
    return handle;
}

void fw_restart(fw_handle *handle, fw_task task) {
    fw_runner *runner = require_runner(__func__);
    if (!runner || !task_is_sound(&task, __func__)) return;
    fw_runner_stop(runner, *handle);
    start(current_group(runner), &task, START_DETACHED, handle);
}
