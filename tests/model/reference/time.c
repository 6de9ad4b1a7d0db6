// The clocks, the timers, and the order of an update. Every time here is a sum of powers of two, so
// nothing is rounded.
#include "model.h"

#include <math.h>

/// In the order in which they ring at one moment.
typedef enum rank { FIXED_STEPS, TIMERS, TIMEOUTS, FRAME_COUNTS } rank;

static double pace_of_scope(int in_scope, bool is_scaled) {
    double rate = 1;
    for (int at = in_scope; at != NOBODY; at = the.scopes[at].parent) {
        if (the.scopes[at].paused || the.scopes[at].is_held) return 0;
        if (is_scaled) rate *= the.scopes[at].scale;
    }
    return rate;
}

/// A pause freezes the wait that the actor is in. Fixed steps are its scope's, and go on.
double pace(int actor, operation_code kind) {
    const coroutine *me = &the.all[actor];
    if (kind == me->wait.code && kind != FIXED && is_frozen(actor)) return 0;
    return pace_of_scope(me->scope, kind != FRAMES && kind != UNSCALED);
}

double until_next_step(int actor) {
    return FIXED_SECONDS - fmod(the.scopes[the.all[actor].scope].time, FIXED_SECONDS);
}

void pause_for(int in_scope, double seconds) {
    scope *place = &the.scopes[in_scope];
    if (!place->exists || seconds <= (place->is_held ? place->hold_left : 0)) return;
    place->is_held = true;
    place->hold_left = seconds;
    place->held_since = ++the.tickets;
}

reading read_clocks(void) {
    int at = callers_scope();
    double delta = the.is_passing ? the.time_left * pace_of_scope(at, true) : the.scopes[at].moved;
    return (reading){the.scopes[at].time,
                     the.in_fixed_step ? FIXED_SECONDS : delta,
                     {the.values[0].now, the.values[1].now}};
}

// Moving the clocks

static bool is_set(int actor) {
    const coroutine *me = &the.all[actor];
    return me->timer_runs && (me->wait.code == FIXED || !is_frozen(actor));
}

static bool is_held(int at) {
    return the.scopes[at].exists && the.scopes[at].is_held;
}

static double sooner(double soonest, double left, double rate) {
    if (left <= 0) return 0;
    return rate > 0 ? fmin(soonest, left / rate) : soonest;
}

static double until_next_deadline(void) {
    double soonest = INFINITY;
    EACH(actor) {
        const coroutine *each = &the.all[actor];
        if (!is_set(actor) || each->wait.code == FRAMES) continue;
        soonest = sooner(soonest, each->time_left, pace(actor, each->wait.code));
    }
    for (int at = 0; at < MOST_SCOPES; at++) {
        if (!is_held(at)) continue;
        soonest =
            sooner(soonest, the.scopes[at].hold_left, pace_of_scope(the.scopes[at].parent, true));
    }
    return soonest;
}

static void move_clocks(double seconds) {
    the.time_left -= seconds;
    EACH(actor) {
        coroutine *each = &the.all[actor];
        if (!is_alive(actor)) continue;
        if (each->wait.code != FRAMES) each->time_left -= seconds * pace(actor, each->wait.code);
        each->tick_left -= seconds * pace(actor, TICK);
    }
    for (int at = 0; at < MOST_SCOPES; at++) {
        scope *each = &the.scopes[at];
        if (!each->exists) continue;
        each->time += seconds * pace_of_scope(at, true);
        each->moved += seconds * pace_of_scope(at, true);
        each->hold_left -= seconds * pace_of_scope(each->parent, true);
    }
}

// Ringing

static bool is_due(int actor, rank wanted) {
    operation_code code = the.all[actor].wait.code;
    rank own = code == FIXED     ? FIXED_STEPS
               : code == TIMEOUT ? TIMEOUTS
               : code == FRAMES  ? FRAME_COUNTS
                                 : TIMERS;
    return own == wanted && is_set(actor) && the.all[actor].time_left <= 0;
}

/// Rings the oldest of that rank. The end of a scope's pause is a timer. Returns whether one rang.
static bool ring_oldest(rank wanted) {
    int sleeper = NOBODY;
    EACH(actor) {
        if (!is_due(actor, wanted)) continue;
        if (sleeper == NOBODY || the.all[actor].waiting_since < the.all[sleeper].waiting_since)
            sleeper = actor;
    }
    int since = sleeper == NOBODY ? the.tickets + 1 : the.all[sleeper].waiting_since;
    scope *held = NULL;
    for (int at = 0; wanted == TIMERS && at < MOST_SCOPES; at++) {
        scope *each = &the.scopes[at];
        if (!is_held(at) || each->hold_left > 0 || each->held_since > since) continue;
        held = each;
        since = each->held_since;
    }
    if (held) {
        held->is_held = false;
        release_held();
    } else if (sleeper != NOBODY) {
        the.all[sleeper].timer_runs = false;
        wake(sleeper, WOKEN);
    }
    return held || sleeper != NOBODY;
}

static void run_first_rank(void) {
    rank first = FIXED_STEPS;
    while (!ring_oldest(first)) first++;
    while (ring_oldest(first)) continue;
    the.in_fixed_step = first == FIXED_STEPS;
    run_queues();
    the.in_fixed_step = false;
}

// The update

static void begin_update(double dt) {
    the.is_passing = true;
    the.time_left = dt;
    the.budget_counts = false;
    for (int at = 0; at < MOST_SCOPES; at++) the.scopes[at].moved = 0;
    EACH(actor) {
        coroutine *each = &the.all[actor];
        if (each->queue == DUE_NEXT) each->queue = DUE_AT_THE_END;
        if (is_alive(actor) && each->wait.code == FRAMES) each->time_left -= pace(actor, FRAMES);
        each->written_for = NAN;
    }
}

void update(double dt) {
    begin_update(dt);
    CALL_AS(NOBODY, false, on_before_update());
    deliver_future();
    run_queues();

    write_tweens();
    for (double span; (span = until_next_deadline()) <= the.time_left;) {
        move_clocks(span);
        run_first_rank();
    }
    move_clocks(the.time_left);
    the.is_passing = false;
    write_tweens();

    while (ring_oldest(FRAME_COUNTS)) continue;
    EACH(actor) {
        if (the.all[actor].queue == OVERDUE_NEXT) the.all[actor].queue = OVERDUE;
        if (the.all[actor].queue == DUE_AT_THE_END) the.all[actor].queue = DUE;
    }
    run_queues();
}
