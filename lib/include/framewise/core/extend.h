/// Waits of your own. Most programs need none: a condition or a waker is simpler. A wait type is
/// for something that keeps its own list of waiters, and must hear when one leaves. In a body:
///
///     if (!fw_may_wait("my_wait")) return FW_MISUSE;
///     my_state *state = fw_wait_begin(&my_type, sizeof *state);
///     if (state) ...remember it, and call fw_wait_wake(state) later...
///     return fw_suspend(state ? FW_STEP_WAITING : FW_STEP_FAILED);
///
/// A step asks `fw_may_step` instead, and returns the `fw_step` in place of suspending.
#ifndef FRAMEWISE_CORE_EXTEND_H
#define FRAMEWISE_CORE_EXTEND_H

#include <framewise/core/task.h>

FW_BEGIN_API_

/// A kind of wait. Only `describe` or `words` is required. A callback gets the wait's state. It may
/// start, stop and wake coroutines, but not wait.
typedef struct fw_wait_type {
    /// Says in words what is awaited, for dumps and the inspector, as snprintf would write it.
    void (*describe)(const void *state, char *text, size_t size);
    /// Called after a wake, just before the coroutine runs. Returns the status of the wait, or
    /// FW_PENDING to go on sleeping. Without it, the status is FW_OK. Take a shared item here,
    /// since the waiter may be stopped between its wake and its turn.
    fw_status (*finish)(void *state);
    /// The coroutine was woken, but it or its scope is paused. Offer a shared item to the next
    /// waiter here. The wake is kept, so `finish` is called after the pause.
    void (*held)(void *state);
    /// Called once, last, whether the wait has finished or the coroutine has been stopped in it.
    /// Leave your list of waiters here.
    void (*dispose)(void *state);
    /// If true, nothing wakes the wait. `finish` is called in each update instead.
    bool polled;
    /// `fw_pause` has begun, or ceased, to hold the coroutine. A wait that measures time stops or
    /// restarts here, and does nothing else. It may be told the same thing twice. It is not told of
    /// a scope's pause.
    void (*freeze)(void *state, bool is_frozen);
    /// After `held`: the pause is over. It may only wake coroutines.
    void (*resumed)(void *state);
    /// Used in place of `describe`, for a wait whose words never change.
    const char *words;
    /// For inspection: whether what is awaited has come, though the coroutine has yet to run. It
    /// only reads. Without it, a wake says so for a wait that has no `finish`.
    bool (*is_over)(const void *state);
} fw_wait_type;

/// Whether a body may wait now. If not, that is a misuse of `call`, which is the name of your
/// function: give up with FW_MISUSE. In a body that has been stopped, this does not return.
bool fw_may_wait(const char *call);

/// Whether a step may set up a wait now. If not, it has been stopped or it has misused `call`: give
/// up with FW_STEP_REFUSED.
bool fw_may_step(const char *call);

/// Puts the calling coroutine in a wait, once `fw_may_wait` or `fw_may_step` has agreed. Returns
/// `size` zeroed bytes of state that last until `dispose`: go on with FW_STEP_WAITING. NULL means
/// that there is no memory: go on with FW_STEP_FAILED.
void *fw_wait_begin(const fw_wait_type *type, size_t size);

/// Wakes the coroutine that waits with `state`. It runs later in this update, or in the next update
/// or flush. Repeated wakes do nothing.
void fw_wait_wake(void *state);

/// The step for a wait that is over at once, with this status. It needs no `fw_wait_begin`.
fw_step fw_step_ready(fw_status status);

/// In a body, after `fw_may_wait`: does what the step says, and returns the status of the wait.
fw_status fw_suspend(fw_step step);

/// Refuses a bad argument as the library does: it tells the misuse handler `"<call>: <text>"`. A
/// wait then gives FW_STEP_REFUSED.
void fw_misuse(const char *call, const char *format, ...) FW_PRINTF_(2);

FW_END_API_

#endif
