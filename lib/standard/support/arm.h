/// How a wait is written. Its code *arms* it: it checks the arguments, puts the calling coroutine
/// in a wait, and returns the `fw_step` for that. The macros here make the public calls out of that
/// code. They take the names of those calls, and then the parameters, as FW_COROUTINE does:
///
///     WAIT_STEP_AND_TASK(fw_wait_phase, fw_step_phase, fw_phase_task, "phase", (int, phase)) {
///         if (!is_phase(phase, call.name)) return FW_STEP_REFUSED;
///         ...
///         return FW_STEP_WAITING;
///     }
///
/// docs/architecture.md, under "Adding a wait", lists what else a new wait needs.
#ifndef FRAMEWISE_ARM_H
#define FRAMEWISE_ARM_H

#include <framewise/detail/core.h>

#include <string.h>

/// The public call that the program has made. The code in braces gets it as `call`.
typedef struct wait_call {
    const char *name;
    enum { FROM_BODY, FROM_STEP, FROM_TASK } from;
} wait_call;

/// A wait that returns void, for a body, for a step and as a task. `label` names the task.
#define WAIT_STEP_AND_TASK(body, step, task, label, ...) \
    ARM_HEAD(body, __VA_ARGS__);                         \
    STEP_CALL(body, step, __VA_ARGS__)                   \
    WAIT_AND_TASK(body, task, label, __VA_ARGS__)

/// As WAIT_STEP_AND_TASK, for a wait that has no call for steps.
#define WAIT_AND_TASK(body, task, label, ...)                                  \
    ARM_HEAD(body, __VA_ARGS__);                                               \
    TASK_CALL(body, task, label, __VA_ARGS__)                                  \
    void body(FW_PARAMETERS_(__VA_ARGS__, ~)) {                                \
        if (!fw_may_wait(__func__)) return;                                    \
        fw_suspend_(body##_arm(THIS_CALL(FROM_BODY), ARGUMENTS(__VA_ARGS__))); \
    }                                                                          \
    ARM_HEAD(body, __VA_ARGS__)

/// A wait that gives a status, for a body and for a step. Its task has an outcome to pass on, and
/// is made by waitlist.c or combinators.c.
#define WAIT_AND_STEP(body, step, ...)                                         \
    ARM_HEAD(body, __VA_ARGS__);                                               \
    STEP_CALL(body, step, __VA_ARGS__)                                         \
    fw_status body(FW_PARAMETERS_(__VA_ARGS__, ~)) {                           \
        return WAIT(body##_arm(THIS_CALL(FROM_BODY), ARGUMENTS(__VA_ARGS__))); \
    }                                                                          \
    ARM_HEAD(body, __VA_ARGS__)

// The pieces of those three. The code in braces becomes a function named `<body>_arm`.

#define WAIT(arm) (fw_may_wait(__func__) ? fw_suspend(arm) : FW_MISUSE)
#define STEP(arm) (fw_may_step(__func__) ? (arm) : FW_STEP_REFUSED)
#define THIS_CALL(from) ((wait_call){__func__, from})
#define ARGUMENTS(...) FW_EACH_(FW_VALUE_, FW_COMMA_, FW_NOTHING_, __VA_ARGS__, ~)
#define SAVED_ARGUMENT(pair) saved->FW_NAME_ pair
#define ARM_HEAD(body, ...) \
    static inline fw_step body##_arm(wait_call call, FW_PARAMETERS_(__VA_ARGS__, ~))

#define STEP_CALL(body, step, ...)                                             \
    fw_step step(FW_PARAMETERS_(__VA_ARGS__, ~)) {                             \
        return STEP(body##_arm(THIS_CALL(FROM_STEP), ARGUMENTS(__VA_ARGS__))); \
    }

/// The task saves its arguments, arms the wait in its first step, and returns in its second.
/// Copying a blank task is several times faster than building one with `fw_task_step`.
#define TASK_CALL(body, task, label, ...)                                                    \
    typedef struct {                                                                         \
        FW_EACH_(FW_FIELD_, FW_NOTHING_, FW_NOTHING_, __VA_ARGS__, (bool, begun), ~)         \
    } task##_state;                                                                          \
    FW_ASSERT_(sizeof(task##_state) <= FW_MAX_ARGUMENTS, "too many arguments for a task");   \
    static fw_step task##_step(void *state) {                                                \
        task##_state *saved = state;                                                         \
        if (saved->begun) return FW_STEP_DONE;                                               \
        saved->begun = true;                                                                 \
        fw_note_owners_wait();                                                               \
        return body##_arm((wait_call){#task, FROM_TASK},                                     \
                          FW_EACH_(SAVED_ARGUMENT, FW_COMMA_, FW_NOTHING_, __VA_ARGS__, ~)); \
    }                                                                                        \
    static const fw_frame_type task##_type = {.name = "step"};                               \
    static FW_TEMPLATE_ fw_task task##_blank = {.step_ = task##_step,                        \
                                                .type_ = &task##_type,                       \
                                                .name_ = (label),                            \
                                                .arguments_size_ = sizeof(task##_state)};    \
    fw_task task(FW_PARAMETERS_(__VA_ARGS__, ~)) {                                           \
        fw_task made = task##_blank;                                                         \
        task##_state state = {ARGUMENTS(__VA_ARGS__), false};                                \
        memcpy(made.arguments_, &state, offsetof(task##_state, begun));                      \
        return made;                                                                         \
    }

// Helpers for the code in braces

/// What a misused call gives in place of a task. No start accepts it.
#define NO_TASK ((fw_task){0})

/// Whether `condition` holds. If not, that is a misuse of `call`, for the reason given.
static inline bool require(bool condition, const char *call, const char *reason) {
    if (!condition) fw_misuse(call, "%s", reason);
    return condition;
}

/// The step for a wait that could not be set up.
static inline fw_step out_of_memory(const char *call) {
    return fw_step_fail(FW_ERROR_NO_MEMORY, "%s: out of memory", call);
}

#endif
