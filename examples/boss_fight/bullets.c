// Bullets. Each is a coroutine with no stack, so that there can be tens of thousands. It sleeps
// until it leaves the field, unless a hit stops it first.
#include "game.h"

#include <math.h>

static bool touches(point a, point b, float radius) {
    float dx = a.x - b.x;
    float dy = a.y - b.y;
    return dx * dx + dy * dy < radius * radius;
}

static bool hits_enemy(point at) {
    for (drone *each = world.drones; each; each = each->next) {
        if (!touches(at, where(&each->path), DRONE_RADIUS)) continue;
        fw_event_fire(each->shot);
        return true;
    }
    if (world.boss.phase == 0 || !touches(at, where(&world.boss.path), BOSS_RADIUS)) return false;
    if (world.boss.health > 0) world.boss.health--;
    fw_event_fire(world.boss.hurt);
    return true;
}

static bool hits_player(point at, point player) {
    if (!touches(at, player, PLAYER_RADIUS)) return false;
    world.player.hits_taken++;
    return true;
}

FW_COROUTINE(bullets_hit) {
    for (;;) {
        fw_wait_phase(FW_PHASE_FIXED);
        point player = where(&world.player.path);
        int left = world.bullet_count;
        for (const bullet *each = world.bullets; left > 0; each++) {
            if (each->kind == BULLET_NONE) continue;
            left--;
            point at = where(&each->path);
            bool hit = each->kind == BULLET_SHOT ? hits_enemy(at) : hits_player(at, player);
            if (hit) fw_stop(each->flight);
        }
    }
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

static float seconds_to_edge(float from, float speed, float size) {
    return speed == 0 ? HUGE_VALF : ((speed > 0 ? size : 0) - from) / speed;
}

void bullet_fire(fw_scope scope, bullet_kind kind, point from, float angle, float speed) {
    bullet *self = world.free_bullets;
    if (!self) return;
    point velocity = {cosf(angle) * speed, sinf(angle) * speed};
    float seconds = fminf(seconds_to_edge(from.x, velocity.x, FIELD_WIDTH),
                          seconds_to_edge(from.y, velocity.y, FIELD_HEIGHT));
    if (seconds <= 0) return;
    point to = {from.x + velocity.x * seconds, from.y + velocity.y * seconds};

    fw_handle flight = fw_scope_start(scope, fw_named(fw_delay(seconds), "bullet"));
    if (!fw_defer_on(flight, recycle, self)) {
        fw_stop(flight);
        return;
    }
    world.free_bullets = self->next_free;
    world.bullet_count++;
    *self = (bullet){kind, motion_make(scope, from, to, seconds, FW_EASE_LINEAR), flight, NULL};
}
