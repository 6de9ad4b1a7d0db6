/// Usage: bench N CONTENDER...   times the contenders in turns, and prints their samples
///                               (a path before them is a shared library with more `contenders`)
///        bench N --memory KIND  prints the resident bytes per coroutine
///        bench N --scaling      prints the time per coroutine of bulk operations
#define _POSIX_C_SOURCE 200809L // For clock_gettime.

#include "contender.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_CONTENDERS = 8, ROUNDS = 15, WARM_UP_FRAMES = 3, BATCH_WORK = 20000 };

static const double sample_ns = 30e6;

typedef struct entrant {
    const contender *how;
    void *state;
    uint64_t count;
    double samples[ROUNDS];
} entrant;

double now_ns(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

/// It ends with NULL, and has room for those that are loaded.
static const contender *lists[2 * MOST_CONTENDERS] = {
    yield_contenders,    peer_contenders,
#ifndef __EMSCRIPTEN__
    gameplay_contenders, cpp_contenders,  floors,
#endif
};

static bool load(const char *path) {
    void *library = dlopen(path, RTLD_NOW);
    const contender *more = library ? dlsym(library, "contenders") : NULL;
    if (!more) (void)fprintf(stderr, "%s\n", dlerror());
    const contender **end = lists;
    while (*end) end++;
    *end = more;
    return more != NULL;
}

static const contender *find(const char *name) {
    for (size_t i = 0; lists[i]; i++) {
        for (const contender *each = lists[i]; each->name; each++) {
            if (strcmp(each->name, name) == 0) return each;
        }
    }
    return NULL;
}

/// Nanoseconds per unit of work.
static double sample(entrant *one, size_t n) {
    // The others have had the caches since its last turn.
    for (int i = 0; i < WARM_UP_FRAMES; i++) one->how->run(one->state);
    uint64_t before = one->count;
    double began = now_ns();
    double elapsed = 0;
    while (elapsed < sample_ns) {
        for (size_t work = 0; work < BATCH_WORK; work += n) one->how->run(one->state);
        elapsed = now_ns() - began;
    }
    return elapsed / (double)(one->count - before);
}

static int hold_contest(size_t n, char **names, int count) {
    static entrant entrants[MOST_CONTENDERS];
    for (int i = 0; i < count; i++) {
        const contender *how = find(names[i]);
        if (!how) {
            (void)fprintf(stderr, "There is no contender \"%s\".\n", names[i]);
            return EXIT_FAILURE;
        }
        entrants[i].how = how;
        entrants[i].state = how->set_up(n, &entrants[i].count);
    }
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < count; i++) entrants[i].samples[round] = sample(&entrants[i], n);
    }
    for (int i = 0; i < count; i++) {
        printf("%s", names[i]);
        for (int round = 0; round < ROUNDS; round++) printf(" %.3f", entrants[i].samples[round]);
        printf("\n");
        entrants[i].how->tear_down(entrants[i].state);
    }
    return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    size_t n = argc > 2 ? strtoul(argv[1], NULL, 10) : 0;
    if (n == 0 || argc - 2 > MOST_CONTENDERS) {
        (void)fprintf(stderr, "Usage: bench N (CONTENDER... | --memory KIND | --scaling)\n");
        return EXIT_FAILURE;
    }
    if (argc == 4 && strcmp(argv[2], "--memory") == 0) return measure_memory(argv[3], n);
    if (strcmp(argv[2], "--scaling") == 0) return measure_scaling(n);
    int first = 2;
    for (; first < argc && strchr(argv[first], '/'); first++) {
        if (!load(argv[first])) return EXIT_FAILURE;
    }
    return hold_contest(n, argv + first, argc - first);
}
