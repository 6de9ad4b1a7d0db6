// Random programs that free a tween's target and stop the tween in one turn, in either order. No
// tween may then touch it. AddressSanitizer and Valgrind see any touch. For other builds each
// program also runs with the freed targets kept and marked, and their marks must last.
#include "cast.h"

#include <math.h>
#include <stdlib.h>

enum { SEEDS = 400, SPRITES = 8, MOST_TWEENS = 3, FREED = -12345 };

/// What ends a sprite's tweens.
typedef enum ending {
    STOP,
    SCOPE_STOP,
    SCOPE_DESTROY,
    OWNERS_RETURN,
    RACE,
    TIMEOUT,
    ENDINGS
} ending;

/// Where that is done from. In a race or a timeout, it is where the winner waits.
typedef enum place { TIMER, FIXED_STEP, FRAME, CLEANUP, HOST, PLACES } place;

typedef struct sprite {
    float *x; ///< On the heap. The tweens keep a copy of this pointer.
    bool is_freed, frees_first;
    ending ending;
    place place;
    fw_scope scope;
    fw_handle owner;
} sprite;

static sprite sprites[SPRITES];
static uint64_t random_state;
static bool keeps_freed_targets;
static int cases_seen[ENDINGS][PLACES][2];

static int draw(int bound) {
    random_state = random_state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (int)((random_state >> 33) % (uint64_t)bound);
}

/// Multiples of a tenth make many ties, with each other and with fixed steps.
static double draw_seconds(void) {
    return draw(2) ? (1 + draw(8)) / 10.0 : (1 + draw(800)) / 1000.0;
}

static void free_target(void *state) {
    sprite *self = state;
    if (self->is_freed) return;
    self->is_freed = true;
    cases_seen[self->ending][self->place][self->frees_first]++;
    if (keeps_freed_targets) {
        *self->x = FREED;
    } else {
        free(self->x);
    }
}

// The tweens

static bool write_x(void *state, double value, bool has_ended) {
    (void)has_ended;
    sprite *self = state;
    if (CHECK(!self->is_freed)) *self->x = (float)value;
    return true;
}

static FW_COROUTINE(moves, (sprite *, self), (double, delay)) {
    if (delay > 0) fw_wait_seconds(delay);
    for (;;) {
        fw_tween_options options = {.easing = (fw_easing)draw(31), .unscaled = draw(4) == 0};
        double seconds = draw(12) == 0 ? 0 : draw_seconds();
        if (draw(2)) {
            fw_await(fw_tween_task_with(self->x, (float)draw(100), seconds, options));
        } else {
            fw_tween tween = fw_tween_make_with(0, draw(100), seconds, options);
            fw_tween_take_over(&tween, self->x, sizeof *self->x);
            fw_tween_each(&tween, write_x, self);
        }
    }
}

static FW_COROUTINE(interrupts, (fw_handle, tween)) {
    for (;;) {
        fw_wait_seconds(draw_seconds());
        switch (draw(5)) {
        case 0: fw_pause(tween); break;
        case 1: fw_scope_pause_for(fw_scope_current(), draw_seconds() / 4); break;
        case 2: fw_scope_set_time_scale(fw_scope_current(), 0.5 + draw(3)); break;
        default: fw_resume(tween);
        }
    }
}

/// They take the target over from one another.
static void spawn_tweens(sprite *self) {
    for (int count = 1 + draw(MOST_TWEENS); count > 0; count--) {
        fw_handle tween = fw_spawn(moves(self, count > 1 ? draw_seconds() : 0));
        if (draw(2)) fw_spawn(interrupts(tween));
    }
}

static FW_COROUTINE(animates, (sprite *, self)) {
    spawn_tweens(self);
    fw_wait_seconds(HUGE_VAL);
}

// Their ends

static void wait_for_a_turn(place where) {
    fw_wait_seconds(draw_seconds());
    if (where == FIXED_STEP) fw_wait_phase(FW_PHASE_FIXED);
    if (where == FRAME) fw_yield();
}

static void free_and_stop(void *state) {
    sprite *self = state;
    if (self->frees_first) free_target(self);
    if (self->ending == SCOPE_STOP) fw_scope_stop(self->scope);
    if (self->ending == SCOPE_DESTROY) fw_scope_destroy(self->scope);
    fw_stop(self->owner);
    free_target(self);
}

static FW_COROUTINE(kills, (sprite *, self)) {
    wait_for_a_turn(self->place);
    if (self->place == CLEANUP) {
        fw_defer(free_and_stop, self);
    } else {
        free_and_stop(self);
    }
}

static FW_COROUTINE(owns_and_returns, (sprite *, self)) {
    fw_defer(free_target, self);
    spawn_tweens(self);
    wait_for_a_turn(self->place);
    if (self->frees_first) free_target(self);
}

static FW_COROUTINE(wins, (sprite *, self)) {
    wait_for_a_turn(self->place);
    if (self->frees_first) free_target(self);
}

static FW_COROUTINE(frees_as_it_loses, (sprite *, self)) {
    fw_defer(free_target, self);
    fw_wait_seconds(HUGE_VAL);
}

/// To free first where a deadline decides, a loser on either side of the tweens does so.
static FW_COROUTINE(contends, (sprite *, self)) {
    fw_task bystander = self->frees_first ? frees_as_it_loses(self) : fw_delay(HUGE_VAL);
    fw_task losers[] = {bystander, animates(self), bystander};
    if (self->ending == TIMEOUT) {
        fw_timeout(draw_seconds(), fw_all_task(losers, 3), FW_DISCARD, NULL);
    } else {
        fw_task winner = self->place == CLEANUP ? fw_delay(draw_seconds()) : wins(self);
        FW_RACE(losers[0], losers[1], losers[2], winner);
    }
    free_target(self);
}

static bool has_case(ending how, place where) {
    if (how == TIMEOUT) return where == CLEANUP;
    return how <= SCOPE_DESTROY || where != HOST;
}

static void add_sprite(sprite *self) {
    *self = (sprite){.x = calloc(1, sizeof(float)), .frees_first = draw(2)};
    self->ending = (ending)draw(ENDINGS);
    do self->place = (place)draw(PLACES);
    while (!has_case(self->ending, self->place));
    self->scope = fw_scope_create(FW_ROOT_SCOPE);
    if (self->ending <= SCOPE_DESTROY) {
        self->owner = fw_scope_start(self->scope, animates(self));
        if (self->place != HOST) fw_start(kills(self));
    } else {
        fw_task task = self->ending == OWNERS_RETURN ? owns_and_returns(self) : contends(self);
        self->owner = fw_scope_start(self->scope, task);
    }
}

static void play_seed(uint64_t seed) {
    static const double dts[] = {1.0 / 60, 1.0 / 30, 0.1, 0.37, 0};
    set_context("seed %d", (int)seed);
    random_state = seed * UINT64_C(0x9E3779B97F4A7C15);
    for (int i = 0; i < SPRITES; i++) add_sprite(&sprites[i]);
    for (int frame = 0; frame < 1000 && fw_runner_count(runner) > 0; frame++) {
        update_by(1, dts[draw(COUNT_OF(dts))]);
        sprite *chosen = &sprites[draw(SPRITES)];
        if (chosen->place == HOST) free_and_stop(chosen);
        if (draw(20) == 0) fw_scope_fast_forward(chosen->scope, draw_seconds());
    }
    update(2);
    CHECK_INT(fw_runner_count(runner), 0);
    fw_scope_destroy(FW_ROOT_SCOPE);
    for (int i = 0; i < SPRITES; i++) {
        CHECK(sprites[i].is_freed);
        if (!keeps_freed_targets) continue;
        CHECK(*sprites[i].x == FREED);
        free(sprites[i].x);
    }
}

TEST(no_tween_touches_a_target_that_was_freed_in_the_turn_that_stopped_it) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        for (int keeps = 1; keeps >= 0; keeps--) {
            keeps_freed_targets = keeps;
            play_seed(seed);
        }
    }
    for (ending how = STOP; how < ENDINGS; how++) {
        for (place where = TIMER; where < PLACES; where++) {
            const int *seen = cases_seen[how][where];
            CHECK(!has_case(how, where) || (seen[0] > 0 && seen[1] > 0));
        }
    }
}
