/// Futures: one value, handed from any thread to a coroutine.
#ifndef FRAMEWISE_STANDARD_FUTURE_H
#define FRAMEWISE_STANDARD_FUTURE_H

#include <framewise/core.h>

FW_BEGIN_API_

/// The receiving end of one value, for the runner's thread.
typedef struct fw_future fw_future;

/// The sending end. It must be used exactly once, which frees it. That may happen on any thread,
/// even after the future or the runner is gone.
typedef struct fw_completer fw_completer;

/// Makes a future for a value of `size` bytes, and its completer. If the value arrives and nobody
/// will collect it, `drop(value)` is called, on either thread; it may be NULL. Returns NULL if
/// there is no memory. Both ends come from malloc, since either thread frees them.
fw_future *fw_future_create(size_t size, void (*drop)(void *value), fw_completer **completer);

/// Frees the receiving end, before or after its runner. A waiter gets FW_CLOSED. NULL is ignored.
void fw_future_destroy(fw_future *future);

/// Sends the value, from any thread, and frees the completer. The value is copied. A waiter is
/// woken as the next update begins.
void fw_complete(fw_completer *completer, const void *value);

/// Gives the waiter FW_FAILED, with this error. If the waiter has been stopped, the error stays for
/// the next one. If nobody ever receives it, it is dropped with the future and is not reported,
/// since work that is no longer wanted often ends in an error such as "cancelled".
void fw_complete_with_error(fw_completer *completer, int code, const char *format, ...)
    FW_PRINTF_(3);

/// Whether the future has been destroyed, so that the work may be given up. Any thread may ask,
/// until it uses the completer, which it still must.
bool fw_completer_is_abandoned(const fw_completer *completer);

/// Waits for the outcome and collects it; it goes to one waiter, and any other gets FW_CLOSED.
/// With `FW_DISCARD` the value is dropped.
fw_status fw_future_wait(fw_future *future, void *out, size_t size, fw_error *error);
fw_step fw_step_future_wait(fw_future *future, void *out, size_t size, fw_error *error);

/// `fw_future_wait` as a stackless task, whose result is the value. Unless the result is received,
/// the value stays in the future. The task fails with the future's error, or with FW_ERROR_CLOSED
/// where the wait would give FW_CLOSED.
FW_MUST_USE_ fw_task fw_future_task(fw_future *future);

/// As `fw_future_wait`, then destroys the future, even if the caller is stopped while it waits.
fw_status fw_future_take(fw_future *future, void *out, size_t size, fw_error *error);

FW_END_API_

#endif
