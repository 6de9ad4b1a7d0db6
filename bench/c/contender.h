/// One way of doing a piece of work, to be timed beside others.
#ifndef BENCH_CONTENDER_H
#define BENCH_CONTENDER_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct contender {
    const char *name;
    /// Prepares `n` coroutines, each of which adds 1 to `*count` for each unit of work.
    void *(*set_up)(size_t n, uint64_t *count);
    /// Does one frame's work. Its time is divided by what it has counted.
    void (*run)(void *state);
    void (*tear_down)(void *state);
} contender;

/// Each list ends with an entry that has no name.
extern const contender yield_contenders[], gameplay_contenders[], cpp_contenders[],
    peer_contenders[], floors[];

enum { PEER_STACK_SIZE = 64 * 1024, BODY_KINDS = 8 };

#define FRAME_SECONDS (1.0 / 60)
#define TWEEN_SECONDS 60.0
#define RACE_SECONDS 5.0

/// How many children each awaiter awaits in a frame.
enum { AWAITS_PER_FRAME = 100 };

/// A fixed sequence of pseudo-random numbers.
static inline uint32_t next_random(uint64_t *state) {
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(*state >> 33);
}

/// From 0.05 to 1.05 seconds.
static inline double random_seconds(uint64_t *state) {
    return 0.05 + next_random(state) / 2147483648.0;
}

/// Runs the modes that are not contests. Returns the exit status.
int measure_memory(const char *kind, size_t n);
int measure_scaling(size_t n);

double now_ns(void);

#ifdef __cplusplus
}
#endif

#endif
