/// Noting the file and line of a wait, for dumps, errors and recordings. In a file that is compiled
/// with -DFW_WAIT_LINES every wait does so by itself. The two calls are for a layer or a tool that
/// knows the line in some other way.
#ifndef FRAMEWISE_CORE_LINES_H
#define FRAMEWISE_CORE_LINES_H

#include <framewise/core/extend.h>
#include <framewise/core/step.h>

FW_BEGIN_API_

/// From a body or a step, before it sets up a wait or yields: notes the place of that wait. The
/// note lapses when the coroutine resumes. If the wait turns out to be over at once, withdraw the
/// note with a `file` of NULL. `file` is not copied, and must last as long as the runner and its
/// errors. Called from anywhere else, or with no memory, it does nothing.
void fw_note_wait(const char *file, int line);

/// As `fw_note_wait`, for a task that has no code of the program's, such as `fw_delay`. If the
/// caller's owner is waiting for it, notes the place of that wait.
void fw_note_owners_wait(void);

/// The macros below put these two around a body's wait. Its arguments are worked out in between,
/// and may wait too, so the outer place is noted again when an inner wait has ended.
void fw_enter_wait_(const char *file, int line);
void fw_leave_wait_(void);

FW_END_API_

// The library's own files are built with FW_OWN_SOURCE_, in case the flag is set for all files.
#if defined(FW_WAIT_LINES) && !defined(FW_OWN_SOURCE_)

// Each wait becomes a macro that calls the function of the same name inside one of these.
#define FW_NOTED_(call) (fw_enter_wait_(__FILE__, __LINE__), (call), fw_leave_wait_())
#define FW_NOTED_STATUS_(call) (fw_enter_wait_(__FILE__, __LINE__), fw_leave_with_status_(call))
#define FW_NOTED_VALUE_(call) (fw_enter_wait_(__FILE__, __LINE__), fw_leave_with_value_(call))
#define FW_NOTED_STEP_(call) (fw_note_wait(__FILE__, __LINE__), fw_noted_step_(call))

static inline fw_status fw_leave_with_status_(fw_status status) {
    fw_leave_wait_();
    return status;
}

static inline fw_step fw_noted_step_(fw_step step) {
    if (step == FW_STEP_READY || step == FW_STEP_REFUSED) fw_note_wait(NULL, 0);
    return step;
}

#ifdef __cplusplus
template <typename T> T fw_leave_with_value_(T value) {
    fw_leave_wait_();
    return value;
}
#undef FW_AWAIT
#define FW_AWAIT(type, ...) FW_NOTED_VALUE_((fw_await_value_<type>(__VA_ARGS__)))
#else
static inline void *fw_leave_with_value_(void *value) {
    fw_leave_wait_();
    return value;
}
#define fw_await_into_(...) FW_NOTED_VALUE_(fw_await_into_(__VA_ARGS__))
#endif

// clang-format off
#define fw_yield()               FW_NOTED_(fw_yield())
#define fw_yield_handle(...)     FW_NOTED_(fw_yield_handle(__VA_ARGS__))
#define fw_step_handle(...)      FW_NOTED_STEP_(fw_step_handle(__VA_ARGS__))
#define fw_yield_until(...)      FW_NOTED_(fw_yield_until(__VA_ARGS__))
#define fw_step_until(...)       FW_NOTED_STEP_(fw_step_until(__VA_ARGS__))
#define fw_park(...)             FW_NOTED_(fw_park(__VA_ARGS__))
#define fw_step_park(...)        FW_NOTED_STEP_(fw_step_park(__VA_ARGS__))
#define fw_await(...)            FW_NOTED_(fw_await(__VA_ARGS__))
#define fw_step_await(...)       FW_NOTED_STEP_(fw_step_await(__VA_ARGS__))
#define fw_try_await(...)        FW_NOTED_STATUS_(fw_try_await(__VA_ARGS__))
#define fw_step_try_await(...)   FW_NOTED_STEP_(fw_step_try_await(__VA_ARGS__))
#define fw_join(...)             FW_NOTED_STATUS_(fw_join(__VA_ARGS__))
#define fw_step_join(...)        FW_NOTED_STEP_(fw_step_join(__VA_ARGS__))
#define fw_suspend(...)          FW_NOTED_STATUS_(fw_suspend(__VA_ARGS__))
// clang-format on

#endif

#endif
