/// The easing curves. Each is written once, in its "in" form; "out" and "in-out" come from that.
#include <framewise/standard/tween.h>

#include <math.h>

#define PI 3.14159265358979323846

// `fw_easing` lists each of these curves in three forms: in, out, and in-out.
typedef enum curve { QUAD, CUBIC, QUART, QUINT, SINE, EXPO, CIRC, BACK, ELASTIC, BOUNCE } curve;
typedef enum form { IN, OUT, IN_OUT, FORMS } form;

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
    return exp2(10 * (t - 1)) * (t < 0.25 ? 4 * t : 1);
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
    case SINE: return 1 - cos(t * PI / 2);
    case EXPO: return growth(t);
    case CIRC: return 1 - sqrt(1 - t * t);
    case BACK: return t * t * ((overshoot + 1) * t - overshoot);
    case ELASTIC: return growth(t) * cos((t - 1) * 2 * PI / wavelength);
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
    if (easing == FW_EASE_LINEAR) return progress;

    curve shape = (curve)((easing - FW_EASE_IN_QUAD) / FORMS);
    switch ((easing - FW_EASE_IN_QUAD) % FORMS) {
    case IN: return ease_in(shape, progress, false);
    case OUT: return 1 - ease_in(shape, 1 - progress, false);
    default:
        if (progress < 0.5) return ease_in(shape, 2 * progress, true) / 2;
        return 1 - ease_in(shape, 2 - 2 * progress, true) / 2;
    }
}
