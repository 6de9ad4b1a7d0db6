/// Clocks and their timers.
///
/// Clocks form a tree. One at the top, a *source*, shows the runner's seconds or frames; any other
/// runs at some rate against its parent, and is worked out only when somebody reads it. A clock
/// keeps its timers in a heap, by its own time, and stands in its parent's heap with a single proxy
/// for the earliest of them:
///
///     source   [proxy]
///     level    [timer, proxy, timer]
///     enemy    [timer, timer]
///
/// So a change of rate moves no timer, and an update in which nothing is due looks at one entry.
/// A change only marks the clock and its ancestors as *unsettled*. Their proxies are moved before
/// the next look, once each, however many changes there have been.
///
/// A source jumps to the end of each frame as that begins or, in exact time, is moved from one
/// deadline to the next. To skip a scope, its clocks are hung on sources of their own for a while.
#ifndef FRAMEWISE_CLOCK_H
#define FRAMEWISE_CLOCK_H

#include "../../base/list.h"
#include "../support/heap.h"

/// How much too early a deadline counts as reached. It absorbs the rounding in `dt`, so that ten
/// updates of 0.1 make a second.
#define FW_CLOCK_SLACK 5e-7

/// In exact time, deadlines that are this close are one moment.
#define FW_CLOCK_TIE 1e-9

typedef struct fw_clock fw_clock;
typedef struct fw_clock_tree fw_clock_tree;

/// An entry in a clock's heap: a timer, or the proxy of a clock below.
typedef struct fw_timer {
    fw_heap_entry entry; ///< First, so that an entry is its timer. The key is when it is due.
    fw_clock *clock;     ///< The clock that a timer runs on, or that a proxy stands for.
    void *wait;          ///< The state of the wait that a timer wakes. NULL for a proxy.
    fw_sum deadline;
} fw_timer;

struct fw_clock {
    fw_clock_tree *tree;
    fw_clock *parent; ///< NULL for a source.

    /// It showed `origin` when its parent showed `parent_origin`, and has run at `rate` since.
    fw_sum origin, parent_origin;
    double rate;

    /// The latest reading, which holds while the tree's `epoch` is this one.
    uint64_t epoch;
    fw_sum now;
    uint64_t frame; ///< Names the frame that its source is in.
    double moved;   ///< How far that frame has moved it so far.

    /// How far it and its parent had moved when its rate last changed, and in which frame that was.
    double moved_at_change, parent_moved_at_change;
    uint64_t frame_of_change;

    fw_heap timers;
    fw_timer proxy;
    list_node unsettled; ///< In the tree's list. It is linked to itself while it is settled.

    fw_clock *to_read, *to_visit; ///< Links that let the tree be walked without recursion.
    double stretch;               ///< In a visit: the source's time for each unit of this clock's.
};

/// The two sources that a scope's clocks hang from, and the frame that they are in.
typedef struct fw_sources {
    fw_clock seconds, frames; ///< `seconds` is first, so that the source is its pair.
    fw_sum began, until;
    double dt;
} fw_sources;

/// What all the clocks of one runner share.
struct fw_clock_tree {
    fw_runner *runner;
    uint64_t runner_frame; ///< The update that `main` has caught up with.
    uint64_t epoch;        ///< Rises whenever any source moves.
    uint64_t timers_started;
    list_node unsettled; ///< Each clock comes before its parent.
    bool is_exact;
    fw_sources main;
};

void fw__clock_tree_init(fw_clock_tree *tree, fw_runner *runner);

// Sources

/// Makes sources that show zero.
void fw__sources_init(fw_sources *sources, fw_clock_tree *tree);

/// Begins a frame of `dt` that ends at `until`. The main sources do this by themselves.
void fw__sources_begin_frame(fw_sources *sources, fw_sum until, double dt, uint64_t number);

/// In exact time: moves to the frame's next deadline, and wakes every timer that ties with it, by
/// age. If there is none it moves to the end of the frame, and returns false.
bool fw__sources_wake_next(fw_sources *sources);

/// Wakes the timers that are due: those that count frames, and then the others by deadline and age.
void fw__sources_wake_due(fw_sources *sources);

/// Whether any timer below the sources would come due if they ran on.
bool fw__sources_have_timers(fw_sources *sources);

// Clocks

/// Makes a clock that shows its parent's time and runs at the same rate.
void fw__clock_init(fw_clock *clock, fw_clock *parent);

/// Brings `now` and `moved` up to date, and returns the clock.
const fw_clock *fw__clock_read(fw_clock *clock);

/// How fast the clock runs against its source.
double fw__clock_pace(const fw_clock *clock);

/// How far the whole frame moves a clock of seconds, if no rate changes in what is left of it.
double fw__clock_delta(fw_clock *clock);

void fw__clock_set_rate(fw_clock *clock, double rate);

/// Has the clock run on from its present reading, with its timers, against another parent.
void fw__clock_move_to(fw_clock *clock, fw_clock *parent);

/// Takes the clock out of the tree. Any timers left on it never wake, and may still be cancelled.
void fw__clock_remove(fw_clock *clock);

// Timers

/// The moment `span` after `moment`. An infinite span gives one that never comes.
fw_sum fw__moment_after(fw_sum moment, double span);

/// The age of a timer that is started now. Of timers with one deadline, the oldest wakes first.
static inline uint64_t fw__timer_age(fw_clock *clock) {
    return clock->tree->timers_started++;
}

/// Added to an age, this makes a timer wake after every ordinary one with the same deadline.
#define FW_TIMER_LOSES_TIES (UINT64_C(1) << 63)

/// Has `wait` woken once `clock` has reached `deadline`: in the first later update or, in exact
/// time, at that moment.
void fw__timer_start(fw_timer *timer, fw_clock *clock, fw_sum deadline, uint64_t age, void *wait);

/// Whether a timer that has been started has yet to wake its wait.
static inline bool fw__timer_is_running(const fw_timer *timer) {
    return timer->entry.previous || timer->clock->timers.top == &timer->entry;
}

/// Ignores a timer that has woken its wait, or that is all zero.
void fw__timer_cancel(fw_timer *timer);

/// How long it is until the deadline; negative once that has passed.
double fw__timer_remaining(const fw_timer *timer);

#endif
