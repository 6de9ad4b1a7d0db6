/// Handles, statuses, errors and misuse: the values that every other header speaks in.
/// Here and elsewhere, a name that ends in an underscore serves a macro and is not for programs.
#ifndef FRAMEWISE_CORE_BASE_H
#define FRAMEWISE_CORE_BASE_H

#include <framewise/core/cpp.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

FW_BEGIN_API_

/// Advances coroutines, by one `fw_runner_update` a frame. A runner belongs to one thread. Other
/// threads can reach it only through a future.
typedef struct fw_runner fw_runner;

/// Names one coroutine of one runner: a slot index in the low half, that slot's generation in the
/// high half. Copy it freely. Once the coroutine is gone the handle is stale, which is harmless.
typedef struct fw_handle {
    uint64_t id;
} fw_handle;

/// Names no coroutine. It is all zero, so a static handle needs no initialiser. A call that is
/// given this, a stale handle or a made-up one does nothing, and returns false.
#define FW_NO_HANDLE FW_LITERAL_(fw_handle, 0)

/// The slot that the coroutine has, or had.
static inline uint32_t fw_handle_index(fw_handle handle) {
    return (uint32_t)handle.id;
}

/// Which of that slot's coroutines it is, from 1.
static inline uint32_t fw_handle_generation(fw_handle handle) {
    return (uint32_t)(handle.id >> 32);
}

/// Mixes all bits of the handle, for use as the key of a hash table.
uint64_t fw_handle_hash(fw_handle handle);

/// How a call, a wait or a coroutine has ended.
typedef enum fw_status {
    FW_OK = 0,
    FW_PENDING, ///< Not yet: the call would have had to wait.
    FW_FAILED,  ///< The coroutine failed; the error says why.
    FW_STOPPED, ///< The coroutine was stopped.
    FW_STALE,   ///< The handle names nothing, or the outcome is gone.
    FW_TIMEOUT, ///< The time ran out first.
    FW_CLOSED,  ///< What was waited on has been closed or destroyed.
    FW_MISUSE,  ///< The call was refused, and the misuse handler has been told why.
} fw_status;

/// The constant's own name, such as "FW_STOPPED".
const char *fw_status_name(fw_status status);

/// Codes of the errors that the library raises itself. A program may use any other code.
enum {
    FW_ERROR_NO_MEMORY = -1001, ///< An allocation or a stack mapping failed.
    FW_ERROR_LIMIT = -1002,     ///< A start would have exceeded `max_coroutines`.
    FW_ERROR_TIMEOUT = -1003,   ///< The time of an `fw_timeout_task` ran out.
    FW_ERROR_STALE = -1004,     ///< The result that an `fw_join_task` wanted is gone.
    FW_ERROR_STOPPED = -1005,   ///< Something else stopped an awaited child or a joined fork.
    FW_ERROR_CLOSED = -1006,    ///< The signal that a branch waited on was closed or destroyed.
};

/// A failure. It is a plain value that owns nothing. One that nobody receives is reported once, to
/// the `unhandled_error` hooks or else to stderr, where control characters are printed as `\x1b`.
typedef struct fw_error {
    int code;
    int line;          ///< With `file`, where it was raised. Zero if that is not known.
    const char *file;  ///< A string that is never freed, or NULL.
    fw_handle origin;  ///< The coroutine that raised it.
    char message[256]; ///< Cut short if need be, between characters.
    char chain[256];   ///< The coroutines that it has ended: "load <- spawn_boss <- level".
} fw_error;

/// Names a variable that is to receive a result, and its size, as two arguments. Only the size is
/// checked, so this cannot tell an `int` from a `float`.
#define FW_OUT(variable) &(variable), FW_SIZE_OF_(variable)
/// Takes the place of `FW_OUT` when the result is not wanted.
#define FW_DISCARD NULL, 0

/// Replaces what happens on misuse, for the whole process. The default, which NULL restores, prints
/// the message and aborts. If the handler returns, the misused call does nothing. A misused
/// `fw_fail` still aborts.
void fw_set_misuse_handler(void (*handler)(const char *message));

/// Makes a stack overflow print the coroutine's name and stack size before the process dies. Call
/// it on each thread that updates a runner. Every fault still reaches the handler that was there
/// before. Returns whether the handler is in place. The library installs no handler unless you call
/// this.
bool fw_install_overflow_handler(void);

FW_END_API_

#endif
