/// Saves. No stack is stored: a script names its *parts*, a *progress* records those that it has
/// finished, and after a load the script runs again past them.
///
///     static FW_COROUTINE(quest) {
///         fw_once("intro", intro());
///         int prize = FW_ONCE(int, "roll", roll_loot());
///         fw_once("siege", fw_delay(300));
///         for (;;) fw_resumable("patrol", patrol());
///     }
///     fw_progress_attach(progress, fw_start(quest()));
#ifndef FRAMEWISE_STANDARD_PROGRESS_H
#define FRAMEWISE_STANDARD_PROGRESS_H

#include <framewise/core.h>

#ifdef __cplusplus
#include <initializer_list>
#endif

FW_BEGIN_API_

/// The codes of the errors of saves.
enum {
    FW_ERROR_PART = -1201, ///< A part cannot run. The message names it, and says why.
    FW_ERROR_SAVE = -1202, ///< The bytes are not a save that this version can load.
};

/// How deep parts may nest.
#define FW_PROGRESS_MAX_DEPTH 64
/// The most bytes that a progress holds. A part counts as its name, its result and 48 more.
#define FW_PROGRESS_MAX_SIZE ((size_t)16 << 20)

/// How far some scripts have got. Like a signal, it takes its memory from the runner that is active
/// when it is made, if any, and may outlive that. In a rewindable runner it goes back with the
/// game.
typedef struct fw_progress fw_progress;

/// An empty progress, for a new game; or NULL if there is no memory.
fw_progress *fw_progress_create(void);

/// A progress made from a save. It gives NULL, and the cause in `error`, for a save that is
/// damaged, cut short or newer (FW_ERROR_SAVE), or if there is no memory (FW_ERROR_NO_MEMORY).
fw_progress *fw_progress_load(const void *save, size_t size, fw_error *error);

/// Returns the size of the save, and writes it to `buffer` only if that has room for all of it.
/// So `NULL, 0` asks for the size. It needs no memory and no runner.
size_t fw_progress_save(const fw_progress *progress, void *buffer, size_t capacity);

/// Frees a progress. NULL is ignored. Scripts that are still running go on, unrecorded.
void fw_progress_destroy(fw_progress *progress);

/// Has the progress record the parts of a running coroutine, and of all that it starts from now on.
/// Returns false for a stale handle, or with no memory. Call it on the handle of a start or, in an
/// eager task, on `fw_self()`.
bool fw_progress_attach(fw_progress *progress, fw_handle script);

/// Forgets a part and all inside it, so that it starts afresh: `FW_PATH("quest", "siege")`, or
/// `NULL, 0` for every part. One that is running goes on, unrecorded.
void fw_progress_forget(fw_progress *progress, const char *const *path, size_t count);

/// As `fw_await`, as a part. If that part has finished before, this returns at once and runs
/// nothing. A delay, a tick, a timeout or a tween goes on with the time that was left.
void fw_once(const char *name, fw_task task);
fw_step fw_step_once(const char *name, fw_task task, void *out, size_t size);

/// As `fw_once`, but the part is forgotten as it finishes. It is for the body of an endless loop.
void fw_resumable(const char *name, fw_task task);
fw_step fw_step_resumable(const char *name, fw_task task, void *out, size_t size);

/// `fw_once` and `fw_resumable` as stackless tasks, for a combinator, a spawn or `fw_try_await`.
/// They have the result of `*task`. The name and the task are copied at the start. What the task
/// points at must last until it has first run.
FW_MUST_USE_ fw_task fw_once_task(const char *name, const fw_task *task);
FW_MUST_USE_ fw_task fw_resumable_task(const char *name, const fw_task *task);

/// `fw_once_task` and `fw_resumable_task` for a task that is written in place.
#define FW_ONCE_TASK(name, ...) fw_once_task(name, FW_IN_PLACE_(fw_task, __VA_ARGS__))
#define FW_RESUMABLE_TASK(name, ...) fw_resumable_task(name, FW_IN_PLACE_(fw_task, __VA_ARGS__))

/// As `FW_AWAIT`, as a part. The result is saved as its bytes, so it must hold no pointer or
/// handle.
#define FW_ONCE(type, name, ...) FW_AWAIT(type, FW_ONCE_TASK(name, __VA_ARGS__))
#define FW_RESUMABLE(type, name, ...) FW_AWAIT(type, FW_RESUMABLE_TASK(name, __VA_ARGS__))

/// Makes `path, count` from names, the outermost first.
#ifdef __cplusplus
#define FW_PATH(...) \
    FW_IN_PLACE_(const char *, __VA_ARGS__), std::initializer_list<const char *>{__VA_ARGS__}.size()
#define FW_IN_PLACE_(type, ...) std::initializer_list<type>{__VA_ARGS__}.begin()
#else
#define FW_IN_PLACE_(type, ...) ((type const[]){__VA_ARGS__})
#define FW_PATH(...)                         \
    FW_IN_PLACE_(const char *, __VA_ARGS__), \
        sizeof FW_IN_PLACE_(const char *, __VA_ARGS__) / sizeof(char *)
#endif

FW_END_API_

#endif
