/// Tweens: values that move over time on the caller's clock, and land exactly on their end.
#ifndef FRAMEWISE_STANDARD_TWEEN_H
#define FRAMEWISE_STANDARD_TWEEN_H

#include <framewise/core.h>

FW_BEGIN_API_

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

/// Moves `*value` from what it is now to `to`, writing it once per update. It returns in the same
/// update as `fw_wait_seconds(seconds)` would. In exact time a tween that is stopped at a deadline
/// first writes its value for that moment, so stop it before you free `*value`.
void fw_tween_float(float *value, float to, double seconds, fw_easing easing);
void fw_tween_double(double *value, double to, double seconds, fw_easing easing);

/// `fw_tween_float` as a stackless task, to run beside others. It reads `*value` when it first
/// runs.
fw_task fw_tween_task(float *value, float to, double seconds, fw_easing easing);

/// The same three on unscaled time, for a menu that moves during slow motion.
void fw_tween_float_unscaled(float *value, float to, double seconds, fw_easing easing);
void fw_tween_double_unscaled(double *value, double to, double seconds, fw_easing easing);
fw_task fw_tween_task_unscaled(float *value, float to, double seconds, fw_easing easing);

/// A tween that its user samples, for steps and for values of other types. Its fields are private.
typedef struct fw_tween {
    fw_sum start_;
    double from_, to_, seconds_;
    uint64_t age_;
    fw_easing easing_;
    bool unscaled_;
} fw_tween;

/// A tween that begins now.
fw_tween fw_tween_make(double from, double to, double seconds, fw_easing easing);
fw_tween fw_tween_make_unscaled(double from, double to, double seconds, fw_easing easing);

/// Writes the present value, and returns whether the tween has ended. Call it in the scope that
/// made the tween.
bool fw_tween_sample(const fw_tween *tween, double *value);

/// Waits for the next update, telling inspection how far the tween has come. In exact time it waits
/// for the end of this update or the next, or for the end of the tween if that comes first.
fw_step fw_step_tween(const fw_tween *tween);

/// Takes a tween's value. `has_ended` is true the last time, when the value is exactly its end. It
/// may do what a hook may, and returns false to end the wait early.
typedef bool fw_tween_writer(void *user, double value, bool has_ended);

/// Waits for the end of a tween, and calls `write` wherever `fw_tween_float` would write its value.
void fw_tween_each(const fw_tween *tween, fw_tween_writer *write, void *user);
fw_step fw_step_tween_each(const fw_tween *tween, fw_tween_writer *write, void *user);

FW_END_API_

#endif
