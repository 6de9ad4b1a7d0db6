/// Custom frames: how a coroutine starts, stores its outcome, hands it over and ends.
#ifndef FRAMEWISE_CORE_FRAME_H
#define FRAMEWISE_CORE_FRAME_H

#include <framewise/core/task.h>

FW_BEGIN_API_

/// The state of one started task, at an address that never changes. It lives until the coroutine
/// has ended and every receiver has collected its outcome or ended too.
typedef struct fw_frame fw_frame;

/// When a coroutine first runs, as its frame type's `initial_suspend` decides.
typedef enum fw_start_policy {
    FW_START_SCHEDULED = 0, ///< When the way of starting says, or eagerly if the task asks for it.
    FW_START_EAGER,         ///< As if by `fw_eager`.
    FW_START_PARKED,        ///< When the waker that the callback has made is woken.
} fw_start_policy;

/// When those that wait for a coroutine go on, as its frame type's `final_suspend` decides.
typedef enum fw_final_policy {
    FW_RELEASE_NOW = 0, ///< Awaiters and joiners resume in this update.
    FW_RELEASE_LATER,   ///< They wait for `fw_frame_release`.
} fw_final_policy;

/// How a coroutine starts, stores its outcome, hands it over and ends. Every callback is optional.
/// Inside them `fw_self()` is the frame's coroutine, and the rules for hooks apply: they may start,
/// stop and wake, but not wait.
struct fw_frame_type {
    const char *name;
    /// Bytes of zeroed private state, aligned to 16, that `fw_frame_state` reaches.
    size_t state_size;
    /// The size of what `get` hands over, if that is not the size of the task's own result.
    size_t result_size;

    /// Called inside the start call, before the `started` hooks.
    fw_start_policy (*initial_suspend)(fw_frame *frame);
    /// Stores the result, which is valid only during the call. Not called when there is none.
    void (*return_value)(fw_frame *frame, const void *value, size_t size);
    /// Sees the error that ends the coroutine. The runner keeps a copy of its own.
    void (*unhandled_error)(fw_frame *frame, const fw_error *error);
    /// Hands the outcome of a return or a failure to one receiver. `out` is NULL if it discards the
    /// result. `error` is never NULL, and holds the failure if there was one. A failure for which
    /// this does not return FW_FAILED is reported as unhandled.
    fw_status (*get)(fw_frame *frame, void *out, size_t size, fw_error *error);
    /// Called after the cleanups of a return or a failure. A stop always releases at once.
    fw_final_policy (*final_suspend)(fw_frame *frame);
    /// Disposes of what was stored. It runs exactly once, on every path.
    void (*destroy)(fw_frame *frame);
    /// If present the frame has no stack, and this is its step: see <framewise/core/step.h>.
    fw_step (*resume)(fw_frame *frame);
};

/// The type of a task that names no other: every callback at its default.
extern const FW_DATA_ fw_frame_type fw_default_frame;

/// The frame of a coroutine of the active runner, or NULL once nobody has its outcome to collect.
fw_frame *fw_frame_of(fw_handle handle);

/// A frame's coroutine, its type, and the `state_size` bytes that are the type's own.
fw_handle fw_frame_handle(const fw_frame *frame);
const fw_frame_type *fw_frame_type_of(const fw_frame *frame);
void *fw_frame_state(fw_frame *frame);

/// The frame's copy of its task's arguments.
void *fw_frame_arguments(fw_frame *frame);

/// FW_PENDING until the coroutine begins to end; then FW_OK, FW_FAILED or FW_STOPPED.
fw_status fw_frame_status(const fw_frame *frame);

/// The result as the runner stored it. NULL if there is none, or if the type has both
/// `return_value` and `get` and so stores it alone.
const void *fw_frame_result(const fw_frame *frame);

/// The error that ended the coroutine, or NULL. Looking does not count as receiving it.
const fw_error *fw_frame_error(const fw_frame *frame);

/// The frame that this one ends with, or NULL.
fw_frame *fw_frame_owner(const fw_frame *frame);

/// The frame that started this one with an await and is still waiting for it, or NULL.
fw_frame *fw_frame_awaiter(const fw_frame *frame);

/// The child that this frame awaits, or NULL.
fw_frame *fw_frame_child(const fw_frame *frame);

/// Lets go the receivers that FW_RELEASE_LATER has held back. It takes a handle because the frame
/// is gone once they have all ended. Returns whether the frame was holding its outcome.
bool fw_frame_release(fw_handle handle);

FW_END_API_

#endif
