// The event, the phase, the semaphore, the future and the channels. A line is those that wait for
// one thing, and a unit is a permit, the future's value, an item, or room for one.
#include "model.h"

#include <limits.h>

typedef struct line {
    operation_code code;
    int channel;
} line;

static line line_of(int actor) {
    return (line){the.all[actor].wait.code, the.all[actor].wait.place};
}

static bool stands(int actor, line in, standing how) {
    line own = line_of(actor);
    return own.code == in.code && own.channel == in.channel && the.all[actor].standing == how;
}

static int count(line in, standing how) {
    int found = 0;
    EACH(actor) found += stands(actor, in, how);
    return found;
}

static int first(line in, standing how) {
    int found = NOBODY;
    EACH(actor) {
        if (!stands(actor, in, how)) continue;
        if (found == NOBODY || the.all[actor].waiting_since < the.all[found].waiting_since) {
            found = actor;
        }
    }
    return found;
}

static void rouse(int actor, standing how) {
    the.all[actor].standing = how;
    wake(actor, WOKEN);
}

static bool is_lost_send(int actor) {
    return the.all[actor].wait.code == SEND && has_lost(actor);
}

/// The paused are woken as they are passed over, so that they look again once they are resumed.
static bool pass_over(int actor) {
    if (is_paused(actor))
        rouse(actor, ASIDE);
    else if (is_lost_send(actor))
        the.all[actor].standing = ASIDE;
    return the.all[actor].standing == ASIDE;
}

static int first_unpaused(line in) {
    int actor;
    while ((actor = first(in, ASLEEP)) != NOBODY && pass_over(actor)) continue;
    return actor;
}

static bool is_channel(line in) {
    return in.code == SEND || in.code == RECEIVE;
}

static bool is_closed(line in) {
    if (in.code == FUTURE) return the.future == COLLECTED;
    return is_channel(in) && the.channels[in.channel].closed;
}

static line opposite(line in) {
    return (line){in.code == SEND ? RECEIVE : SEND, in.channel};
}

static int units(line in) {
    int buffered = the.channels[in.channel].count;
    bool is_rendezvous = in.channel == 0;
    if (in.code == SEND) return is_rendezvous || is_closed(in) || buffered > 2 ? 0 : 2 - buffered;
    if (in.code == RECEIVE) return buffered + (is_rendezvous ? count(opposite(in), ASLEEP) : 0);
    if (in.code == FUTURE) return the.future == DELIVERED;
    return in.code == ACQUIRE ? the.permits : 0;
}

static void offer(line in) {
    while ((is_closed(in) || units(in) > count(in, CALLED)) && first_unpaused(in) != NOBODY) {
        rouse(first(in, ASLEEP), CALLED);
    }
}

void deliver_future(void) {
    if (the.future != COMPLETED) return;
    the.future = DELIVERED;
    offer((line){FUTURE, 0});
}

static outcome take_item(line in) {
    channel *from = &the.channels[in.channel];
    if (from->count > 0) {
        int item = from->items[0];
        from->count--;
        for (int i = 0; i < from->count; i++) from->items[i] = from->items[i + 1];
        return (outcome){FW_OK, item, 0};
    }
    int sender = first_unpaused(opposite(in));
    if (sender == NOBODY) return (outcome){FW_PENDING, 0, 0};
    rouse(sender, SERVED);
    the.all[sender].has_news = true;
    if (is_form(sender)) commit(sender, true);
    return (outcome){FW_OK, the.all[sender].wait.number, 0};
}

static void put_item(line in, int item) {
    channel *into = &the.channels[in.channel];
    into->items[into->count++] = item;
}

/// Takes a unit for `taker`, which may be NOBODY, if there are more than `reserved`.
static outcome take(int taker, line in, int item, int reserved) {
    outcome got = over;
    if (units(in) <= reserved) {
        got.status = is_closed(in) && units(in) == 0 ? FW_CLOSED : FW_PENDING;
        return got;
    }
    if (in.code == ACQUIRE) the.permits--;
    if (in.code == FUTURE) {
        the.future = is_form(taker) && !the.future_fails ? LENT : COLLECTED;
        got =
            the.future_fails ? (outcome){FW_FAILED, 300, 0} : (outcome){FW_OK, the.future_value, 0};
    }
    if (in.code == SEND) put_item(in, item);
    if (in.code == RECEIVE) got = take_item(in);
    if (is_form(taker) && got.status == FW_OK) {
        the.all[taker].borrows = in.code != SEND;
        the.all[taker].loan = got.value;
        if (in.code == SEND) commit(taker, true);
    }
    if (is_channel(in)) offer(opposite(in));
    return got;
}

void close_loan(int form, bool is_received) {
    line in = {form_of(form).code, form_of(form).place};
    if (in.code == FUTURE) the.future = is_received ? COLLECTED : DELIVERED;
    if (is_received && in.code != FUTURE) return;
    if (in.code == ACQUIRE) the.permits++;
    if (in.code == RECEIVE) {
        channel *into = &the.channels[in.channel];
        for (int i = into->count++; i > 0; i--) into->items[i] = into->items[i - 1];
        into->items[0] = the.all[form].loan;
    }
    offer(in);
}

static void wake_first_called(line in) {
    if (first(in, CALLED) != NOBODY) wake(first(in, CALLED), WOKEN);
}

static outcome take_or_sleep(int actor, int reserved) {
    line in = line_of(actor);
    the.all[actor].standing = ASIDE;
    outcome got = take(actor, in, the.all[actor].wait.number, reserved);
    if (got.status != FW_PENDING || is_lost_send(actor)) return got;
    the.all[actor].standing = ASLEEP;
    wake_first_called(in);
    if (is_channel(in)) offer(opposite(in));
    return got;
}

outcome begin_signal_wait(int actor) {
    line in = line_of(actor);
    the.all[actor].standing = ASIDE;
    if (in.code == FUTURE) {
        deliver_future();
        offer(in);
    }
    // A newcomer lets those before it go first.
    bool queues = is_lost_send(actor) || count(in, ASLEEP) + count(in, CALLED) > 0;
    return take_or_sleep(actor, queues ? INT_MAX : 0);
}

/// One that was passed over goes ahead of those who came after it.
static bool lets_elder_go_first(int actor) {
    line in = line_of(actor);
    the.all[actor].standing = CALLED;
    for (int elder; (elder = first(in, ASLEEP)) != NOBODY;) {
        if (the.all[elder].waiting_since > the.all[actor].waiting_since) break;
        if (!pass_over(elder)) rouse(elder, CALLED);
    }
    if (first(in, CALLED) == actor) return false;
    wake_first_called(in);
    return true;
}

outcome finish_signal_wait(int actor) {
    coroutine *me = &the.all[actor];
    bool missed_its_phase = me->wait.code == PHASE && !the.in_phase;
    if (me->standing == SERVED && !missed_its_phase) return over;
    if (is_lost_send(actor)) {
        step_aside(actor);
        return pending;
    }
    if (units(line_of(actor)) > 0 && lets_elder_go_first(actor)) return pending;
    return take_or_sleep(actor, 0);
}

void step_aside(int actor) {
    the.all[actor].standing = ASIDE;
    wake_first_called(line_of(actor));
    offer(line_of(actor));
}

void step_back_in(int actor) {
    if (the.all[actor].standing != ASIDE) return;
    the.all[actor].standing = is_closed(line_of(actor)) ? CALLED : ASLEEP;
}

void list_leftovers(void) {
    for (const channel *each = the.channels; each < the.channels + CHANNELS; each++) {
        for (int i = 0; i < each->count; i++) on_item_left(each->items[i]);
    }
    for (int i = 0; i < the.permits; i++) on_permit_left();
    bool has_value = the.future == COMPLETED || the.future == DELIVERED;
    if (has_value && !the.future_fails) on_item_left(the.future_value);
}

static int serve_all(line in) {
    int served = count(in, ASLEEP);
    for (int i = 0; i < served; i++) rouse(first(in, ASLEEP), SERVED);
    return served;
}

static outcome try_to_take(line in, int item) {
    return take(NOBODY, in, item, count(in, ASLEEP) + count(in, CALLED));
}

static fw_status leave_for_a_receiver(line receivers, int item) {
    if (first_unpaused(receivers) == NOBODY) return FW_PENDING;
    if (count(receivers, ASLEEP) + count(receivers, CALLED) <= units(receivers)) return FW_PENDING;
    put_item(receivers, item);
    offer(receivers);
    return FW_OK;
}

int act_on_signal(request action) {
    line senders = {SEND, action.place};
    line receivers = {RECEIVE, action.place};
    switch (action.code) {
    case TRY_SEND:
        if (action.place != 0 || is_closed(senders))
            return try_to_take(senders, action.number).status;
        return leave_for_a_receiver(receivers, action.number);
    case TRY_RECEIVE: return try_to_take(receivers, 0).value;
    case CLOSE:
        the.channels[action.place].closed = true;
        offer(senders);
        offer(receivers);
        return 0;
    case COMPLETE:
        if (the.future != AWAITED) return 0;
        the.future = COMPLETED;
        the.future_value = action.number;
        the.future_fails = action.early;
        return 1;
    case RELEASE:
        the.permits++;
        offer((line){ACQUIRE, 0});
        return 0;
    default: return serve_all((line){action.code == FIRE ? EVENT : PHASE, 0});
    }
}
