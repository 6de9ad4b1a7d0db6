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
/// caller's owner is waiting for it, notes the place of that wait. A task form need not call this.
void fw_note_owners_wait(void);

FW_END_API_

// The library's own files are built with FW_OWN_SOURCE_, in case the flag is set for all files.
#if defined(FW_WAIT_LINES) && !defined(FW_OWN_SOURCE_)

// A body's wait becomes a function that also takes the place. The wait's arguments, which may wait
// themselves, have then been worked out before the note is made. The list of parameters closes with
// a ~, as FW_EACH_ wants.
// clang-format off
#define FW_HERE_ __FILE__, __LINE__
#define FW_NOTED_CALL_(name, ...) name(FW_EACH_(FW_VALUE_, FW_COMMA_, FW_NOTHING_, __VA_ARGS__))
#define FW_NOTED_HEAD_(result, name, ...) \
    static inline result fw_noted_##name(const char *fw_file_, int fw_line_ \
        FW_EACH_(FW_FURTHER_, FW_NOTHING_, FW_NOTHING_, __VA_ARGS__))
#define FW_FURTHER_(pair) , FW_PARAMETER_(pair)

#define FW_NOTED_(name, ...) \
    FW_NOTED_HEAD_(void, name, __VA_ARGS__) { \
        fw_note_wait(fw_file_, fw_line_); \
        FW_NOTED_CALL_(name, __VA_ARGS__); \
        fw_note_wait(NULL, 0); \
    }

#define FW_NOTED_OF_(result, name, ...) \
    FW_NOTED_HEAD_(result, name, __VA_ARGS__) { \
        fw_note_wait(fw_file_, fw_line_); \
        result fw_result_ = FW_NOTED_CALL_(name, __VA_ARGS__); \
        fw_note_wait(NULL, 0); \
        return fw_result_; \
    }

#define FW_NOTED_STEP_(call) (fw_note_wait(FW_HERE_), fw_noted_step_(call))

static inline fw_step fw_noted_step_(fw_step step) {
    if (step == FW_STEP_READY || step == FW_STEP_REFUSED) fw_note_wait(NULL, 0);
    return step;
}

#define FW_OUTCOME_ (void *, out), (size_t, size), (fw_error *, error)

FW_NOTED_(fw_yield, ~)
FW_NOTED_(fw_yield_handle, (fw_handle, handle), ~)
FW_NOTED_(fw_yield_until, (fw_predicate, predicate), ~)
FW_NOTED_(fw_await, (fw_task, task), ~)
FW_NOTED_(fw_park, (fw_waker, waker), (const char *, label), ~)
FW_NOTED_OF_(void *, fw_await_into_, (fw_task, task), (void *, out), (size_t, size), (int, kind), ~)
FW_NOTED_OF_(fw_status, fw_try_await, (fw_task, task), FW_OUTCOME_, ~)
FW_NOTED_OF_(fw_status, fw_join, (fw_handle, handle), FW_OUTCOME_, ~)
FW_NOTED_OF_(fw_status, fw_suspend, (fw_step, step), ~)

#define fw_yield()           fw_noted_fw_yield(FW_HERE_)
#define fw_yield_handle(...) fw_noted_fw_yield_handle(FW_HERE_, __VA_ARGS__)
#define fw_yield_until(...)  fw_noted_fw_yield_until(FW_HERE_, __VA_ARGS__)
#define fw_await(...)        fw_noted_fw_await(FW_HERE_, __VA_ARGS__)
#define fw_park(...)         fw_noted_fw_park(FW_HERE_, __VA_ARGS__)
#define fw_await_into_(...)  fw_noted_fw_await_into_(FW_HERE_, __VA_ARGS__)
#define fw_try_await(...)    fw_noted_fw_try_await(FW_HERE_, __VA_ARGS__)
#define fw_join(...)         fw_noted_fw_join(FW_HERE_, __VA_ARGS__)
#define fw_suspend(...)      fw_noted_fw_suspend(FW_HERE_, __VA_ARGS__)

#define fw_step_handle(...)      FW_NOTED_STEP_(fw_step_handle(__VA_ARGS__))
#define fw_step_until(...)       FW_NOTED_STEP_(fw_step_until(__VA_ARGS__))
#define fw_step_park(...)        FW_NOTED_STEP_(fw_step_park(__VA_ARGS__))
#define fw_step_await(...)       FW_NOTED_STEP_(fw_step_await(__VA_ARGS__))
#define fw_step_try_await(...)   FW_NOTED_STEP_(fw_step_try_await(__VA_ARGS__))
#define fw_step_join(...)        FW_NOTED_STEP_(fw_step_join(__VA_ARGS__))
#define fw_step_await_watch(...) FW_NOTED_STEP_(fw_step_await_watch(__VA_ARGS__))
// clang-format on

#ifdef __cplusplus
extern "C++" {
template <typename T> T fw_noted_await_value_(const char *file, int line, const fw_task &task) {
    fw_note_wait(file, line);
    T result = fw_await_value_<T>(task);
    fw_note_wait(NULL, 0);
    return result;
}
}
#undef FW_AWAIT
#define FW_AWAIT(type, ...) fw_noted_await_value_<type>(FW_HERE_, __VA_ARGS__)
#endif

#endif

#endif
