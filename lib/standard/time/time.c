/// Reading the caller's clock, and the plain waits: for seconds, for frames and for a condition.
/// The first two are a sleep: see sleep.h. A step's waits for seconds are in combinators/delay.c.
#include "../support/arm.h"
#include "scope_table.h"
#include "sleep.h"

#include <framewise/standard/time.h>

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

void fw_wait_seconds(double seconds) {
    WAIT(fw__sleep_seconds(NULL, FW_CLOCK_SCALED, seconds, __func__));
}

void fw_wait_seconds_unscaled(double seconds) {
    WAIT(fw__sleep_seconds(NULL, FW_CLOCK_UNSCALED, seconds, __func__));
}

static fw_step arm_frames(int64_t count, const char *call) {
    if (!require(count >= 0, call, "the number of frames is negative")) return FW_STEP_REFUSED;
    if (count == 0) return fw_step_ready(FW_OK);
    if (count == 1) return FW_STEP_YIELD;
    return fw__sleep_arm(NULL, FW_CLOCK_FRAMES, (double)count, call);
}

void fw_wait_frames(int64_t count) {
    WAIT(arm_frames(count, __func__));
}

fw_step fw_step_frames(int64_t count) {
    return STEP(arm_frames(count, __func__));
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
