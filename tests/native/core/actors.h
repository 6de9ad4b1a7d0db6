/// Small coroutines and helpers that many of the core's tests use. In a log, "a" is a step of the
/// coroutine labelled a, "~a" its cleanup, "+a" its `started` hook and "-a:OK" its `finished` hook.
#ifndef FRAMEWISE_TESTS_ACTORS_H
#define FRAMEWISE_TESTS_ACTORS_H

#include "harness.h"

/// Logs its label once, and returns.
fw_task says(const char *label);

/// Logs its label in every update.
fw_task repeats(const char *label);

/// Logs nothing but its cleanup, and yields for ever.
fw_task idles(const char *label);

/// Parks with `*waker`, and logs its label at each wake.
fw_task sleeps(const char *label, fw_waker *waker);

/// These yield `frames` times first. The result is an int, and the message "error <code>".
fw_task gives(int value, int frames);
fw_task fails(int code, int frames);

/// Joins a coroutine with an int result, and logs "<label>=<result>", "<label>!<error code>" or
/// "<label>:<status>".
fw_task joins(const char *label, fw_handle target);

/// Awaits `*child`, and logs "awaited" if it goes on.
fw_task awaits(const fw_task *child);

/// Has the calling coroutine log "~<label>" as it ends.
void note_end(const char *label);

/// Logs an outcome as `joins` does.
void note_outcome(const char *label, fw_status status, int value, const fw_error *error);

/// Attaches hooks that log each start and finish.
void note_lifetimes(void);

void yield_times(int count);
FW_NORETURN_ void yield_for_ever(void);

/// A cleanup that stops `*handle`, and logs "stop=1" or "stop=0".
void stop_cleanup(void *handle);

/// A predicate on a captured `bool *`.
bool is_set(void *flag);

/// The coroutine's slot; all zero, so free, if the handle is stale.
fw_slot_info slot_of(fw_handle handle);

/// What the coroutine waits for. The text lasts until the next call.
const char *wait_of(fw_handle handle);

#define CHECK_STATE(handle, expected) \
    CHECK_TEXT(fw_slot_state_name(slot_of(handle).state), expected)

#endif
