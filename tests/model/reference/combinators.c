// All, race and timeout, and the part of a join-any that waits.
#include "model.h"

static void stop_branches(int actor) {
    request wait = the.all[actor].wait;
    if (wait.code == JOIN_ANY) return;
    if (targets_in(wait.code) == 2 && is_alive(wait.other)) stop(wait.other);
    if (is_alive(actor) && is_alive(wait.actor)) stop(wait.actor);
}

void branch_ended(int actor, int which, fw_status status) {
    coroutine *me = &the.all[actor];
    if (me->decided || !is_alive(actor) || me->is_starting[which]) return;
    if (me->committed && me->decider != which) return;
    bool counts_towards_all = me->wait.code == ALL && status == FW_OK;
    if (counts_towards_all && ++me->successes < 2) return;
    me->decided = true;
    me->decider = counts_towards_all ? NOBODY : which;
    stop_branches(actor);
    me->has_news = is_alive(actor);
    wake(actor, WOKEN);
}

outcome fork_branches(int actor) {
    coroutine *me = &the.all[actor];
    me->decider = NOBODY;
    for (int which = 0; which < targets_in(me->wait.code); which++) {
        int branch = target_of(me, which);
        if (me->decided || me->committed) break;
        // An end inside the start is heard of only afterwards.
        claim(me, which);
        me->is_starting[which] = true;
        start((request){FORK, .actor = branch});
        me->is_starting[which] = false;
        if (the.all[branch].life == UNBORN) me->claims[which] = false;
        if (!is_alive(actor)) break;
        if (!is_alive(branch)) branch_ended(actor, which, FW_STOPPED);
    }
    return pending;
}

void release_targets(int actor, int spared) {
    coroutine *me = &the.all[actor];
    bool drops_branches = is_combinator(me->wait.code) && is_alive(actor);
    for (int which = targets_in(me->wait.code) - 1; which >= 0; which--) {
        if (which == spared) continue;
        bool claimed = me->claims[which];
        me->claims[which] = false;
        if (claimed) let_go(target_of(me, which));
        if (drops_branches) stop(target_of(me, which));
    }
}

// Winning early. A form is only ever a branch of its owner's combinator.

void commit(int form, bool outwards) {
    int waiter = the.all[form].owner;
    coroutine *me = &the.all[waiter];
    if (!is_combinator(me->wait.code) || me->wait.code == ALL || me->decided || me->committed)
        return;
    me->committed = true;
    me->decider = me->wait.actor != form;
    me->timer_runs = false;
    if (me->wait.code == RACE) the.all[target_of(me, !me->decider)].paused = true;
    if (outwards && is_form(waiter)) commit(waiter, true);
}

bool has_lost(int form) {
    if (!is_form(form)) return false;
    int waiter = the.all[form].owner;
    const coroutine *me = &the.all[waiter];
    if (!is_alive(form) || !is_alive(waiter)) return true;
    bool is_winner = me->decider != NOBODY && target_of(me, me->decider) == form;
    return ((me->decided || me->committed) && !is_winner) || has_lost(waiter);
}

// Finishing

static bool has_news_under(int top) {
    EACH(actor) {
        for (int at = actor; the.all[actor].has_news && at != NOBODY; at = the.all[at].owner) {
            if (at == top) return true;
        }
    }
    return false;
}

static outcome time_out(int actor) {
    coroutine *me = &the.all[actor];
    if (me->committed) return pending;
    if (!me->gave_way && has_news_under(me->wait.actor)) {
        me->gave_way = true;
        enqueue(actor, LAST);
        return pending;
    }
    me->decided = true;
    me->is_answer = is_form(actor);
    cut_tweens_short(actor);
    CALL_AS(actor, false, stop_branches(actor));
    return (outcome){FW_TIMEOUT, 0, 0};
}

outcome finish_combinator(int actor) {
    coroutine *me = &the.all[actor];
    if (!me->decided) return time_out(actor);
    if (me->decider != NOBODY) {
        release_targets(actor, me->decider);
        return is_alive(actor) ? collect(actor, target_of(me, me->decider), me->decider) : over;
    }
    collect(actor, me->wait.actor, 0);
    if (is_alive(actor)) collect(actor, me->wait.other, 0);
    return over;
}
