/// Starting, stopping, pausing, failing and cleaning up. These calls use the active runner.
#ifndef FRAMEWISE_CORE_COROUTINE_H
#define FRAMEWISE_CORE_COROUTINE_H

#include <framewise/core/task.h>

FW_BEGIN_API_

/// Starts a coroutine that outlives its starter, and joins the starter's scope. It first runs later
/// in this update, before any time passes. If the host starts it between updates, it first runs as
/// the next update begins, or in a flush or a phase before that.
///
/// If there is no memory, or too many are running, this gives FW_NO_HANDLE. That is reported like
/// an unhandled error, with the code FW_ERROR_NO_MEMORY or FW_ERROR_LIMIT.
fw_handle fw_start(fw_task task);

/// Starts a child that is stopped when the caller ends. It first runs later in this update, and a
/// caller that returns before then gets a warning. Outside a coroutine it belongs to the runner.
fw_handle fw_spawn(fw_task task);

/// Starts a child as `fw_spawn` does, and keeps its result or error for a later `fw_join`. The
/// outcome is dropped if the caller stops the child, or ends first.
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

/// Fails the caller as `fw_await` would, for a status that a call has given. FW_FAILED fails it
/// with `error`, FW_STOPPED with FW_ERROR_STOPPED and FW_CLOSED with FW_ERROR_CLOSED. Any other
/// status is returned, FW_TIMEOUT and FW_STALE too.
fw_status fw_pass_on(fw_status status, const fw_error *error);

/// Has `function(argument)` run when the calling coroutine ends, however it ends. The newest
/// cleanup runs first. A cleanup may start, stop and wake coroutines, but may not wait, spawn or
/// fork. With no memory for it, the cleanup runs at once and false is returned; a body fails
/// instead.
///
/// After a stop or a failure, a cleanup may read the body's locals. After a return they are dead,
/// so it is misuse to return while `argument` points at one. Call `fw_defer_pop(true)` first, stop
/// the child whose cleanup it is, or use `fw_alloc` for the value. A pointer to a local that is
/// only stored behind `argument` is not detected.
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
