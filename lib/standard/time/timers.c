#include "timers.h"

#include <math.h>
#include <stdio.h>

// Timers

void fw__timer_set(fw_timer *timer) {
    fw_clock *clock = timer->clock;
    timer->state = FW_TIMER_QUEUED;
    timer->queued.entry.key = timer->deadline;
    fw__timers_add(&clock->timers, &timer->queued);
    if (timer->queued.cell == 1) fw__clock_note_change(clock);
}

void fw__timer_silence(fw_timer *timer) {
    if (timer->state == FW_TIMER_UNUSED) return;
    if (timer->state == FW_TIMER_DUE) {
        fw__heap_remove(&timer->clock->tree->due, &timer->queued.entry);
    } else if (timer->state == FW_TIMER_QUEUED) {
        if (timer->queued.cell == 1) fw__clock_note_change(timer->clock);
        fw__timers_remove(&timer->clock->timers, &timer->queued);
    }
    timer->state = FW_TIMER_SILENT;
}

static void make_due(fw_timer *timer) {
    timer->state = FW_TIMER_DUE;
    timer->queued.entry.key = (fw_sum){0, 0};
    fw__heap_add(&timer->clock->tree->due, &timer->queued.entry);
}

/// One that has rung before only stands for a wake-up, and so does not wait for a frame to end.
static void set_again(fw_timer *timer) {
    if (timer->has_rung_before) {
        make_due(timer);
    } else {
        fw__timer_set(timer);
    }
}

/// Whether the timer counts frames, and an update has only just begun. Its clock has counted that
/// update already, but for a script that was loaded before it, it is the first of those left.
static bool is_at_start_of_frame(const fw_timer *timer) {
    const fw_clock *source = timer->clock;
    while (source->parent) source = source->parent;
    const fw_sources *sources = &source->tree->main;
    return source == &sources->frames.clock && fw_drive_is_before_due(source->tree->runner) &&
           fw_sum_difference(sources->seconds.clock.now, sources->began) == 0;
}

void fw__timer_set_by_countdown(fw_timer *timer, double span) {
    fw_clock_tree *tree = timer->clock->tree;
    fw_countdown *countdown = timer->countdown = tree->offered;
    tree->offered = NULL;
    countdown->timer_ = timer;
    uint64_t age = (uint64_t)countdown->age;
    if (countdown->has_begun != 0) {
        double left = countdown->left;
        timer->has_rung_before = left == 0;
        if (left >= 1 && is_at_start_of_frame(timer)) left--;
        timer->deadline = fw__moment_after(fw__clock_now(timer->clock), left);
        timer->began = fw__moment_after(timer->deadline, -span);
    } else if (age < tree->timers_started) {
        age = tree->timers_started;
    }
    if (tree->timers_started <= age) tree->timers_started = age + 1;
    timer->queued.entry.age = (uint64_t)fw__timer_rank(timer) << FW_RANK_SHIFT | age;
    countdown->age = (double)age;
    countdown->has_begun = 1;
    set_again(timer);
}

double fw_countdown_left(const fw_countdown *countdown) {
    // For a timer whose time is up, but which has yet to ring. No clock can tell it from 0.
    const double least = FW_CLOCK_TIE / 1000;
    const fw_timer *timer = countdown->timer_;
    if (!timer) return countdown->left;
    double left = fw__timer_remaining(timer);
    if (timer->has_rung_before || (timer->state == FW_TIMER_SILENT && left <= FW_CLOCK_SLACK))
        return 0;
    return left > least ? left : least;
}

void fw__timer_cancel(void *state) {
    fw_timer *timer = state;
    if (timer->state == FW_TIMER_UNUSED) return;
    if (RARELY(timer->countdown)) {
        timer->countdown->left = fw_countdown_left(timer->countdown);
        timer->countdown->timer_ = NULL;
    }
    fw__timer_silence(timer);
    timer->state = FW_TIMER_UNUSED;
    timer->clock->timers.promised--;
}

bool fw__timer_freeze(fw_timer *timer, bool is_frozen) {
    if (timer->state == FW_TIMER_UNUSED || timer->is_frozen == is_frozen) return false;
    timer->is_frozen = is_frozen;
    fw_sum now = fw__clock_now(timer->clock), *frozen_at = &timer->queued.entry.key;
    if (is_frozen) {
        bool has_yet_to_ring = timer->state != FW_TIMER_SILENT;
        fw__timer_silence(timer);
        if (has_yet_to_ring) timer->state = FW_TIMER_FROZEN;
        *frozen_at = now;
    } else {
        timer->began = fw__project(timer->began, *frozen_at, now, 1, FARTHEST_READING);
        timer->deadline = fw__project(timer->deadline, *frozen_at, now, 1, FARTHEST_READING);
        if (timer->state == FW_TIMER_FROZEN) set_again(timer);
    }
    return true;
}

void fw__freeze_timer_wait(void *state, bool is_frozen) {
    fw__timer_freeze(state, is_frozen);
}

void fw__describe_seconds(char *text, size_t size, const char *prefix, double passed,
                          double total) {
    static const char endless[] = "%s%g s of for ever", words[] = "%s%g s of %g s";
    if (total < 0) total = 0;
    passed = passed > 0 ? rint(passed * 1000) / 1000 : 0;
    if (isinf(total)) {
        (void)snprintf(text, size, endless, prefix, passed);
    } else {
        (void)snprintf(text, size, words, prefix, passed < total ? passed : total, total);
    }
}

// Proxies

/// Gives what `other` will show when `clock`, which runs against it by `gearing`, shows `moment`.
/// Returns false if it never will.
static bool foresee(fw_clock *clock, const fw_gearing *gearing, fw_clock *other, fw_sum moment,
                    fw_sum *then) {
    if (gearing->rate == 1) {
        *then = fw__project(gearing->other_origin, gearing->origin, moment, 1, FARTHEST_DEADLINE);
        return true;
    }
    fw_sum now = fw__clock_now(clock);
    *then = fw__clock_now(other);
    if (gearing->rate == 0) return fw_sum_difference(moment, now) <= FW_CLOCK_TIE;
    double slowness = bounded(1 / gearing->rate, FARTHEST_DEADLINE);
    *then = fw__project(*then, now, moment, slowness, FARTHEST_DEADLINE);
    return true;
}

/// For an open clock: whether its earliest entry will come due, and when, by its source.
static bool foresee_first(fw_clock *clock, fw_sum *then) {
    const fw_queued *first = fw__timers_first(&clock->timers);
    return first &&
           foresee(clock, &clock->to_source, &clock->source->clock, first->entry.key, then);
}

static void place_on_agenda(fw_clock *clock) {
    fw_heap_entry *proxy = &clock->proxy.entry;
    fw__heap_remove(&clock->source->agenda, proxy);
    if (foresee_first(clock, &proxy->key)) fw__heap_add(&clock->source->agenda, proxy);
}

/// Opens a clock whose parent is open already.
static void open_below_parent(fw_clock *clock) {
    fw_clock *parent = clock->parent;
    fw__timers_remove(&parent->timers, &clock->proxy);
    place_on_agenda(parent);

    const fw_gearing *own = &clock->to_parent;
    fw_gearing gearing = parent->to_source;
    if (own->rate == 1) {
        // A clock that has never been scaled or paused then shows exactly what its parent does.
        gearing.origin =
            fw__project(own->origin, own->other_origin, gearing.origin, 1, FARTHEST_READING);
    } else {
        gearing = (fw_gearing){fw__clock_now(clock), parent->source->clock.now,
                               bounded(gearing.rate * own->rate, FARTHEST_READING)};
    }
    clock->to_source = gearing;
    clock->source = parent->source;
}

/// Opens a clock and those above it, or moves the proxy of one that is open already.
static void open_clock(fw_clock *clock) {
    fw_clock *closed = NULL;
    for (fw_clock *above = clock; above && !above->source; above = above->parent) {
        above->below = closed;
        closed = above;
    }
    for (fw_clock *below; closed; closed = below) {
        // Reading the clock may use this link too.
        below = closed->below;
        if (closed->parent) {
            open_below_parent(closed);
        } else {
            closed->source = (fw_source *)closed;
            closed->to_source = (fw_gearing){.rate = 1};
        }
        list_append(&clock->tree->open, &closed->open);
    }
    place_on_agenda(clock);
}

static void leave_agenda(fw_clock *clock) {
    fw__heap_remove(&clock->source->agenda, &clock->proxy.entry);
    list_detach(&clock->open);
    clock->source = NULL;
}

/// Each clock is closed before its parent, whose earliest entry may then be that clock's proxy.
static void close_clocks(fw_clock_tree *tree) {
    while (!list_is_empty(&tree->open)) {
        fw_clock *clock = CONTAINER_OF(tree->open.previous, fw_clock, open);
        leave_agenda(clock);
        const fw_queued *first = fw__timers_first(&clock->timers);
        if (first && clock->parent &&
            foresee(clock, &clock->to_parent, clock->parent, first->entry.key,
                    &clock->proxy.entry.key)) {
            fw__timers_add(&clock->parent->timers, &clock->proxy);
        }
    }
    tree->rates_changed = false;
}

static void update_agenda(fw_source *source) {
    fw_clock_tree *tree = source->clock.tree;
    if (tree->rates_changed) close_clocks(tree);
    if (!source->clock.source) open_clock(&source->clock);
    while (!list_is_empty(&tree->changed)) {
        fw_clock *clock = CONTAINER_OF(tree->changed.next, fw_clock, changed);
        list_detach(&clock->changed);
        open_clock(clock);
    }
}

// Coming due

/// The open clock that has the earliest timer, if that is due by `limit`. Otherwise NULL.
static fw_clock *earliest_clock(const fw_source *source, fw_sum limit) {
    for (fw_heap_entry *top; (top = source->agenda.top);) {
        if (fw_sum_difference(top->key, limit) > 0) break;
        fw_clock *clock = CONTAINER_OF(top, fw_clock, proxy.entry);
        fw_queued *first = fw__timers_first(&clock->timers);
        if (!first->is_proxy) return clock;
        open_clock(CONTAINER_OF(first, fw_clock, proxy));
    }
    return NULL;
}

/// Starts to fetch the memory of the coroutine that will wake next, which the scheduler cannot
/// know.
static ALWAYS_INLINE void fetch_waiter(const fw_timer *timer) {
    fetch_lines(timer->locals, -2, 3);
    if (timer->wait) fetch_lines(fw_wait_coroutine(timer->wait), 0, 4);
}

/// Starts to fetch the locals of the coroutines that a clock will wake in this frame. To look up
/// one of their pages takes longer than a turn, but a processor can look up many at once.
static OUT_OF_LINE void look_up_waiters(fw_clock *clock) {
    enum { MOST = 512 };
    fw_queued *due[MOST];
    fw_sum end = fw__moment_after(fw__clock_now(clock), fw__clock_delta(clock));
    size_t count = fw__timers_list_due(&clock->timers, end, due, MOST);
    for (size_t i = 0; i < count; i++) {
        if (!due[i]->is_proxy) fetch_lines(((const fw_timer *)due[i])->locals, 0, 0);
    }
}

/// Whether a clock has many timers, and this is the first time in the frame that it is asked.
static bool is_newly_busy(fw_clock *clock) {
    enum { MANY = 256 };
    uint32_t frame = (uint32_t)clock->source->clock.movement.frame;
    if (!CAN_PREFETCH || clock->timers.count < MANY || clock->timers.fetched_in == frame)
        return false;
    clock->timers.fetched_in = frame;
    return true;
}

/// Takes a clock's earliest timer out of its queue, with the others that are due by `limit`.
static void take_due(fw_clock *clock, fw_sum limit) {
    fw_queued *first = fw__timers_first(&clock->timers);
    fw_sum then;
    do {
        fw__timers_remove(&clock->timers, first);
        make_due((fw_timer *)first);
        first = fw__timers_first(&clock->timers);
        if (!first || first->is_proxy) break;
        fetch_waiter((fw_timer *)first);
    } while (foresee_first(clock, &then) && fw_sum_difference(then, limit) <= 0);
    place_on_agenda(clock);
}

static void take_all_due(fw_source *source) {
    fw_sum limit = fw_sum_add(source->clock.now, FW_CLOCK_TIE);
    for (fw_clock *clock; (clock = earliest_clock(source, limit));) take_due(clock, limit);
}

bool fw__find_next_moment(fw_sources *sources) {
    fw_source *seconds = &sources->seconds;
    update_agenda(seconds);
    if (!fw__first_due(seconds->clock.tree)) {
        fw_clock *clock = earliest_clock(seconds, fw_sum_add(sources->until, FW_CLOCK_SLACK));
        if (!clock) return false;
        fw__sources_move(sources, clock->proxy.entry.key);
        if (is_newly_busy(clock)) look_up_waiters(clock);
    }
    take_all_due(seconds);
    return true;
}

void fw__find_due_frames(fw_sources *sources) {
    update_agenda(&sources->frames);
    take_all_due(&sources->frames);
}

bool fw__sources_have_timers(fw_sources *sources) {
    update_agenda(&sources->seconds);
    update_agenda(&sources->frames);
    return sources->seconds.agenda.top || sources->frames.agenda.top ||
           fw__first_due(sources->frames.clock.tree);
}

// Changing the tree

static void leave_parent(fw_clock *clock) {
    fw__timers_remove(&clock->parent->timers, &clock->proxy);
    fw__clock_note_change(clock->parent);
}

void fw__clock_move_to(fw_clock *clock, fw_clock *parent) {
    close_clocks(clock->tree);
    leave_parent(clock);
    clock->to_parent.origin = fw__clock_now(clock);
    clock->to_parent.other_origin = fw__clock_now(parent);
    clock->parent = parent;
    clock->tree->epoch++;
    fw__clock_note_change(clock);
}

void fw__clock_remove(fw_clock *clock) {
    for (fw_queued *first; (first = fw__timers_first(&clock->timers));) {
        fw__timer_silence((fw_timer *)first);
    }
    if (clock->source) {
        leave_agenda(clock);
    } else if (clock->parent) {
        leave_parent(clock);
    }
    list_detach(&clock->changed);
    // The sources of a skip are about to go.
    clock->parent = clock->home;
}
