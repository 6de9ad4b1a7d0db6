/// Clocks and their timers.
///
/// Clocks form a tree. The one at the top, a source, shows the runner's seconds or frames; any
/// other runs at some rate against its parent, and is worked out only when somebody reads it.
/// A clock keeps its timers in a heap, by its own time, and stands in its parent's heap with a
/// single proxy for the earliest of them:
///
///     source   [proxy]
///     level    [timer, proxy, timer]
///     enemy    [timer, timer]
///
/// So a change of rate moves no timer, and an update in which nothing is due looks at one entry.
/// A change only marks the clock and its ancestors as *unsettled*. Their proxies are moved before
/// the next look, once each, however many changes there have been.
#ifndef FRAMEWISE_CLOCK_H
#define FRAMEWISE_CLOCK_H

#include "../../base/list.h"
#include "../support/heap.h"

/// How much too early a deadline counts as reached. It absorbs the rounding in `dt`, so that ten
/// updates of 0.1 make a second.
#define FW_CLOCK_SLACK 5e-7

typedef struct fw_clock fw_clock;

/// An entry in a clock's heap: a timer, or the proxy of a clock below.
typedef struct fw_timer {
    fw_heap_entry entry; ///< First, so that an entry is its timer. The key is when it is due.
    fw_clock *clock;     ///< The clock that a timer runs on, or that a proxy stands for.
    void *wait;          ///< The state of the wait that a timer wakes. NULL for a proxy.
    fw_sum deadline;
} fw_timer;

struct fw_clock {
    const fw_runner *runner;
    fw_clock *parent, *source;

    /// It showed `origin` when its parent showed `parent_origin`, and has run at `rate` since.
    fw_sum origin, parent_origin;
    double rate;

    /// The latest reading, which holds throughout the runner's frame number `frame`.
    uint64_t frame;
    fw_sum now;
    double delta;

    fw_heap timers;
    fw_timer proxy;
    /// For a source, the list of the unsettled clocks below it, each before its parent. For any
    /// other clock, its place in that list; it is linked to itself while the clock is settled.
    list_node unsettled;

    fw_clock *to_read, *to_visit; ///< Links that let the tree be walked without recursion.
    double stretch;               ///< In a visit: the source's time for each unit of this clock's.

    bool counts_frames;      ///< Of a source.
    uint64_t timers_started; ///< Of a source.
};

void fw__clock_init_source(fw_clock *source, const fw_runner *runner, bool counts_frames);

/// Makes a clock that shows its parent's time and runs at the same rate.
void fw__clock_init(fw_clock *clock, fw_clock *parent);

/// Brings `now` and `delta` up to date, and returns the clock.
const fw_clock *fw__clock_read(fw_clock *clock);

void fw__clock_set_rate(fw_clock *clock, double rate);

/// Takes the clock out of the tree. Any timers left on it never wake, and may still be cancelled.
void fw__clock_remove(fw_clock *clock);

/// Wakes the timers that are due on a source and all clocks below it: by deadline, then by age.
void fw__clock_wake_due(fw_clock *source);

/// The moment `span` after `moment`. An infinite span gives one that never comes.
fw_sum fw__moment_after(fw_sum moment, double span);

/// Has `wait` woken in the first later update in which `clock` has reached `deadline`.
void fw__timer_start(fw_timer *timer, fw_clock *clock, fw_sum deadline, void *wait);

/// Makes a timer that has just been started wake after ordinary ones with the same deadline.
void fw__timer_lose_ties(fw_timer *timer);

/// Ignores a timer that has woken its wait, or that is all zero.
void fw__timer_cancel(fw_timer *timer);

/// How long it is until the deadline; negative once that has passed.
double fw__timer_remaining(const fw_timer *timer);

#endif
