#include "clock.h"

#include <float.h>
#include <math.h>

// Spans are held to these bounds, so that no scale or duration can make a time infinite or NaN.
// A clock, however fast, stays far short of a deadline that was meant never to come.
#define FARTHEST_READING 1e100
#define FARTHEST_DEADLINE 1e200

static double bounded(double span, double bound) {
    if (span > bound) return bound;
    return span < -bound ? -bound : span;
}

fw_sum fw__moment_after(fw_sum moment, double span) {
    return fw_sum_add(moment, bounded(span, FARTHEST_DEADLINE));
}

/// `base + (to - from) * factor`, as precise after years as after seconds.
static fw_sum project(fw_sum base, fw_sum from, fw_sum to, double factor, double bound) {
    double span = to.whole - from.whole;
    if (fabs(span) > FLT_MAX || factor > FLT_MAX) {
        return fw_sum_add(base, bounded(fw_sum_difference(to, from) * factor, bound));
    }
    // The product of two floats is exact as a double, so only the small remainder is rounded.
    double span_head = (float)span;
    double factor_head = (float)factor;
    double remainder = span_head * (factor - factor_head) + (span - span_head) * factor;
    base = fw_sum_add(base, span_head * factor_head);
    if (remainder != 0) base = fw_sum_add(base, remainder);
    return fw_sum_add(base, (to.fraction - from.fraction) * factor);
}

static bool has_reached(const fw_clock *clock, fw_sum moment) {
    return fw_sum_difference(clock->now, moment) >= 0;
}

/// The parent's time for each unit of this clock's, or 0 if it stands still.
static double slowness(const fw_clock *clock) {
    return clock->rate > 0 ? bounded(1 / clock->rate, FARTHEST_DEADLINE) : 0;
}

// Reading

/// Its parent has been read in this frame.
static void take_reading(fw_clock *clock, uint64_t frame) {
    const fw_clock *parent = clock->parent;
    if (parent) {
        clock->now = project(clock->origin, clock->parent_origin, parent->now, clock->rate,
                             FARTHEST_READING);
        clock->delta = bounded(parent->delta * clock->rate, FARTHEST_READING);
    } else if (clock->counts_frames) {
        clock->now = (fw_sum){(double)frame, 0};
    } else {
        clock->now = fw_runner_elapsed(clock->runner);
        clock->delta = fw_runner_dt(clock->runner);
    }
    clock->frame = frame;
}

const fw_clock *fw__clock_read(fw_clock *clock) {
    uint64_t frame = fw_runner_frame(clock->runner);
    fw_clock *unread = NULL;
    for (fw_clock *above = clock; above && above->frame != frame; above = above->parent) {
        above->to_read = unread;
        unread = above;
    }
    for (; unread; unread = unread->to_read) take_reading(unread, frame);
    return clock;
}

void fw__clock_init_source(fw_clock *source, const fw_runner *runner, bool counts_frames) {
    *source = (fw_clock){.runner = runner, .source = source, .counts_frames = counts_frames};
    list_init(&source->unsettled);
    take_reading(source, fw_runner_frame(runner));
}

void fw__clock_init(fw_clock *clock, fw_clock *parent) {
    fw_sum now = fw__clock_read(parent)->now;
    *clock = (fw_clock){.runner = parent->runner,
                        .parent = parent,
                        .source = parent->source,
                        .origin = now,
                        .parent_origin = now,
                        .rate = 1,
                        .proxy = {.clock = clock}};
    list_init(&clock->unsettled);
    take_reading(clock, parent->frame);
}

// Proxies

/// Puts the proxy where the clock's earliest entry will be due in its parent's time, if it will.
static void place_proxy(fw_clock *clock) {
    fw_clock *parent = clock->parent;
    fw_heap_entry *proxy = &clock->proxy.entry;
    const fw_heap_entry *first = clock->timers.top;
    fw__heap_remove(&parent->timers, proxy);
    if (!first) return;
    fw__clock_read(clock);
    if (has_reached(clock, first->key)) {
        proxy->key = parent->now;
    } else if (clock->rate > 0) {
        proxy->key =
            project(parent->now, clock->now, first->key, slowness(clock), FARTHEST_DEADLINE);
    } else {
        return;
    }
    fw__heap_add(&parent->timers, proxy);
}

/// After a change to a clock's rate or earliest entry.
static void unsettle(fw_clock *clock) {
    list_node *first_marked = clock->source->unsettled.next;
    for (; clock->parent && list_is_empty(&clock->unsettled); clock = clock->parent) {
        list_append(first_marked, &clock->unsettled);
    }
}

static void settle(fw_clock *clock) {
    list_remove(&clock->unsettled);
    list_init(&clock->unsettled);
    place_proxy(clock);
}

static void settle_all(fw_clock *source) {
    while (!list_is_empty(&source->unsettled)) {
        settle(CONTAINER_OF(source->unsettled.next, fw_clock, unsettled));
    }
}

void fw__clock_set_rate(fw_clock *clock, double rate) {
    if (rate == clock->rate) return;
    // Reading first also settles this frame's `delta` at the rate that the frame began with.
    clock->origin = fw__clock_read(clock)->now;
    clock->parent_origin = clock->parent->now;
    clock->rate = rate;
    unsettle(clock);
}

void fw__clock_remove(fw_clock *clock) {
    while (clock->timers.top) fw__heap_pop(&clock->timers);
    settle(clock);
    unsettle(clock->parent);
}

// Timers

void fw__timer_start(fw_timer *timer, fw_clock *clock, fw_sum deadline, void *wait) {
    *timer = (fw_timer){.clock = clock, .wait = wait, .deadline = deadline};
    timer->entry.key = fw_sum_add(deadline, -FW_CLOCK_SLACK);
    timer->entry.age = clock->source->timers_started++;
    fw__heap_add(&clock->timers, &timer->entry);
    if (clock->timers.top == &timer->entry) unsettle(clock);
}

void fw__timer_lose_ties(fw_timer *timer) {
    // Its place in the clock's heap may stay: ties are settled once the timers are due.
    timer->entry.age |= UINT64_C(1) << 63;
}

void fw__timer_cancel(fw_timer *timer) {
    if (!timer->clock) return;
    bool was_first = timer->clock->timers.top == &timer->entry;
    fw__heap_remove(&timer->clock->timers, &timer->entry);
    if (was_first) unsettle(timer->clock);
}

double fw__timer_remaining(const fw_timer *timer) {
    return fw_sum_difference(timer->deadline, fw__clock_read(timer->clock)->now);
}

// Waking

/// When a due timer's deadline passed, in its source's time. It is rounded to a nanosecond, so that
/// deadlines that are equal on paper tie.
static fw_sum moment_passed(const fw_timer *timer) {
    const fw_clock *clock = timer->clock;
    fw_sum moment =
        project(clock->source->now, clock->now, timer->deadline, clock->stretch, FARTHEST_DEADLINE);
    return fw_sum_add((fw_sum){moment.whole, 0}, rint(moment.fraction * 1e9) / 1e9);
}

/// Takes what is due out of a clock's heap: timers go to `due`, and clocks onto the list `waiting`.
static void visit(fw_clock *clock, fw_heap *due, fw_clock **waiting) {
    fw__clock_read(clock);
    while (clock->timers.top && has_reached(clock, clock->timers.top->key)) {
        fw_timer *timer = (fw_timer *)fw__heap_pop(&clock->timers);
        if (timer->wait) {
            timer->entry.key = moment_passed(timer);
            fw__heap_add(due, &timer->entry);
        } else {
            fw_clock *below = timer->clock;
            below->stretch = bounded(clock->stretch * slowness(below), FARTHEST_DEADLINE);
            below->to_visit = *waiting;
            *waiting = below;
        }
    }
}

void fw__clock_wake_due(fw_clock *source) {
    settle_all(source);
    if (!source->timers.top) return;
    fw_heap due = {0};
    fw_clock *waiting = NULL;
    fw_clock *visited = NULL;
    source->stretch = 1;
    visit(source, &due, &waiting);
    while (waiting) {
        fw_clock *clock = waiting;
        waiting = clock->to_visit;
        clock->to_visit = visited;
        visited = clock;
        visit(clock, &due, &waiting);
    }
    // This list has every clock before its parent, whose earliest entry may be that clock's proxy.
    for (; visited; visited = visited->to_visit) place_proxy(visited);
    while (due.top) fw_wait_wake(((fw_timer *)fw__heap_pop(&due))->wait);
}
