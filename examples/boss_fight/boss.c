// The boss: three phases, each a race between its attacks and its health. Each wait, and each
// thing that must not happen twice, is a named part. A load runs this code again past those.
#include "game.h"

#include <math.h>

// Attacks

static FW_COROUTINE(fire_volley) {
    point at = where(&world.boss.path);
    float aim = angle_to_player(at);
    for (int i = -4; i <= 4; i++) {
        bullet_fire(world.enemies, BULLET_AIMED, at, aim + (float)i * 0.16F, 220);
    }
}

static FW_COROUTINE(fan) {
    for (int volley = 0; volley < 3; volley++) {
        once_in_round("volley", volley, fire_volley());
        once_in_round("reload", volley, fw_delay(0.25));
    }
}

static FW_COROUTINE(launch_drones) {
    point at = where(&world.boss.path);
    for (int side = -1; side <= 1; side += 2) {
        drone_launch((point){at.x + (float)side * 180, at.y}, 2.5);
    }
}

static FW_COROUTINE(summon) {
    fw_once("drones", launch_drones());
    fw_await(fan());
}

enum { RINGS = 100, PETALS = BLOOM_BULLETS / RINGS };

// What follows a part's last wait needs no part of its own: no save can come in between.
static FW_COROUTINE(fire_ring, (int, ring)) {
    // Even when one frame covers several rings, each sets out at its own moment.
    fw_once("wait", fw_delay(0.02));
    point at = where(&world.boss.path);
    for (int i = 0; i < PETALS; i++) {
        float turn = 2 * PI * (float)i / PETALS;
        float speed = 95 + 40 * cosf(7 * turn);
        bullet_fire(world.enemies, BULLET_PETAL, at, turn + (float)ring * 0.008F, speed);
    }
}

static FW_COROUTINE(bloom) {
    for (int ring = 0; ring < RINGS; ring++) once_in_round("ring", ring, fire_ring(ring));
    fw_once("rest", fw_delay(6));
}

// Fighting

static void relax(void *unused) {
    (void)unused;
    world.boss.charge = 0;
}

/// Returns whether the player has parried.
static FW_COROUTINE_OF(bool, wind_up) {
    // However this ends, by a parry or by the end of the phase, the boss is left at rest.
    fw_defer(relax, NULL);
    fw_task charge = fw_tween_task(&world.boss.charge, 1, 0.8, FW_EASE_IN_QUAD);
    return FW_RACE(fw_once_task("charge", &charge), fw_event_task(world.boss.parried)) == 1;
}

static FW_COROUTINE(attempt, (fw_task *, attack)) {
    if (FW_ONCE(bool, "wind up", wind_up())) {
        // The stun holds all that the boss does, its strafing too. Its bullets and drones go on.
        fw_scope_pause_for(world.boss.scope, 1.5);
    } else {
        fw_await(*attack);
    }
}

bool boss_is_stunned(void) {
    fw_scope_info boss;
    return fw_inspect_scope(world.runner, world.boss.scope, &boss) && boss.paused_for > 0;
}

static FW_COROUTINE(repeat, (fw_task *, attack)) {
    for (;;) fw_resumable("attack", attempt(attack));
}

static FW_COROUTINE(there_and_back) {
    move("right", &world.boss.path, (point){FIELD_WIDTH * 0.65F, 130}, 3, FW_EASE_IN_OUT_SINE);
    move("left", &world.boss.path, (point){FIELD_WIDTH * 0.35F, 130}, 3, FW_EASE_IN_OUT_SINE);
}

static FW_COROUTINE(strafe) {
    for (;;) fw_resumable("strafe", there_and_back());
}

static FW_COROUTINE(health_falls_to, (int, health)) {
    while (world.boss.health > health) fw_event_wait(world.boss.hurt);
}

static FW_COROUTINE(fight, (int, phase), (fw_task *, attack), (fw_task *, movement)) {
    world.boss.phase = phase;
    FW_RACE(repeat(attack), *movement, health_falls_to(BOSS_HEALTH * (3 - phase) / 3));
    world.boss.phase = 0;
}

static void fight_phase(int phase, fw_task attack, fw_task movement) {
    once_in_round("phase", phase, fight(phase, &attack, &movement));
}

FW_COROUTINE(boss_fight) {
    fight_phase(1, fan(), strafe());
    fight_phase(2, summon(), strafe());

    // This is in no part, since a resumed game needs the music too.
    fw_scope_start(world.level, music_preload());
    move("take the middle", &world.boss.path, (point){FIELD_WIDTH * 0.5F, FIELD_HEIGHT * 0.47F}, 1,
         FW_EASE_OUT_BACK);
    fight_phase(3, bloom(), fw_delay(HUGE_VAL));

    fw_once("fall", fw_tween_task(&world.boss.size, 0, 0.8, FW_EASE_IN_BACK));
    // The boss's scope is inside that one, so this is the last thing that it does.
    fw_scope_stop(world.enemies);
}
