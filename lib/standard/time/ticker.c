/// Tickers. A tick is a timed wait whose deadline counts on from the one before, and not from now,
/// so that the ticks never drift.
#include "../support/arm.h"
#include "scopes.h"

#include <framewise/standard/time.h>

#include <limits.h>
#include <math.h>

fw_ticker fw_ticker_make(double period) {
    fw_runner *runner = fw_runner_require(__func__);
    if (!runner) return (fw_ticker){.period_ = 0};
    if (!isfinite(period)) {
        fw_misuse(__func__, "the period must be finite, but is %g", period);
        return (fw_ticker){.period_ = 0};
    }
    if (period <= 0) {
        fw_warn_once(runner, FW_WARNING_NO_PERIOD,
                     "a ticker whose period is 0 or less beats once an update");
    }
    fw_sum now = fw__current_time(runner, FW_CLOCK_SCALED);
    return (fw_ticker){fw__moment_after(now, period), period, fw_scope_current()};
}

typedef struct tick_wait {
    fw_timer timer; ///< First, so that the state is its timer.
    fw_ticker *ticker;
    int *periods;
} tick_wait;

static void describe_tick(const void *state, char *text, size_t size) {
    static const char prefix[] = "tick: ";
    const tick_wait *wait = state;
    double period = wait->ticker->period_;
    fw__describe_seconds(text, size, prefix, period - fw__timer_remaining(&wait->timer), period);
}

static fw_status finish_tick(void *state) {
    const tick_wait *wait = state;
    fw_ticker *ticker = wait->ticker;
    double missed = floor((FW_CLOCK_TIE - fw__timer_remaining(&wait->timer)) / ticker->period_);
    double periods = missed > 0 ? missed + 1 : 1;
    ticker->next_ = fw__moment_after(wait->timer.deadline, periods * ticker->period_);
    if (wait->periods) *wait->periods = periods < INT_MAX ? (int)periods : INT_MAX;
    return FW_OK;
}

/// The ticker itself moves on too, in case this wait is given up before its tick.
static void freeze_tick(void *state, bool is_frozen) {
    tick_wait *wait = state;
    if (fw__timer_freeze(&wait->timer, is_frozen) && !is_frozen) {
        wait->ticker->next_ = wait->timer.deadline;
    }
}

static const fw_wait_type tick_type = {
    .describe = describe_tick,
    .finish = finish_tick,
    .dispose = fw__timer_cancel,
    .freeze = freeze_tick,
};

/// A deadline means nothing on another scope's clock, so this carries over the time that is left.
static void move_to_current_scope(fw_ticker *ticker, fw_clock *clock) {
    fw_scope scope = fw_scope_current();
    if (scope.id == ticker->scope_.id) return;
    fw_scope_record *before = fw__scope_find(clock->tree->runner, ticker->scope_);
    double left = ticker->period_;
    if (before) {
        left = fw_sum_difference(ticker->next_, fw__clock_now(&before->clocks[FW_CLOCK_SCALED]));
    }
    ticker->next_ = fw__moment_after(fw__clock_now(clock), left);
    ticker->scope_ = scope;
}

static fw_step arm_tick(fw_ticker *ticker, int *periods, const char *call) {
    if (!require(ticker && ticker->scope_.id, call, "the ticker is not from fw_ticker_make")) {
        return FW_STEP_REFUSED;
    }
    if (ticker->period_ <= 0) {
        if (periods) *periods = 1;
        return FW_STEP_YIELD;
    }
    fw_scope_record *scope = fw__obtain_current_scope();
    if (!scope) return out_of_memory(call);
    fw_clock *clock = &scope->clocks[FW_CLOCK_SCALED];
    tick_wait *wait = fw_wait_begin(&tick_type, sizeof *wait);
    if (!wait) return FW_STEP_FAILED;
    wait->ticker = ticker;
    wait->periods = periods;
    move_to_current_scope(ticker, clock);
    uint64_t age = fw__timer_age(clock, FW_RANK_TIMER);
    if (!fw__timer_start(&wait->timer, clock, ticker->next_, 0, age, wait)) {
        return out_of_memory(call);
    }
    // If a tick was missed, the wait ends now, even in a flush or at the end of an update.
    if (fw__timer_remaining(&wait->timer) < -FW_CLOCK_TIE) {
        fw__timer_silence(&wait->timer);
        fw_wait_wake(wait);
    }
    return FW_STEP_WAITING;
}

int fw_ticker_wait(fw_ticker *ticker) {
    int periods = 0;
    WAIT(arm_tick(ticker, &periods, __func__));
    return periods;
}

fw_step fw_step_ticker(fw_ticker *ticker, int *periods) {
    return STEP(arm_tick(ticker, periods, __func__));
}

typedef struct tick_task {
    fw_ticker *ticker;
    int periods; ///< -1 until the wait has begun.
} tick_task;

static fw_step step_tick_task(void *state) {
    tick_task *self = state;
    if (self->periods >= 0) return fw_step_return(&self->periods, sizeof self->periods);
    self->periods = 0;
    fw_note_owners_wait();
    return arm_tick(self->ticker, &self->periods, "fw_ticker_task");
}

fw_task fw_ticker_task(fw_ticker *ticker) {
    fw_task task = fw_task_step(step_tick_task, &(tick_task){ticker, -1}, sizeof(tick_task));
    task.name_ = "tick";
    task.result_kind_ = FW_INTEGER_;
    return fw_with_result(task, sizeof(int));
}
