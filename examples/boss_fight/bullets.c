// Bullets. Each is a coroutine with no stack, so that there can be tens of thousands.
#include "game.h"

#include <math.h>

static bool touches(point a, point b, float radius) {
    float dx = a.x - b.x;
    float dy = a.y - b.y;
    return dx * dx + dy * dy < radius * radius;
}

static bool hits_enemy(point at) {
    for (drone *each = world.drones; each; each = each->next) {
        if (!touches(at, each->at, DRONE_RADIUS)) continue;
        each->shot = true;
        return true;
    }
    if (world.boss.phase == 0 || !touches(at, world.boss.at, BOSS_RADIUS)) return false;
    if (world.boss.health > 0) world.boss.health--;
    fw_event_fire(world.boss.hurt);
    return true;
}

static bool hits_player(point at) {
    if (!touches(at, world.player.at, PLAYER_RADIUS)) return false;
    world.player.hits_taken++;
    return true;
}

static fw_step fly(void *state) {
    bullet *self = *(bullet **)state;
    float dt = (float)fw_delta_time();
    point at = {self->at.x + self->velocity.x * dt, self->at.y + self->velocity.y * dt};
    self->at = at;
    if (at.x < 0 || at.x > FIELD_WIDTH || at.y < 0 || at.y > FIELD_HEIGHT) return FW_STEP_DONE;
    bool hit = self->kind == BULLET_SHOT ? hits_enemy(at) : hits_player(at);
    return hit ? FW_STEP_DONE : FW_STEP_YIELD;
}

static void recycle(void *spent) {
    *(bullet *)spent = (bullet){.kind = BULLET_NONE, .next_free = world.free_bullets};
    world.free_bullets = spent;
    world.bullet_count--;
}

void bullets_reset(void) {
    world.free_bullets = NULL;
    world.bullet_count = MAX_BULLETS;
    for (int i = MAX_BULLETS; i-- > 0;) recycle(&world.bullets[i]);
}

void bullet_fire(fw_scope scope, bullet_kind kind, point from, float angle, float speed) {
    bullet *self = world.free_bullets;
    if (!self) return;
    fw_handle flight = fw_scope_start(scope, fw_task_step(fly, (void *)&self, sizeof(bullet *)));
    if (!fw_defer_on(flight, recycle, self)) {
        fw_stop(flight);
        return;
    }
    world.free_bullets = self->next_free;
    world.bullet_count++;
    *self = (bullet){kind, from, {cosf(angle) * speed, sinf(angle) * speed}, NULL};
}
