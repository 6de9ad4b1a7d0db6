/// Sleeping for seconds or for frames: a wait that is only a timer, on a clock of the caller's
/// scope. It is among the combinators because a sleep may be the deadline of a race.
#include "../support/arm.h"
#include "../time/scopes.h"
#include "contest.h"

#include <framewise/standard/time.h>

#include <math.h>
#include <stdio.h>

typedef struct sleep_wait {
    fw_timer timer; ///< First, so that the state is its timer.
    double span;
    fw_clock_kind kind;
} sleep_wait;

static void describe_sleep(const void *state, char *text, size_t size) {
    static const char frames[] = "%.0f of %.0f frames", unscaled[] = "unscaled: ";
    const sleep_wait *wait = state;
    double passed = fw__timer_passed(&wait->timer);
    if (wait->kind == FW_CLOCK_FRAMES) {
        (void)snprintf(text, size, frames, passed < wait->span ? passed : wait->span, wait->span);
    } else {
        const char *prefix = wait->kind == FW_CLOCK_UNSCALED ? unscaled : "";
        fw__describe_seconds(text, size, prefix, passed, wait->span);
    }
}

static const fw_wait_type sleep_type = {
    .describe = describe_sleep, .dispose = fw__timer_cancel, .freeze = fw__freeze_timer_wait};

/// A *delay* is a coroutine that is nothing but a wait for seconds, so it ends when its time is up.
static const fw_wait_type delay_type = {.describe = describe_sleep,
                                        .finish = fw__contest_delay_ended,
                                        .dispose = fw__timer_cancel,
                                        .freeze = fw__freeze_timer_wait};

static fw_step arm_sleep(const fw_wait_type *type, fw_clock_kind kind, double span,
                         const char *call) {
    fw_scope_record *scope = fw__obtain_current_scope();
    if (!scope) return out_of_memory(call);
    sleep_wait *wait = fw_wait_begin(type, sizeof *wait);
    if (!wait) return FW_STEP_FAILED;
    wait->span = span;
    wait->kind = kind;
    fw_clock *clock = &scope->clocks[kind];
    bool started = fw__timer_start(&wait->timer, clock, fw__clock_now(clock), span,
                                   fw__timer_age(clock, FW_RANK_TIMER), wait);
    return started ? FW_STEP_WAITING : out_of_memory(call);
}

static inline fw_step arm_seconds(wait_call call, fw_clock_kind kind, double seconds) {
    if (!require(!isnan(seconds), call.name, "the duration is NaN")) return FW_STEP_REFUSED;
    if (seconds <= 0) return FW_STEP_YIELD;
    bool is_delay = call.from == FROM_TASK || (call.from == FROM_STEP && fw_current_form());
    return arm_sleep(is_delay ? &delay_type : &sleep_type, kind, seconds, call.name);
}

WAIT_STEP_AND_TASK(fw_wait_seconds, fw_step_seconds, fw_delay, "delay", (double, seconds)) {
    return arm_seconds(call, FW_CLOCK_SCALED, seconds);
}

double fw__plain_delay_seconds(const fw_task *task) {
    const fw_task *blank = &fw_delay_blank;
    if (task->step_ != blank->step_ || task->type_ != blank->type_ || task->name_ != blank->name_ ||
        task->user_ || task->result_size_ || task->eager_) {
        return 0;
    }
    double seconds;
    memcpy(&seconds, task->arguments_, sizeof seconds);
    return seconds;
}

WAIT_STEP_AND_TASK(fw_wait_seconds_unscaled, fw_step_seconds_unscaled, fw_delay_unscaled, "delay",
                   (double, seconds)) {
    return arm_seconds(call, FW_CLOCK_UNSCALED, seconds);
}

WAIT_STEP_AND_TASK(fw_wait_frames, fw_step_frames, fw_frames_task, "frames", (int64_t, count)) {
    if (!require(count >= 0, call.name, "the number of frames is negative")) return FW_STEP_REFUSED;
    if (count == 0) return fw_step_ready(FW_OK);
    if (count == 1) return FW_STEP_YIELD;
    return arm_sleep(&sleep_type, FW_CLOCK_FRAMES, (double)count, call.name);
}

fw_step fw_countdown_step_frame(void) {
    if (fw_step_ready(FW_OK) == FW_STEP_REFUSED) return FW_STEP_REFUSED;
    return arm_sleep(&sleep_type, FW_CLOCK_FRAMES, 1, __func__);
}
