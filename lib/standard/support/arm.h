/// Every wait is written once, as an "arm" function that sets it up and returns its step. The two
/// macros here turn that into the call for a body and the call for a step.
#ifndef FRAMEWISE_ARM_H
#define FRAMEWISE_ARM_H

#include <framewise/core.h>

#define WAIT(arm) (fw_may_wait(__func__) ? fw_suspend(arm) : FW_MISUSE)
#define STEP(arm) (fw_may_step(__func__) ? (arm) : FW_STEP_REFUSED)

/// What a misused call gives in place of a task. No start accepts it.
#define NO_TASK ((fw_task){0})

/// Whether `condition` holds. If not, that is a misuse of `call`, for the reason given.
static inline bool require(bool condition, const char *call, const char *reason) {
    if (!condition) fw_misuse(call, "%s", reason);
    return condition;
}

/// `fw_named`, for a string literal, which a start need not copy.
static inline fw_task with_literal_name(fw_task task, const char *name) {
    task.name_ = name;
    return task;
}

/// The step for a wait that could not be set up.
static inline fw_step out_of_memory(const char *call) {
    return fw_step_fail(FW_ERROR_NO_MEMORY, "%s: out of memory", call);
}

#endif
