// The parts of the standard layer that take a struct or a pointer, which JavaScript cannot give.
// Each `create` returns memory for `free`, or NULL.
#include "binding.h"

#include <framewise/detail/standard.h>

#include <math.h>
#include <stdlib.h>

EXPORT fw_ticker *fwjs_ticker_create(double period) {
    fw_ticker *ticker = malloc(sizeof *ticker);
    if (ticker) *ticker = fw_ticker_make(period);
    return ticker;
}

EXPORT fw_step fwjs_ticker_wait(fw_ticker *ticker) {
    return fw_step_ticker(ticker, &fwjs_caller()->number);
}

EXPORT fw_budget *fwjs_budget_create(double seconds) {
    fw_budget *budget = malloc(sizeof *budget);
    if (budget) *budget = fw_budget_make(seconds);
    return budget;
}

static bool write_tween(void *block, double value, bool has_ended) {
    (void)has_ended;
    return fwjs_on_tween((int32_t)(intptr_t)block, value);
}

/// It runs from 0 to 1, and JavaScript mixes any number of values by it: those in `block`.
EXPORT fw_step fwjs_tween(int32_t block, double seconds, fw_easing easing, bool unscaled) {
    fw_tween_options options = {.easing = easing, .unscaled = unscaled};
    fw_tween tween = fw_tween_make_with(0, 1, seconds, options);
    return fw_step_tween_each(&tween, write_tween, (void *)(intptr_t)block);
}

/// The present value of the tween that the coroutine waits for, or NaN if it waits for none.
EXPORT double fwjs_tween_value(fw_handle handle) {
    double value;
    return fw_inspect_tween(handle, &value) ? value : (double)NAN;
}

static void run_deferred(void *key) {
    fwjs_on_deferred((int32_t)(intptr_t)key);
}

EXPORT bool fwjs_scope_defer(fw_scope scope, int32_t key) {
    return fw_scope_defer(scope, run_deferred, (void *)(intptr_t)key);
}

// A channel carries tickets, from 1 up, for items that stay in JavaScript.

EXPORT fw_step fwjs_channel_send(fw_channel *channel, int ticket) {
    generator *self = fwjs_caller();
    self->number = ticket;
    return fw_step_channel_send(channel, &self->number);
}

EXPORT fw_step fwjs_channel_receive(fw_channel *channel) {
    return fw_step_channel_receive(channel, &fwjs_caller()->number);
}

EXPORT fw_status fwjs_channel_try_send(fw_channel *channel, int ticket) {
    return fw_channel_try_send(channel, &ticket);
}

/// Returns 0 if there is no item.
EXPORT int fwjs_channel_try_receive(fw_channel *channel) {
    int ticket;
    return fw_channel_try_receive(channel, &ticket) == FW_OK ? ticket : 0;
}
