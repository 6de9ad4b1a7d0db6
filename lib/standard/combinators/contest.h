/// Contests: the one wait behind all, race, timeout and join-any. It watches some coroutines until
/// one of them, or the last, decides the matter.
#ifndef FRAMEWISE_CONTEST_H
#define FRAMEWISE_CONTEST_H

#include <framewise/standard/combinators.h>

typedef enum fw_contest_kind {
    FW_CONTEST_ALL,
    FW_CONTEST_RACE,
    FW_CONTEST_TIMEOUT,
    FW_CONTEST_JOIN_ANY,
} fw_contest_kind;

typedef struct fw_contest_plan {
    fw_contest_kind kind;
    const char *call;

    /// The entrants come from whichever of these is not NULL. Only a join-any has handles.
    const fw_branch *branches;
    const fw_task *tasks;
    const fw_handle *handles;
    size_t count;

    size_t *winner;
    fw_error *error;
    void *out; ///< With `size`, for the result of any of the handles.
    size_t size;
    double seconds; ///< Of a timeout.
} fw_contest_plan;

/// Checks the plan, starts its tasks and sets up the wait.
fw_step fw__contest_arm(const fw_contest_plan *plan);

#endif
