#include "clock.h"

#include <float.h>
#include <math.h>

/// `base + (to - from) * factor`, as precise after years as after seconds.
static fw_sum project(fw_sum base, fw_sum from, fw_sum to, double factor, double bound) {
    double span = to.whole - from.whole;
    if (factor == 1 && fabs(span) <= FLT_MAX) {
        return sum_add((fw_sum){base.whole + span, base.fraction}, to.fraction - from.fraction);
    }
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

/// Its parent has been read in this epoch.
static void take_reading(fw_clock *clock) {
    const fw_clock *parent = clock->parent;
    clock->now =
        project(clock->origin, clock->parent_origin, parent->now, clock->rate, FARTHEST_READING);
    clock->frame = parent->frame;
    double moved = parent->moved * clock->rate;
    if (clock->frame_of_change == clock->frame) {
        moved =
            clock->moved_at_change + (parent->moved - clock->parent_moved_at_change) * clock->rate;
    }
    clock->moved = bounded(moved, FARTHEST_READING);
    clock->epoch = clock->tree->epoch;
}

void fw__clock_take_readings(fw_clock *clock) {
    uint64_t epoch = clock->tree->epoch;
    fw_clock *unread = NULL;
    for (fw_clock *above = clock; above->epoch != epoch && above->parent; above = above->parent) {
        above->to_read = unread;
        unread = above;
    }
    for (; unread; unread = unread->to_read) take_reading(unread);
}

double fw__clock_pace(const fw_clock *clock) {
    double pace = 1;
    for (; clock->parent; clock = clock->parent)
        pace = bounded(pace * clock->rate, FARTHEST_READING);
    return pace;
}

double fw__clock_delta(fw_clock *clock) {
    double moved = fw__clock_read(clock)->moved;
    if (!clock->tree->is_exact) return moved;
    const fw_clock *source = clock;
    while (source->parent) source = source->parent;
    const fw_sources *sources = (const fw_sources *)source;
    bool has_arrived = has_reached(source, sources->until);
    return has_arrived ? moved : moved + (sources->dt - source->moved) * fw__clock_pace(clock);
}

// Making clocks

void fw__sources_init(fw_sources *sources, fw_clock_tree *tree) {
    fw_clock source = {.tree = tree, .frame = ++tree->epoch};
    *sources = (fw_sources){.seconds = source, .frames = source};
    fw__timers_init(&sources->seconds.timers);
    fw__timers_init(&sources->frames.timers);
}

/// This comes before every hook, since any of them may read a clock.
static void follow_the_runner(void *clocks) {
    fw_clock_tree *tree = clocks;
    fw__sources_begin_frame(&tree->main, fw_runner_elapsed(tree->runner),
                            fw_runner_dt(tree->runner), fw_runner_frame(tree->runner));
}

void fw__clock_tree_init(fw_clock_tree *tree, fw_runner *runner) {
    *tree = (fw_clock_tree){.runner = runner};
    list_init(&tree->unsettled);
    fw__sources_init(&tree->main, tree);
    follow_the_runner(tree);
    fw_runner_drive_before_hooks(runner, follow_the_runner, tree);
}

bool fw__clock_reserve(fw_clock *parent) {
    return fw__timers_reserve(&parent->timers, parent->tree->runner);
}

void fw__clock_init(fw_clock *clock, fw_clock *parent) {
    fw_sum now = fw__clock_read(parent)->now;
    *clock = (fw_clock){.tree = parent->tree,
                        .parent = parent,
                        .home = parent,
                        .origin = now,
                        .parent_origin = now,
                        .rate = 1,
                        .proxy = {.clock = clock},
                        .timers = clock->timers};
    if (!clock->timers.cells) fw__timers_init(&clock->timers);
    parent->timers.promised++;
    list_init(&clock->unsettled);
    take_reading(clock);
}

// Proxies

/// Puts the proxy where the clock's earliest entry will be due in its parent's time, if it will.
static void place_proxy(fw_clock *clock) {
    fw_clock *parent = clock->parent;
    fw_heap_entry *proxy = &clock->proxy.entry;
    const fw_heap_entry *first = (fw_heap_entry *)fw__timers_first(&clock->timers);
    fw__timers_remove(&parent->timers, &clock->proxy);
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
    fw__timers_add(&parent->timers, &clock->proxy);
}

/// After a change to a clock's rate or earliest entry.
static void unsettle(fw_clock *clock) {
    list_node *first_marked = clock->tree->unsettled.next;
    for (; clock->parent && list_is_empty(&clock->unsettled); clock = clock->parent) {
        list_append(first_marked, &clock->unsettled);
    }
}

static void settle(fw_clock *clock) {
    list_remove(&clock->unsettled);
    list_init(&clock->unsettled);
    place_proxy(clock);
}

static void settle_all(fw_clock_tree *tree) {
    while (!list_is_empty(&tree->unsettled)) {
        settle(CONTAINER_OF(tree->unsettled.next, fw_clock, unsettled));
    }
}

void fw__clock_set_rate(fw_clock *clock, double rate) {
    if (rate == clock->rate) return;
    clock->origin = fw__clock_read(clock)->now;
    clock->parent_origin = clock->parent->now;
    clock->moved_at_change = clock->moved;
    clock->parent_moved_at_change = clock->parent->moved;
    clock->frame_of_change = clock->frame;
    clock->rate = rate;
    unsettle(clock);
}

void fw__clock_move_to(fw_clock *clock, fw_clock *parent) {
    settle_all(clock->tree);
    fw__timers_remove(&clock->parent->timers, &clock->proxy);
    unsettle(clock->parent);
    clock->origin = fw__clock_read(clock)->now;
    clock->parent_origin = fw__clock_read(parent)->now;
    clock->parent = parent;
    clock->tree->epoch++;
    unsettle(clock);
}

void fw__clock_remove(fw_clock *clock) {
    while (clock->timers.count > 0) {
        fw__timers_remove(&clock->timers, fw__timers_first(&clock->timers));
    }
    clock->home->timers.promised--;
    settle(clock);
    unsettle(clock->parent);
}

// Timers

bool fw__timer_enqueue(fw_timer *timer) {
    fw_clock *clock = timer->clock;
    if (!fw__clock_reserve(clock)) return false;
    timer->stack = (uintptr_t)&clock;
    fw__timers_add(&clock->timers, timer);
    if (timer->cell == 1) unsettle(clock);
    return true;
}

void fw__timer_cancel(fw_timer *timer) {
    if (!fw__timer_is_queued(timer)) return;
    if (timer->cell == 1) unsettle(timer->clock);
    fw__timers_remove(&timer->clock->timers, timer);
}

double fw__timer_remaining(const fw_timer *timer) {
    return fw_sum_difference(timer->deadline, fw__clock_read(timer->clock)->now);
}

// Waking

/// When a due timer's deadline passed, in its source's time. It is rounded to a nanosecond, so that
/// deadlines that are equal on paper tie.
static fw_sum moment_passed(const fw_timer *timer, const fw_clock *source) {
    const fw_clock *clock = timer->clock;
    fw_sum moment =
        project(source->now, clock->now, timer->deadline, clock->stretch, FARTHEST_DEADLINE);
    return sum_add((fw_sum){moment.whole, 0}, rint(moment.fraction * 1e9) / 1e9);
}

/// A walk over the clocks that have something due.
typedef struct round_up {
    const fw_clock *source;
    bool is_one_moment; ///< The source stands at its earliest deadline.
    fw_heap due;        ///< Timers, in the order in which they are to wake.
    fw_clock *waiting;  ///< Clocks that have yet to be visited.
} round_up;

/// The latest key that is due. At one moment the earliest always is, whatever rounding has done to
/// the reading: otherwise the source would stand at that deadline for ever.
static fw_sum latest_due(const fw_clock *clock, const round_up *walk) {
    if (!walk->is_one_moment || clock->timers.count == 0) return clock->now;
    fw_sum earliest = fw__timers_first(&clock->timers)->entry.key;
    fw_sum tied =
        fw__moment_after(clock->now, clock->stretch > 0 ? FW_CLOCK_TIE / clock->stretch : 0);
    return fw_sum_difference(tied, earliest) > 0 ? tied : earliest;
}

/// In exact time coroutines wake one by one, so the scheduler cannot fetch ahead. This does, for
/// the next deadline: a stack is on a page of its own, and looking that up takes longer than a
/// turn.
static ALWAYS_INLINE void fetch_next_waiter(const fw_timer *timer) {
    fetch_lines((const void *)timer->stack, 0, 4);
    fetch_lines(fw_wait_frame(timer->wait), 0, 3);
}

/// Takes what is due out of a clock's queue.
static void visit_clock(fw_clock *clock, round_up *walk) {
    fw_sum latest = latest_due(fw__clock_read(clock), walk);
    for (fw_timer *timer; (timer = fw__timers_first(&clock->timers));) {
        if (fw_sum_difference(latest, timer->entry.key) < 0) {
            if (walk->is_one_moment && timer->wait) fetch_next_waiter(timer);
            return;
        }
        fw__timers_remove(&clock->timers, timer);
        fw__timers_fetch_soonest(&clock->timers);
        if (timer->wait) {
            fetch_lines(fw_wait_frame(timer->wait), 0, 3);
            timer->entry.key =
                walk->is_one_moment ? (fw_sum){0, 0} : moment_passed(timer, walk->source);
            fw__heap_add(&walk->due, &timer->entry);
        } else {
            fw_clock *below = timer->clock;
            below->stretch = bounded(clock->stretch * slowness(below), FARTHEST_DEADLINE);
            below->to_visit = walk->waiting;
            walk->waiting = below;
        }
    }
}

static void wake_below(fw_clock *source, bool is_one_moment) {
    round_up walk = {.source = source, .is_one_moment = is_one_moment};
    fw_clock *visited = NULL;
    source->stretch = 1;
    visit_clock(source, &walk);
    while (walk.waiting) {
        fw_clock *clock = walk.waiting;
        walk.waiting = clock->to_visit;
        clock->to_visit = visited;
        visited = clock;
        visit_clock(clock, &walk);
    }
    // This list has every clock before its parent, whose earliest entry may be that clock's proxy.
    for (; visited; visited = visited->to_visit) place_proxy(visited);
    while (walk.due.top) fw_wait_wake_or_poll(((fw_timer *)fw__heap_pop(&walk.due))->wait);
}

void fw__sources_wake_due(fw_sources *sources) {
    settle_all(sources->seconds.tree);
    // Frames first, as a loop of yields would be: a task that ends on time beats its timeout.
    if (sources->frames.timers.count > 0) wake_below(&sources->frames, false);
    if (sources->seconds.timers.count > 0) wake_below(&sources->seconds, false);
}

// Moving the sources

/// No clock goes backwards, though a deadline just past the end of the frame before may be ahead.
static void move_seconds(fw_sources *sources, fw_sum moment) {
    fw_clock *seconds = &sources->seconds;
    if (!has_reached(seconds, moment)) seconds->now = moment;
    seconds->moved = fw_sum_difference(seconds->now, sources->began);
    seconds->tree->epoch++;
}

static void move_to_the_end(fw_sources *sources) {
    move_seconds(sources, sources->until);
    // The difference of two sums may miss `dt` by a rounding error.
    if (fabs(sources->seconds.moved - sources->dt) < FW_CLOCK_TIE)
        sources->seconds.moved = sources->dt;
}

void fw__sources_begin_frame(fw_sources *sources, fw_sum until, double dt, uint64_t number) {
    fw_clock_tree *tree = sources->seconds.tree;
    sources->began = sources->seconds.now;
    sources->until = until;
    sources->dt = dt;
    sources->seconds.frame = sources->frames.frame = ++tree->epoch;
    sources->frames.now = (fw_sum){(double)number, 0};
    sources->seconds.moved = tree->is_exact ? 0 : dt;
    if (!tree->is_exact) sources->seconds.now = until;
}

bool fw__sources_wake_next(fw_sources *sources) {
    settle_all(sources->seconds.tree);
    const fw_heap_entry *first = (fw_heap_entry *)fw__timers_first(&sources->seconds.timers);
    if (!first || fw_sum_difference(first->key, sources->until) > FW_CLOCK_SLACK) {
        move_to_the_end(sources);
        return false;
    }
    move_seconds(sources, first->key);
    wake_below(&sources->seconds, true);
    return true;
}

bool fw__sources_have_timers(fw_sources *sources) {
    settle_all(sources->seconds.tree);
    return sources->seconds.timers.count > 0 || sources->frames.timers.count > 0;
}
