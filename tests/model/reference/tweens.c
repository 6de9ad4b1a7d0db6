// Tweens: who has each value, and when it is written. time.c times them as it does any other wait.
#include "model.h"

#include <math.h>

static void show(int actor, double time_left) {
    const coroutine *me = &the.all[actor];
    tweened_value *target = &the.values[me->wait.place];
    double to = me->wait.number;
    double progress = time_left > 0 ? (me->wait.amount - time_left) / me->wait.amount : 1;
    target->now = target->shown =
        (float)(progress == 1 ? to : me->from + (to - me->from) * progress);
}

void begin_tween(int actor) {
    coroutine *me = &the.all[actor];
    tweened_value *target = &the.values[me->wait.place];
    int older = target->mover;
    if (older != NOBODY && target->now == target->shown) show(older, the.all[older].time_left);
    target->mover = actor;
    target->shown = target->now;
    me->from = (double)target->now;
    me->written_for = NAN;
    if (me->wait.amount == 0) leave_tween(actor, true);
}

void leave_tween(int actor, bool at_its_end) {
    tweened_value *target = &the.values[the.all[actor].wait.place];
    if (target->mover != actor) return;
    if (at_its_end) show(actor, 0);
    target->mover = NOBODY;
}

/// Each running tween shows its value for the end of the update, unless it has done so already.
void write_tweens(void) {
    for (int i = 0; i < VALUES; i++) {
        int actor = the.values[i].mover;
        if (actor == NOBODY || is_paused(actor)) continue;
        coroutine *me = &the.all[actor];
        double left_at_the_end = me->time_left - the.time_left * pace(actor, TWEEN);
        if (left_at_the_end != me->written_for) show(actor, left_at_the_end);
        me->written_for = left_at_the_end;
    }
}

void cut_tweens_short(int waiter) {
    request wait = the.all[waiter].wait;
    for (int i = 0; i < VALUES; i++) {
        int actor = the.values[i].mover, branch = actor;
        while (branch != NOBODY && the.all[branch].owner != waiter) branch = the.all[branch].owner;
        bool loses = branch == wait.actor || (wait.code == RACE && branch == wait.other);
        if (!loses || is_paused(actor)) continue;
        show(actor, the.all[actor].time_left);
        the.all[actor].written_for = NAN;
    }
}
