/// The one wait behind all, race, timeout and join-any, here called a *contest*. It watches some
/// coroutines, its *branches*, until one of them decides the matter, or all have succeeded.
///
/// A branch that is a task form may win before it has ended: when its send is delivered, or when
/// the coroutine that it joins ends. The contest then *commits* to that branch. The other branches
/// are paused, and are stopped as usual once the winner has had its turn. Stopping them immediately
/// would run their cleanups in the middle of another coroutine's receive.
///
/// The first plain `fw_delay` of a race gets no coroutine: it is the race's *own delay*, on the
/// contest's timer. The contest takes the two turns that the delay would have had, one to set the
/// timer and one when it rings. So ties are settled just as they are for any other delay.
#ifndef FRAMEWISE_CONTEST_H
#define FRAMEWISE_CONTEST_H

#include <framewise/detail/core.h>
#include <framewise/standard/combinators.h>

typedef enum fw_contest_kind {
    FW_CONTEST_ALL,
    FW_CONTEST_RACE,
    FW_CONTEST_TIMEOUT,
    FW_CONTEST_JOIN_ANY,
} fw_contest_kind;

/// What a contest waits for. It is small enough to be the arguments of a task.
typedef struct fw_contest_plan {
    fw_contest_kind kind;
    const char *call;
    const fw_branch *branches; ///< If it is NULL, the next one is used.
    union {
        const fw_task *tasks;
        const fw_handle *handles; ///< For a join-any.
    };
    size_t count;
    void *out; ///< With `size`, for the result of a timeout or of a join-any.
    size_t size;
    double seconds; ///< Of a timeout, or of a race's own delay.
} fw_contest_plan;

static inline const fw_task *fw__planned_task(const fw_contest_plan *plan, size_t index) {
    return plan->branches ? &plan->branches[index].task : &plan->tasks[index];
}

/// The length of a task that is an `fw_delay` with no name, frame or other change. Otherwise 0.
double fw__plain_delay_seconds(const fw_task *task);

/// Checks the plan, starts its tasks and sets up the wait. `winner` and `error` may be NULL.
/// `own_delay` is the index of that branch, or else `count`.
fw_step fw__contest_arm(const fw_contest_plan *plan, size_t own_delay, size_t *winner,
                        fw_error *error);

/// Makes a task form the winner of the race or timeout directly around it. With `outwards`, also of
/// those further out, up to an `all` or a coroutine that is no form. Its runner must be active.
void fw__contest_commit(fw_coroutine *form, bool outwards);

/// Whether the form has lost a contest around it, and so is about to be stopped.
bool fw__contest_is_lost(fw_coroutine *form);

/// The `finish` of a delay's wait. If the delay is about to win a race, the tweens in the other
/// branches write their values for this moment.
fw_status fw__contest_delay_ended(void *state);

/// Whether the coroutine is waiting in a contest that a branch can lose by being slow.
bool fw__contest_has_rivals(const fw_coroutine *coro);

/// Whether the coroutine is waiting in an `all` that has a branch of that index. If so, gives it.
bool fw__contest_needs(const fw_coroutine *coro, size_t index, fw_handle *needed);

/// Whether a member of `focus`, the group that is being skipped, is in a timeout or a race that
/// depends on real time: see loads.c. With no memory to find out, the answer is yes.
bool fw__is_racing_a_load(fw_runner *runner, const fw_group *focus);

#endif
