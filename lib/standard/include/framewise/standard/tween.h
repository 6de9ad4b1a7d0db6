/// Tweens: values that move over time on the caller's clock, and land exactly on their end.
#ifndef FRAMEWISE_STANDARD_TWEEN_H
#define FRAMEWISE_STANDARD_TWEEN_H

#include <framewise/core.h>

FW_BEGIN_API_

/// The standard curves. `EXPO` and `ELASTIC` are faded over their flattest quarter, so that they do
/// not jump at either end.
// clang-format off
typedef enum fw_easing {
    FW_EASE_LINEAR = 0,
    FW_EASE_IN_QUAD,    FW_EASE_OUT_QUAD,    FW_EASE_IN_OUT_QUAD,
    FW_EASE_IN_CUBIC,   FW_EASE_OUT_CUBIC,   FW_EASE_IN_OUT_CUBIC,
    FW_EASE_IN_QUART,   FW_EASE_OUT_QUART,   FW_EASE_IN_OUT_QUART,
    FW_EASE_IN_QUINT,   FW_EASE_OUT_QUINT,   FW_EASE_IN_OUT_QUINT,
    FW_EASE_IN_SINE,    FW_EASE_OUT_SINE,    FW_EASE_IN_OUT_SINE,
    FW_EASE_IN_EXPO,    FW_EASE_OUT_EXPO,    FW_EASE_IN_OUT_EXPO,
    FW_EASE_IN_CIRC,    FW_EASE_OUT_CIRC,    FW_EASE_IN_OUT_CIRC,
    FW_EASE_IN_BACK,    FW_EASE_OUT_BACK,    FW_EASE_IN_OUT_BACK,
    FW_EASE_IN_ELASTIC, FW_EASE_OUT_ELASTIC, FW_EASE_IN_OUT_ELASTIC,
    FW_EASE_IN_BOUNCE,  FW_EASE_OUT_BOUNCE,  FW_EASE_IN_OUT_BOUNCE,
} fw_easing;
// clang-format on

/// The curve at `progress`: exactly 0 up to 0, and exactly 1 from 1 on.
double fw_ease(fw_easing easing, double progress);

/// A curve of your own. It is given the progress, from 0 to 1, and returns how far the value is on
/// its way. The tween ends on `curve(1)`, so a curve may come back to 0. It must only compute.
typedef double fw_curve(double progress);

/// What the `_with` calls accept. A field left at zero takes its default.
typedef struct fw_tween_options {
    fw_curve *curve; ///< Used in place of `easing`.
    fw_easing easing;
    bool unscaled; ///< Runs on unscaled time, for a menu that moves during slow motion.
} fw_tween_options;

/// Moves `*value` from what it is now to `to`, and returns when `fw_wait_seconds(seconds)` would.
/// The value is written once in each update, and at the end. A stop or a pause leaves it as it is.
/// The newest tween of a value wins, and an older one runs on without it.
void fw_tween_float(float *value, float to, double seconds, fw_easing easing);
void fw_tween_double(double *value, double to, double seconds, fw_easing easing);

/// Those tweens as stackless tasks, to run beside others. They read `*value` when they first run,
/// and it must outlast them.
FW_MUST_USE_ fw_task fw_tween_task(float *value, float to, double seconds, fw_easing easing);
FW_MUST_USE_ fw_task fw_tween_double_task(double *value, double to, double seconds,
                                          fw_easing easing);

/// The tweens of a float or a double, on unscaled time.
void fw_tween_float_unscaled(float *value, float to, double seconds, fw_easing easing);
void fw_tween_double_unscaled(double *value, double to, double seconds, fw_easing easing);
FW_MUST_USE_ fw_task fw_tween_task_unscaled(float *value, float to, double seconds,
                                            fw_easing easing);
FW_MUST_USE_ fw_task fw_tween_double_task_unscaled(double *value, double to, double seconds,
                                                   fw_easing easing);

/// The tweens of a float or a double, with options such as a curve of your own.
void fw_tween_float_with(float *value, float to, double seconds, fw_tween_options options);
void fw_tween_double_with(double *value, double to, double seconds, fw_tween_options options);
FW_MUST_USE_ fw_task fw_tween_task_with(float *value, float to, double seconds,
                                        fw_tween_options options);
FW_MUST_USE_ fw_task fw_tween_double_task_with(double *value, double to, double seconds,
                                               fw_tween_options options);

/// A tween that its user samples, for steps and for values of other types. Its fields are private.
typedef struct fw_tween {
    fw_sum start_;
    double from_, to_, seconds_;
    fw_tween_options options_;
    uint64_t age_;
    void *target_;
    size_t size_;
} fw_tween;

/// Makes a tween that begins now.
fw_tween fw_tween_make(double from, double to, double seconds, fw_easing easing);
fw_tween fw_tween_make_unscaled(double from, double to, double seconds, fw_easing easing);
fw_tween fw_tween_make_with(double from, double to, double seconds, fw_tween_options options);

/// Writes the present value, and returns whether the tween has ended. Call it in the scope that
/// made the tween.
bool fw_tween_sample(const fw_tween *tween, double *value);

/// Waits until it is time to sample again: for the end of this update or the next, or for the end
/// of the tween if that comes first. The tween must outlast the wait, since a pause moves it on.
fw_step fw_step_tween(fw_tween *tween);

/// Takes a tween's value. `has_ended` is true the last time, at the tween's own deadline. It may do
/// what a hook may, and returns false to end the wait early.
typedef bool fw_tween_writer(void *user, double value, bool has_ended);

/// Waits for the end of a tween, and calls `write` wherever `fw_tween_float` would write its value.
/// For the task, `*tween` must last until it has first run.
void fw_tween_each(const fw_tween *tween, fw_tween_writer *write, void *user);
fw_step fw_step_tween_each(const fw_tween *tween, fw_tween_writer *write, void *user);
FW_MUST_USE_ fw_task fw_tween_each_task(const fw_tween *tween, fw_tween_writer *write, void *user);

/// Says that the tween's writer moves the `size` bytes at `value`, so that the newest tween of them
/// wins. An older one lets go of them here. Read the start value after this call, and then wait.
void fw_tween_take_over(fw_tween *tween, void *value, size_t size);

FW_END_API_

#endif
