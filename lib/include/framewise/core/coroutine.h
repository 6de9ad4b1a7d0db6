/// Starting, stopping, pausing, failing and cleaning up. These calls use the active runner.
#ifndef FRAMEWISE_CORE_COROUTINE_H
#define FRAMEWISE_CORE_COROUTINE_H

#include <framewise/core/task.h>

FW_BEGIN_API_

/// Starts a coroutine that outlives its starter, and joins the starter's scope. It first runs later
/// in this update or, outside one, as the next begins.
/// A start that cannot be served is reported like an unhandled error and gives FW_NO_HANDLE.
fw_handle fw_start(fw_task task);

/// Starts a child that is stopped when the caller ends. It first runs later in this update, and a
/// caller that returns before then gets a warning. Outside a coroutine it belongs to the runner.
fw_handle fw_spawn(fw_task task);

/// As `fw_spawn`, but the outcome is kept until `fw_join`, `fw_stop` or the caller's end.
fw_handle fw_fork(fw_task task);

/// Stops `*handle`, starts `task`, and stores the new handle there.
void fw_restart(fw_handle *handle, fw_task task);

/// Stops a coroutine and all that it owns; their cleanups have run when this returns. A kept
/// outcome is dropped, and a stale handle is ignored. Returns whether anything was stopped.
/// A running fork that is stopped by anything but its owner keeps that outcome for the join.
/// A stop that is nested inside 64 others leaves the cleanups to the stop around it.
bool fw_stop(fw_handle handle);

/// Whether the coroutine has yet to end. A paused one counts as running.
bool fw_is_running(fw_handle handle);

/// The coroutine whose body, step, cleanup or predicate is running, or FW_NO_HANDLE.
fw_handle fw_self(void);

/// The pointer given to `fw_with_user`, up to and including the `finished` hook; otherwise NULL.
void *fw_user(fw_handle handle);

/// Holds back a coroutine and all that it owns, from their next wait. Wake-ups are kept, and
/// timed waits stand still. Both return whether the coroutine is running.
bool fw_pause(fw_handle handle);
bool fw_resume(fw_handle handle);

/// Whether the coroutine is held back: by its own pause, an owner's or its group's.
bool fw_is_paused(fw_handle handle);

/// `fw_fail(code, "printf format", ...)` ends the coroutine with an error and does not return.
#define fw_fail(...) fw_fail_at(__FILE__, __LINE__, __VA_ARGS__)

/// As `fw_fail`, blaming another place. `file` is not copied.
FW_NORETURN_ void fw_fail_at(const char *file, int line, int code, const char *format, ...)
    FW_PRINTF_(4);

/// Passes on an outcome as `fw_await` would. FW_FAILED fails the caller with `error`, FW_STOPPED
/// with FW_ERROR_STOPPED and FW_CLOSED with FW_ERROR_CLOSED. Any other status is returned.
fw_status fw_pass_on(fw_status status, const fw_error *error);

/// Has `function(argument)` run when the calling coroutine ends, however it ends; newest first.
/// With no memory for it, the cleanup runs at once and false is returned; a body fails instead.
///
/// A body's locals are dead once it has returned, so it is misuse to return while a cleanup points
/// at one. Run that cleanup first with `fw_defer_pop(true)`, or use `fw_alloc` for the value.
bool fw_defer(void (*function)(void *argument), void *argument);

/// Removes the calling coroutine's newest cleanup, and runs it if `run`.
void fw_defer_pop(bool run);

/// Adds a cleanup to another coroutine, which need not have run yet. Returns false, and adds
/// nothing, if that coroutine is not running or there is no memory.
bool fw_defer_on(fw_handle handle, void (*function)(void *argument), void *argument);

/// Zeroed memory, aligned to 16 bytes, that lives until the calling coroutine's cleanups are done.
/// With no memory a body fails, and a step or a cleanup gets NULL.
void *fw_alloc(size_t size);

/// From a body, calls `function(argument)` on the thread's own stack: for code that needs a large
/// one, such as a shader compiler. The function cannot wait. Outside a body it is a plain call.
void fw_call_on_host_stack(void (*function)(void *argument), void *argument);

FW_END_API_

#endif
