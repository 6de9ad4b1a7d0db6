// Starting and ending.
#include "model.h"

// Starting

static bool is_being_stopped(int in_scope) {
    for (int at = in_scope; at != NOBODY; at = the.scopes[at].parent) {
        if (the.scopes[at].stops > 0) return true;
    }
    return the.destroying;
}

int callers_scope(void) {
    int at = the.caller == NOBODY ? 0 : the.all[the.caller].scope;
    while (!the.scopes[at].exists) at = the.scopes[at].parent;
    return at;
}

void admit(int actor, operation_code how, int in_scope) {
    the.all[actor] = (coroutine){
        .life = ALIVE,
        .born = ++the.tickets,
        .owner = how == START || how == START_IN ? NOBODY : the.caller,
        .scope = in_scope,
        .kept = how == FORK,
        .failure_in_hand = NOBODY,
        .collector = NOBODY,
        .fork_to_release = NOBODY,
    };
    if (form_of(actor).code != JOIN) return;
    const coroutine *target = &the.all[form_of(actor).actor];
    the.all[actor].watches = target->life == ALIVE || target->kept;
    if (target->life != ENDED) the.all[actor].watched_at = ++the.tickets;
}

static void schedule(int actor, operation_code how) {
    enqueue(actor, how == AWAIT ? URGENT : WOKEN);
}

static void announce_and_run(int actor, operation_code how, bool eager) {
    eager = eager && the.may_run_eagerly;
    if (!eager) schedule(actor, how);
    int parent =
        the.caller != NOBODY && the.all[the.caller].life < CONCLUDING ? the.caller : NOBODY;
    if (!is_inside_its_race(actor)) CALL_AS(NOBODY, false, on_started(actor, parent));
    if (!eager || !is_alive(actor)) return;
    if (is_paused(actor))
        schedule(actor, how);
    else
        resume(actor, (outcome){FW_OK, 0, 0});
}

void launch(int actor, operation_code how, bool eager) {
    AT_WORK_ON(actor, announce_and_run(actor, how, eager));
}

void start(request action) {
    int in_scope = action.code == START_IN ? action.place : callers_scope();
    bool wants_owner = action.code == SPAWN || action.code == FORK;
    if (wants_owner && the.caller != NOBODY && !is_alive(the.caller)) return;
    if (!the.scopes[in_scope].exists || is_being_stopped(in_scope)) return;
    admit(action.actor, action.code, in_scope);
    launch(action.actor, action.code, action.early);
}

// Ending

/// The newest of those that have yet to end, or whose outcome is kept. With no owner they are
/// looked for in the scope.
static int newest_dependant(int owner, int in_scope) {
    int found = NOBODY;
    EACH(actor) {
        const coroutine *each = &the.all[actor];
        if (each->life == UNBORN || (each->life >= CONCLUDING && !each->kept)) continue;
        if (each->owner != owner || each->scope != in_scope) continue;
        if (found == NOBODY || each->born > the.all[found].born) found = actor;
    }
    return found;
}

static void conclude(int actor) {
    coroutine *me = &the.all[actor];
    me->life = CONCLUDING;
    if (me->is_answer && is_claimed(actor, true)) me->handled = true;
    if (me->kept ? me->owner == NOBODY : !is_claimed(actor, true)) report_unless_handled(actor);
    if (!is_inside_its_race(actor)) {
        CALL_AS(NOBODY, false, on_finished(actor, me->result.status, me->result.value));
    }
    me->life = ENDED;
    while (tell_next_claimant(actor)) continue;
}

static void stop_watching(int form) {
    the.all[form].watches = false;
    let_go(form_of(form).actor);
}

static void run_cleanup(int actor) {
    coroutine *me = &the.all[actor];
    CALL_AS(actor, false, on_cleanup(actor, me->cleanups[--me->cleanup_count]));
}

static void dismiss(int actor);

/// Whoever calls this, even from the middle of another call of it, sees the ending through.
static void finish_ending(int actor) {
    coroutine *me = &the.all[actor];
    while (me->life == ENDING) {
        int child = newest_dependant(actor, me->scope);
        if (child != NOBODY) {
            if (the.all[child].life >= CONCLUDING) {
                AT_WORK_ON(actor, drop_outcome(child));
            } else {
                dismiss(child);
            }
        } else if (me->cleanup_count > 0) {
            AT_WORK_ON(actor, run_cleanup(actor));
        } else if (me->watches) {
            AT_WORK_ON(actor, stop_watching(actor));
        } else {
            AT_WORK_ON(actor, conclude(actor));
        }
    }
}

static void see_out(int actor, fw_status status, int value) {
    coroutine *me = &the.all[actor];
    me->life = ENDING;
    me->ended = ++the.tickets;
    me->result = (outcome){status, value, 0};
    if (status == FW_FAILED) me->error = value;
    me->queue = NO_QUEUE;
    if (!me->in_turn) AT_WORK_ON(actor, end_wait(actor));
    finish_ending(actor);
}

void end(int actor, fw_status status, int value) {
    AT_WORK_ON(actor, see_out(actor, status, value));
}

static void dismiss(int actor) {
    drop_outcome(actor);
    if (is_alive(actor))
        see_out(actor, FW_STOPPED, 0);
    else
        finish_ending(actor);
}

bool stop(int actor) {
    bool was_alive = is_alive(actor);
    int owner = the.all[actor].owner;
    bool owner_must_hear = was_alive && is_fork(actor) && owner != NOBODY && owner != the.caller;
    if (!owner_must_hear) drop_outcome(actor);
    if (was_alive) end(actor, FW_STOPPED, 0);
    return was_alive;
}

// Scopes. A higher number is a newer scope.

static void stop_members(int top) {
    for (int inner = MOST_SCOPES - 1; inner > top; inner--) {
        if (the.scopes[inner].exists && the.scopes[inner].parent == top) stop_members(inner);
    }
    for (int actor; (actor = newest_dependant(NOBODY, top)) != NOBODY;) {
        AT_WORK_ON(actor, dismiss(actor));
    }
}

static void remove_scope(int top) {
    for (int inner = top + 1; inner < MOST_SCOPES; inner++) {
        if (the.scopes[inner].exists && the.scopes[inner].parent == top) remove_scope(inner);
    }
    if (top != 0) the.scopes[top].exists = false;
}

void stop_scope(int top, bool destroy) {
    if (!the.scopes[top].exists) return;
    the.scopes[top].stops++;
    stop_members(top);
    the.scopes[top].stops--;
    if (destroy) remove_scope(top);
}
