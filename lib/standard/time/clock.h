/// Clocks and their timers.
///
/// Clocks form a tree. One at the top, a *source*, shows the runner's seconds or frames; any other
/// runs at some rate against its parent, and is worked out only when somebody reads it. A clock
/// keeps its timers in a queue, by its own time, and stands in its parent's queue with a single
/// proxy for the earliest of them:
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

#include "../../base/hints.h"
#include "../../base/list.h"
#include "../../base/sum.h"
#include "timer_queue.h"

/// How much too early a deadline counts as reached. It absorbs the rounding in `dt`, so that ten
/// updates of 0.1 make a second.
#define FW_CLOCK_SLACK 5e-7

/// In exact time, deadlines that are this close are one moment.
#define FW_CLOCK_TIE 1e-9

// Spans are held to these bounds, so that no scale or duration can make a time infinite or NaN.
// A clock, however fast, stays far short of a deadline that was meant never to come.
#define FARTHEST_READING 1e100
#define FARTHEST_DEADLINE 1e200

static inline double bounded(double span, double bound) {
    if (span > bound) return bound;
    return span < -bound ? -bound : span;
}

typedef struct fw_clock fw_clock;
typedef struct fw_clock_tree fw_clock_tree;

struct fw_clock {
    fw_clock_tree *tree;

    /// The latest reading, which holds while the tree's `epoch` is this one.
    uint64_t epoch;
    fw_sum now;
    uint64_t frame; ///< Names the frame that its source is in.
    double moved;   ///< How far that frame has moved it so far.

    fw_clock *parent; ///< NULL for a source.
    fw_clock *home;   ///< Its parent, except during a skip.

    /// It showed `origin` when its parent showed `parent_origin`, and has run at `rate` since.
    fw_sum origin, parent_origin;
    double rate;

    /// How far it and its parent had moved when its rate last changed, and in which frame that was.
    double moved_at_change, parent_moved_at_change;
    uint64_t frame_of_change;

    fw_timer proxy;
    list_node unsettled; ///< In the tree's list. It is linked to itself while it is settled.

    fw_clock *to_read, *to_visit; ///< Links that let the tree be walked without recursion.
    double stretch;               ///< In a visit: the source's time for each unit of this clock's.

    fw_timer_queue timers; ///< Last, as it keeps its room when the clock is used again.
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
    uint64_t epoch; ///< Rises whenever any source moves.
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

/// Makes room in a clock for one more below it. Returns false if there is no memory.
bool fw__clock_reserve(fw_clock *parent);

/// Makes a clock that shows its parent's time and runs at the same rate. `clock` is all zero, or
/// has been removed.
void fw__clock_init(fw_clock *clock, fw_clock *parent);

void fw__clock_take_readings(fw_clock *clock);

static inline bool fw__clock_is_read(const fw_clock *clock) {
    return clock->epoch == clock->tree->epoch;
}

/// Brings `now` and `moved` up to date, and returns the clock.
static inline const fw_clock *fw__clock_read(fw_clock *clock) {
    if (RARELY(!fw__clock_is_read(clock))) fw__clock_take_readings(clock);
    return clock;
}

/// How fast the clock runs against its source.
double fw__clock_pace(const fw_clock *clock);

/// How far the whole frame moves a clock of seconds, if no rate changes in what is left of it.
double fw__clock_delta(fw_clock *clock);

void fw__clock_set_rate(fw_clock *clock, double rate);

/// Has the clock run on from its present reading, with its timers, against another parent.
void fw__clock_move_to(fw_clock *clock, fw_clock *parent);

/// Takes the clock out of the tree. Any timers left on it never wake, and may still be cancelled.
void fw__clock_remove(fw_clock *clock);

// Timers. Starting one is inline, since gcc stalls on an `fw_sum` that comes as an argument: it
// stores the halves, and loads them back as one.

/// The moment `span` after `moment`. An infinite span gives one that never comes.
static ALWAYS_INLINE fw_sum fw__moment_after(fw_sum moment, double span) {
    return sum_add(moment, bounded(span, FARTHEST_DEADLINE));
}

/// The age of a timer that is started now. Of timers with one deadline, the oldest wakes first.
static inline uint64_t fw__timer_age(fw_clock *clock) {
    return clock->tree->timers_started++;
}

/// Added to an age, this makes a timer wake after every ordinary one with the same deadline.
#define FW_TIMER_LOSES_TIES (UINT64_C(1) << 63)

/// The rest of `fw__timer_start`, for a timer that has been filled in.
bool fw__timer_enqueue(fw_timer *timer);

/// Has `wait` woken once `clock` has reached `deadline`: in the first later update or, in exact
/// time, at that moment. Returns false if there is no memory.
static ALWAYS_INLINE bool fw__timer_start(fw_timer *timer, fw_clock *clock, fw_sum deadline,
                                          uint64_t age, void *wait) {
    // In parts, since gcc would first clear the whole with a string instruction, which is slow.
    fw_sum key = clock->tree->is_exact ? deadline : sum_add(deadline, -FW_CLOCK_SLACK);
    timer->entry = (fw_heap_entry){.key = key, .age = age};
    timer->cell = 0;
    timer->clock = clock;
    timer->wait = wait;
    timer->deadline = deadline;
    return fw__timer_enqueue(timer);
}

/// Ignores a timer that has woken its wait, or that is all zero.
void fw__timer_cancel(fw_timer *timer);

/// How long it is until the deadline; negative once that has passed.
double fw__timer_remaining(const fw_timer *timer);

#endif
