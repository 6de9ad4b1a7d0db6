// Who runs when.
#include "model.h"

void enqueue(int actor, queue into) {
    the.all[actor].queue = into;
    the.all[actor].ticket = ++the.tickets;
}

void wake(int actor, queue into) {
    if (is_alive(actor) && (the.all[actor].queue == NO_QUEUE || the.all[actor].queue == LAST))
        enqueue(actor, into);
}

/// The actor with the oldest ticket in either queue, among those that `counts`.
static int oldest(queue one, queue other, bool (*counts)(int actor)) {
    int found = NOBODY;
    EACH(actor) {
        const coroutine *each = &the.all[actor];
        if ((each->queue != one && each->queue != other) || !counts(actor)) continue;
        if (found == NOBODY || each->ticket < the.all[found].ticket) found = actor;
    }
    return found;
}

// Pausing

bool is_frozen(int actor) {
    for (int at = actor; at != NOBODY; at = the.all[at].owner) {
        if (the.all[at].paused) return true;
    }
    return false;
}

bool is_paused(int actor) {
    for (int at = the.all[actor].scope; at != NOBODY; at = the.scopes[at].parent) {
        if (the.scopes[at].paused || the.scopes[at].is_held) return true;
    }
    return is_frozen(actor);
}

static bool is_free_to_run(int actor) {
    return !is_paused(actor);
}

void release_held(void) {
    for (int actor; (actor = oldest(HELD_DUE, HELD_WOKEN, is_free_to_run)) != NOBODY;) {
        if (the.all[actor].queue == HELD_WOKEN)
            enqueue(actor, WOKEN);
        else
            the.all[actor].queue = OVERDUE_NEXT;
        if (is_signal(the.all[actor].wait.code)) step_back_in(actor);
    }
}

static void hold(int actor, queue came_from) {
    if (came_from == OVERDUE)
        the.all[actor].queue = HELD_DUE;
    else
        enqueue(actor, came_from == DUE ? HELD_DUE : HELD_WOKEN);
    if (is_signal(the.all[actor].wait.code) && the.all[actor].standing != SERVED) step_aside(actor);
}

// Turns

static void end_as_asked(int actor, request last) {
    if (is_alive(actor)) {
        the.all[actor].ended_by_itself = true;
        fw_status status = last.code == RETURN ? FW_OK : last.code == FAIL ? FW_FAILED : FW_STOPPED;
        end(actor, status, last.number);
    } else if (last.code == FAIL) {
        the.all[actor].error = last.number;
    }
}

/// Runs the actor for as long as its waits are over at once, and gives what it asked for last.
static request run(int actor, outcome previous) {
    for (;;) {
        request next = advance(actor, previous);
        bool waits = next.code < FAIL && is_alive(actor);
        if (waits) previous = begin_wait(actor, next);
        if (script_of(actor)->stackless) end_step(actor);
        if (!waits || !is_alive(actor) || previous.status == FW_PENDING) return next;
    }
}

/// What an actor fails with, if it cannot be told how its wait has ended.
static outcome failure_for(int actor, outcome got) {
    if (got.status != FW_FAILED) the.all[actor].is_answer = is_form(actor);
    return (outcome){FW_FAILED, error_code_of(got), 0};
}

/// A task form makes its one wait, and ends as that does.
static request run_form(int actor, outcome got) {
    request wait = form_of(actor);
    if (!the.all[actor].begun) got = begin_wait(actor, wait);
    the.all[actor].begun = true;
    if (got.status == FW_PENDING) return wait;
    if (got.status != FW_OK) return (request){FAIL, .number = failure_for(actor, got).value};
    return (request){RETURN, .number = wait.code == RACE ? got.winner : got.value};
}

/// One that was stopped in its turn has only now to give up its wait, and to be let go.
static void end_turn(int actor) {
    coroutine *me = &the.all[actor];
    me->in_turn = false;
    if (is_alive(actor)) return;
    me->calls++;
    let_go(actor);
    end_wait(actor);
    report_unless_handled(actor);
    me->calls--;
    let_go(actor);
}

void resume(int actor, outcome previous) {
    request last;
    the.all[actor].in_turn = true;
    bool has_stack = !is_form(actor) && !script_of(actor)->stackless;
    CALL_AS(actor, has_stack, last = (is_form(actor) ? run_form : run)(actor, previous));
    bool was_stopped = !is_alive(actor);
    the.all[actor].in_turn = was_stopped;
    if (last.code >= FAIL) end_as_asked(actor, last);
    if (was_stopped) end_turn(actor);
}

static bool asks_only_for_an_end(int actor) {
    request wait = the.all[actor].wait;
    return wait.code == JOIN && wait.early && !is_fork(wait.actor);
}

static void take_turn(int actor) {
    coroutine *me = &the.all[actor];
    queue came_from = me->queue;
    me->queue = NO_QUEUE;
    if (is_paused(actor)) {
        hold(actor, came_from);
        return;
    }
    bool passes_on = me->wait.code == AWAIT || (me->wait.code == JOIN && is_form(actor));
    bool takes_for_good = is_signal(me->wait.code);
    me->in_turn = true;
    outcome got = me->holds_outcome ? me->held : finish_wait(actor);
    me->holds_outcome = false;
    if (passes_on && got.status == FW_STOPPED && asks_only_for_an_end(actor)) got = over;
    if (passes_on && got.status != FW_OK) {
        got = failure_for(actor, got);
        if (is_alive(actor)) me->error = got.value;
        hand_over(actor, got.status);
    }
    if (got.status != FW_PENDING) end_wait(actor);
    bool goes_on = got.status != FW_PENDING && (!passes_on || got.status == FW_OK);
    if (goes_on && !takes_for_good && is_alive(actor) && is_paused(actor)) {
        me->holds_outcome = true;
        me->held = got;
        me->in_turn = false;
        enqueue(actor, HELD_WOKEN);
        return;
    }
    hand_over(actor, got.status);
    end_turn(actor);
    if (got.status == FW_PENDING || !is_alive(actor)) return;
    if (passes_on && got.status != FW_OK) {
        end_as_asked(actor, (request){FAIL, .number = got.value});
    } else {
        resume(actor, got);
    }
}

void run_queues(void) {
    for (queue from = URGENT; from <= LAST; from++) {
        int actor = oldest(from, from, is_alive);
        if (actor == NOBODY) continue;
        take_turn(actor);
        from = NO_QUEUE;
    }
}
