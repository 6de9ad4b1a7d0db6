/// The easing curves. Each is written once, in its "in" form; "out" and "in-out" come from that.
/// They use only operations that IEEE 754 defines to the bit. libm's cosine and power differ
/// between systems, and would keep a game from playing the same on all.
#include <framewise/standard/tween.h>

#include <math.h>

#define PI 3.14159265358979323846
#define LN_2 0.69314718055994530942

// `fw_easing` lists each of these curves in three forms: in, out, and in-out.
typedef enum curve { QUAD, CUBIC, QUART, QUINT, SINE, EXPO, CIRC, BACK, ELASTIC, BOUNCE } curve;
typedef enum form { IN, OUT, IN_OUT, FORMS } form;

/// 1 / n!, from n = 0.
static const double inverse_factorials[] = {
    1.0,
    1.0,
    1.0 / 2,
    1.0 / 6,
    1.0 / 24,
    1.0 / 120,
    1.0 / 720,
    1.0 / 5040,
    1.0 / 40320,
    1.0 / 362880,
    1.0 / 3628800,
    1.0 / 39916800,
    1.0 / 479001600,
    1.0 / 6227020800,
    1.0 / 87178291200,
    1.0 / 1307674368000,
    1.0 / 20922789888000,
    1.0 / 355687428096000,
    1.0 / 6402373705728000,
};

/// A Taylor series in `x`, of every `step`th of those coefficients up to the one at `last`.
static double taylor_series(double x, int last, int step) {
    double sum = 0;
    for (int n = last; n >= 0; n -= step) sum = sum * x + inverse_factorials[n];
    return sum;
}

/// The cosine of a small number of half turns, which is not negative. It is right to 1e-14.
static double cosine_of_half_turns(double halves) {
    int nearest = (int)(halves + 0.5);
    double angle = (halves - nearest) * PI;
    return taylor_series(-angle * angle, 18, 2) * (nearest % 2 ? -1 : 1);
}

/// A half to a power from 0 to 10.
static double power_of_half(double exponent) {
    int nearest = (int)(exponent + 0.5);
    return taylor_series((nearest - exponent) * LN_2, 12, 1) / (1 << nearest);
}

/// A ball that is dropped, and bounces three times, each a quarter as high as the last.
static double falling_ball(double t) {
    double x = t * 2.75;
    if (x < 1) return x * x;
    if (x < 2) return (x - 1.5) * (x - 1.5) + 0.75;
    if (x < 2.5) return (x - 2.25) * (x - 2.25) + 0.9375;
    return (x - 2.625) * (x - 2.625) + 0.984375;
}

/// Doubles ten times on its way to 1. It would begin at 1/1024, so its first quarter is faded in.
static double growth(double t) {
    return power_of_half(10 * (1 - t)) * (t < 0.25 ? 4 * t : 1);
}

/// The "in" form. By convention, back and elastic swing wider when they are half of an in-out.
static double ease_in(curve shape, double t, bool is_half) {
    double overshoot = is_half ? 1.70158 * 1.525 : 1.70158;
    double wavelength = is_half ? 0.45 : 0.3;
    switch (shape) {
    case QUAD: return t * t;
    case CUBIC: return t * t * t;
    case QUART: return t * t * t * t;
    case QUINT: return t * t * t * t * t;
    case SINE: return 1 - cosine_of_half_turns(t / 2);
    case EXPO: return growth(t);
    case CIRC: return 1 - sqrt(1 - t * t);
    case BACK: return t * t * ((overshoot + 1) * t - overshoot);
    case ELASTIC: return growth(t) * cosine_of_half_turns((1 - t) * 2 / wavelength);
    default: return 1 - falling_ball(1 - t);
    }
}

double fw_ease(fw_easing easing, double progress) {
    if ((unsigned)easing > FW_EASE_IN_OUT_BOUNCE) {
        fw_misuse(__func__, "%d is not an easing", (int)easing);
        easing = FW_EASE_LINEAR;
    }
    if (progress <= 0) return 0;
    if (progress >= 1) return 1;
    if (easing == FW_EASE_LINEAR || isnan(progress)) return progress;

    curve shape = (curve)((easing - FW_EASE_IN_QUAD) / FORMS);
    switch ((easing - FW_EASE_IN_QUAD) % FORMS) {
    case IN: return ease_in(shape, progress, false);
    case OUT: return 1 - ease_in(shape, 1 - progress, false);
    default:
        if (progress < 0.5) return ease_in(shape, 2 * progress, true) / 2;
        return 1 - ease_in(shape, 2 - 2 * progress, true) / 2;
    }
}
