// What a checkpoint costs. `node bench/rewind.mjs` builds and runs it. Each entity has a scope, and
// a body that sleeps, tweens and races, each for a random time. In every frame the game is saved,
// restored and updated, and a block of the checkpoint's size is copied. The medians are printed.
#include "timing.h"

#include <framewise/framewise.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WARMING_FRAMES = 600, FRAMES = 201 };
typedef enum timed { SAVE, RESTORE, COPY, TIMED } timed;

typedef struct entity {
    fw_scope scope;
    float x;
    uint32_t random;
} entity;

static double some_seconds(entity *self) {
    self->random = self->random * 1664525 + 1013904223;
    return 0.25 + (self->random >> 16) / 65536.0;
}

static FW_COROUTINE(live, (entity *, self)) {
    for (;;) {
        fw_wait_seconds(some_seconds(self));
        fw_tween_float(&self->x, 100, some_seconds(self), FW_EASE_OUT_QUAD);
        FW_RACE(fw_tween_task(&self->x, 0, some_seconds(self), FW_EASE_LINEAR),
                fw_delay(some_seconds(self)));
    }
}

static size_t allocations;

static void *count_and_allocate(void *user, size_t size) {
    (void)user;
    allocations++;
    return malloc(size);
}

static void give_back(void *user, void *block, size_t size) {
    (void)user, (void)size;
    free(block);
}

static fw_runner *make_game(int count) {
    fw_runner *runner = fw_runner_create_rewindable(
        &(fw_runner_options){.allocator = {count_and_allocate, give_back, NULL}});
    entity *entities = runner ? fw_state_alloc(runner, (size_t)count * sizeof *entities) : NULL;
    if (!entities) exit(1);
    for (int i = 0; i < count; i++) {
        entities[i] = (entity){fw_scope_create(FW_ROOT_SCOPE), 0, (uint32_t)i * 2654435761U};
        if (!fw_scope_start(entities[i].scope, live(&entities[i])).id) exit(1);
    }
    return runner;
}

static void measure(int count) {
    static void *(*volatile copy)(void *, const void *, size_t) = memcpy;
    static double times[TIMED][FRAMES];
    fw_runner *runner = make_game(count);
    fw_checkpoint *saved = fw_checkpoint_create(runner);
    size_t largest = 0, allocated = 0;
    for (int frame = 0; frame < WARMING_FRAMES; frame++) {
        fw_runner_update(runner, 1.0 / 60);
        if (!fw_checkpoint_save(saved, runner)) exit(1);
        if (fw_checkpoint_size(saved) > largest) largest = fw_checkpoint_size(saved);
    }
    char *from = memset(malloc(2 * largest), 1, 2 * largest);
    char *to = memset(malloc(2 * largest), 2, 2 * largest);

    for (int frame = 0; frame < FRAMES; frame++) {
        size_t before = allocations;
        double began = cpu_microseconds();
        if (!fw_checkpoint_save(saved, runner)) exit(1);
        times[SAVE][frame] = cpu_microseconds() - began;
        allocated += allocations - before;
        fw_runner_update(runner, 1.0 / 60);

        before = allocations;
        began = cpu_microseconds();
        fw_checkpoint_restore(saved, runner);
        times[RESTORE][frame] = cpu_microseconds() - began;
        allocated += allocations - before;
        fw_runner_update(runner, 1.0 / 60);

        began = cpu_microseconds();
        copy(to, from, fw_checkpoint_size(saved));
        times[COPY][frame] = cpu_microseconds() - began;
        if (fw_checkpoint_size(saved) > largest) largest = fw_checkpoint_size(saved);
    }

    double median[TIMED];
    for (timed each = SAVE; each < TIMED; each++) median[each] = median_of(times[each], FRAMES);
    printf("| %d | %.2f | %.0f | %.0f (%.2f×) | %.0f (%.2f×) | %zu |\n", count,
           (double)largest / 1e6, median[COPY], median[SAVE], median[SAVE] / median[COPY],
           median[RESTORE], median[RESTORE] / median[COPY], allocated);
    free(from);
    free(to);
    fw_checkpoint_destroy(saved);
    fw_runner_destroy(runner);
}

int main(void) {
    puts("| Entities | Largest checkpoint, MB | `memcpy`, µs | Save, µs | Restore, µs | "
         "Allocations |");
    puts("|---:|---:|---:|---:|---:|---:|");
    measure(1000);
    measure(10000);
    return 0;
}
