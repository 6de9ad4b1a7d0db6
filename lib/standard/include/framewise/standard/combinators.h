/// Waiting for several things at once. Tasks run as children of the caller, in the order given, and
/// those still running when the matter is decided are stopped there and then. What a task form,
/// such as `fw_channel_receive_task`, has taken reaches the caller or goes back.
#ifndef FRAMEWISE_STANDARD_COMBINATORS_H
#define FRAMEWISE_STANDARD_COMBINATORS_H

#include <framewise/core.h>

#ifdef __cplusplus
#include <initializer_list>
#endif

FW_BEGIN_API_

/// Makes `tasks, count` from a list of tasks. The array lasts to the end of the statement at least.
#ifdef __cplusplus
#define FW_TASKS(...) \
    std::initializer_list<fw_task>{__VA_ARGS__}.begin(), sizeof(fw_count_tasks_({__VA_ARGS__}))
#else
#define FW_TASKS(...) \
    (const fw_task[]){__VA_ARGS__}, sizeof((fw_task[]){__VA_ARGS__}) / sizeof(fw_task)
#endif

/// Waits for every task. The first to fail stops the rest, and then fails the caller. A task that
/// something else stops counts as failing with FW_ERROR_STOPPED.
#define FW_ALL(...) fw_all_or_pass_on_(FW_TASKS(__VA_ARGS__))

/// Waits for the first task to end and gives its index, as an int. If that task failed, so does
/// the caller. If something else stopped it, the caller fails with FW_ERROR_STOPPED.
#define FW_RACE(...) fw_race_or_pass_on_(FW_TASKS(__VA_ARGS__))

/// `FW_ALL` and `FW_RACE` as stackless tasks, so that they can be branches of another combinator.
/// The race's result is the winner's index, as an int. The array must last until the task has first
/// run, which it does if it is made by `FW_TASKS` inside a body's wait.
FW_MUST_USE_ fw_task fw_all_task(const fw_task *tasks, size_t count);
FW_MUST_USE_ fw_task fw_race_task(const fw_task *tasks, size_t count);

/// One branch of `fw_all` or `fw_race`: a task, and where its result goes. Write it as
/// `{load_map(), FW_OUT(map)}` or `{fade_out(), FW_DISCARD}`.
typedef struct fw_branch {
    fw_task task;
    void *out;
    size_t size;
} fw_branch;

/// Waits for every branch. Gives FW_OK with all results written, also for no branches; or else the
/// status of the first that did not return, with `error` filled in and no result written. That is
/// FW_FAILED, FW_STOPPED, or FW_CLOSED if the branch waited on a signal that closed.
fw_status fw_all(const fw_branch *branches, size_t count, fw_error *error);
fw_step fw_step_all(const fw_branch *branches, size_t count, fw_error *error);

/// Waits for the first branch to end, and gives its status, its result and its index. `winner` may
/// be NULL. With no branches it gives FW_STALE at once, and leaves `winner` alone.
fw_status fw_race(const fw_branch *branches, size_t count, size_t *winner, fw_error *error);
fw_step fw_step_race(const fw_branch *branches, size_t count, size_t *winner, fw_error *error);

/// `fw_all` and `fw_race` as stackless tasks, for nesting with results. The race's own result is
/// its winner, as an int. The array must last until the task has first run. The destinations are
/// written only when the task's result is received, and must last until then. So the branches of
/// rival tasks may share a destination.
FW_MUST_USE_ fw_task fw_all_branches_task(const fw_branch *branches, size_t count);
FW_MUST_USE_ fw_task fw_race_branches_task(const fw_branch *branches, size_t count);

/// As `fw_try_await`, but stops the task and gives FW_TIMEOUT if `seconds` pass first.
/// A timer of the task's that is due at the very same moment wakes before the timeout, and an
/// outcome that is already on its way up to the task is given the rest of the update to arrive.
fw_status fw_timeout(double seconds, fw_task task, void *out, size_t size, fw_error *error);
fw_step fw_step_timeout(double seconds, fw_task task, void *out, size_t size, fw_error *error);

/// `fw_timeout` as a stackless task, for nesting. It has the result of `*task`, which must last
/// until it has first run. If time runs out, it fails with FW_ERROR_TIMEOUT, which is reported only
/// if nobody was waiting for it.
FW_MUST_USE_ fw_task fw_timeout_task(double seconds, const fw_task *task);

/// `fw_timeout_task` for a task that is written in place, inside the wait.
#ifdef __cplusplus
#define FW_TIMEOUT_TASK(seconds, ...) \
    fw_timeout_task(seconds, std::initializer_list<fw_task>{__VA_ARGS__}.begin())
#else
#define FW_TIMEOUT_TASK(seconds, ...) fw_timeout_task(seconds, (const fw_task[1]){__VA_ARGS__})
#endif

/// A join as a stackless task, so that a running coroutine or a fork can be a branch beside tasks.
/// It returns or fails as that coroutine does, and never stops it. `size` is that of the result, or
/// 0 if the result is not wanted. The coroutine's end decides a race or a timeout directly around
/// the task.
///
/// If the coroutine is stopped, the task fails with FW_ERROR_STOPPED for a fork or a wanted result,
/// and otherwise returns. If the handle is stale, the task fails with FW_ERROR_STALE for a wanted
/// result, and otherwise returns at once. A fork stays joinable until the task has passed its
/// result on.
FW_MUST_USE_ fw_task fw_join_task(fw_handle handle, size_t size);

/// Joins whichever coroutine ends first, and leaves the others alone. Of outcomes already kept it
/// takes the one that ended earliest; failing that, a stale handle wins with FW_STALE. With no
/// handles it gives FW_STALE at once, and leaves `winner` alone.
fw_status fw_join_any(const fw_handle *handles, size_t count, size_t *winner, void *out,
                      size_t size, fw_error *error);
fw_step fw_step_join_any(const fw_handle *handles, size_t count, size_t *winner, void *out,
                         size_t size, fw_error *error);

/// `fw_join_any` as a stackless task, whose result is the winner's index, as an int. The array must
/// last until the task has first run, and `out` until its result is received. A winner that was
/// stopped or is stale fails the task, with FW_ERROR_STOPPED or FW_ERROR_STALE, unless `out` is
/// `FW_DISCARD`.
FW_MUST_USE_ fw_task fw_join_any_task(const fw_handle *handles, size_t count, void *out,
                                      size_t size);

/// Sets up a race or, with no `winner`, an all.
fw_step fw_begin_contest_(const fw_task *tasks, size_t count, size_t *winner, fw_error *error);

/// It is inline because each return that follows a switch of stacks is mispredicted.
static inline void fw_contest_or_pass_on_(const fw_task *tasks, size_t count, size_t *winner) {
    fw_error error;
    fw_step step = fw_begin_contest_(tasks, count, winner, &error);
    fw_suspend_(step);
    if (step != FW_STEP_REFUSED) fw_pass_on(fw_step_status(), &error);
}

static inline void fw_all_or_pass_on_(const fw_task *tasks, size_t count) {
    fw_contest_or_pass_on_(tasks, count, NULL);
}

static inline int fw_race_or_pass_on_(const fw_task *tasks, size_t count) {
    size_t winner = SIZE_MAX;
    fw_contest_or_pass_on_(tasks, count, &winner);
    return winner == SIZE_MAX ? -1 : (int)winner;
}

FW_END_API_

#ifdef __cplusplus
template <size_t count> char (&fw_count_tasks_(const fw_task (&)[count]))[count];
#endif

#endif
