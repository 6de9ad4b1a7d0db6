/// Timers, and how the next one to come due is found.
///
/// Each clock keeps its timers in a queue, by its own time, so a change of rate moves no timer. The
/// clock's *proxy* is an entry that stands for the earliest of them. It is in one of two places:
///
/// - The proxy of an *open* clock is in its source's heap, the *agenda*, by the source's time. The
///   clock knows how it runs against the source, so its timers cost the same at any depth.
/// - The proxy of a closed clock is in its parent's queue, by the parent's time. So it stays right
///   when the rate of a clock above it changes.
///
/// A clock is opened, with those above it, when its timers change or come due. A change of any rate
/// closes them all. Both happen at the next look for a deadline, however many changes there were.
#ifndef FRAMEWISE_TIMERS_H
#define FRAMEWISE_TIMERS_H

#include "clock.h"

#include <framewise/detail/standard.h>

/// The order of the timers that are due at one moment. Those of one rank ring together, oldest
/// first, and all that they start or wake runs before the next rank rings.
typedef enum fw_rank { FW_RANK_FIXED_STEP, FW_RANK_TIMER, FW_RANK_TIMEOUT } fw_rank;

typedef enum fw_timer_state {
    FW_TIMER_UNUSED = 0, ///< Never started, or cancelled.
    FW_TIMER_QUEUED,
    FW_TIMER_DUE,    ///< Among the timers of the present moment.
    FW_TIMER_FROZEN, ///< It goes back into its queue when it is thawed.
    FW_TIMER_SILENT, ///< It has rung, or been silenced. It can be set again.
} fw_timer_state;

typedef struct fw_timer {
    fw_queued queued; ///< First, so that an entry can be cast to its timer.
    fw_clock *clock;
    void *wait;         ///< The state of the wait that it wakes.
    const void *locals; ///< Of the coroutine that it wakes, for fetching ahead.
    /// Both move on by the time that it spends frozen.
    fw_sum began, deadline;
    fw_countdown *countdown; ///< Is told what was left as the timer is cancelled. Usually NULL.
    uint8_t state;           ///< An fw_timer_state.
    bool is_frozen;          ///< Then its key is the moment at which it was frozen.
    bool has_rung_before;    ///< In a save: it had rung, and a pause had kept its wake-up.
} fw_timer;

enum { FW_RANK_SHIFT = 62 };
#define FW_OLDEST_TIMER ((uint64_t)FW_RANK_TIMER << FW_RANK_SHIFT)

/// The age of a timer that is started now, with its rank in the top bits.
static inline uint64_t fw__timer_age(fw_clock *clock, fw_rank rank) {
    return (uint64_t)rank << FW_RANK_SHIFT | clock->tree->timers_started++;
}

/// Queues a timer that has its clock, its age and its deadline. Its queue must have room for it.
void fw__timer_set(fw_timer *timer);

/// Takes a timer out of any queue. The room for it stays reserved.
void fw__timer_silence(fw_timer *timer);

/// Gives the countdown on offer to a timer of length `span`, and sets the timer.
void fw__timer_set_by_countdown(fw_timer *timer, double span);

/// Makes room for a timer that is all zero, which is to wake `wait`. Returns false if there is no
/// memory.
static inline bool fw__timer_prepare(fw_timer *timer, fw_clock *clock, void *wait) {
    timer->clock = clock;
    if (!fw__timers_reserve(&clock->timers, 1, clock->tree->runner)) return false;
    clock->timers.promised++;
    timer->wait = wait;
    if (CAN_PREFETCH) timer->locals = fw_wait_locals();
    timer->state = FW_TIMER_SILENT;
    return true;
}

/// Sets a prepared timer for `span` after `began`. It is inline, since gcc stalls on an `fw_sum`
/// that comes as an argument: it stores the halves, and loads them back as one.
static ALWAYS_INLINE void fw__timer_run(fw_timer *timer, fw_sum began, double span, uint64_t age) {
    timer->queued.entry.age = age;
    timer->began = began;
    timer->deadline = fw__moment_after(began, span);
    if (RARELY(timer->clock->tree->offered)) {
        fw__timer_set_by_countdown(timer, span);
    } else {
        fw__timer_set(timer);
    }
}

/// Both of those at once.
static ALWAYS_INLINE bool fw__timer_start(fw_timer *timer, fw_clock *clock, fw_sum began,
                                          double span, uint64_t age, void *wait) {
    if (!fw__timer_prepare(timer, clock, wait)) return false;
    fw__timer_run(timer, began, span, age);
    return true;
}

/// Ends what `fw__timer_start` began. An unused timer is ignored. It takes a `void *` so that it
/// can be the `dispose` of a wait whose state begins with its timer.
void fw__timer_cancel(void *state);

/// Stops or restarts a timer's own time, while its clock runs on. Returns whether that is a change.
bool fw__timer_freeze(fw_timer *timer, bool is_frozen);

/// The same, as the `freeze` of a wait whose state begins with its timer.
void fw__freeze_timer_wait(void *state, bool is_frozen);

/// What the timer's clock shows or, if it is frozen, showed then.
static inline fw_sum fw__timer_now(const fw_timer *timer) {
    return timer->is_frozen ? timer->queued.entry.key : fw__clock_now(timer->clock);
}

static inline double fw__timer_passed(const fw_timer *timer) {
    return fw_sum_difference(fw__timer_now(timer), timer->began);
}

/// How long it is until the deadline; negative once that has passed.
static inline double fw__timer_remaining(const fw_timer *timer) {
    return fw_sum_difference(timer->deadline, fw__timer_now(timer));
}

/// Writes "<prefix>0.4 s of 2 s", for the `describe` of a timed wait.
void fw__describe_seconds(char *text, size_t size, const char *prefix, double passed, double total);

// Coming due

/// Finds the timers that are to ring next in this frame, and moves the seconds to their moment.
/// Returns false if there are none.
bool fw__find_next_moment(fw_sources *sources);

/// Finds the timers that count frames, and are due in this one.
void fw__find_due_frames(fw_sources *sources);

/// The first of the timers that have been found, or NULL. Silencing it makes way for the next.
static inline fw_timer *fw__first_due(const fw_clock_tree *tree) {
    return (fw_timer *)tree->due.top;
}

static inline fw_rank fw__timer_rank(const fw_timer *timer) {
    return (fw_rank)(timer->queued.entry.age >> FW_RANK_SHIFT);
}

/// Whether any timer below the sources would come due if they ran on.
bool fw__sources_have_timers(fw_sources *sources);

// Changing the tree

/// Has the clock run on from its present reading, with its timers, against another parent.
void fw__clock_move_to(fw_clock *clock, fw_clock *parent);

/// Takes a clock that has none below it out of the tree. Any timers left on it never ring, and may
/// still be cancelled.
void fw__clock_remove(fw_clock *clock);

#endif
