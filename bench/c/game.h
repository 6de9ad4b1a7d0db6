/// What Framewise's own contenders share: a runner with every option at its default.
#ifndef BENCH_GAME_H
#define BENCH_GAME_H

#include "contender.h"

#include <framewise/framewise.h>

#include <stdlib.h>

enum { SLEEPERS = 100000 };

typedef struct game {
    fw_runner *runner;
    size_t n;
    uint64_t *count;
} game;

static inline game *new_game(size_t n, uint64_t *count) {
    game *made = malloc(sizeof *made);
    if (!made) abort();
    made->runner = fw_runner_create(NULL);
    made->n = n;
    made->count = count;
    return made;
}

static inline game *game_of(size_t n, uint64_t *count, fw_task task) {
    game *made = new_game(n, count);
    for (size_t i = 0; i < n; i++) fw_start(task);
    return made;
}

static inline void update(void *state) {
    fw_runner_update(((game *)state)->runner, FRAME_SECONDS);
}

static inline void end_game(void *state) {
    fw_runner_destroy(((game *)state)->runner);
    free(state);
}

#endif
