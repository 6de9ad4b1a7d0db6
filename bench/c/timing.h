/// What the benchmarks that are programs of their own share.
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include <stdlib.h>
#include <time.h>

/// Processor time, for work that is long enough to be interrupted.
static inline double cpu_microseconds(void) {
    return (double)clock() * 1e6 / CLOCKS_PER_SEC;
}

static inline int compare_times(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

/// It sorts them.
static inline double median_of(double *times, size_t count) {
    qsort(times, count, sizeof *times, compare_times);
    return times[count / 2];
}

#endif
