/// Contests: the one wait behind all, race, timeout and join-any. It watches some coroutines, its
/// *entrants*, until one of them, or the last, decides the matter.
///
/// An entrant that is a task form may win before it has ended, when its send is delivered or the
/// coroutine that it joins ends. The contest is then *committed* to it: the rivals are paused, and
/// are stopped as usual once the winner has had its turn. Stopping them at once would run their
/// cleanups in the middle of somebody else's receive.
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

/// Commits the race or timeout directly around a form to it, and if `outwards` those around that
/// one too, up to an `all` or a coroutine that is no form. The form's runner must be active.
void fw__contest_commit(fw_frame *form, bool outwards);

/// Whether a contest around the form has been decided against it, so that it is about to be
/// stopped.
bool fw__contest_is_lost(fw_frame *form);

/// For a delay whose time is up. If it is about to win a race, the tweens in its rivals write their
/// values for this moment.
void fw__contest_cut_short_by(const fw_frame *delay);

/// Whether the frame is waiting in a contest that an entrant can lose by being slow.
bool fw__contest_has_rivals(const fw_frame *frame);

/// Whether the frame is waiting in an `all` that has an entrant of that index. If so, gives it.
bool fw__contest_needs(const fw_frame *frame, size_t index, fw_handle *needed);

#endif
