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
#include <framewise/core/step.h>

typedef enum start_kind { START_DETACHED, START_SPAWNED, START_FORKED, START_AWAITED } start_kind;

// Building the coroutine

/// Far beyond any real need, and small enough that a coroutine's parts add up within 32 bits.
enum { LARGEST_PART = 1 << 30 };

/// Lets a type's `resume` be called like any other step.
static fw_step resume_by_type(void *storage) {
    fw_coroutine *coro = CONTAINER_OF(storage, fw_coroutine, storage);
    return coro->type->resume(coro);
}

/// Returns the coroutine, or frees it and returns NULL if there is no stack to be had.
static ALWAYS_INLINE fw_coroutine *with_stack(fw_runner *runner, fw_coroutine *coro,
                                              const fw_task *task) {
    stack *taken = fw__stack_take(runner->stacks, task->stack_size_);
    if (RARELY(!taken)) {
        coro_free(runner, coro);
        return NULL;
    }
    if (RARELY(!fw__stack_is_guarded(taken))) coro->unguarded = true;
    *coro_fiber(coro) = (fiber){taken, task->body_};
    coro->suspended = context_begin(taken, fw__run_body, coro->name);
    return coro;
}

/// In pieces, since gcc clears anything larger with a string instruction that is slow to start.
static inline void clear(fw_coroutine *coro) {
    enum { PIECE = 64, LAST = sizeof *coro - PIECE, MIDDLE = LAST / 2 };
    _Static_assert(sizeof *coro <= (size_t)3 * PIECE, "three pieces must cover the struct");
    memset(coro, 0, PIECE);
    memset((char *)coro + MIDDLE, 0, PIECE);
    memset((char *)coro + LAST, 0, PIECE);
}

/// Makes a coroutine that has `extra_size` bytes after its arguments.
static ALWAYS_INLINE fw_coroutine *allocate_coro(fw_runner *runner, fw_group *group,
                                                 const fw_task *task, const fw_frame_type *type,
                                                 fw_step (*step)(void *), size_t extra_size,
                                                 bool ends_in_full) {
    uint8_t arguments_size = task->arguments_size_;
    size_t size =
        sizeof(fw_coroutine) + (step ? 0 : sizeof(fiber)) + pool_round(arguments_size) + extra_size;
    fw_coroutine *coro = pool_take(&runner->pool, size);
    if (!coro) return NULL;

    clear(coro);
    coro->status = FW_PENDING;
    coro->type = type;
    coro->name = task->name_;
    coro->user = task->user_;
    coro->group = group;
    coro->step = step;
    coro->stackless = step != NULL;
    coro->size = (uint32_t)size;
    coro->arguments_size = arguments_size;
    coro->may_point_outside = step && arguments_size >= sizeof(void *);
    if (ends_in_full) coro->ends_in_full = true;
    unsigned char *arguments = coro_arguments(coro);
    // With a constant bound gcc unrolls this, instead of making it a string instruction.
    for (size_t at = 0; at < FW_MAX_ARGUMENTS && at < arguments_size; at += POOL_ALIGNMENT) {
        memcpy(arguments + at, task->arguments_ + at, POOL_ALIGNMENT);
    }
    group_retain(group);
    return coro;
}

static void open_ledger(fw_coroutine *coro, const fw_task *task) {
    coro->has_ledger = true;
    coro->is_form = task->is_form_;
    *coro_ledger(coro) = (ledger){.drop = task->result_size_ > 0 ? task->drop_ : NULL};
    if (RARELY(coro_runner(coro)->notes.items) && coro->is_form) fw__note_item(coro);
}

static inline bool needs_ledger(const fw_task *task) {
    return task->is_form_ || (task->drop_ && task->result_size_ > 0);
}

static inline bool minds_the_end(const fw_frame_type *type) {
    return type->final_suspend || type->destroy;
}

/// The slow way to build a coroutine, which suits every task.
static OUT_OF_LINE fw_coroutine *build_in_full(fw_group *group, const fw_task *task) {
    const fw_frame_type *type = task_type(task);
    size_t name_size = task->copy_name_ ? strlen(task->name_) + 1 : 0;
    if ((type->state_size | task->result_size_ | name_size) >= LARGEST_PART) return NULL;
    size_t blank_size = pool_round(type->state_size);
    if (runner_stores_result(type)) blank_size += task->result_size_;

    fw_step (*step)(void *) = type->resume ? resume_by_type : task->step_;
    size_t extra_size = blank_size + name_size;
    if (needs_ledger(task)) extra_size = pool_round(extra_size) + sizeof(ledger);
    fw_coroutine *coro = allocate_coro(group->runner, group, task, type, step, extra_size,
                                       needs_ledger(task) || minds_the_end(type));
    if (!coro) return NULL;
    coro->result_size = task->result_size_;
    if (needs_ledger(task)) open_ledger(coro, task);
    if (blank_size > 0) memset(coro_state(coro), 0, blank_size);
    if (name_size > 0) coro->name = memcpy(coro_state(coro) + blank_size, task->name_, name_size);
    return step ? coro : with_stack(group->runner, coro, task);
}

/// Whether a task is a step that needs no memory after its arguments.
static inline bool is_bare_step(const fw_task *task) {
    const fw_frame_type *type = task->type_;
    return task->step_ && type && !type->state_size && !type->resume && !task->result_size_ &&
           !task->copy_name_ && !task->is_form_;
}

/// Makes a task's coroutine and its stack, in no slot or list yet. NULL if there is no memory.
static ALWAYS_INLINE fw_coroutine *build_coro(fw_runner *runner, fw_group *group,
                                              const fw_task *task) {
    if (RARELY(task->type_ || task->step_ || task->drop_ || task->copy_name_ ||
               task->result_size_ >= LARGEST_PART)) {
        if (!is_bare_step(task)) return build_in_full(group, task);
        return allocate_coro(runner, group, task, task->type_, task->step_, 0,
                             minds_the_end(task->type_));
    }
    fw_coroutine *coro =
        allocate_coro(runner, group, task, &fw_default_frame, NULL, task->result_size_, false);
    if (!coro) return NULL;
    // A body writes its result before anything reads it, so that needs no clearing.
    coro->result_size = task->result_size_;
    return with_stack(runner, coro, task);
}

// Admitting it

/// Whether the group, or its whole runner, is being stopped.
static bool refuses_starts(const fw_group *group) {
    const fw_runner *runner = group->runner;
    return runner->destroying || (runner->group_stops > 0 && fw__group_is_stopping(group));
}

/// Whether the task needs a stack that its runner could not rewind.
static inline bool cannot_rewind(const fw_runner *runner, const fw_task *task) {
#ifdef WHERE_STACKS_CANNOT_REWIND
    return RARELY(is_rewindable(runner)) && !task->step_ && !task_type(task)->resume;
#else
    (void)runner, (void)task;
    return false;
#endif
}

/// Says why `admit` has given NULL.
static OUT_OF_LINE void explain_refusal(const fw_runner *runner, const fw_task *task,
                                        fw_error *error) {
    const char *name = task->name_;
    if (runner->running >= runner->max_coroutines) {
        fw__error_make(error, FW_ERROR_LIMIT, "cannot start \"%.64s\": max_coroutines is %zu", name,
                       runner->max_coroutines);
    } else if (!cannot_rewind(runner, task)) {
        fw__error_make(error, FW_ERROR_NO_MEMORY, "cannot start \"%.64s\": out of memory", name);
    } else {
#ifdef WHERE_STACKS_CANNOT_REWIND
        fw__error_make(error, FW_ERROR_LIMIT,
                       "cannot start \"%.64s\": a body with a stack cannot be rewound %s; write it "
                       "as a step or as a C++ coroutine",
                       name, WHERE_STACKS_CANNOT_REWIND);
#endif
    }
}

/// `starter` is the calling coroutine, or NULL.
static ALWAYS_INLINE fw_coroutine *admit(fw_runner *runner, fw_group *group, const fw_task *task,
                                         start_kind kind, fw_coroutine *starter) {
    if (RARELY(runner->running >= runner->max_coroutines) || cannot_rewind(runner, task)) {
        return NULL;
    }
    const fw_allocator *allocator = &runner->pool.allocator;
    bool has_room = slots_reserve(&runner->slots, allocator) &&
                    queue_reserve(&runner->queue, runner->running, allocator);
    fw_coroutine *coro = has_room ? build_coro(runner, group, task) : NULL;
    if (RARELY(!coro)) return NULL;
    coro->handle = slots_take(&runner->slots, coro, runner->updating);
    if (kind == START_FORKED) coro->kept = true;
    runner->running++;
    runner->started++;

    if (kind == START_AWAITED || (starter && kind != START_DETACHED)) {
        coro->parent = starter->handle;
        coro->owner = starter;
        if (RARELY(starter->under_pause)) coro->under_pause = true;
        coro_link(coro, &starter->own.newest_child);
    } else {
        // A parent is only named while its `finished` is still to come.
        if (starter && starter->phase < PHASE_CONCLUDING) coro->parent = starter->handle;
        coro_link(coro, &group->newest_member);
    }
    return coro;
}

// Launching it

static void call_initial_suspend(void *answer) {
    fw_coroutine *coro = here()->coro;
    fw_start_policy *policy = answer;
    *policy = coro->type->initial_suspend(coro);
    if (*policy == FW_START_PARKED && is_alive(coro) && !fw__park_at_start(coro)) {
        *policy = FW_START_SCHEDULED;
    }
}

static fw_start_policy ask_policy(fw_coroutine *coro) {
    fw_start_policy policy = FW_START_SCHEDULED;
    site_call(coro_runner(coro), coro, SITE_CALLBACK, call_initial_suspend, &policy);
    return policy;
}

/// Coroutines that each start several more never make a long chain, so their number is bounded too.
static void count_offspring(fw_runner *runner, fw_coroutine *coro) {
    const fw_coroutine *starter = calling_coro(runner);
    coro->round = runner->round;
    bool starter_is_new = runner->chain_round == runner->round || (starter && starter->warned);
    if (USUALLY(!starter_is_new) || ++runner->offspring <= runner->max_wakes) return;
    coro->wakes = runner->max_wakes;
    // Only the first coroutine over the limit gives a warning.
    coro->warned = runner->offspring - 1 > runner->max_wakes;
}

/// A new coroutine runs without waiting for a frame. It inherits its starter's count of wakes,
/// since coroutines that each start the next would otherwise keep the update from returning.
static inline void schedule(fw_runner *runner, fw_coroutine *coro, start_kind kind) {
    coro->wakes = runner->chain + (kind == START_DETACHED);
    // A child always gets its first turn, so that a loop of children is blamed on their owner.
    if (RARELY(coro->wakes >= runner->max_wakes) && coro->owner) {
        coro->wakes = runner->max_wakes - 1;
    }
    coro->wakes_pass = runner->pass;
    coro->round = runner->chain_round;
    if (kind == START_DETACHED) count_offspring(runner, coro);
    if (kind == START_AWAITED) {
        queue_urgent(&runner->queue, coro);
    } else {
        queue_woken(&runner->queue, coro);
    }
}

/// An awaited child is never eager: it runs next in any case.
static bool may_run_at_once(start_kind kind) {
    return kind != START_AWAITED && (here()->kind == SITE_HOST || here()->kind == SITE_BODY);
}

static OUT_OF_LINE void launch_in_full(fw_runner *runner, fw_coroutine *coro, start_kind kind,
                                       bool eager) {
    // Queue `started` first, in case `initial_suspend` stops the coroutine or its parent.
    announcement event = {.kind = EVENT_STARTED, .handle = coro->handle, .parent = coro->parent};
    bool is_announced = runner->lifetime_hooks > 0;
    if (is_announced) fw__post(runner, &event);
    pin(coro);
    fw_start_policy policy = coro->type->initial_suspend ? ask_policy(coro) : FW_START_SCHEDULED;
    bool parked = policy == FW_START_PARKED;
    eager = (eager || policy == FW_START_EAGER) && !parked && may_run_at_once(kind);
    if (is_alive(coro) && !parked && !eager) schedule(runner, coro, kind);
    if (is_announced) fw__deliver(runner);

    // An error so soon means that `initial_suspend` ran out of memory.
    if (is_alive(coro) && coro->own.error) fw__end(coro, FW_FAILED);
    if (is_alive(coro) && eager) {
        if (is_paused(runner, coro) || !is_in_focus(&runner->queue, coro)) {
            schedule(runner, coro, kind);
        } else {
            fw__run_eagerly(coro);
        }
    }
    unpin(coro);
}

static ALWAYS_INLINE void launch(fw_runner *runner, fw_coroutine *coro, start_kind kind,
                                 bool eager) {
    if (RARELY(eager || runner->lifetime_hooks > 0 || coro->type->initial_suspend)) {
        launch_in_full(runner, coro, kind, eager);
    } else {
        schedule(runner, coro, kind);
    }
}

// The ways to start

/// A child that cannot be started has failed, as far as its awaiter can tell.
static OUT_OF_LINE fw_step fail_await(const fw_task *task, const destination *to) {
    fw_error error;
    explain_refusal(here()->runner, task, &error);
    if (to->passes_on) return fw_step_fail_with(&error);
    if (to->error) *to->error = error;
    return fw_step_ready(FW_FAILED);
}

fw_step fw__start_awaited(const fw_task *task, outcome_wait *wait) {
    fw_runner *runner = here()->runner;
    fw_coroutine *child = admit(runner, here()->coro->group, task, START_AWAITED, here()->coro);
    if (RARELY(!child)) return fail_await(task, &wait->to);
    watch_first(&wait->watch, child);
    launch(runner, child, START_AWAITED, false);
    return FW_STEP_WAITING;
}

static OUT_OF_LINE void report_refusal(fw_runner *runner, const fw_task *task) {
    fw_error error;
    explain_refusal(runner, task, &error);
    // A hook that answers each error with a start would otherwise be called without end.
    if (runner->reporting_refusal) {
        fw__error_print(&error);
        return;
    }
    runner->reporting_refusal = true;
    fw__error_report(runner, FW_NO_HANDLE, &error);
    runner->reporting_refusal = false;
}

/// Writes the new handle before anything can run that might look at it, or free it.
static ALWAYS_INLINE void start(fw_group *group, const fw_task *task, start_kind kind,
                                fw_handle *handle) {
    *handle = FW_NO_HANDLE;
    if (refuses_starts(group)) return;
    fw_runner *runner = group->runner;
    fw_coroutine *coro = admit(runner, group, task, kind, calling_coro(runner));
    if (!coro) {
        report_refusal(runner, task);
        return;
    }
    *handle = coro->handle;
    if (kind == START_FORKED) coro->is_fork = true;
    launch(runner, coro, kind, task->eager_);
}

static bool may_own(const fw_coroutine *starter, const char *call) {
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
    if (kind != START_DETACHED && !may_own(calling_coro(runner), call)) return handle;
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

fw_status fw_fork_branch(const fw_task *task, fw_handle *handle, fw_watch **watch,
                         fw_error *error) {
    fw_coroutine *owner = here()->coro;
    if (!task_is_sound(task, "a combinator")) return FW_MISUSE;
    fw_group *group = coro_group(owner);
    if (!is_alive(owner) || refuses_starts(group)) return FW_STOPPED;
    fw_runner *runner = here()->runner;
    fw_watch *made = pool_take(&runner->pool, sizeof *made);
    fw_coroutine *coro = made ? admit(runner, group, task, START_FORKED, owner) : NULL;
    if (RARELY(!coro)) {
        if (made) pool_give_back(&runner->pool, made, sizeof *made);
        if (error) explain_refusal(runner, task, error);
        return FW_FAILED;
    }
    *handle = coro->handle;
    *made = (fw_watch){.watcher = owner->handle, .role = WATCH_JOINER};
    watch_first(*watch = made, coro);
    launch(runner, coro, START_FORKED, task->eager_);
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
