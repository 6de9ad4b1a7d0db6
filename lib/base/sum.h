/// `fw_sum_add` itself, inline for the clocks, which add several times for each timer.
#ifndef FW_SUM_H
#define FW_SUM_H

#include <framewise/core/runner.h>

/// `trunc`, which would bring in libm. From 2^52 on, every double is an integer.
static inline double whole_part(double value) {
    return value > -0x1p52 && value < 0x1p52 ? (double)(int64_t)value : value;
}

static inline fw_sum sum_add(fw_sum sum, double term) {
    double whole = whole_part(term);
    sum.whole += whole;
    sum.fraction += term - whole;
    if (sum.fraction < 0) {
        sum.fraction += 1;
        sum.whole -= 1;
    }
    // Not an `else`: a tiny negative fraction has just been rounded to 1.
    if (sum.fraction >= 1) {
        sum.fraction -= 1;
        sum.whole += 1;
    }
    return sum;
}

#endif
