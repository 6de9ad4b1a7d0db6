/// The public forms of all, race, timeout and join-any: for a body, for a step, and as tasks that
/// nest. Each fills in a plan and hands it to contest.c.
#include "../../base/hints.h"
#include "../support/arm.h"
#include "contest.h"

static fw_step arm_branches(fw_contest_kind kind, const fw_branch *branches, size_t count,
                            size_t *winner, fw_error *error, const char *call) {
    return fw__contest_arm(&(fw_contest_plan){kind, call, .branches = branches, .count = count,
                                              .winner = winner, .error = error});
}

fw_status fw_all(const fw_branch *branches, size_t count, fw_error *error) {
    return WAIT(arm_branches(FW_CONTEST_ALL, branches, count, NULL, error, __func__));
}

fw_step fw_step_all(const fw_branch *branches, size_t count, fw_error *error) {
    return STEP(arm_branches(FW_CONTEST_ALL, branches, count, NULL, error, __func__));
}

fw_status fw_race(const fw_branch *branches, size_t count, size_t *winner, fw_error *error) {
    return WAIT(arm_branches(FW_CONTEST_RACE, branches, count, winner, error, __func__));
}

fw_step fw_step_race(const fw_branch *branches, size_t count, size_t *winner, fw_error *error) {
    return STEP(arm_branches(FW_CONTEST_RACE, branches, count, winner, error, __func__));
}

static fw_step arm_timeout(double seconds, const fw_branch *branch, fw_error *error,
                           const char *call) {
    return fw__contest_arm(&(fw_contest_plan){FW_CONTEST_TIMEOUT, call, .branches = branch,
                                              .count = 1, .error = error, .seconds = seconds});
}

fw_status fw_timeout(double seconds, fw_task task, void *out, size_t size, fw_error *error) {
    return WAIT(arm_timeout(seconds, &(fw_branch){task, out, size}, error, __func__));
}

fw_step fw_step_timeout(double seconds, fw_task task, void *out, size_t size, fw_error *error) {
    return STEP(arm_timeout(seconds, &(fw_branch){task, out, size}, error, __func__));
}

static fw_step arm_join_any(const fw_handle *handles, size_t count, size_t *winner, void *out,
                            size_t size, fw_error *error, const char *call) {
    return fw__contest_arm(&(fw_contest_plan){FW_CONTEST_JOIN_ANY, call, .handles = handles,
                                              .count = count, .winner = winner, .error = error,
                                              .out = out, .size = size});
}

fw_status fw_join_any(const fw_handle *handles, size_t count, size_t *winner, void *out,
                      size_t size, fw_error *error) {
    return WAIT(arm_join_any(handles, count, winner, out, size, error, __func__));
}

fw_step fw_step_join_any(const fw_handle *handles, size_t count, size_t *winner, void *out,
                         size_t size, fw_error *error) {
    return STEP(arm_join_any(handles, count, winner, out, size, error, __func__));
}

// The forms that take bare tasks, and fail in place of giving a status

/// The entrants are in whichever array is not NULL.
typedef struct task_list {
    fw_contest_kind kind;
    const char *call;
    const fw_task *tasks;
    size_t count;
    const fw_branch *branches;
    double seconds; ///< Of a timeout.
} task_list;

typedef struct verdict {
    size_t winner;
    fw_error error;
} verdict;

static fw_step arm_tasks(const task_list *list, verdict *result) {
    result->winner = SIZE_MAX;
    return fw__contest_arm(&(fw_contest_plan){list->kind, list->call, .tasks = list->tasks,
                                              .branches = list->branches, .seconds = list->seconds,
                                              .count = list->count, .winner = &result->winner,
                                              .error = &result->error});
}

static int winner_of(const verdict *result) {
    return result->winner == SIZE_MAX ? -1 : (int)result->winner;
}

/// It is inlined because each return that follows a switch is mispredicted.
static ALWAYS_INLINE int wait_and_pass_on(task_list list) {
    if (!fw_may_wait(list.call)) return -1;
    verdict result;
    fw_pass_on(fw_suspend(arm_tasks(&list, &result)), &result.error);
    return winner_of(&result);
}

void fw_all_or_pass_on_(const fw_task *tasks, size_t count) {
    wait_and_pass_on((task_list){FW_CONTEST_ALL, "FW_ALL", .tasks = tasks, .count = count});
}

int fw_race_or_pass_on_(const fw_task *tasks, size_t count) {
    return wait_and_pass_on(
        (task_list){FW_CONTEST_RACE, "FW_RACE", .tasks = tasks, .count = count});
}

// The task forms

typedef struct nested_contest {
    bool begun;
    verdict result;
} nested_contest;

/// A timeout's result is its task's.
static fw_step arm_nested_timeout(fw_frame *frame, task_list list, verdict *result) {
    fw_branch only = {*list.tasks, fw_form_result(frame), fw_task_result_size(list.tasks)};
    list.tasks = NULL;
    list.branches = &only;
    return arm_tasks(&list, result);
}

static fw_step resume_nested(fw_frame *frame) {
    const task_list *list = fw_frame_arguments(frame);
    nested_contest *self = fw_frame_state(frame);
    if (!self->begun) {
        self->begun = true;
        if (list->kind == FW_CONTEST_TIMEOUT)
            return arm_nested_timeout(frame, *list, &self->result);
        return arm_tasks(list, &self->result);
    }
    if (fw_step_status() == FW_TIMEOUT) {
        return fw_step_fail_at(NULL, 0, FW_ERROR_TIMEOUT, "timed out after %g s", list->seconds);
    }
    fw_step step = fw_step_pass_on(fw_step_status(), &self->result.error);
    if (step != FW_STEP_DONE || list->kind != FW_CONTEST_RACE) return step;
    int winner = winner_of(&self->result);
    return fw_step_return(&winner, sizeof winner);
}

static fw_task nested(task_list list, const char *name, size_t result_size) {
    static const fw_frame_type type = {
        .name = "combinator", .state_size = sizeof(nested_contest), .resume = resume_nested};
    fw_task task = with_literal_name(fw_task_frame(&type, &list, sizeof list), name);
    if (list.kind == FW_CONTEST_RACE) task.result_kind_ = FW_INTEGER_;
    return fw_as_form(fw_with_result(task, result_size));
}

fw_task fw_all_task(const fw_task *tasks, size_t count) {
    return nested((task_list){FW_CONTEST_ALL, __func__, .tasks = tasks, .count = count}, "all", 0);
}

fw_task fw_race_task(const fw_task *tasks, size_t count) {
    task_list list = {FW_CONTEST_RACE, __func__, .tasks = tasks, .count = count};
    return nested(list, "race", sizeof(int));
}

fw_task fw_all_branches_task(const fw_branch *branches, size_t count) {
    task_list list = {FW_CONTEST_ALL, __func__, .count = count, .branches = branches};
    return nested(list, "all", 0);
}

fw_task fw_race_branches_task(const fw_branch *branches, size_t count) {
    task_list list = {FW_CONTEST_RACE, __func__, .count = count, .branches = branches};
    return nested(list, "race", sizeof(int));
}

fw_task fw_timeout_task(double seconds, const fw_task *task) {
    if (!require(task != NULL, __func__, "the task is NULL")) return NO_TASK;
    task_list list = {FW_CONTEST_TIMEOUT, __func__, task, 1, NULL, seconds};
    fw_task made = nested(list, "timeout", fw_task_result_size(task));
    if (!task->type_ || !task->type_->get) made.result_kind_ = task->result_kind_;
    return made;
}
