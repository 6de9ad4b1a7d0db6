#include "fixed_step.h"

#include "../support/arm.h"
#include "../time/scope_table.h"

#include <framewise/standard/loop.h>

#include <math.h>
#include <stdio.h>

#define SHORTEST_FIXED_SECONDS 1e-6

bool fw__fixed_step_configure(fw_runner *runner, double seconds, const char *call) {
    bool by_host = seconds == FW_FIXED_BY_HOST;
    if (!require(
            by_host || seconds == 0 || (seconds >= SHORTEST_FIXED_SECONDS && isfinite(seconds)),
            call,
            "fixed_seconds must be zero, FW_FIXED_BY_HOST, or finite and a microsecond or more")) {
        return false;
    }
    if (seconds == 0 && !fw__scope_find(runner, FW_ROOT_SCOPE)) return true;
    fw_scope_table *table = fw__scope_table(runner);
    if (!table || !require(by_host == table->is_fixed_by_host || !table->fixed_phase_awaited, call,
                           "a coroutine has waited for the fixed phase already, so it is too late "
                           "to set or leave out FW_FIXED_BY_HOST")) {
        return false;
    }
    if (!by_host) table->fixed_seconds = seconds == 0 ? FW_DEFAULT_FIXED_SECONDS : seconds;
    if (by_host && !table->is_fixed_by_host) table->fixed_seconds = 0;
    table->is_fixed_by_host = by_host;
    return true;
}

double fw_fixed_seconds(void) {
    const fw_runner *runner = fw_runner_require(__func__);
    const fw_scope_record *root = runner ? fw__scope_find(runner, FW_ROOT_SCOPE) : NULL;
    return root ? root->table->fixed_seconds : FW_DEFAULT_FIXED_SECONDS;
}

typedef struct fixed_wait {
    fw_timer timer;
    fw_scope_record *scope;
} fixed_wait;

/// The first multiple of the step that is later than the scope's time.
static fw_sum next_step(fw_scope_record *scope) {
    double step = scope->table->fixed_seconds;
    fw_sum now = fw__clock_now(&scope->clocks[FW_CLOCK_SCALED]);
    // A fast clock may show a little less than the step that it is taking. Counting from the step
    // itself also gives all its waiters the same deadline, to the last bit.
    if (fw_sum_difference(now, scope->latest_step) <= FW_CLOCK_TIE) now = scope->latest_step;
    double left = step - fmod(fmod(now.whole, step) + now.fraction, step);
    return fw__moment_after(now, left > FW_CLOCK_TIE ? left : left + step);
}

static void describe_fixed_step(const void *state, char *text, size_t size) {
    (void)state;
    (void)snprintf(text, size, "fixed phase");
}

static fw_status finish_fixed_step(void *state) {
    fixed_wait *wait = state;
    double late = -fw__timer_remaining(&wait->timer);
    bool is_on_time = late <= FW_CLOCK_TIE * fmax(fw__clock_pace(wait->timer.clock), 1);
    if (is_on_time && wait->scope->table->is_in_fixed_step) {
        wait->scope->latest_step = wait->timer.deadline;
        return FW_OK;
    }
    // It was paused when its step came, and must not go on outside a step. If its clock stood still
    // too, that same step is still to be taken.
    if (!is_on_time) wait->timer.deadline = next_step(wait->scope);
    fw__timer_set(&wait->timer);
    return FW_PENDING;
}

static void dispose_fixed_step(void *state) {
    fw__timer_cancel(&((fixed_wait *)state)->timer);
}

fw_step fw__fixed_step_arm(fw_scope_record *scope, const char *call) {
    static const fw_wait_type type = {.describe = describe_fixed_step,
                                      .finish = finish_fixed_step,
                                      .dispose = dispose_fixed_step};
    fixed_wait *wait = fw_wait_begin(&type, sizeof *wait);
    if (!wait) return FW_STEP_FAILED;
    wait->scope = scope;
    fw_clock *clock = &scope->clocks[FW_CLOCK_SCALED];
    bool started = fw__timer_start(&wait->timer, clock, next_step(scope), 0,
                                   fw__timer_age(clock, FW_RANK_FIXED_STEP), wait);
    return started ? FW_STEP_WAITING : out_of_memory(call);
}
