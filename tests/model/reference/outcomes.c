// Who has a claim on an outcome, who is left to hear of a failure, and what becomes of the things
// that task forms have taken.
#include "model.h"

// Claims

outcome claim(coroutine *me, int which) {
    me->claims[which] = true;
    me->claimed_at[which] = ++the.tickets;
    return pending;
}

/// Claims 0 and 1 are those of a wait. Claim 2 is the watch of a join that is a task form.
static bool has_claim(int claimant, int which, int on) {
    const coroutine *each = &the.all[claimant];
    if (which == 2) return each->watches && form_of(claimant).actor == on;
    return each->claims[which] && target_of(each, which) == on;
}

bool is_claimed(int actor, bool by_a_receiver) {
    EACH(other) {
        bool claims = has_claim(other, 0, actor) || has_claim(other, 1, actor);
        if (claims && (!by_a_receiver || the.all[other].wait.code != WAIT_FOR)) return true;
        if (has_claim(other, 2, actor)) return true;
    }
    return false;
}

/// Tells the oldest claimant that has yet to hear. Returns whether there was one.
bool tell_next_claimant(int actor) {
    int *oldest = NULL;
    int claimant = NOBODY;
    int chosen = 0;
    EACH(other) {
        for (int which = 0; which < 3; which++) {
            coroutine *each = &the.all[other];
            int *since = which == 2 ? &each->watched_at : &each->claimed_at[which];
            if (!*since || !has_claim(other, which, actor) || (oldest && *oldest < *since))
                continue;
            oldest = since, claimant = other, chosen = which;
        }
    }
    if (!oldest) return false;
    *oldest = 0;
    if (chosen < 2) {
        CALL_AS(NOBODY, false, tell_claimant(claimant, chosen, the.all[actor].result.status));
    } else if (is_alive(claimant)) {
        commit(claimant, false);
    }
    return true;
}

// Letting go

void report_unless_handled(int actor) {
    coroutine *me = &the.all[actor];
    if (!me->error || me->handled) return;
    me->handled = true;
    me->calls++;
    CALL_AS(NOBODY, false, on_report(actor, me->error));
    me->calls--;
}

static void settle_collected(int collector, bool is_received);

/// Decides the fate of all that a form has taken or collected.
static void settle_form(int form, bool is_received) {
    coroutine *me = &the.all[form];
    if (me->borrows) close_loan(form, is_received);
    me->borrows = false;
    if (me->fork_to_release != NOBODY && is_received) drop_outcome(me->fork_to_release);
    me->fork_to_release = NOBODY;
    settle_collected(form, is_received);
}

/// Newest first.
static void settle_collected(int collector, bool is_received) {
    for (;;) {
        int newest = NOBODY;
        EACH(actor) {
            const coroutine *each = &the.all[actor];
            if (each->life == UNBORN || each->collector != collector) continue;
            if (newest == NOBODY || each->collected_at > the.all[newest].collected_at)
                newest = actor;
        }
        if (newest == NOBODY) return;
        the.all[newest].collector = NOBODY;
        if (is_received || the.all[newest].destroyed) settle_form(newest, is_received);
    }
}

void let_go(int actor) {
    coroutine *me = &the.all[actor];
    if (me->life != ENDED || me->kept || is_claimed(actor, false)) return;
    bool was_claimed = !me->unclaimed;
    me->unclaimed = true;
    if (was_claimed && me->unread_by == 0) report_unless_handled(actor);
    if (me->calls > 0 || me->in_turn || me->destroyed) return;
    me->calls++;
    me->destroyed = true;
    if (!is_form(actor) && script_of(actor)->has_custom_frame) {
        CALL_AS(actor, false, on_destroy(actor));
    }
    me->calls--;
    if (is_form(actor) && me->collector == NOBODY) settle_form(actor, false);
    if (me->unread_by == 0) report_unless_handled(actor);
}

void drop_outcome(int actor) {
    the.all[actor].kept = false;
    let_go(actor);
}

// Receiving

outcome collect(int receiver, int source, int winner) {
    coroutine *from = &the.all[source];
    fw_status status = from->result.status;
    bool is_custom = !is_form(source) && script_of(source)->has_custom_frame;
    if (is_form(source) && status == FW_OK) {
        from->collector = receiver;
        from->collected_at = ++the.tickets;
    }
    from->calls++;
    from->unread_by++;
    if (is_custom && status != FW_STOPPED) CALL_AS(source, false, on_get(source));
    from->unread_by--;
    if (status == FW_FAILED && is_form(receiver)) the.all[receiver].is_answer = from->is_answer;
    if (status == FW_FAILED && is_alive(receiver)) {
        the.all[receiver].failure_in_hand = source;
        from->unread_by++;
    }
    if (form_of(receiver).code == JOIN && status == FW_OK && from->kept && !is_custom) {
        the.all[receiver].fork_to_release = source;
    } else {
        from->kept = false;
    }
    from->calls--;
    let_go(source);
    if (from->is_answer && from->error == FW_ERROR_STOPPED) status = FW_STOPPED;
    if (from->is_answer && from->error == FW_ERROR_CLOSED) status = FW_CLOSED;
    return (outcome){status, from->result.value, winner};
}

/// The receiver is about to resume with what it has collected, unless it has been stopped.
void hand_over(int receiver, fw_status status) {
    bool is_received = status == FW_OK && is_alive(receiver);
    if (!is_received || !is_form(receiver)) settle_collected(receiver, is_received);
    int source = the.all[receiver].failure_in_hand;
    if (source == NOBODY) return;
    the.all[receiver].failure_in_hand = NOBODY;
    if (is_alive(receiver)) the.all[source].handled = true;
    if (--the.all[source].unread_by == 0 && the.all[source].destroyed)
        report_unless_handled(source);
}
