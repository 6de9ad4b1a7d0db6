// How each wait begins and finishes. FW_PENDING means that the actor waits, or waits on.
#include "model.h"

static const outcome stale = {FW_STALE, 0, 0};

static outcome collect_now(int actor, int source, int winner) {
    outcome got = collect(actor, source, winner);
    hand_over(actor, got.status);
    return got;
}

static outcome join_any(int actor) {
    coroutine *me = &the.all[actor];
    const coroutine *first = &the.all[me->wait.actor];
    const coroutine *second = &the.all[me->wait.other];
    bool first_is_kept = first->life == ENDED && first->kept;
    bool second_is_kept = second->life == ENDED && second->kept;
    if (first_is_kept && (!second_is_kept || first->ended <= second->ended)) {
        return collect_now(actor, me->wait.actor, 0);
    }
    if (second_is_kept) return collect_now(actor, me->wait.other, 1);
    if (first->life != ALIVE || second->life != ALIVE) return stale;
    claim(me, 0);
    return claim(me, 1);
}

static outcome join(int actor) {
    coroutine *me = &the.all[actor];
    int target = me->wait.actor;
    if (is_alive(target)) return claim(me, 0);
    if (!is_form(actor)) return the.all[target].kept ? collect_now(actor, target, 0) : stale;
    if (!me->watches) return me->wait.early ? over : (outcome){FW_FAILED, FW_ERROR_STALE, 0};
    me->claims[0] = true;
    wake(actor, URGENT);
    return pending;
}

static outcome yield(int actor) {
    enqueue(actor, DUE_NEXT);
    return pending;
}

static outcome start_timer(coroutine *me, double length) {
    me->time_left = length;
    me->timer_runs = true;
    return pending;
}

static outcome start_tick(int actor) {
    coroutine *me = &the.all[actor];
    if (me->period == 0) me->period = me->tick_left = me->wait.amount;
    if (me->tick_left >= 0) return start_timer(me, me->tick_left);
    wake(actor, WOKEN);
    return pending;
}

/// One that was paused when its step came takes that step if it still can, and else the next.
static outcome finish_fixed_step(int actor) {
    coroutine *me = &the.all[actor];
    if (me->time_left < 0) return start_timer(me, until_next_step(actor));
    return the.in_fixed_step ? over : start_timer(me, 0);
}

static outcome finish_seconds(int actor) {
    const coroutine *me = &the.all[actor];
    const coroutine *owner = is_form(actor) && me->wait.amount > 0 ? &the.all[me->owner] : NULL;
    if (owner && owner->wait.code == RACE && !owner->decided && !owner->committed)
        cut_tweens_short(me->owner);
    return over;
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
    case TWEEN: begin_tween(actor); // fall through
    case SECONDS:
    case UNSCALED: return wait.amount == 0 ? yield(actor) : start_timer(me, wait.amount);
    case FIXED: return start_timer(me, until_next_step(actor));
    case TICK: return start_tick(actor);
    case BUDGET: return budget_is_spent() ? yield(actor) : over;
    case PARK:
        if (wait.early) wake(actor, URGENT);
        return pending;
    case WAIT_FOR: return is_alive(wait.actor) ? claim(me, 0) : over;
    case JOIN: return join(actor);
    case JOIN_ANY: return join_any(actor);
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
    me->decided = me->committed = me->gave_way = false;
    me->successes = 0;
    outcome got = set_up(actor, wait);
    if (got.status != FW_PENDING) me->wait.code = NOTHING;
    return got;
}

void tell_claimant(int actor, int which, fw_status status) {
    coroutine *me = &the.all[actor];
    if (me->wait.code == WAIT_FOR) me->claims[which] = false;
    bool awaits = me->wait.code == AWAIT || me->wait.code == TRY_AWAIT;
    if (me->wait.code == RACE && is_inside_its_race(target_of(me, which))) {
        AT_WORK_ON(actor, branch_ended(actor, which, status));
        return;
    }
    if (me->wait.code == JOIN_ANY || is_combinator(me->wait.code)) {
        branch_ended(actor, which, status);
        return;
    }
    me->has_news = me->wait.code != WAIT_FOR;
    wake(actor, awaits && the.all[me->wait.actor].ended_by_itself ? URGENT : WOKEN);
}

outcome finish_wait(int actor) {
    coroutine *me = &the.all[actor];
    bool holds = false;
    switch (me->wait.code) {
    case UNTIL:
        CALL_AS(actor, false, holds = on_predicate(actor));
        return holds || !is_alive(actor) ? over : yield(actor);
    case SECONDS: return finish_seconds(actor);
    case TWEEN: leave_tween(actor, true); return over;
    case FIXED: return finish_fixed_step(actor);
    case TICK: return finish_tick(me);
    case BUDGET: budget_is_spent(); return over;
    case JOIN:
    case AWAIT:
    case TRY_AWAIT: return collect(actor, me->wait.actor, 0);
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
    me->timer_runs = me->has_news = false;
    if (is_signal(me->wait.code)) step_aside(actor);
    if (me->wait.code == TWEEN) leave_tween(actor, false);
    release_targets(actor, NOBODY);
    me->wait.code = NOTHING;
    if (!me->holds_outcome) return;
    me->holds_outcome = false;
    hand_over(actor, FW_STOPPED);
}
