// The rules of the duel. Nothing here is written for rollback: each move is a plain sequence.
#include "duel.h"

#include <math.h>
#include <string.h>

enum { HEALTH = 10, REACH = 30, WALL = 160, ROUND_SECONDS = 12 };

static fw_task fight(fighter *self);

static float distance(const fighter *self) {
    return (self->rival->x - self->x) * self->facing;
}

static float inside_walls(float x) {
    return fminf(fmaxf(x, -WALL), WALL);
}

static FW_COROUTINE(stagger, (fighter *, self)) {
    fw_tween_float(&self->x, inside_walls(self->x - 40 * self->facing), 0.3, FW_EASE_OUT_EXPO);
    fw_await(fight(self));
}

// Returns false if the blow was parried.
static bool strike(fighter *victim, int damage) {
    if (victim->is_guarding) return false;
    victim->health -= damage;
    victim->duel->hits++;
    fw_scope_stop(victim->scope);
    fw_scope_start(victim->scope, stagger(victim));
    fw_scope_pause_for(victim->duel->round, 0.08);
    return true;
}

static FW_COROUTINE(knife, (fighter *, victim), (float, x)) {
    for (; (x - victim->x) * victim->facing > 0; fw_yield()) {
        x -= victim->facing * 240 * (float)fw_delta_time();
    }
    strike(victim, 1);
}

static void throw_knife(fighter *self) {
    fw_wait_seconds(0.25);
    // It is in the round's scope, so it flies on if its thrower is hit.
    fw_scope_start(self->duel->round, knife(self->rival, self->x));
    fw_wait_seconds(0.3);
}

static void lunge(fighter *self) {
    fw_wait_seconds(0.1);
    float step = fminf(50, distance(self) - REACH / 2.0F);
    fw_tween_float(&self->x, self->x + step * self->facing, 0.15, FW_EASE_OUT_CUBIC);
    bool is_parried = distance(self) < REACH && !strike(self->rival, 3);
    fw_wait_seconds(is_parried ? 0.6 : 0.2);
}

static void walk(fighter *self, float speed) {
    self->x = inside_walls(self->x + speed * self->facing * (float)fw_delta_time());
}

static FW_COROUTINE(fight, (fighter *, self)) {
    for (;; fw_yield()) {
        self->is_guarding = self->held == GUARD;
        if (self->held == LUNGE) lunge(self);
        if (self->held == THROW) throw_knife(self);
        if (self->held == RETREAT) walk(self, -60);
        if (self->held == ADVANCE && distance(self) > REACH) walk(self, 90);
    }
}

static bool is_knockout(void *fighters) {
    return ((fighter *)fighters)[0].health <= 0 || ((fighter *)fighters)[1].health <= 0;
}

static FW_COROUTINE(referee, (duel *, game)) {
    fighter *left = &game->fighters[0], *right = &game->fighters[1];
    for (;;) {
        game->round = fw_scope_create(FW_ROOT_SCOPE);
        for (fighter *each = left; each <= right; each++) {
            each->x = -100 * each->facing;
            each->health = HEALTH;
            each->scope = fw_scope_create(game->round);
            fw_scope_start(each->scope, fight(each));
        }
        FW_RACE(fw_until_task(is_knockout, game->fighters), fw_delay(ROUND_SECONDS));
        fw_scope_destroy(game->round);
        if (left->health != right->health) (left->health > right->health ? left : right)->wins++;
        fw_wait_seconds(1);
    }
}

duel *duel_create(void) {
    fw_runner *runner = fw_runner_create_rewindable(NULL);
    duel *game = runner ? fw_state_alloc(runner, sizeof *game) : NULL;
    if (!game || !fw_runner_start(runner, referee(game)).id) {
        fw_runner_destroy(runner);
        return NULL;
    }
    game->runner = runner;
    game->fighters[0] = (fighter){game, &game->fighters[1], .facing = 1};
    game->fighters[1] = (fighter){game, &game->fighters[0], .facing = -1};
    return game;
}

void duel_destroy(duel *game) {
    fw_runner_destroy(game->runner);
}

void duel_play_frame(duel *game, const key held[2]) {
    for (int side = 0; side < 2; side++) game->fighters[side].held = held[side];
    fw_runner_update(game->runner, 1.0 / 60);
    for (int side = 0; side < 2; side++) {
        uint32_t place;
        memcpy(&place, &game->fighters[side].x, sizeof place);
        game->checksum =
            (game->checksum ^ place) * 16777619 + (uint32_t)game->fighters[side].health;
    }
}
