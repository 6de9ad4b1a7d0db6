// The model as a machine.
#include "model.h"

#include <math.h>

world the;

static void create(const program *source) {
    (void)source;
    the = (world){.permits = 1, .caller = NOBODY, .may_run_eagerly = true};
    the.scopes[0] = (scope){.exists = true, .parent = NOBODY, .scale = 1};
    for (int i = 0; i < VALUES; i++) the.values[i].mover = NOBODY;
}

static void destroy(void) {
    the.destroying = true;
    stop_scope(0, true);
    list_leftovers();
}

static void defer(int actor, int tag) {
    the.all[actor].cleanups[the.all[actor].cleanup_count++] = tag;
}

static bool set_paused(bool exists, bool *flag, bool paused) {
    if (exists) *flag = paused;
    // A tween that has been frozen, however briefly, writes again.
    EACH(actor) {
        if (is_alive(actor) && is_frozen(actor)) the.all[actor].written_for = NAN;
    }
    release_held();
    return exists;
}

static int probe(int target) {
    int running = 0;
    EACH(actor) running += is_alive(actor) && !is_inside_its_race(actor);
    return running * 10 + (is_alive(target) ? 1 + is_paused(target) : 0);
}

static void run_phase(request action) {
    act_on_signal(action);
    the.in_phase = true;
    run_queues();
    the.in_phase = false;
}

static int act(request action) {
    coroutine *target = &the.all[action.actor];
    scope *place = &the.scopes[action.place];
    switch (action.code) {
    case START:
    case START_IN:
    case SPAWN:
    case FORK: start(action); return 0;
    case STOP: return stop(action.actor);
    case PAUSE:
    case RESUME: return set_paused(is_alive(action.actor), &target->paused, action.code == PAUSE);
    case WAKE:
        if (target->wait.code == PARK) wake(action.actor, WOKEN);
        return 0;
    case DEFER_ON:
        if (is_alive(action.actor)) defer(action.actor, action.number);
        return is_alive(action.actor);
    case SCOPE_CREATE:
        the.scopes[action.number] = (scope){place->exists, .parent = action.place, .scale = 1,
                                            .time = place->time, .moved = place->moved};
        return 0;
    case SCOPE_STOP:
    case SCOPE_DESTROY: stop_scope(action.place, action.code == SCOPE_DESTROY); return 0;
    case SCOPE_PAUSE:
    case SCOPE_RESUME:
        set_paused(place->exists, &place->paused, action.code == SCOPE_PAUSE);
        return 0;
    case SCOPE_SCALE: place->scale = action.amount; return 0;
    case SCOPE_PAUSE_FOR: pause_for(action.place, action.amount); return 0;
    case SET: the.values[action.place].now = (float)action.number; return 0;
    case PROBE: return probe(action.actor);
    case UPDATE: update(action.amount); return 0;
    case FLUSH: run_queues(); return 0;
    case RUN_PHASE: run_phase(action); return 0;
    default: return act_on_signal(action);
    }
}

static int result_of(int branch) {
    return the.all[branch].result.value;
}

const machine reference_machine = {create,   destroy,   act,         defer,
                                   is_alive, result_of, read_clocks, false};
