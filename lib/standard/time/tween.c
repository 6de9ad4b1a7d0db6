/// Tweens. A tween is a value worked out from its scope's clock, so it has no state to advance. The
/// wait for one is polled, and writes the value in each update.
#include "../support/arm.h"
#include "scope_table.h"

#include <framewise/standard/tween.h>

#include <math.h>

static bool is_sound(double seconds, fw_easing easing, const char *call) {
    return require(!isnan(seconds), call, "the duration is NaN") &&
           require((unsigned)easing <= FW_EASE_IN_OUT_BOUNCE, call, "there is no such easing");
}

static fw_tween begin_now(double from, double to, double seconds, fw_easing easing) {
    fw_sum now = fw__current_reading(fw_runner_active(), FW_CLOCK_SCALED).now;
    return (fw_tween){now, from, to, seconds, easing};
}

static bool sample_at(const fw_tween *tween, fw_sum now, double *value) {
    double passed = fw_sum_difference(now, tween->start_);
    if (passed >= tween->seconds_ - FW_CLOCK_SLACK) {
        *value = tween->to_;
        return true;
    }
    double eased = fw_ease(tween->easing_, passed / tween->seconds_);
    *value = tween->from_ + (tween->to_ - tween->from_) * eased;
    return false;
}

fw_tween fw_tween_make(double from, double to, double seconds, fw_easing easing) {
    if (fw_runner_require(__func__) && is_sound(seconds, easing, __func__)) {
        return begin_now(from, to, seconds, easing);
    }
    return (fw_tween){.from_ = from, .to_ = from};
}

bool fw_tween_sample(const fw_tween *tween, double *value) {
    fw_runner *runner = fw_runner_require(__func__);
    return !runner || sample_at(tween, fw__current_reading(runner, FW_CLOCK_SCALED).now, value);
}

/// With a value to move it lasts to the end of the tween, and with none for one update.
typedef struct tween_wait {
    fw_tween tween;
    fw_clock *clock;
    float *as_float;
    double *as_double;
} tween_wait;

static void describe_tween(const void *state, char *text, size_t size) {
    const tween_wait *wait = state;
    double passed = fw_sum_difference(fw__clock_read(wait->clock)->now, wait->tween.start_);
    fw__describe_seconds(text, size, "tween: ", passed, wait->tween.seconds_);
}

// This runs on the runner's stack, so a body is switched to only once, when its tween has ended.
static fw_status move_value(void *state) {
    const tween_wait *wait = state;
    if (!wait->as_float && !wait->as_double) return FW_OK;
    double value;
    bool ended = sample_at(&wait->tween, fw__clock_read(wait->clock)->now, &value);
    if (wait->as_float) *wait->as_float = (float)value;
    if (wait->as_double) *wait->as_double = value;
    return ended ? FW_OK : FW_PENDING;
}

static const fw_wait_type tween_type = {
    .describe = describe_tween,
    .finish = move_value,
    .polled = true,
};

static fw_step arm_tween(tween_wait wanted, const char *call) {
    wanted.clock = fw__current_clock(fw_runner_active(), FW_CLOCK_SCALED);
    if (!wanted.clock) return out_of_memory(call);
    tween_wait *wait = fw_wait_begin(&tween_type, sizeof *wait);
    if (!wait) return FW_STEP_FAILED;
    *wait = wanted;
    return FW_STEP_WAITING;
}

/// A value of either type, and where it is to go.
typedef struct motion {
    float *as_float;
    double *as_double;
    double to, seconds;
    fw_easing easing;
    bool begun;
} motion;

static fw_step arm_motion(const motion *move, const char *call) {
    if (!require(move->as_float || move->as_double, call, "the value to move is NULL") ||
        !is_sound(move->seconds, move->easing, call)) {
        return FW_STEP_REFUSED;
    }
    double from = move->as_float ? (double)*move->as_float : *move->as_double;
    fw_tween tween = begin_now(from, move->to, move->seconds, move->easing);
    return arm_tween((tween_wait){tween, NULL, move->as_float, move->as_double}, call);
}

void fw_tween_float(float *value, float to, double seconds, fw_easing easing) {
    motion move = {.as_float = value, .to = (double)to, .seconds = seconds, .easing = easing};
    WAIT(arm_motion(&move, __func__));
}

void fw_tween_double(double *value, double to, double seconds, fw_easing easing) {
    motion move = {.as_double = value, .to = to, .seconds = seconds, .easing = easing};
    WAIT(arm_motion(&move, __func__));
}

static fw_step step_motion(void *state) {
    motion *move = state;
    if (move->begun) return FW_STEP_DONE;
    move->begun = true;
    return arm_motion(move, "fw_tween_task");
}

fw_task fw_tween_task(float *value, float to, double seconds, fw_easing easing) {
    motion move = {.as_float = value, .to = (double)to, .seconds = seconds, .easing = easing};
    return fw_named(fw_task_step(step_motion, &move, sizeof move), "tween");
}

fw_step fw_step_tween(const fw_tween *tween) {
    return STEP(arm_tween((tween_wait){.tween = *tween}, __func__));
}
