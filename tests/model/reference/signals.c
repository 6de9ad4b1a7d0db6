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

static int first_asleep(line in) {
    int found = NOBODY;
    EACH(actor) {
        if (!stands(actor, in, ASLEEP)) continue;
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

/// Those that it passes over are woken, so that they look again once they are resumed.
static int first_unpaused(line in) {
    int actor;
    while ((actor = first_asleep(in)) != NOBODY && is_paused(actor)) rouse(actor, ASIDE);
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
    if (in.code == SEND) return is_rendezvous || is_closed(in) ? 0 : 2 - buffered;
    if (in.code == RECEIVE) return buffered + (is_rendezvous ? count(opposite(in), ASLEEP) : 0);
    if (in.code == FUTURE) return the.future == DELIVERED;
    return in.code == ACQUIRE ? the.permits : 0;
}

/// When the waiter who was last promised a unit had begun to wait.
static int *latest_promise(line in) {
    if (in.code == FUTURE) return &the.latest_future_promise;
    if (!is_channel(in)) return &the.latest_permit_promise;
    return &the.channels[in.channel].latest_promise[in.code == SEND];
}

static void offer(line in) {
    while ((is_closed(in) || units(in) > count(in, PROMISED)) && first_unpaused(in) != NOBODY) {
        *latest_promise(in) = the.all[first_asleep(in)].waiting_since;
        rouse(first_asleep(in), PROMISED);
    }
}

void deliver_future(void) {
    if (the.future == COMPLETED) the.future = DELIVERED;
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
    return (outcome){FW_OK, the.all[sender].wait.number, 0};
}

static void put_item(line in, int item) {
    channel *into = &the.channels[in.channel];
    into->items[into->count++] = item;
}

/// Takes a unit if there are more than `reserved`.
static outcome take(line in, int item, int reserved) {
    outcome got = {FW_OK, 0, 0};
    if (units(in) <= reserved) {
        got.status = is_closed(in) && units(in) == 0 ? FW_CLOSED : FW_PENDING;
        return got;
    }
    if (in.code == ACQUIRE) the.permits--;
    if (in.code == FUTURE) {
        the.future = COLLECTED;
        got.value = the.future_value;
    }
    if (in.code == SEND) put_item(in, item);
    if (in.code == RECEIVE) got = take_item(in);
    if (is_channel(in)) offer(opposite(in));
    return got;
}

static outcome take_or_sleep(int actor, int reserved) {
    line in = line_of(actor);
    outcome got = take(in, the.all[actor].wait.number, reserved);
    if (got.status != FW_PENDING) return got;
    the.all[actor].standing = ASLEEP;
    if (is_channel(in)) offer(opposite(in));
    return got;
}

outcome begin_signal_wait(int actor) {
    if (the.all[actor].wait.code == FUTURE) deliver_future();
    // A newcomer lets the woken go first.
    return take_or_sleep(actor, count(line_of(actor), PROMISED) > 0 ? INT_MAX : 0);
}

outcome finish_signal_wait(int actor) {
    coroutine *me = &the.all[actor];
    bool missed_its_phase = me->wait.code == PHASE && !the.in_phase;
    if (me->standing == SERVED && !missed_its_phase) return (outcome){FW_OK, 0, 0};
    // One that was passed over goes ahead of those who came after it.
    bool goes_first =
        me->standing == PROMISED || me->waiting_since < *latest_promise(line_of(actor));
    int reserved = goes_first ? 0 : count(line_of(actor), PROMISED);
    me->standing = ASIDE;
    return take_or_sleep(actor, reserved);
}

void step_aside(int actor) {
    the.all[actor].standing = ASIDE;
    offer(line_of(actor));
}

static int serve_all(line in) {
    int served = count(in, ASLEEP);
    for (int i = 0; i < served; i++) rouse(first_asleep(in), SERVED);
    return served;
}

static outcome try_to_take(line in, int item) {
    return take(in, item, count(in, ASLEEP) + count(in, PROMISED));
}

static fw_status leave_for_a_receiver(line receivers, int item) {
    if (first_unpaused(receivers) == NOBODY) return FW_PENDING;
    if (count(receivers, ASLEEP) + count(receivers, PROMISED) <= units(receivers))
        return FW_PENDING;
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
        return 0;
    case RELEASE:
        the.permits++;
        offer((line){ACQUIRE, 0});
        return 0;
    default: return serve_all((line){action.code == FIRE ? EVENT : PHASE, 0});
    }
}
