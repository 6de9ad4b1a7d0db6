#include "sleep.h"

#include "../support/arm.h"
#include "scope_table.h"

#include <math.h>
#include <stdio.h>

typedef struct sleep_wait {
    fw_timer timer;
    double span;
    fw_clock_kind kind;
    fw_sleep_ending *ending;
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

static fw_status finish_sleep(void *state) {
    ((sleep_wait *)state)->ending(fw_wait_frame(state));
    return FW_OK;
}

static const fw_wait_type sleep_type = {
    .describe = describe_sleep, .dispose = dispose_sleep, .freeze = freeze_sleep};

static const fw_wait_type sleep_with_ending_type = {.describe = describe_sleep,
                                                    .finish = finish_sleep,
                                                    .dispose = dispose_sleep,
                                                    .freeze = freeze_sleep};

fw_step fw__sleep_arm(fw_sleep_ending *ending, fw_clock_kind kind, double span, const char *call) {
    fw_clock *clock = fw__current_clock(fw_runner_active(), kind);
    if (!clock) return out_of_memory(call);
    sleep_wait *wait = fw_wait_begin(ending ? &sleep_with_ending_type : &sleep_type, sizeof *wait);
    if (!wait) return FW_STEP_FAILED;
    wait->span = span;
    wait->kind = kind;
    wait->ending = ending;
    bool started = fw__timer_start(&wait->timer, clock, fw__clock_now(clock), span,
                                   fw__timer_age(clock, FW_RANK_TIMER), wait);
    return started ? FW_STEP_WAITING : out_of_memory(call);
}

fw_step fw__sleep_seconds(fw_sleep_ending *ending, fw_clock_kind kind, double seconds,
                          const char *call) {
    if (!require(!isnan(seconds), call, "the duration is NaN")) return FW_STEP_REFUSED;
    if (seconds <= 0) return FW_STEP_YIELD;
    return fw__sleep_arm(ending, kind, seconds, call);
}
