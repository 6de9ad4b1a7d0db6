/// Tasks: plain values that describe a call, and the macros that define them.
#ifndef FRAMEWISE_CORE_TASK_H
#define FRAMEWISE_CORE_TASK_H

#include <framewise/core/base.h>
#include <framewise/core/macros.h>

FW_BEGIN_API_

typedef struct fw_frame_type fw_frame_type;

/// What a stackless coroutine does next. A step returns one of the first two itself, and gets the
/// others from the `fw_step_` calls.
typedef enum fw_step {
    FW_STEP_YIELD = 0, ///< Step again in the next update.
    FW_STEP_DONE,      ///< The coroutine has finished.
    FW_STEP_WAITING,   ///< A wait has been set up.
    FW_STEP_READY,     ///< The wait was over at once: step again now.
    FW_STEP_FAILED,    ///< The coroutine has failed.
    FW_STEP_STOPPED,   ///< The coroutine ends as if it had been stopped.
    FW_STEP_REFUSED,   ///< The wait was misused. The step runs again in the next update.
} fw_step;

/// The most that a task can carry as arguments or as step state, in bytes.
#define FW_MAX_ARGUMENTS 64

/// A call that has not been made. It does nothing until it is started or awaited, so the compiler
/// warns of one that is ignored. It owns nothing, and may be started many times.
/// Build one with the calls below; its fields are private.
typedef struct fw_task {
    FW_ALIGNED_ unsigned char arguments_[FW_MAX_ARGUMENTS];
    void (*body_)(void *arguments);
    fw_step (*step_)(void *state);
    const fw_frame_type *type_;
    const char *name_;
    void *user_;
    void (*drop_)(void *result);
    size_t stack_size_;
    uint32_t result_size_;
    uint8_t arguments_size_;
    uint8_t result_kind_;
    bool eager_;
    bool copy_name_ : 1;
    bool is_form_ : 1;
} fw_task;

/// Defines the function `fw_task name(arguments)`. The coroutine's body follows in braces, as in
/// `static FW_COROUTINE(blink, (lamp *, light), (int, times)) { ... }`. It takes 0 to 8 arguments,
/// of 64 bytes in all, and copies them. A header declares it as a plain function.
#define FW_COROUTINE(...) FW_DEFINE_(FW_RUN_VOID_, 0, FW_UNKNOWN_, void, __VA_ARGS__, ~)

/// As `FW_COROUTINE`, for a body that returns a value of type `result`.
#define FW_COROUTINE_OF(result, ...) \
    FW_DEFINE_(FW_RUN_VALUE_, sizeof(result), FW_KIND_OF_(result), result, __VA_ARGS__, ~)

/// A task that calls `function(user)` on a stack of its own.
FW_MUST_USE_ fw_task fw_task_call(void (*function)(void *user), void *user);

/// A task with no stack. `step` is called with a copy of `state` (64 bytes at most) each time the
/// coroutine resumes, and returns what it waits for next.
FW_MUST_USE_ fw_task fw_task_step(fw_step (*step)(void *state), const void *state, size_t size);

/// A task that is nothing but a frame with a `resume` callback. `fw_frame_arguments` reaches the
/// copy of `arguments` (64 bytes at most).
FW_MUST_USE_ fw_task fw_task_frame(const fw_frame_type *type, const void *arguments, size_t size);

/// Gives the task a name for messages and inspection. The text is copied at the start.
FW_MUST_USE_ fw_task fw_named(fw_task task, const char *name);

/// Gives the task a stack of at least `bytes`, in place of the runner's default.
FW_MUST_USE_ fw_task fw_with_stack(fw_task task, size_t bytes);

/// Runs the task in a custom frame. The type must outlive every frame made from it.
FW_MUST_USE_ fw_task fw_with_frame(fw_task task, const fw_frame_type *type);

/// Attaches a pointer that `fw_user` gives back, from the `started` hook on.
FW_MUST_USE_ fw_task fw_with_user(fw_task task, void *user);

/// Declares the size of the value that a stackless task passes to `fw_step_return`.
FW_MUST_USE_ fw_task fw_with_result(fw_task task, size_t size);

/// Has `drop(result)` called once if the task returns a result that no destination receives: when
/// it loses a race, when a sibling in `fw_all` fails, or for `FW_DISCARD`. It is called as a hook
/// is. A custom frame that stores its result by itself has `destroy` for this instead.
FW_MUST_USE_ fw_task fw_with_drop(fw_task task, void (*drop)(void *result));

/// Makes the task run to its first wait inside the call that starts it. This is ignored when it is
/// started from a cleanup, hook, predicate or step.
FW_MUST_USE_ fw_task fw_eager(fw_task task);

void fw_store_result_(const void *value, size_t size);

FW_END_API_

#endif
