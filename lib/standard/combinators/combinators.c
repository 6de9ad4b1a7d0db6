/// The public calls for all, race, timeout and join-any: for a body, for a step, and as tasks that
/// nest. Each fills in a plan for the one wait behind them all, the *contest*: see contest.h.
#include "../../base/hints.h"
#include "../support/arm.h"
#include "contest.h"

#include <framewise/standard/skip.h>

static inline fw_step arm_plan(fw_contest_plan *plan, size_t *winner, fw_error *error) {
    bool is_race = plan->kind == FW_CONTEST_RACE && (plan->branches || plan->tasks);
    size_t own_delay = is_race ? 0 : plan->count;
    for (; own_delay < plan->count; own_delay++) {
        plan->seconds = fw__plain_delay_seconds(fw__planned_task(plan, own_delay));
        if (plan->seconds > 0) break;
        plan->seconds = 0;
    }
    return fw__contest_arm(plan, own_delay, winner, error);
}

WAIT_AND_STEP(fw_all, fw_step_all, (const fw_branch *, branches), (size_t, count),
              (fw_error *, error)) {
    fw_contest_plan plan = {FW_CONTEST_ALL, call.name, .branches = branches, .count = count};
    return arm_plan(&plan, NULL, error);
}

WAIT_AND_STEP(fw_race, fw_step_race, (const fw_branch *, branches), (size_t, count),
              (size_t *, winner), (fw_error *, error)) {
    fw_contest_plan plan = {FW_CONTEST_RACE, call.name, .branches = branches, .count = count};
    return arm_plan(&plan, winner, error);
}

WAIT_AND_STEP(fw_timeout, fw_step_timeout, (double, seconds), (fw_task, task), (void *, out),
              (size_t, size), (fw_error *, error)) {
    fw_contest_plan plan = {
        FW_CONTEST_TIMEOUT, call.name, .tasks = &task, .count = 1, out, size, seconds};
    return arm_plan(&plan, NULL, error);
}

WAIT_AND_STEP(fw_join_any, fw_step_join_any, (const fw_handle *, handles), (size_t, count),
              (size_t *, winner), (void *, out), (size_t, size), (fw_error *, error)) {
    fw_contest_plan plan = {FW_CONTEST_JOIN_ANY, call.name, .handles = handles,
                            .count = count,      out,       size};
    return arm_plan(&plan, winner, error);
}

// FW_ALL and FW_RACE, which fail the caller in place of giving a status

fw_step fw_begin_contest_(const fw_task *tasks, size_t count, size_t *winner, fw_error *error) {
    fw_contest_plan plan = {winner ? FW_CONTEST_RACE : FW_CONTEST_ALL,
                            winner ? "FW_RACE" : "FW_ALL", .tasks = tasks, .count = count};
    return fw_may_wait(plan.call) ? arm_plan(&plan, winner, error) : FW_STEP_REFUSED;
}

// A join as a task form, which is how a handle becomes a branch beside tasks. It watches its target
// from the moment that it is started, so it cannot miss an end that comes before its first turn.

typedef struct joiner {
    fw_handle target;
    size_t size;
    fw_watch *watch;
    fw_status watching; ///< What beginning the watch gave.
    bool begun;
} joiner;

static void target_ended(void *frame, fw_status status) {
    (void)status;
    if (fw_frame_status(frame) == FW_PENDING) fw__contest_commit(frame, false);
}

static bool is_sound_join(const fw_frame *frame, joiner *self) {
    const fw_frame *owner = fw_frame_owner(frame);
    return require(!owner || fw_frame_handle(owner).id != self->target.id, "fw_join_task",
                   "a coroutine cannot join itself") &&
           fw_result_fits(self->target, self->size ? self : NULL, self->size, "fw_join_task");
}

static void end_watch(void *state) {
    joiner *self = state;
    fw_watch *watch = self->watch;
    self->watch = NULL;
    fw_watch_end(watch);
}

static fw_start_policy begin_watch(fw_frame *frame) {
    joiner *self = fw_frame_arguments(frame);
    self->watching = FW_MISUSE;
    if (!is_sound_join(frame, self)) return FW_START_SCHEDULED;
    // The cleanup covers a stop before the first turn.
    self->watching = fw_defer_on(fw_frame_handle(frame), end_watch, self)
                         ? fw_watch_begin(self->target, target_ended, frame, &self->watch)
                         : FW_FAILED;
    return FW_START_SCHEDULED;
}

/// A coroutine that a member of a skipped scope has started outside that scope gets no turn in the
/// skip, and so cannot call `fw_note_load`. The join does that in its place.
/// Returns false if there is no memory.
static bool note_unstarted_outsider(fw_handle target) {
    fw_slot_info slot;
    return !fw_inspect(fw_runner_active(), target, &slot) || slot.resumes > 0 ||
           fw_drive_is_within(slot.group, NULL) || fw_note_load();
}

static fw_step fail_as_stale(void) {
    return fw_step_fail_at(NULL, 0, FW_ERROR_STALE,
                           "the result to join is gone: only a fork keeps it after its end");
}

static fw_step resume_joiner(fw_frame *frame) {
    joiner *self = fw_frame_arguments(frame);
    if (self->begun) return FW_STEP_DONE;
    self->begun = true;
    if (self->watching == FW_OK && !note_unstarted_outsider(self->target))
        self->watching = FW_FAILED;
    switch (self->watching) {
    case FW_OK: return fw_step_await_watch(self->watch, fw_form_result(frame), self->size);
    case FW_FAILED: return out_of_memory("fw_join_task");
    case FW_MISUSE: return FW_STEP_STOPPED;
    default: return self->size == 0 ? FW_STEP_DONE : fail_as_stale();
    }
}

fw_task fw_join_task(fw_handle handle, size_t size) {
    static const fw_frame_type type = {
        .name = "join", .initial_suspend = begin_watch, .resume = resume_joiner};
    joiner state = {.target = handle, .size = size};
    return fw_as_form(fw_with_result(fw_task_frame(&type, &state, sizeof state), size));
}

// The combinators as task forms. The arguments of each are its plan.

typedef struct nested_contest {
    bool begun;
    size_t winner;
    fw_error error;
} nested_contest;

static bool gives_its_winner(const fw_contest_plan *plan) {
    return plan->kind == FW_CONTEST_RACE || plan->kind == FW_CONTEST_JOIN_ANY;
}

static fw_step resume_nested(fw_frame *frame) {
    fw_contest_plan *plan = fw_frame_arguments(frame);
    nested_contest *self = fw_frame_state(frame);
    if (!self->begun) {
        self->begun = true;
        self->winner = SIZE_MAX;
        // A timeout's result is its task's.
        if (plan->kind == FW_CONTEST_TIMEOUT) plan->out = fw_form_result(frame);
        return arm_plan(plan, &self->winner, &self->error);
    }
    fw_status status = fw_step_status();
    if (status == FW_TIMEOUT) {
        return fw_step_fail_at(NULL, 0, FW_ERROR_TIMEOUT, "timed out after %g s", plan->seconds);
    }
    if (plan->kind == FW_CONTEST_JOIN_ANY) {
        // A coroutine that leaves no result is a failure only if its result was wanted.
        if (status == FW_STALE && plan->out) return fail_as_stale();
        if (status == FW_STOPPED && !plan->out) status = FW_OK;
    }
    fw_step step = fw_step_pass_on(status, &self->error);
    if (step != FW_STEP_DONE || !gives_its_winner(plan)) return step;
    int winner = self->winner == SIZE_MAX ? -1 : (int)self->winner;
    return fw_step_return(&winner, sizeof winner);
}

static fw_task nested(fw_contest_plan plan) {
    static const char *const names[] = {"all", "race", "timeout", "any"};
    static const fw_frame_type type = {
        .name = "combinator", .state_size = sizeof(nested_contest), .resume = resume_nested};
    fw_task task = fw_task_frame(&type, &plan, sizeof plan);
    task.name_ = names[plan.kind];
    if (gives_its_winner(&plan)) task.result_kind_ = FW_INTEGER_;
    return fw_as_form(fw_with_result(task, gives_its_winner(&plan) ? sizeof(int) : plan.size));
}

fw_task fw_all_task(const fw_task *tasks, size_t count) {
    return nested((fw_contest_plan){FW_CONTEST_ALL, __func__, .tasks = tasks, .count = count});
}

fw_task fw_race_task(const fw_task *tasks, size_t count) {
    return nested((fw_contest_plan){FW_CONTEST_RACE, __func__, .tasks = tasks, .count = count});
}

fw_task fw_all_branches_task(const fw_branch *branches, size_t count) {
    return nested((fw_contest_plan){FW_CONTEST_ALL, __func__, branches, .count = count});
}

fw_task fw_race_branches_task(const fw_branch *branches, size_t count) {
    return nested((fw_contest_plan){FW_CONTEST_RACE, __func__, branches, .count = count});
}

fw_task fw_join_any_task(const fw_handle *handles, size_t count, void *out, size_t size) {
    return nested((fw_contest_plan){FW_CONTEST_JOIN_ANY, __func__, .handles = handles,
                                    .count = count, out, size});
}

fw_task fw_timeout_task(double seconds, const fw_task *task) {
    if (!require(task != NULL, __func__, "the task is NULL")) return NO_TASK;
    size_t size = fw_task_result_size(task);
    fw_task made = nested((fw_contest_plan){FW_CONTEST_TIMEOUT, __func__, .tasks = task, .count = 1,
                                            NULL, size, seconds});
    if (!task->type_ || !task->type_->get) made.result_kind_ = task->result_kind_;
    return made;
}
