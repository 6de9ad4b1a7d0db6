/// The waits of a stackless coroutine. A step makes at most one of these calls and returns what it
/// gives. Destinations are written just before the next step, so they belong in the step's state.
#ifndef FRAMEWISE_CORE_STEP_H
#define FRAMEWISE_CORE_STEP_H

#include <framewise/core/wait.h>

FW_BEGIN_API_

/// The state of a coroutine made by `fw_task_step`, or NULL if the handle is stale.
void *fw_step_state(fw_handle handle);

/// In a step: how the wait before it ended. FW_OK if that wait has no status.
fw_status fw_step_status(void);

/// For a step: `fw_yield_handle`, `fw_yield_until`, `fw_park`, `fw_await`, `fw_try_await` and
/// `fw_join`. The next step reads the status with `fw_step_status`.
fw_step fw_step_handle(fw_handle handle);
fw_step fw_step_until(fw_predicate predicate);
fw_step fw_step_park(fw_waker waker, const char *label);
fw_step fw_step_await(fw_task task, void *out, size_t size);
fw_step fw_step_try_await(fw_task task, void *out, size_t size, fw_error *error);
fw_step fw_step_join(fw_handle handle, void *out, size_t size, fw_error *error);

/// Finishes with a result, of the size given to `fw_with_result`.
fw_step fw_step_return(const void *value, size_t size);

/// `return fw_step_fail(code, "printf format", ...)` ends the coroutine with an error.
#define fw_step_fail(...) fw_step_fail_at(__FILE__, __LINE__, __VA_ARGS__)
fw_step fw_step_fail_at(const char *file, int line, int code, const char *format, ...)
    FW_PRINTF_(4);

/// Ends the coroutine with an error that it has received, adding its name to the chain.
fw_step fw_step_fail_with(const fw_error *error);

/// Ends the step's coroutine as its wait has ended. As with `fw_pass_on`, FW_FAILED, FW_STOPPED and
/// FW_CLOSED fail it. Any other status gives FW_STEP_DONE.
fw_step fw_step_pass_on(fw_status status, const fw_error *error);

FW_END_API_

#endif
