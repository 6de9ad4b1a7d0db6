// Starting and ending, and who is left to hear of a failure.
#include "model.h"

// Starting

static bool is_being_stopped(int in_scope) {
    for (int at = in_scope; at != NOBODY; at = the.scopes[at].parent) {
        if (the.scopes[at].stops > 0) return true;
    }
    return the.destroying;
}

static int callers_scope(void) {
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
    };
}

static void schedule(int actor, operation_code how) {
    enqueue(actor, how == AWAIT ? URGENT : the.all[actor].owner != NOBODY ? WOKEN : DUE_NEXT);
}

void launch(int actor, operation_code how, bool eager) {
    eager = eager && the.may_run_eagerly;
    if (!eager) schedule(actor, how);
    int parent =
        the.caller != NOBODY && the.all[the.caller].life < CONCLUDING ? the.caller : NOBODY;
    CALL_AS(NOBODY, false, on_started(actor, parent));
    if (!eager || !is_alive(actor)) return;
    if (is_paused(actor))
        schedule(actor, how);
    else
        resume(actor, (outcome){FW_OK, 0, 0});
}

void start(request action) {
    int in_scope = action.code == START_IN ? action.place : callers_scope();
    bool wants_owner = action.code == SPAWN || action.code == FORK;
    if (wants_owner && the.caller != NOBODY && !is_alive(the.caller)) return;
    if (!the.scopes[in_scope].exists || is_being_stopped(in_scope)) return;
    admit(action.actor, action.code, in_scope);
    launch(action.actor, action.code, action.early);
}

// Outcomes

static bool has_claim(int claimant, int which, int on) {
    const coroutine *each = &the.all[claimant];
    return each->claims[which] && (which ? each->wait.other : each->wait.actor) == on;
}

static bool is_claimed(int actor, bool by_a_receiver) {
    EACH(other) {
        bool claims = has_claim(other, 0, actor) || has_claim(other, 1, actor);
        if (claims && (!by_a_receiver || the.all[other].wait.code != WAIT_FOR)) return true;
    }
    return false;
}

static void report_unless_handled(int actor) {
    coroutine *me = &the.all[actor];
    if (me->result.status != FW_FAILED || me->handled) return;
    me->handled = true;
    CALL_AS(NOBODY, false, on_report(actor, me->result.value));
}

void let_go(int actor) {
    const coroutine *me = &the.all[actor];
    if (me->life == ENDED && !me->kept && !is_claimed(actor, false)) report_unless_handled(actor);
}

void drop_outcome(int actor) {
    the.all[actor].kept = false;
    let_go(actor);
}

/// Tells the oldest claimant that has yet to hear. Returns whether there was one.
static bool tell_next_claimant(int actor) {
    int *oldest = NULL;
    int claimant = NOBODY;
    int claim = 0;
    EACH(other) {
        for (int which = 0; which < 2; which++) {
            int *since = &the.all[other].claimed_at[which];
            if (!has_claim(other, which, actor) || !*since || (oldest && *oldest < *since))
                continue;
            oldest = since, claimant = other, claim = which;
        }
    }
    if (!oldest) return false;
    *oldest = 0;
    CALL_AS(NOBODY, false, tell_claimant(claimant, claim, the.all[actor].result.status));
    return true;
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
    if (me->kept ? me->owner == NOBODY : !is_claimed(actor, true)) report_unless_handled(actor);
    CALL_AS(NOBODY, false, on_finished(actor, me->result.status));
    me->life = ENDED;
    while (tell_next_claimant(actor)) continue;
    let_go(actor);
}

static void dismiss(int actor);

/// Whoever calls this, even from the middle of another call of it, sees the ending through.
static void finish_ending(int actor) {
    coroutine *me = &the.all[actor];
    while (me->life == ENDING) {
        int child = newest_dependant(actor, me->scope);
        if (child != NOBODY) {
            dismiss(child);
        } else if (me->cleanup_count > 0) {
            CALL_AS(actor, false, on_cleanup(actor, me->cleanups[--me->cleanup_count]));
        } else {
            conclude(actor);
        }
    }
}

void end(int actor, fw_status status, int value) {
    coroutine *me = &the.all[actor];
    me->life = ENDING;
    me->ended = ++the.tickets;
    me->result = (outcome){status, value, 0};
    me->queue = NO_QUEUE;
    if (!me->in_turn) end_wait(actor);
    finish_ending(actor);
}

static void dismiss(int actor) {
    drop_outcome(actor);
    if (is_alive(actor))
        end(actor, FW_STOPPED, 0);
    else
        finish_ending(actor);
}

bool stop(int actor) {
    bool was_alive = is_alive(actor);
    drop_outcome(actor);
    if (was_alive) end(actor, FW_STOPPED, 0);
    return was_alive;
}

// Scopes. A higher number is a newer scope.

static void stop_members(int top) {
    for (int inner = MOST_SCOPES - 1; inner > top; inner--) {
        if (the.scopes[inner].exists && the.scopes[inner].parent == top) stop_members(inner);
    }
    for (int actor; (actor = newest_dependant(NOBODY, top)) != NOBODY;) dismiss(actor);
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
