/// Pausing a coroutine or a group. A pause touches no queue. Only when a paused coroutine's turn
/// comes does the scheduler *bench* it: take it out of the run queue, and keep it until it is
/// resumed. Pausing a coroutine also freezes its wait; a paused scope stops its clocks instead.
#ifndef FW_PAUSE_H
#define FW_PAUSE_H

#include "site.h"

/// The nearest paused group, from this one outwards, or NULL.
fw_group *fw__paused_by(fw_group *group);

static inline bool is_paused(const fw_runner *runner, const fw_coroutine *coro) {
    return coro->under_pause || (RARELY(runner->paused_groups > 0) && fw__paused_by(coro->group));
}

/// Tells the coroutine's wait, if it measures time, whether `fw_pause` holds the coroutine.
static inline void tell_wait_of_pause(const fw_coroutine *coro) {
    wait_record *wait = coro->wait;
    if (wait && wait->type->freeze) wait->type->freeze(wait->state, coro->under_pause);
}

/// Keeps a paused coroutine, which is in no list, until it is resumed.
void fw__bench(fw_coroutine *coro, bool was_woken);

/// Queues a coroutine for the next update, when the caller does not know whether it is paused.
static inline void queue_unchecked(fw_runner *runner, fw_coroutine *coro) {
    queue_for_next_update(&runner->queue, coro);
    if (RARELY(runner->paused_groups > 0) && fw__paused_by(coro->group)) {
        check_due_coros_for_pauses(runner);
    }
}

#endif
