/// Reading the caller's clock, and the waits that need no timer: for a condition, and for the end
/// of a coroutine. The waits for seconds and frames are in combinators/sleep.c.
#include "../support/arm.h"
#include "scopes.h"

#include <framewise/standard/time.h>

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

// Conditions

typedef bool condition_test(void *context);

typedef struct condition {
    condition_test *test;
    void *context;
} condition;

static const fw_wait_type condition_type = {.words = "a condition", .polled = true};

WAIT_AND_TASK(fw_wait_until, fw_until_task, "until", (condition_test *, test), (void *, context)) {
    if (!require(test != NULL, call.name, "the test is NULL")) return FW_STEP_REFUSED;
    void *wait = fw_wait_begin(&condition_type, 0);
    if (!wait) return FW_STEP_FAILED;
    fw_wait_set_test(wait, test, context);
    return FW_STEP_WAITING;
}

static bool is_not_met(void *state) {
    const condition *self = state;
    return !self->test(self->context);
}

WAIT_AND_TASK(fw_wait_while, fw_while_task, "while", (condition_test *, test), (void *, context)) {
    if (!require(test != NULL, call.name, "the test is NULL")) return FW_STEP_REFUSED;
    condition *wait = fw_wait_begin(&condition_type, sizeof *wait);
    if (!wait) return FW_STEP_FAILED;
    *wait = (condition){test, context};
    fw_wait_set_test(wait, is_not_met, wait);
    return FW_STEP_WAITING;
}

WAIT_AND_TASK(fw_wait_for, fw_wait_for_task, "wait for", (fw_handle, handle)) {
    if (!require(handle.id != fw_self().id, call.name, "a coroutine cannot wait for itself")) {
        return FW_STEP_REFUSED;
    }
    if (call.from == FROM_TASK) return fw_step_handle(handle);
    fw_yield_handle(handle);
    return FW_STEP_READY;
}
