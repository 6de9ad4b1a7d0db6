// How each wait begins and finishes. FW_PENDING means that the actor waits, or waits on.
#include "model.h"

static const outcome over = {FW_OK, 0, 0}, pending = {FW_PENDING, 0, 0}, stale = {FW_STALE, 0, 0};

static int target_of(const coroutine *me, int which) {
    return which ? me->wait.other : me->wait.actor;
}

static bool is_signal(operation_code code) {
    return code >= PHASE && code <= RECEIVE;
}

static bool forks_branches(operation_code code) {
    return code >= TIMEOUT && code <= RACE;
}

static int targets_in(operation_code code) {
    return code == JOIN_ANY || code == ALL || code == RACE ? 2 : 1;
}

static outcome collect(int source, int winner) {
    the.all[source].handled = true;
    drop_outcome(source);
    return (outcome){the.all[source].result.status, the.all[source].result.value, winner};
}

static outcome claim(coroutine *me, int which) {
    me->claims[which] = true;
    me->claimed_at[which] = ++the.tickets;
    return pending;
}

// Combinators

static void stop_branches(int actor) {
    request wait = the.all[actor].wait;
    if (wait.code == JOIN_ANY) return;
    if (targets_in(wait.code) == 2 && is_alive(wait.other)) stop(wait.other);
    if (is_alive(actor) && is_alive(wait.actor)) stop(wait.actor);
}

static void branch_ended(int actor, int which, fw_status status) {
    coroutine *me = &the.all[actor];
    if (me->decided || !is_alive(actor)) return;
    bool counts_towards_all = me->wait.code == ALL && status == FW_OK;
    if (counts_towards_all && ++me->successes < 2) return;
    me->decided = true;
    me->decider = counts_towards_all ? NOBODY : which;
    stop_branches(actor);
    wake(actor, WOKEN);
}

static outcome fork_branches(int actor) {
    coroutine *me = &the.all[actor];
    for (int which = 0; which < targets_in(me->wait.code) && !me->decided; which++) {
        int branch = target_of(me, which);
        start((request){FORK, .actor = branch});
        if (!is_alive(actor)) break;
        if (is_alive(branch))
            claim(me, which);
        else
            branch_ended(actor, which, FW_STOPPED);
    }
    return pending;
}

static outcome join_any(coroutine *me) {
    const coroutine *first = &the.all[me->wait.actor];
    const coroutine *second = &the.all[me->wait.other];
    bool first_is_kept = first->life == ENDED && first->kept;
    bool second_is_kept = second->life == ENDED && second->kept;
    if (first_is_kept && (!second_is_kept || first->ended <= second->ended)) {
        return collect(me->wait.actor, 0);
    }
    if (second_is_kept) return collect(me->wait.other, 1);
    if (first->life != ALIVE || second->life != ALIVE) return stale;
    claim(me, 0);
    return claim(me, 1);
}

static void release_targets(int actor, int spared) {
    coroutine *me = &the.all[actor];
    bool drops_branches = forks_branches(me->wait.code) && is_alive(actor);
    for (int which = targets_in(me->wait.code) - 1; which >= 0; which--) {
        if (which == spared) continue;
        bool claimed = me->claims[which];
        me->claims[which] = false;
        if (claimed) let_go(target_of(me, which));
        if (drops_branches) stop(target_of(me, which));
    }
}

static outcome finish_combinator(int actor) {
    coroutine *me = &the.all[actor];
    if (!me->decided) {
        me->decided = true;
        CALL_AS(actor, false, stop_branches(actor));
        return (outcome){FW_TIMEOUT, 0, 0};
    }
    if (me->decider != NOBODY) {
        release_targets(actor, me->decider);
        return is_alive(actor) ? collect(target_of(me, me->decider), me->decider) : over;
    }
    int first = collect(me->wait.actor, 0).value;
    return (outcome){FW_OK, first + 1000 * collect(me->wait.other, 0).value, 0};
}

// Every wait

static outcome yield(int actor) {
    enqueue(actor, DUE_NEXT);
    return pending;
}

static outcome start_timer(coroutine *me, double length) {
    me->time_left = length;
    me->timer_runs = true;
    return pending;
}

static outcome start_tick(coroutine *me) {
    if (me->period == 0) me->period = me->tick_left = me->wait.amount;
    return start_timer(me, me->tick_left);
}

static outcome finish_tick(coroutine *me) {
    int periods = 0;
    for (; me->tick_left <= 0; periods++) me->tick_left += me->period;
    return (outcome){FW_OK, periods, 0};
}

static bool budget_is_spent(void) {
    if (!the.budget_counts) the.budget_began = real_time();
    the.budget_counts = true;
    return real_time() - the.budget_began >= BUDGET_SECONDS;
}

static outcome await(coroutine *me) {
    admit(me->wait.actor, AWAIT, me->scope);
    claim(me, 0);
    launch(me->wait.actor, AWAIT, false);
    return pending;
}

static outcome set_up(int actor, request wait) {
    coroutine *me = &the.all[actor];
    switch (wait.code) {
    case FRAMES:
        if (wait.number == 0) return over;
        return wait.number == 1 ? yield(actor) : start_timer(me, wait.number);
    case SECONDS:
    case UNSCALED: return wait.amount == 0 ? yield(actor) : start_timer(me, wait.amount);
    case TWEEN: me->time_left = wait.amount; return yield(actor);
    case TICK: return start_tick(me);
    case BUDGET: return budget_is_spent() ? yield(actor) : over;
    case PARK:
        if (wait.early) wake(actor, URGENT);
        return pending;
    case WAIT_FOR: return is_alive(wait.actor) ? claim(me, 0) : over;
    case JOIN:
        if (is_alive(wait.actor)) return claim(me, 0);
        return the.all[wait.actor].kept ? collect(wait.actor, 0) : stale;
    case JOIN_ANY: return join_any(me);
    case AWAIT:
    case TRY_AWAIT: return await(me);
    case TIMEOUT: start_timer(me, wait.amount); return fork_branches(actor);
    case ALL:
    case RACE: return fork_branches(actor);
    default: return is_signal(wait.code) ? begin_signal_wait(actor) : yield(actor);
    }
}

outcome begin_wait(int actor, request wait) {
    coroutine *me = &the.all[actor];
    me->wait = wait;
    me->waiting_since = ++the.tickets;
    me->decided = false;
    me->successes = 0;
    outcome got = set_up(actor, wait);
    if (got.status != FW_PENDING) me->wait.code = NOTHING;
    return got;
}

void tell_claimant(int actor, int which, fw_status status) {
    coroutine *me = &the.all[actor];
    if (me->wait.code == WAIT_FOR) me->claims[which] = false;
    bool awaits = me->wait.code == AWAIT || me->wait.code == TRY_AWAIT;
    if (me->wait.code == JOIN_ANY || forks_branches(me->wait.code))
        branch_ended(actor, which, status);
    else
        wake(actor, awaits && the.all[me->wait.actor].ended_by_itself ? URGENT : WOKEN);
}

outcome finish_wait(int actor) {
    coroutine *me = &the.all[actor];
    bool holds = me->time_left <= 0;
    switch (me->wait.code) {
    case UNTIL: CALL_AS(actor, false, holds = on_predicate(actor)); // fall through
    case TWEEN: return holds || !is_alive(actor) ? over : yield(actor);
    case TICK: return finish_tick(me);
    case BUDGET: budget_is_spent(); return over;
    case JOIN:
    case AWAIT:
    case TRY_AWAIT: return collect(me->wait.actor, 0);
    case JOIN_ANY:
    case TIMEOUT:
    case ALL:
    case RACE: return finish_combinator(actor);
    default: return is_signal(me->wait.code) ? finish_signal_wait(actor) : over;
    }
}

void end_wait(int actor) {
    coroutine *me = &the.all[actor];
    me->decided = true;
    me->timer_runs = false;
    if (is_signal(me->wait.code)) step_aside(actor);
    release_targets(actor, NOBODY);
    me->wait.code = NOTHING;
}
