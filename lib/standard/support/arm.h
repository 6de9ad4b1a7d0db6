/// Every wait is written once, as an "arm" function that sets it up and returns its step. The two
/// macros here turn that into the call for a body and the call for a step.
#ifndef FRAMEWISE_ARM_H
#define FRAMEWISE_ARM_H

#include <framewise/core.h>

#include <string.h>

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

/// Defines the template of a stackless task whose state is of that type. Copying a template
/// is several times faster than building a task with `fw_task_step`.
#define STEP_TEMPLATE(variable, text, step, state_type)                \
    static const fw_frame_type variable##_type = {.name = "step"};     \
    static FW_TEMPLATE_ fw_task variable = {.step_ = (step),           \
                                            .type_ = &variable##_type, \
                                            .name_ = (text),           \
                                            .arguments_size_ = sizeof(state_type)}

static FW_FORCE_INLINE_ fw_task from_template(const fw_task *blank, const void *state,
                                              size_t size) {
    fw_task task = *blank;
    memcpy(task.arguments_, state, size);
    return task;
}

/// The step for a wait that could not be set up.
static inline fw_step out_of_memory(const char *call) {
    return fw_step_fail(FW_ERROR_NO_MEMORY, "%s: out of memory", call);
}

#endif
