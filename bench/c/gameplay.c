/// Framewise's contenders for the waits that gameplay is made of, through its public interface.
/// floors.cpp does the same work by hand.
#include "game.h"

static FW_COROUTINE(random_sleeper, (uint64_t *, count), (uint64_t, seed)) {
    for (;;) {
        fw_wait_seconds(random_seconds(&seed));
        ++*count;
    }
}

static void *random_sleepers(size_t n, uint64_t *count) {
    game *made = new_game(n, count);
    for (size_t i = 0; i < n; i++) fw_start(random_sleeper(count, i));
    return made;
}

static FW_COROUTINE_OF(unsigned, one) {
    return 1;
}

static FW_COROUTINE(awaiter, (uint64_t *, count)) {
    for (;;) {
        for (int i = 0; i < AWAITS_PER_FRAME; i++) *count += FW_AWAIT(unsigned, one());
        fw_yield();
    }
}

static void *awaiters(size_t n, uint64_t *count) {
    return game_of(n, count, awaiter(count));
}

static FW_COROUTINE(one_frame) {
    fw_yield();
}

static FW_COROUTINE(racer, (uint64_t *, count)) {
    for (;;) *count += FW_RACE(one_frame(), fw_delay(RACE_SECONDS)) == 0;
}

static void *racers(size_t n, uint64_t *count) {
    return game_of(n, count, racer(count));
}

/// A game whose coroutines each have a number, in one array as an engine would keep them.
typedef struct game_with_values {
    game common;
    float values[];
} game_with_values;

static void *game_with(size_t n, uint64_t *count, fw_task (*behaviour)(float *value)) {
    game_with_values *made = realloc(new_game(n, count), sizeof *made + n * sizeof(float));
    if (!made) abort();
    for (size_t i = 0; i < n; i++) {
        made->values[i] = 0;
        fw_start(behaviour(&made->values[i]));
    }
    return made;
}

/// For work that is done once for each coroutine in each frame.
static void update_and_count_each(void *state) {
    update(state);
    *((game *)state)->count += ((game *)state)->n;
}

static FW_COROUTINE(slider, (float *, x)) {
    for (;;) fw_tween_float(x, *x + 100, TWEEN_SECONDS, FW_EASE_LINEAR);
}

static void *sliders(size_t n, uint64_t *count) {
    return game_with(n, count, slider);
}

static bool is_negative(void *value) {
    return *(float *)value < 0;
}

static FW_COROUTINE(watcher, (float *, health)) {
    fw_wait_until(is_negative, health);
}

static void *watchers(size_t n, uint64_t *count) {
    return game_with(n, count, watcher);
}

// Whole games, timed by the update or by the skip

static void update_and_count_once(void *state) {
    update(state);
    ++*((game *)state)->count;
}

static FW_COROUTINE(shot, (double, seconds)) {
    fw_wait_seconds(seconds);
}

static FW_COROUTINE(entity, (uint64_t, seed)) {
    float x = 0;
    for (;;) {
        fw_wait_seconds(random_seconds(&seed));
        fw_tween_float(&x, x + 10, random_seconds(&seed), FW_EASE_IN_OUT_QUAD);
        FW_RACE(shot(random_seconds(&seed)), fw_delay(random_seconds(&seed)));
        fw_spawn(shot(random_seconds(&seed)));
    }
}

/// Each has a scope of its own, and every tenth is paused in the middle of its life.
static void *entities(size_t n, uint64_t *count) {
    game *made = new_game(n, count);
    fw_scope *scopes = malloc(n * sizeof *scopes);
    if (!scopes) abort();
    for (size_t i = 0; i < n; i++) {
        scopes[i] = fw_scope_create(FW_ROOT_SCOPE);
        fw_scope_start(scopes[i], entity(i));
    }
    for (int frame = 0; frame < 300; frame++) update(made);
    for (size_t i = 0; i < n; i += 10) fw_scope_pause(scopes[i]);
    free(scopes);
    return made;
}

typedef struct game_with_scene {
    game common;
    fw_scope scene;
} game_with_scene;

static fw_step yield_again(void *unused) {
    (void)unused;
    return FW_STEP_YIELD;
}

/// Ten entities in a scene, beside `n` others of which half yield and half sleep.
static void *scene_beside(size_t n, uint64_t *count) {
    game_with_scene *made = realloc(new_game(n, count), sizeof *made);
    if (!made) abort();
    for (size_t i = 0; i < n; i++) {
        fw_start(i % 2 ? fw_task_step(yield_again, NULL, 0) : fw_delay(1e9 + (double)i));
    }
    made->scene = fw_scope_create(FW_ROOT_SCOPE);
    for (uint64_t i = 0; i < 10; i++) fw_scope_start(made->scene, entity(i));
    update(made);
    return made;
}

static void *scene_alone(size_t n, uint64_t *count) {
    (void)n;
    return scene_beside(0, count);
}

static void skip_the_scene(void *state) {
    game_with_scene *own = state;
    fw_runner_activate(own->common.runner);
    fw_scope_fast_forward(own->scene, 600);
    ++*own->common.count;
}

const contender gameplay_contenders[] = {
    {"timers", random_sleepers, update, end_game},
    {"await", awaiters, update, end_game},
    {"race", racers, update, end_game},
    {"tween", sliders, update_and_count_each, end_game},
    {"condition", watchers, update_and_count_each, end_game},
    {"mixed", entities, update_and_count_once, end_game},
    {"skip", scene_beside, skip_the_scene, end_game},
    {"skip-alone", scene_alone, skip_the_scene, end_game},
    {0},
};
