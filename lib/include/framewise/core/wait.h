/// The waits of a coroutine that has a stack. Any function that it calls, however deep, may wait.
#ifndef FRAMEWISE_CORE_WAIT_H
#define FRAMEWISE_CORE_WAIT_H

#include <framewise/core/task.h>

FW_BEGIN_API_

/// Waits for the next update.
void fw_yield(void);

/// Waits until a coroutine ends, however it ends. Returns at once if it has.
void fw_yield_handle(fw_handle handle);

/// Runs `task` as a child, next, and waits for it. If it fails, so does the caller. If something
/// else stops it, the caller fails with FW_ERROR_STOPPED. If the child cannot be started, the
/// caller fails with that error.
void fw_await(fw_task task);

/// As `fw_await`, and gives the child's result. `type` must be the result's. Its size is checked,
/// and so is its kind: an integer, a floating-point number, or anything else.
#ifdef __cplusplus
#define FW_AWAIT(type, ...) fw_await_value_<type>(__VA_ARGS__)
#else
#define FW_AWAIT(type, ...) \
    (*(type *)fw_await_into_(__VA_ARGS__, (type[1]){0}, sizeof(type), FW_KIND_OF_(type)))
#endif

/// As `fw_await`, but returns the outcome: FW_OK, FW_FAILED or FW_STOPPED, or FW_CLOSED for a
/// signal's task. Pass `FW_OUT(variable)` or `FW_DISCARD` for the result. `error` is filled in for
/// each of the last three. It may be NULL, here and everywhere.
fw_status fw_try_await(fw_task task, void *out, size_t size, fw_error *error);

/// Waits for any running coroutine, or collects a kept outcome. Gives FW_STALE if the outcome is
/// gone. Outside a coroutine it gives FW_PENDING instead of waiting.
fw_status fw_join(fw_handle handle, void *out, size_t size, fw_error *error);

/// The most captured state that a predicate holds inline, in bytes.
#define FW_PREDICATE_INLINE 32

/// A test and a copy of its state. Its fields are private. One with more state than fits inline
/// owns memory of the active runner, and must be passed to exactly one wait.
typedef struct fw_predicate {
    FW_ALIGNED_ unsigned char inline_[FW_PREDICATE_INLINE];
    bool (*test_)(void *state);
    void *spilled_;
    size_t size_;
} fw_predicate;

/// Makes a predicate that calls `test` with a copy of the variable `captured`, or of the `size`
/// bytes at `state`.
#define FW_PREDICATE(test, captured) fw_predicate_make(test, &(captured), FW_SIZE_OF_(captured))
fw_predicate fw_predicate_make(bool (*test)(void *state), const void *state, size_t size);

/// Waits until the predicate holds. It is tested once per update, from the next one.
void fw_yield_until(fw_predicate predicate);

/// The right to end one park of one coroutine. Its fields are private; all zero wakes nothing.
/// It must not be used once its runner is destroyed.
typedef struct fw_waker {
    fw_runner *runner_;
    fw_handle handle_;
    uint64_t ticket_;
} fw_waker;

/// Makes a waker for the calling coroutine. It is good for one park.
fw_waker fw_waker_make(void);

/// Sleeps, at no cost per update, until `fw_wake(waker)`, which may have been called already.
/// `label` tells inspection what is awaited, and must last as long as the park.
void fw_park(fw_waker waker, const char *label);

/// Ends the waker's park, from the runner's thread. The coroutine runs later in this update, or in
/// the next update or flush. Returns false for a late or repeated wake, which does nothing.
bool fw_wake(fw_waker waker);

fw_step fw_begin_await_(const fw_task *task, void *out, size_t size, int kind);

/// As `fw_suspend`, but it gives no status, and so goes back to its caller by a jump.
void fw_suspend_(fw_step step);

static inline void *fw_await_into_(fw_task task, void *out, size_t size, int kind) {
    fw_suspend_(fw_begin_await_(&task, out, size, kind));
    return out;
}

/// Whether the task's result may be read as that kind of type. If not, that is a misuse of `call`.
bool fw_result_is_of_kind_(const fw_task *task, int kind, const char *call);

FW_END_API_

#ifdef __cplusplus
template <typename T> T fw_await_value_(const fw_task &task) {
    union {
        unsigned char bytes[fw_size_of_bytes_<T>()];
        T value;
    } result = {{0}};
    fw_await_into_(task, result.bytes, sizeof(T), FW_KIND_OF_(T));
    return result.value;
}
#endif

#endif
