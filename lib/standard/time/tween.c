/// Tweens. A tween is a value worked out from its scope's clock, so it has no state to advance. The
/// wait for one is polled, and writes the value in each update. In exact time it has a timer too,
/// so that it ends at its own deadline.
#include "../support/arm.h"
#include "scope_table.h"

#include <framewise/standard/tween.h>

#include <math.h>

// Sampling

static bool is_sound(double seconds, fw_easing easing, const char *call) {
    return require(!isnan(seconds), call, "the duration is NaN") &&
           require((unsigned)easing <= FW_EASE_IN_OUT_BOUNCE, call, "there is no such easing");
}

static fw_clock_kind kind_of(bool unscaled) {
    return unscaled ? FW_CLOCK_UNSCALED : FW_CLOCK_SCALED;
}

/// Its age is fixed here, so that how it ties does not depend on how often it is waited for.
static fw_tween begin_now(double from, double to, double seconds, fw_easing easing, bool unscaled) {
    fw_runner *runner = fw_runner_active();
    fw_scope_record *scope = fw__current_scope(runner);
    uint64_t age = scope ? fw__timer_age(scope->clocks) : 0;
    return (fw_tween){
        fw__current_time(runner, kind_of(unscaled)), from, to, seconds, age, easing, unscaled};
}

static inline double value_at(const fw_tween *tween, double eased) {
    return tween->from_ + (tween->to_ - tween->from_) * eased;
}

static inline bool sample_at(const fw_tween *tween, fw_sum now, double slack, double *value) {
    double passed = fw_sum_difference(now, tween->start_);
    if (passed >= tween->seconds_ - slack) {
        *value = tween->to_;
        return true;
    }
    double eased = passed / tween->seconds_;
    if (tween->easing_ != FW_EASE_LINEAR || eased < 0) eased = fw_ease(tween->easing_, eased);
    *value = value_at(tween, eased);
    return false;
}

static inline bool sample_on(const fw_tween *tween, fw_clock *clock, double *value) {
    double slack = clock->tree->is_exact ? FW_CLOCK_TIE : FW_CLOCK_SLACK;
    return sample_at(tween, fw__clock_read(clock)->now, slack, value);
}

static fw_tween make(double from, double to, double seconds, fw_easing easing, bool unscaled,
                     const char *call) {
    if (fw_runner_require(call) && is_sound(seconds, easing, call)) {
        return begin_now(from, to, seconds, easing, unscaled);
    }
    return (fw_tween){.from_ = from, .to_ = from};
}

fw_tween fw_tween_make(double from, double to, double seconds, fw_easing easing) {
    return make(from, to, seconds, easing, false, __func__);
}

fw_tween fw_tween_make_unscaled(double from, double to, double seconds, fw_easing easing) {
    return make(from, to, seconds, easing, true, __func__);
}

bool fw_tween_sample(const fw_tween *tween, double *value) {
    fw_runner *runner = fw_runner_require(__func__);
    if (!runner) return true;
    fw_scope_record *scope = fw__current_scope(runner);
    if (!scope) return sample_at(tween, fw_runner_elapsed(runner), FW_CLOCK_SLACK, value);
    return sample_on(tween, &scope->clocks[kind_of(tween->unscaled_)], value);
}

// The wait

/// With a writer it lasts to the end of the tween, and with none for one update.
typedef struct tween_wait {
    fw_tween tween;
    fw_clock *clock;
    fw_tween_writer *write; ///< Cleared after its last call.
    void *user;
} tween_wait;

static void describe_tween(const void *state, char *text, size_t size) {
    const tween_wait *wait = state;
    double passed = fw_sum_difference(fw__clock_read(wait->clock)->now, wait->tween.start_);
    fw__describe_seconds(text, size, "tween: ", passed, wait->tween.seconds_);
}

// This runs on the runner's stack, so a body is switched to only once, when its tween has ended.
static fw_status move_value(void *state) {
    tween_wait *wait = state;
    if (!wait->write) return FW_OK;
    double value;
    bool ended = sample_on(&wait->tween, wait->clock, &value);
    if (wait->write(wait->user, value, ended) && !ended) return FW_PENDING;
    wait->write = NULL;
    return FW_OK;
}

static bool write_float(void *to, double value, bool has_ended) {
    (void)has_ended;
    *(float *)to = (float)value;
    return true;
}

static bool write_double(void *to, double value, bool has_ended) {
    (void)has_ended;
    *(double *)to = value;
    return true;
}

// The scheduler runs the tests of all that are due in one loop, which is faster than their turns.
static bool move_by_writer(void *state) {
    return move_value(state) == FW_OK;
}

/// For the commonest tween. Writing its last value twice does no harm.
static OUT_OF_LINE bool move_float(void *state) {
    tween_wait *wait = state;
    double value;
    bool ended = sample_on(&wait->tween, wait->clock, &value);
    write_float(wait->user, value, ended);
    return ended;
}

/// Likewise, with no call for a linear tween that is under way on a clock that has been read.
static bool move_float_evenly(void *state) {
    const tween_wait *wait = state;
    const fw_tween *tween = &wait->tween;
    double passed = fw_sum_difference(wait->clock->now, tween->start_);
    if (RARELY(!fw__clock_is_read(wait->clock)) || RARELY(passed < 0) ||
        RARELY(passed >= tween->seconds_ - FW_CLOCK_SLACK)) {
        return move_float(state);
    }
    write_float(wait->user, value_at(tween, passed / tween->seconds_), false);
    return false;
}

static const fw_wait_type tween_type = {
    .describe = describe_tween,
    .finish = move_value,
    .polled = true,
};

// The wait in exact time

typedef struct exact_wait {
    tween_wait common; ///< First, so that the callbacks above serve this too.
    fw_timer timer;
    fw_poll_request first_poll;
    bool stopped_by_writer; ///< Then it has been given its last value.
} exact_wait;

static bool start_exact_timer(exact_wait *wait) {
    const fw_tween *tween = &wait->common.tween;
    fw_sum deadline = fw__moment_after(tween->start_, tween->seconds_);
    return fw__timer_start(&wait->timer, wait->common.clock, deadline, tween->age_, wait);
}

static fw_status finish_exactly(void *state) {
    exact_wait *wait = state;
    fw_status status = move_value(state);
    wait->stopped_by_writer = !fw_is_running(fw_self());
    // On a fast clock, a tie may wake it a little short of its end. Should there be no memory
    // for the timer, a poll ends it.
    if (status == FW_PENDING && !wait->stopped_by_writer && !fw__timer_is_queued(&wait->timer))
        start_exact_timer(wait);
    return status;
}

/// A scope that was paused in the middle of the update shows the value for that moment.
static void show_paused_value(void *state) {
    if (fw__clock_pace(((tween_wait *)state)->clock) == 0) move_value(state);
}

static void dispose_exactly(void *state) {
    exact_wait *wait = state;
    fw__timer_cancel(&wait->timer);
    list_remove(&wait->first_poll.node);
    if (!wait->stopped_by_writer && fw__table_of(wait->common.clock)->stage == FW_STAGE_DEADLINE)
        move_value(state);
}

static const fw_wait_type exact_type = {
    .describe = describe_tween,
    .finish = finish_exactly,
    .held = show_paused_value,
    .dispose = dispose_exactly,
    .polled = true,
};

static fw_step arm_exactly(const tween_wait *wanted, const char *call) {
    exact_wait *wait = fw_wait_begin(&exact_type, sizeof *wait);
    if (!wait) return FW_STEP_FAILED;
    wait->common = *wanted;
    wait->first_poll.timer = &wait->timer;
    list_init(&wait->first_poll.node);
    if (!start_exact_timer(wait)) {
        wait->common.write = NULL;
        return out_of_memory(call);
    }
    fw_scope_table *table = fw__table_of(wanted->clock);
    if (table->stage != FW_STAGE_FRAME) list_append(&table->to_poll, &wait->first_poll.node);
    return FW_STEP_WAITING;
}

static fw_step arm_tween(tween_wait wanted, const char *call) {
    wanted.clock = fw__current_clock(fw_runner_active(), kind_of(wanted.tween.unscaled_));
    if (!wanted.clock) return out_of_memory(call);
    // One that takes no time, or has none left, waits for the next update in exact time too.
    double value;
    if (wanted.clock->tree->is_exact && !sample_on(&wanted.tween, wanted.clock, &value)) {
        return arm_exactly(&wanted, call);
    }
    tween_wait *wait = fw_wait_begin(&tween_type, sizeof *wait);
    if (!wait) return FW_STEP_FAILED;
    *wait = wanted;
    if (wanted.write == write_float) {
        bool is_linear = wanted.tween.easing_ == FW_EASE_LINEAR;
        fw_wait_set_test(wait, is_linear ? move_float_evenly : move_float, wait);
    } else if (wanted.write) {
        fw_wait_set_test(wait, move_by_writer, wait);
    }
    return FW_STEP_WAITING;
}

fw_step fw_step_tween(const fw_tween *tween) {
    return STEP(arm_tween((tween_wait){.tween = *tween}, __func__));
}

static fw_step arm_each(const fw_tween *tween, fw_tween_writer *write, void *user,
                        const char *call) {
    if (!require(tween && write, call, "the tween or its writer is NULL")) return FW_STEP_REFUSED;
    return arm_tween((tween_wait){*tween, NULL, write, user}, call);
}

void fw_tween_each(const fw_tween *tween, fw_tween_writer *write, void *user) {
    WAIT(arm_each(tween, write, user, __func__));
}

fw_step fw_step_tween_each(const fw_tween *tween, fw_tween_writer *write, void *user) {
    return STEP(arm_each(tween, write, user, __func__));
}

// Moving a value

/// A value of either type, and where it is to go.
typedef struct motion {
    float *as_float;
    double *as_double;
    double to, seconds;
    fw_easing easing;
    bool unscaled, begun;
} motion;

static fw_step arm_motion(const motion *move, const char *call) {
    if (!require(move->as_float || move->as_double, call, "the value to move is NULL") ||
        !is_sound(move->seconds, move->easing, call)) {
        return FW_STEP_REFUSED;
    }
    double from = move->as_float ? (double)*move->as_float : *move->as_double;
    fw_tween tween = begin_now(from, move->to, move->seconds, move->easing, move->unscaled);
    if (move->as_float) return arm_each(&tween, write_float, move->as_float, call);
    return arm_each(&tween, write_double, move->as_double, call);
}

void fw_tween_float(float *value, float to, double seconds, fw_easing easing) {
    WAIT(arm_motion(&(motion){value, NULL, (double)to, seconds, easing, false, false}, __func__));
}

void fw_tween_double(double *value, double to, double seconds, fw_easing easing) {
    WAIT(arm_motion(&(motion){NULL, value, to, seconds, easing, false, false}, __func__));
}

void fw_tween_float_unscaled(float *value, float to, double seconds, fw_easing easing) {
    WAIT(arm_motion(&(motion){value, NULL, (double)to, seconds, easing, true, false}, __func__));
}

void fw_tween_double_unscaled(double *value, double to, double seconds, fw_easing easing) {
    WAIT(arm_motion(&(motion){NULL, value, to, seconds, easing, true, false}, __func__));
}

static fw_step step_motion(void *state) {
    motion *move = state;
    if (move->begun) return FW_STEP_DONE;
    move->begun = true;
    fw_note_owners_wait();
    return arm_motion(move, move->unscaled ? "fw_tween_task_unscaled" : "fw_tween_task");
}

STEP_TEMPLATE(motion_template, "tween", step_motion, motion);

static fw_task motion_task(motion move) {
    return from_template(&motion_template, &move, sizeof move);
}

fw_task fw_tween_task(float *value, float to, double seconds, fw_easing easing) {
    return motion_task((motion){value, NULL, (double)to, seconds, easing, false, false});
}

fw_task fw_tween_task_unscaled(float *value, float to, double seconds, fw_easing easing) {
    return motion_task((motion){value, NULL, (double)to, seconds, easing, true, false});
}
