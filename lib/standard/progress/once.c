/// The public calls for parts. Each starts the part's coroutine, which is a step. That awaits the
/// task as its child, unless the task is one of the library's timed waits. It sets such a wait up
/// itself, so that the wait's timer is the one that the part records.
#include "../combinators/contest.h"
#include "../support/arm.h"

#include <framewise/detail/progress.h>
#include <framewise/standard/time.h>
#include <framewise/standard/tween.h>

// What kind of task it is

/// The plan of a combinator's task, or NULL for any other task.
static const fw_contest_plan *combinator_plan_of(const fw_task *task) {
    return task->type_ == fw_all_task(NULL, 0).type_ ? (const void *)task->arguments_ : NULL;
}

static const fw_contest_plan *timeout_plan_of(const fw_task *task) {
    const fw_contest_plan *plan = combinator_plan_of(task);
    return plan && plan->kind == FW_CONTEST_TIMEOUT ? plan : NULL;
}

static bool is_task_like(const fw_task *task, fw_task other) {
    return task->step_ == other.step_ && task->type_ == other.type_;
}

static bool is_tween_task(const fw_task *task) {
    const fw_tween_options plain = {0};
    return is_task_like(task, fw_tween_task(NULL, 0, 0, FW_EASE_LINEAR)) ||
           is_task_like(task, fw_tween_task_unscaled(NULL, 0, 0, FW_EASE_LINEAR)) ||
           is_task_like(task, fw_tween_task_with(NULL, 0, 0, plain)) ||
           is_task_like(task, fw_tween_double_task(NULL, 0, 0, FW_EASE_LINEAR)) ||
           is_task_like(task, fw_tween_double_task_unscaled(NULL, 0, 0, FW_EASE_LINEAR)) ||
           is_task_like(task, fw_tween_double_task_with(NULL, 0, 0, plain)) ||
           is_task_like(task, fw_tween_each_task(NULL, NULL, NULL));
}

static fw_part_state timing_of_task(const fw_task *task) {
    const fw_contest_plan *timeout = timeout_plan_of(task);
    if (timeout) return timeout->seconds > 0 ? FW_PART_SECONDS : FW_PART_FRAMES;
    if (!task->step_) return FW_PART_OPEN;
    if (is_task_like(task, fw_delay(0)) || is_task_like(task, fw_delay_unscaled(0)) ||
        is_task_like(task, fw_ticker_task(NULL))) {
        return FW_PART_SECONDS;
    }
    if (is_task_like(task, fw_frames_task(0))) return FW_PART_FRAMES;
    return is_tween_task(task) ? FW_PART_TWEEN : FW_PART_OPEN;
}

static bool has_own_get(const fw_task *task) {
    return task->type_ && task->type_->get;
}

static uint8_t kind_of_result(const fw_task *task) {
    return has_own_get(task) ? FW_UNKNOWN_ : task->result_kind_;
}

/// Whether the part has finished as soon as its child returns. A custom frame hands over a result
/// of its own making, and what a task form has taken may still go back. Those parts finish when the
/// result has been received.
static bool is_done_at_return(const fw_task *task) {
    const fw_contest_plan *timeout = timeout_plan_of(task);
    const fw_task *child = timeout ? timeout->tasks : task;
    return !has_own_get(child) && !child->is_form_ &&
           (timeout || timing_of_task(task) == FW_PART_OPEN);
}

/// Why a save could not give back what the task gives, or NULL.
static const char *fault_of_task(const fw_task *task, bool gives_result) {
    static const char elsewhere[] =
        "writes to destinations that a save cannot give back: make each branch a part instead";
    if (gives_result && task->drop_) {
        return "has a result that needs a drop, which a save cannot give back";
    }
    const fw_contest_plan *plan = combinator_plan_of(task);
    if (!plan) return NULL;
    if (plan->kind == FW_CONTEST_JOIN_ANY) return plan->out ? elsewhere : NULL;
    for (size_t i = 0; i < plan->count && (plan->branches || plan->tasks); i++) {
        if (plan->branches && plan->branches[i].out) return elsewhere;
        const char *fault = fault_of_task(fw__planned_task(plan, i),
                                          gives_result && plan->kind == FW_CONTEST_TIMEOUT);
        if (fault) return fault;
    }
    return NULL;
}

// The part's coroutine

typedef struct part_arguments {
    fw_part_name name;
    const fw_task *task;
    uintptr_t is_once; ///< A whole word, since a sync check would compare a `bool`'s padding.
} part_arguments;

typedef struct running_part {
    fw_task task;
    fw_part_name name; ///< A copy, or NULL if there was no memory for that.
    fw_part *part;     ///< NULL until the first step.
    void *result;      ///< The coroutine's own, with its size.
    size_t size;
    fw_error error;
} running_part;

/// A zero follows the copy. NULL if there is no memory.
static const char *keep_part_text(const char *text, size_t size) {
    char *copy = fw_alloc(size + 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

static fw_start_policy copy_part_arguments(fw_frame *frame) {
    const part_arguments *given = fw_frame_arguments(frame);
    running_part *self = fw_frame_state(frame);
    fw_task *task = &self->task;
    *task = *given->task;
    self->result = fw_form_result(frame);
    self->size = fw_task_result_size(task);
    if (task->copy_name_) task->name_ = keep_part_text(task->name_, strlen(task->name_));
    if (task->copy_name_ && !task->name_) return FW_START_SCHEDULED;
    self->name =
        (fw_part_name){keep_part_text(given->name.text, given->name.size), given->name.size};
    return FW_START_SCHEDULED;
}

static void finish_with_result(const running_part *self, const void *result) {
    if (fw_part_state_of(self->part) >= FW_PART_FINISHED) return;
    if (self->size > 0) memcpy(fw_part_bytes(self->part), result, self->size);
    fw_part_finish(self->part, FW_PART_FINISHED);
}

static void finish_as_child_returns(void *running, fw_handle child) {
    size_t size;
    finish_with_result(running, fw_inspect_result(fw_runner_active(), child, &size));
}

static void leave_own_part(void *part) {
    fw_part_leave(part);
}

static fw_step arm_timed_task(void *running) {
    running_part *self = running;
    const fw_contest_plan *timeout = timeout_plan_of(&self->task);
    if (!timeout) return self->task.step_(self->task.arguments_);
    return fw_step_timeout(timeout->seconds, *timeout->tasks, self->result, self->size,
                           &self->error);
}

/// Ends the coroutine as the record says that the part has finished.
static fw_step give_part_outcome(running_part *self) {
    if (fw_part_state_of(self->part) == FW_PART_TIMED_OUT && timeout_plan_of(&self->task)) {
        fw_part_explain(self->part, "timed out", &self->error);
        self->error.code = FW_ERROR_TIMEOUT;
        return fw_step_fail_with(&self->error);
    }
    return self->size > 0 ? fw_step_return(fw_part_bytes(self->part), self->size) : FW_STEP_DONE;
}

static fw_step begin_part(running_part *self, bool is_once) {
    if (!self->name.text) return out_of_memory("a part");
    const fw_task *task = &self->task;
    fw_part_plan plan = {.name = self->name, .is_once = is_once, .size = self->size, .user = self};
    plan.is_timeout = timeout_plan_of(task) != NULL;
    plan.state = timing_of_task(task);
    plan.fault = fault_of_task(task, self->size > 0);
    plan.result_kind = kind_of_result(task);
    if (is_done_at_return(task)) plan.on_return = finish_as_child_returns;
    self->part = fw_part_enter(&plan, &self->error);
    if (!self->part) return fw_step_fail_with(&self->error);
    if (!fw_defer_teardown(leave_own_part, self->part)) {
        fw_part_leave(self->part);
        return out_of_memory("a part");
    }
    if (fw_part_state_of(self->part) >= FW_PART_FINISHED) return give_part_outcome(self);
    fw_note_owners_wait();
    fw_step step = plan.state == FW_PART_OPEN ? fw_step_await(*task, self->result, self->size)
                                              : fw_part_arm(self->part, arm_timed_task, self);
    // A wait that was misused must not count as finished.
    return step == FW_STEP_REFUSED ? FW_STEP_STOPPED : step;
}

static fw_step resume_part(fw_frame *frame) {
    running_part *self = fw_frame_state(frame);
    if (!self->part)
        return begin_part(self, ((part_arguments *)fw_frame_arguments(frame))->is_once);
    if (timeout_plan_of(&self->task)) {
        fw_status status = fw_step_status();
        fw_step step = fw_step_pass_on(status, &self->error);
        if (step != FW_STEP_DONE) return step;
        if (status == FW_TIMEOUT) fw_part_finish(self->part, FW_PART_TIMED_OUT);
    } else if (self->size > 0 && timing_of_task(&self->task) != FW_PART_OPEN) {
        // A tick's second step stores its result.
        self->task.step_(self->task.arguments_);
    }
    finish_with_result(self, self->result);
    return give_part_outcome(self);
}

// The public calls

fw_task fw_part_task(fw_part_name name, const char *label, bool is_once, const fw_task *task) {
    static const fw_frame_type type = {.name = "part",
                                       .state_size = sizeof(running_part),
                                       .initial_suspend = copy_part_arguments,
                                       .resume = resume_part};
    part_arguments given = {name, task, is_once};
    fw_task made = fw_named(fw_task_frame(&type, &given, sizeof given), label);
    made.result_kind_ = kind_of_result(task);
    return fw_with_result(made, fw_task_result_size(task));
}

static bool is_sound_part(const char *name, const fw_task *task, const char *call) {
    return require(name != NULL, call, "the name is NULL") &&
           require(task && (task->body_ || task->step_ || (task->type_ && task->type_->resume)),
                   call, "the task has nothing to run");
}

static fw_task named_part(const char *name, bool is_once, const fw_task *task) {
    return fw_part_task((fw_part_name){name, strlen(name)}, name, is_once, task);
}

static void await_part(const char *name, bool is_once, const fw_task *task, const char *call) {
    if (!fw_may_wait(call) || !is_sound_part(name, task, call)) return;
    fw_await(named_part(name, is_once, task));
}

static fw_step step_part(const char *name, bool is_once, const fw_task *task, void *out,
                         size_t size, const char *call) {
    bool is_sound = fw_may_step(call) && is_sound_part(name, task, call) &&
                    fw_task_result_fits(task, out, size, call);
    return is_sound ? fw_step_await(named_part(name, is_once, task), out, size) : FW_STEP_REFUSED;
}

void fw_once(const char *name, fw_task task) {
    await_part(name, true, &task, __func__);
}

void fw_resumable(const char *name, fw_task task) {
    await_part(name, false, &task, __func__);
}

fw_step fw_step_once(const char *name, fw_task task, void *out, size_t size) {
    return step_part(name, true, &task, out, size, __func__);
}

fw_step fw_step_resumable(const char *name, fw_task task, void *out, size_t size) {
    return step_part(name, false, &task, out, size, __func__);
}

fw_task fw_once_task(const char *name, const fw_task *task) {
    return is_sound_part(name, task, __func__) ? named_part(name, true, task) : NO_TASK;
}

fw_task fw_resumable_task(const char *name, const fw_task *task) {
    return is_sound_part(name, task, __func__) ? named_part(name, false, task) : NO_TASK;
}
