#include "clock.h"

#include <float.h>
#include <math.h>

fw_sum fw__project(fw_sum base, fw_sum from, fw_sum to, double factor, double bound) {
    double span = to.whole - from.whole;
    if (factor == 1 && fabs(span) <= FLT_MAX) {
        return fw_sum_add((fw_sum){base.whole + span, base.fraction}, to.fraction - from.fraction);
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

// Reading

static bool knows_its_source(const fw_clock *clock) {
    return clock->source && !clock->tree->rates_changed;
}

static void read_against(fw_clock *clock, const fw_gearing *gearing, const fw_clock *other) {
    clock->now = fw__project(gearing->origin, gearing->other_origin, other->now, gearing->rate,
                             FARTHEST_READING);
    clock->epoch = clock->tree->epoch;
}

void fw__clock_take_reading(fw_clock *clock) {
    fw_clock *unread = NULL;
    for (; clock->parent && clock->epoch != clock->tree->epoch; clock = clock->parent) {
        if (knows_its_source(clock)) {
            read_against(clock, &clock->to_source, &clock->source->clock);
            break;
        }
        clock->below = unread;
        unread = clock;
    }
    for (; unread; unread = unread->below) read_against(unread, &unread->to_parent, unread->parent);
}

/// Works out how far the frame has moved the clock. The parent's movement must be up to date.
static void measure(fw_clock *clock) {
    fw_movement movement = clock->parent->movement;
    double before = 0;
    if (clock->at_change.frame == movement.frame) {
        before = clock->at_change.moved;
        movement.moved -= clock->parent_moved_at_change;
    }
    movement.moved = bounded(before + movement.moved * clock->to_parent.rate, FARTHEST_READING);
    clock->movement = movement;
    clock->movement_epoch = clock->tree->epoch;
}

static fw_movement movement_of(fw_clock *clock) {
    fw_clock *stale = NULL;
    for (fw_clock *above = clock; above->parent && above->movement_epoch != clock->tree->epoch;
         above = above->parent) {
        above->below = stale;
        stale = above;
    }
    for (; stale; stale = stale->below) measure(stale);
    return clock->movement;
}

static double pace_against(const fw_clock *clock, const fw_source **source) {
    double pace = 1;
    for (; clock->parent && !knows_its_source(clock); clock = clock->parent) {
        pace = bounded(pace * clock->to_parent.rate, FARTHEST_READING);
    }
    *source = clock->parent ? clock->source : (const fw_source *)clock;
    return clock->parent ? bounded(pace * clock->to_source.rate, FARTHEST_READING) : pace;
}

double fw__clock_pace(const fw_clock *clock) {
    const fw_source *source;
    return pace_against(clock, &source);
}

double fw__clock_delta(fw_clock *clock) {
    const fw_sources *passing = clock->tree->passing;
    if (!passing) return movement_of(clock).moved;
    const fw_source *source;
    double pace = pace_against(clock, &source);
    if (source != &passing->seconds) return movement_of(clock).moved;
    return bounded(fw__sources_time_left(passing) * pace, FARTHEST_READING);
}

// Clocks

static void init_links(fw_clock *clock) {
    list_init(&clock->open);
    list_init(&clock->changed);
    clock->proxy.is_proxy = true;
    if (!clock->timers.cells) fw__timers_init(&clock->timers);
}

void fw__clock_init(fw_clock *clock, fw_clock *parent) {
    fw_sum now = fw__clock_now(parent);
    *clock = (fw_clock){.tree = parent->tree,
                        .epoch = parent->tree->epoch,
                        .now = now,
                        .parent = parent,
                        .home = parent,
                        .to_parent = {now, now, 1},
                        .timers = clock->timers};
    init_links(clock);
}

void fw__clock_set_rate(fw_clock *clock, double rate) {
    if (rate == clock->to_parent.rate) return;
    clock->at_change = movement_of(clock);
    clock->parent_moved_at_change = movement_of(clock->parent).moved;
    fw_sum now = fw__clock_now(clock);
    clock->to_parent = (fw_gearing){now, fw__clock_now(clock->parent), rate};
    clock->tree->rates_changed = true;
    fw__clock_note_change(clock);
}

// Sources

void fw__sources_init(fw_sources *sources, fw_clock_tree *tree) {
    fw_source source = {.clock = {.tree = tree, .movement = {++tree->epoch, 0}}};
    *sources = (fw_sources){.seconds = source, .frames = source};
    init_links(&sources->seconds.clock);
    init_links(&sources->frames.clock);
}

void fw__sources_begin_frame(fw_sources *sources, fw_sum until, double dt, uint64_t number) {
    fw_clock *seconds = &sources->seconds.clock, *frames = &sources->frames.clock;
    seconds->tree->passing = sources;
    sources->began = seconds->now;
    sources->until = until;
    sources->dt = dt;
    seconds->movement = frames->movement = (fw_movement){++seconds->tree->epoch, 0};
    frames->now = (fw_sum){(double)number, 0};
}

// No clock goes backwards, though a deadline just past the end of the frame before may be ahead.
void fw__sources_move(fw_sources *sources, fw_sum moment) {
    fw_clock *seconds = &sources->seconds.clock;
    if (fw_sum_difference(moment, seconds->now) > 0) seconds->now = moment;
    seconds->movement.moved = fw_sum_difference(seconds->now, sources->began);
    seconds->tree->epoch++;
}

/// The difference of two sums may miss `dt` by a rounding error.
static double snap_to_dt(const fw_sources *sources, double span) {
    return fabs(span - sources->dt) < FW_CLOCK_TIE ? sources->dt : span;
}

double fw__sources_time_left(const fw_sources *sources) {
    double left = fw_sum_difference(sources->until, sources->seconds.clock.now);
    return snap_to_dt(sources, left > FW_CLOCK_TIE ? left : 0);
}

void fw__sources_end_frame(fw_sources *sources) {
    fw_clock *seconds = &sources->seconds.clock;
    fw__sources_move(sources, sources->until);
    seconds->movement.moved = snap_to_dt(sources, seconds->movement.moved);
    seconds->tree->passing = NULL;
}

void fw__follow_the_runner(fw_clock_tree *tree) {
    fw__sources_begin_frame(&tree->main, fw_runner_elapsed(tree->runner),
                            fw_runner_dt(tree->runner), fw_runner_frame(tree->runner));
}

void fw__clock_tree_init(fw_clock_tree *tree, fw_runner *runner) {
    *tree = (fw_clock_tree){.runner = runner};
    list_init(&tree->open);
    list_init(&tree->changed);
    fw__sources_init(&tree->main, tree);
    fw_clock *seconds = &tree->main.seconds.clock;
    seconds->now = fw_drive_reached(runner);
    fw__follow_the_runner(tree);
    // It may be made before the update's time has passed, or after.
    if (fw_sum_difference(tree->main.until, seconds->now) == 0) {
        seconds->movement.moved = tree->main.dt;
        tree->passing = NULL;
    }
}
