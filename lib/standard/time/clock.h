/// Clocks, and how they are read.
///
/// Clocks form a tree. One at the top, a *source*, shows the runner's seconds or frames. Any other
/// runs at some rate against its parent, and is worked out only when somebody reads it. In an
/// update the source of seconds is moved from one deadline to the next, and then to the update's
/// end. To skip a scope, its clocks are hung on sources of their own for a while.
///
/// timers.h says how a clock's timers are found, and what it means for a clock to be *open*.
#ifndef FRAMEWISE_CLOCK_H
#define FRAMEWISE_CLOCK_H

#include "../../base/hints.h"
#include "../../base/list.h"
#include "timer_queue.h"

/// How far past the end of an update a deadline is still served in it. It absorbs the rounding in
/// `dt`, so that ten updates of 0.1 make a second.
#define FW_CLOCK_SLACK 5e-7

/// Deadlines that are this close are one moment.
#define FW_CLOCK_TIE 1e-9

// Spans are held to these bounds, so that no scale or duration can make a time infinite or NaN.
// A clock, however fast, stays far short of a deadline that was meant never to come.
#define FARTHEST_READING 1e100
#define FARTHEST_DEADLINE 1e200

static inline double bounded(double span, double bound) {
    if (span > bound) return bound;
    return span < -bound ? -bound : span;
}

/// The moment `span` after `moment`. An infinite span gives one that never comes.
static ALWAYS_INLINE fw_sum fw__moment_after(fw_sum moment, double span) {
    return fw_sum_add(moment, bounded(span, FARTHEST_DEADLINE));
}

/// `base + (to - from) * factor`, as precise after years as after seconds.
fw_sum fw__project(fw_sum base, fw_sum from, fw_sum to, double factor, double bound);

typedef struct fw_clock fw_clock;
typedef struct fw_clock_tree fw_clock_tree;
typedef struct fw_source fw_source;

/// How one clock runs against another: it showed `origin` when the other showed `other_origin`.
typedef struct fw_gearing {
    fw_sum origin, other_origin;
    double rate;
} fw_gearing;

/// How far a frame has moved a clock.
typedef struct fw_movement {
    uint64_t frame; ///< Names the frame.
    double moved;
} fw_movement;

struct fw_clock {
    fw_clock_tree *tree;

    /// The latest reading, which holds while the tree's `epoch` is this one.
    uint64_t epoch;
    fw_sum now;

    fw_clock *parent; ///< NULL for a source.
    fw_clock *home;   ///< Its parent, except during a skip.
    fw_gearing to_parent;

    /// The latest frame's movement so far, which holds while the tree's `epoch` is this one.
    uint64_t movement_epoch;
    fw_movement movement;
    /// Its own movement, and its parent's, when its rate last changed.
    fw_movement at_change;
    double parent_moved_at_change;

    fw_source *source;    ///< NULL unless it is open.
    fw_gearing to_source; ///< While it is open.
    list_node open;       ///< In the tree's list, or linked to itself. Likewise the next.
    list_node changed;
    fw_queued proxy; ///< On its source's agenda while it is open, and else in its parent's queue.

    fw_clock *below; ///< A link that lets a path down the tree be walked without recursion.

    fw_timer_queue timers; ///< Last, as it keeps its room when the clock is used again.
};

struct fw_source {
    fw_clock clock; ///< First, so that a clock with no parent is its source.
    fw_heap agenda; ///< The proxies of the open clocks, by this source's time.
};

/// The two sources that a scope's clocks hang from, and the frame that they are in.
typedef struct fw_sources {
    fw_source seconds, frames;
    fw_sum began, until;
    double dt;
} fw_sources;

/// What all the clocks of one runner share.
struct fw_clock_tree {
    fw_runner *runner;
    uint64_t epoch;      ///< Rises whenever any source moves.
    fw_sources *passing; ///< Those that have begun a frame and not reached its end, or NULL.

    list_node open;     ///< Each clock comes after its parent.
    list_node changed;  ///< Clocks whose rate or earliest timer has changed.
    bool rates_changed; ///< Then no open clock's `to_source` can be trusted.
    uint64_t timers_started;
    struct fw_countdown *offered; ///< For the next timer that is started, or NULL.
    fw_heap due;                  ///< The timers of the present moment that have yet to ring.

    fw_sources main;
};

/// The main sources begin where the runner is, and then begin each of its frames by themselves.
void fw__clock_tree_init(fw_clock_tree *tree, fw_runner *runner);

/// Begins a frame on the main sources, for the runner's latest update.
void fw__follow_the_runner(fw_clock_tree *tree);

// Sources

/// Makes sources that show zero.
void fw__sources_init(fw_sources *sources, fw_clock_tree *tree);

/// Begins a frame of `dt` that ends at `until`.
void fw__sources_begin_frame(fw_sources *sources, fw_sum until, double dt, uint64_t number);

/// Moves the seconds on to `moment`, unless they have passed it.
void fw__sources_move(fw_sources *sources, fw_sum moment);

/// How much of the frame is left, in the source's seconds.
double fw__sources_time_left(const fw_sources *sources);

/// Moves the seconds to the end of the frame.
void fw__sources_end_frame(fw_sources *sources);

// Clocks

/// Makes a clock that shows its parent's time and runs at the same rate. `clock` is all zero, or
/// has been removed. A cell must be reserved for it in the parent's queue.
void fw__clock_init(fw_clock *clock, fw_clock *parent);

void fw__clock_take_reading(fw_clock *clock);

static inline fw_sum fw__clock_now(fw_clock *clock) {
    if (RARELY(clock->epoch != clock->tree->epoch)) fw__clock_take_reading(clock);
    return clock->now;
}

/// How fast the clock runs against its source.
double fw__clock_pace(const fw_clock *clock);

/// How far the rest of the frame will move a clock of seconds or, once the frame has reached its
/// end, how far the whole of it did.
double fw__clock_delta(fw_clock *clock);

void fw__clock_set_rate(fw_clock *clock, double rate);

/// Has the clock's proxy moved before the next look for a deadline.
static inline void fw__clock_note_change(fw_clock *clock) {
    if (list_is_empty(&clock->changed)) list_append(&clock->tree->changed, &clock->changed);
}

#endif
