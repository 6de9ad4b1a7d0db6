/// The public calls on tweens. A tween is a value worked out from its scope's clock, so it has no
/// state to advance. Its user may sample it, or wait for it while motion.c writes its value.
#include "../support/arm.h"
#include "motion.h"

#include <framewise/detail/standard.h>

#include <math.h>

// Making and sampling

static bool is_sound(double seconds, fw_tween_options options, const char *call) {
    return require(!isnan(seconds), call, "the duration is NaN") &&
           require((unsigned)options.easing <= FW_EASE_IN_OUT_BOUNCE, call,
                   "there is no such easing");
}

/// Timers with the same deadline ring oldest first. A tween gets its age here, so that its place in
/// that order does not depend on how often it is waited for.
static fw_tween begin_now(double from, double to, double seconds, fw_tween_options options) {
    fw_runner *runner = fw_runner_active();
    fw_scope_record *scope = fw__obtain_current_scope();
    fw_tween tween = {.from_ = from, .to_ = to, .seconds_ = seconds, .options_ = options};
    tween.start_ = fw__current_time(runner, fw__tween_clock(&tween));
    tween.age_ = scope ? fw__timer_age(scope->clocks, FW_RANK_TIMER) : FW_OLDEST_TIMER;
    return tween;
}

static fw_tween make(double from, double to, double seconds, fw_tween_options options,
                     const char *call) {
    if (fw_runner_require(call) && is_sound(seconds, options, call)) {
        return begin_now(from, to, seconds, options);
    }
    return (fw_tween){.from_ = from, .to_ = from};
}

static fw_tween_options eased_by(fw_easing easing, bool unscaled) {
    return (fw_tween_options){.easing = easing, .unscaled = unscaled};
}

fw_tween fw_tween_make(double from, double to, double seconds, fw_easing easing) {
    return make(from, to, seconds, eased_by(easing, false), __func__);
}

fw_tween fw_tween_make_unscaled(double from, double to, double seconds, fw_easing easing) {
    return make(from, to, seconds, eased_by(easing, true), __func__);
}

fw_tween fw_tween_make_with(double from, double to, double seconds, fw_tween_options options) {
    return make(from, to, seconds, options, __func__);
}

static double time_into(const fw_tween *tween, fw_runner *runner) {
    return fw_sum_difference(fw__current_time(runner, fw__tween_clock(tween)), tween->start_);
}

bool fw_tween_sample(const fw_tween *tween, double *value) {
    fw_runner *runner = fw_runner_require(__func__);
    if (!runner) return true;
    double passed = time_into(tween, runner);
    *value = fw__tween_value(tween, passed);
    return fw__tween_is_over(tween, passed);
}

// The wait between two samples

typedef struct sampling {
    fw_timer end, next_frame;
    fw_tween *tween;
    double seconds;
} sampling;

static void describe_sampling(const void *state, char *text, size_t size) {
    static const char prefix[] = "tween: ";
    const sampling *wait = state;
    fw__describe_seconds(text, size, prefix, fw__timer_passed(&wait->end), wait->seconds);
}

static void freeze_sampling(void *state, bool is_frozen) {
    sampling *wait = state;
    fw__timer_freeze(&wait->next_frame, is_frozen);
    if (fw__timer_freeze(&wait->end, is_frozen) && !is_frozen)
        wait->tween->start_ = wait->end.began;
}

static void dispose_sampling(void *state) {
    fw__timer_cancel(&((sampling *)state)->end);
    fw__timer_cancel(&((sampling *)state)->next_frame);
}

static fw_step arm_sampling(fw_tween *tween, const char *call) {
    static const fw_wait_type type = {
        .describe = describe_sampling, .dispose = dispose_sampling, .freeze = freeze_sampling};
    if (!require(tween != NULL, call, "the tween is NULL")) return FW_STEP_REFUSED;
    fw_runner *runner = fw_runner_active();
    if (fw__tween_is_over(tween, time_into(tween, runner))) return FW_STEP_YIELD;
    fw_scope_record *scope = fw__obtain_current_scope();
    if (!scope) return out_of_memory(call);
    sampling *wait = fw_wait_begin(&type, sizeof *wait);
    if (!wait) return FW_STEP_FAILED;
    wait->tween = tween;
    wait->seconds = tween->seconds_;
    fw_clock *frames = &scope->clocks[FW_CLOCK_FRAMES];
    // Before the end of this update, there is still its last value to sample.
    double count = frames->tree->passing ? 0 : 1;
    bool started =
        fw__timer_start(&wait->end, &scope->clocks[fw__tween_clock(tween)], tween->start_,
                        tween->seconds_, tween->age_, wait) &&
        fw__timer_start(&wait->next_frame, frames, fw__clock_now(frames), count, tween->age_, wait);
    return started ? FW_STEP_WAITING : out_of_memory(call);
}

fw_step fw_step_tween(fw_tween *tween) {
    return STEP(arm_sampling(tween, __func__));
}

// Waiting with a writer

void fw_tween_take_over(fw_tween *tween, void *value, size_t size) {
    fw_runner *runner = fw_runner_require(__func__);
    if (!runner || !require(tween && value, __func__, "the tween or the value is NULL")) return;
    tween->target_ = value;
    tween->size_ = size;
    // A coroutine that has stopped itself cannot wait, and so must not take the value over.
    if (fw_self().id && !fw_is_running(fw_self())) return;
    const fw_scope_record *scope = fw__current_scope(runner);
    if (scope) fw__motion_release_target(scope->table, value, size);
}

WAIT_STEP_AND_TASK(fw_tween_each, fw_step_tween_each, fw_tween_each_task, "tween",
                   (const fw_tween *, tween), (fw_tween_writer *, write), (void *, user)) {
    if (!require(tween && write, call.name, "the tween or its writer is NULL")) {
        return FW_STEP_REFUSED;
    }
    return fw__motion_arm(fw__obtain_current_scope(), tween, write, user, call.name);
}

// Moving a float or a double

static fw_step arm_number(const char *call, void *value, size_t size, double to, double seconds,
                          fw_tween_options options) {
    if (!require(value != NULL, call, "the value to move is NULL") ||
        !is_sound(seconds, options, call)) {
        return FW_STEP_REFUSED;
    }
    fw_tween tween = begin_now(0, to, seconds, options);
    fw_tween_take_over(&tween, value, size);
    tween.from_ = size == sizeof(float) ? (double)*(float *)value : *(double *)value;
    return fw__motion_arm(fw__obtain_current_scope(), &tween, NULL, NULL, call);
}

fw_step fw_step_tween_number(void *value, size_t size, double to, double seconds,
                             fw_tween_options options) {
    return STEP(arm_number("fw::tween", value, size, to, seconds, options));
}

WAIT_AND_TASK(fw_tween_float, fw_tween_task, "tween", (float *, value), (float, to),
              (double, seconds), (fw_easing, easing)) {
    return arm_number(call.name, value, sizeof *value, to, seconds, eased_by(easing, false));
}

WAIT_AND_TASK(fw_tween_float_unscaled, fw_tween_task_unscaled, "tween", (float *, value),
              (float, to), (double, seconds), (fw_easing, easing)) {
    return arm_number(call.name, value, sizeof *value, to, seconds, eased_by(easing, true));
}

WAIT_AND_TASK(fw_tween_float_with, fw_tween_task_with, "tween", (float *, value), (float, to),
              (double, seconds), (fw_tween_options, options)) {
    return arm_number(call.name, value, sizeof *value, to, seconds, options);
}

WAIT_AND_TASK(fw_tween_double, fw_tween_double_task, "tween", (double *, value), (double, to),
              (double, seconds), (fw_easing, easing)) {
    return arm_number(call.name, value, sizeof *value, to, seconds, eased_by(easing, false));
}

WAIT_AND_TASK(fw_tween_double_unscaled, fw_tween_double_task_unscaled, "tween", (double *, value),
              (double, to), (double, seconds), (fw_easing, easing)) {
    return arm_number(call.name, value, sizeof *value, to, seconds, eased_by(easing, true));
}

WAIT_AND_TASK(fw_tween_double_with, fw_tween_double_task_with, "tween", (double *, value),
              (double, to), (double, seconds), (fw_tween_options, options)) {
    return arm_number(call.name, value, sizeof *value, to, seconds, options);
}
