/// Errors. An `fw_error` is a plain value. A coroutine that fails keeps a copy in the runner's
/// pool, with its own name added to the chain, until the coroutine is destroyed. This file makes
/// and copies them, and tells the hooks or stderr of one; ending.c decides when that is due.
#ifndef FW_ERRORS_H
#define FW_ERRORS_H

#include "state.h"

#include <stdarg.h>

/// An error of the library's own, raised at no particular place.
void fw__error_make(fw_error *error, int code, const char *format, ...) FW_PRINTF_(3);

/// Gives the coroutine a copy of `error`, with the coroutine's name added to the chain.
void fw__error_record(fw_coroutine *coro, const fw_error *error);

/// Gives the coroutine a new error.
void fw__error_raise(fw_coroutine *coro, const char *file, int line, int code, const char *format,
                     va_list arguments);

/// Gives the coroutine an FW_ERROR_NO_MEMORY that names the call.
void fw__error_no_memory(fw_coroutine *coro, const char *call);

void fw__error_release(fw_coroutine *coro);

/// Tells the `unhandled_error` hooks, or stderr.
void fw__error_report(fw_runner *runner, fw_handle handle, const fw_error *error);

void fw__error_print(const fw_error *error);

/// Whether a wait that ends with this status fails a waiter that cannot be told of it.
static inline bool is_failure(fw_status status) {
    return status == FW_FAILED || status == FW_STOPPED || status == FW_CLOSED;
}

/// Records the failure that such a status stands for. `error` may be NULL, and is used if it fits.
void fw__error_pass_on(fw_coroutine *coro, fw_status status, const fw_error *error);

#endif
