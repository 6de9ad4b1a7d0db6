/// Reading the caller's clock, and the plain waits: for seconds, for frames and for a condition.
/// The first two are a timer on one of the clocks of the caller's scope.
#include "../combinators/contest.h"
#include "../support/arm.h"
#include "scope_table.h"

#include <framewise/standard/time.h>

#include <math.h>
#include <stdio.h>

static double read_time(fw_clock_kind kind, const char *call) {
    fw_runner *runner = fw_runner_require(call);
    fw_sum now = runner ? fw__current_time(runner, kind) : (fw_sum){0, 0};
    return now.whole + now.fraction;
}

static double read_delta(fw_clock_kind kind, const char *call) {
    fw_runner *runner = fw_runner_require(call);
    if (!runner) return 0;
    fw_scope_record *record = fw__current_scope(runner);
    return record ? fw__scope_delta(record, kind) : fw_runner_dt(runner);
}

double fw_time(void) {
    return read_time(FW_CLOCK_SCALED, __func__);
}

double fw_time_unscaled(void) {
    return read_time(FW_CLOCK_UNSCALED, __func__);
}

double fw_delta_time(void) {
    return read_delta(FW_CLOCK_SCALED, __func__);
}

double fw_delta_time_unscaled(void) {
    return read_delta(FW_CLOCK_UNSCALED, __func__);
}

// Sleeping

typedef struct sleep_wait {
    fw_timer timer;
    double span;
    fw_clock_kind kind;
} sleep_wait;

static void describe_sleep(const void *state, char *text, size_t size) {
    const sleep_wait *wait = state;
    double passed = fw__timer_passed(&wait->timer);
    if (wait->kind == FW_CLOCK_FRAMES) {
        if (passed > wait->span) passed = wait->span;
        (void)snprintf(text, size, "%.0f of %.0f frames", passed, wait->span);
    } else {
        const char *prefix = wait->kind == FW_CLOCK_UNSCALED ? "unscaled: " : "";
        fw__describe_seconds(text, size, prefix, passed, wait->span);
    }
}

static void dispose_sleep(void *state) {
    fw__timer_cancel(&((sleep_wait *)state)->timer);
}

static void freeze_sleep(void *state, bool is_frozen) {
    fw__timer_freeze(&((sleep_wait *)state)->timer, is_frozen);
}

static fw_status finish_delay(void *state) {
    fw__contest_cut_short_by(fw_wait_frame(state));
    return FW_OK;
}

static const fw_wait_type sleep_type = {
    .describe = describe_sleep, .dispose = dispose_sleep, .freeze = freeze_sleep};

/// For a coroutine that is nothing but this wait, and so may be the deadline of a race.
static const fw_wait_type delay_type = {.describe = describe_sleep,
                                        .finish = finish_delay,
                                        .dispose = dispose_sleep,
                                        .freeze = freeze_sleep};

static fw_step arm_sleep(const fw_wait_type *type, fw_clock_kind kind, double span,
                         const char *call) {
    fw_clock *clock = fw__current_clock(fw_runner_active(), kind);
    if (!clock) return out_of_memory(call);
    sleep_wait *wait = fw_wait_begin(type, sizeof *wait);
    if (!wait) return FW_STEP_FAILED;
    wait->span = span;
    wait->kind = kind;
    bool started = fw__timer_start(&wait->timer, clock, fw__clock_now(clock), span,
                                   fw__timer_age(clock, FW_RANK_TIMER), wait);
    return started ? FW_STEP_WAITING : out_of_memory(call);
}

static fw_step arm_seconds(bool is_delay, fw_clock_kind kind, double seconds, const char *call) {
    if (!require(!isnan(seconds), call, "the duration is NaN")) return FW_STEP_REFUSED;
    if (seconds <= 0) return FW_STEP_YIELD;
    return arm_sleep(is_delay ? &delay_type : &sleep_type, kind, seconds, call);
}

void fw_wait_seconds(double seconds) {
    WAIT(arm_seconds(false, FW_CLOCK_SCALED, seconds, __func__));
}

void fw_wait_seconds_unscaled(double seconds) {
    WAIT(arm_seconds(false, FW_CLOCK_UNSCALED, seconds, __func__));
}

fw_step fw_step_seconds(double seconds) {
    return STEP(arm_seconds(fw_current_form(), FW_CLOCK_SCALED, seconds, __func__));
}

fw_step fw_step_seconds_unscaled(double seconds) {
    return STEP(arm_seconds(fw_current_form(), FW_CLOCK_UNSCALED, seconds, __func__));
}

static fw_step arm_frames(int64_t count, const char *call) {
    if (!require(count >= 0, call, "the number of frames is negative")) return FW_STEP_REFUSED;
    if (count == 0) return fw_step_ready(FW_OK);
    if (count == 1) return FW_STEP_YIELD;
    return arm_sleep(&sleep_type, FW_CLOCK_FRAMES, (double)count, call);
}

void fw_wait_frames(int64_t count) {
    WAIT(arm_frames(count, __func__));
}

fw_step fw_step_frames(int64_t count) {
    return STEP(arm_frames(count, __func__));
}

typedef struct delay {
    double seconds; ///< First, so that the rest can be left as the template has it.
    bool waited;
} delay;

static fw_step step_delay(void *state) {
    delay *self = state;
    if (self->waited) return FW_STEP_DONE;
    self->waited = true;
    fw_note_owners_wait();
    return arm_seconds(true, FW_CLOCK_SCALED, self->seconds, "fw_delay");
}

STEP_TEMPLATE(delay_template, "delay", step_delay, delay);

fw_task fw_delay(double seconds) {
    return from_template(&delay_template, &seconds, sizeof seconds);
}

// Conditions

typedef struct condition {
    bool (*test)(void *context);
    void *context;
    bool begun; ///< Of a task.
} condition;

static void describe_condition(const void *state, char *text, size_t size) {
    (void)state;
    (void)snprintf(text, size, "a condition");
}

static bool is_not_met(void *state) {
    const condition *self = state;
    return !self->test(self->context);
}

/// Waits until the test gives `awaited`.
static fw_step arm_condition(condition wanted, bool awaited, const char *call) {
    static const fw_wait_type type = {.describe = describe_condition, .polled = true};
    if (!require(wanted.test != NULL, call, "the test is NULL")) return FW_STEP_REFUSED;
    condition *wait = fw_wait_begin(&type, awaited ? 0 : sizeof *wait);
    if (!wait) return FW_STEP_FAILED;
    if (awaited) {
        fw_wait_set_test(wait, wanted.test, wanted.context);
    } else {
        *wait = wanted;
        fw_wait_set_test(wait, is_not_met, wait);
    }
    return FW_STEP_WAITING;
}

void fw_wait_until(bool (*test)(void *context), void *context) {
    WAIT(arm_condition((condition){test, context, false}, true, __func__));
}

void fw_wait_while(bool (*test)(void *context), void *context) {
    WAIT(arm_condition((condition){test, context, false}, false, __func__));
}

static fw_step step_until(void *state) {
    condition *self = state;
    if (self->begun) return FW_STEP_DONE;
    self->begun = true;
    fw_note_owners_wait();
    return arm_condition(*self, true, "fw_until_task");
}

STEP_TEMPLATE(until_template, "until", step_until, condition);

fw_task fw_until_task(bool (*test)(void *context), void *context) {
    if (!require(test != NULL, __func__, "the test is NULL")) return NO_TASK;
    condition state = {test, context, false};
    return from_template(&until_template, &state, sizeof state);
}

void fw_wait_for(fw_handle handle) {
    if (fw_may_wait(__func__) &&
        require(handle.id != fw_self().id, __func__, "a coroutine cannot wait for itself")) {
        fw_yield_handle(handle);
    }
}
