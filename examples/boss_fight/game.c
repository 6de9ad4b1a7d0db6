// The level, the player, bullet time and the pause menu.
#include "game.h"

#include <math.h>
#include <stdio.h>

#define SLOW_MOTION 0.2

game world;

float angle_to_player(point from) {
    point player = where(&world.player.path);
    return atan2f(player.y - from.y, player.x - from.x);
}

void once_in_round(const char *name, int round, fw_task task) {
    char numbered[32];
    snprintf(numbered, sizeof numbered, "%s %d", name, round);
    fw_once(numbered, task);
}

static float clamp(float value, float low, float high) {
    return fminf(fmaxf(value, low), high);
}

static FW_COROUTINE(player_moves) {
    for (;;) {
        fw_wait_phase(FW_PHASE_FIXED);
        float reach = 300 * (float)fw_delta_time();
        point at = where(&world.player.path);
        point to = {clamp(at.x + world.player.steering.x * reach, 0, FIELD_WIDTH),
                    clamp(at.y + world.player.steering.y * reach, 0, FIELD_HEIGHT)};
        step_to(&world.player.path, to);
    }
}

static FW_COROUTINE(player_shoots) {
    fw_ticker trigger = fw_ticker_make(0.1);
    for (;;) {
        fw_ticker_wait(&trigger);
        bullet_fire(world.fight, BULLET_SHOT, where(&world.player.path), -PI / 2, 700);
    }
}

static FW_COROUTINE(autopilot) {
    for (;;) {
        fw_wait_phase(FW_PHASE_FIXED);
        float gap = where(&world.boss.path).x - where(&world.player.path).x;
        world.player.steering.x = clamp(gap / 10, -1, 1);
    }
}

void game_begin_autopilot(void) {
    fw_scope_start(world.fight, autopilot());
}

void game_parry(void) {
    if (!world.menu.open) fw_event_fire(world.boss.parried);
}

// This runs on the fight's clock, so it does not slow itself down, and the menu pauses it.
static FW_COROUTINE(bullet_time) {
    world.enemy_speed = SLOW_MOTION;
    fw_scope_set_time_scale(world.enemies, world.enemy_speed);
    fw_wait_seconds(2);
    // The speed decides play, so it changes in fixed steps, where a plain tween would follow
    // frames.
    fw_tween recovery = fw_tween_make(SLOW_MOTION, 1, 0.5, FW_EASE_IN_QUAD);
    for (bool over = false; !over;) {
        fw_wait_phase(FW_PHASE_FIXED);
        over = fw_tween_sample(&recovery, &world.enemy_speed);
        fw_scope_set_time_scale(world.enemies, world.enemy_speed);
    }
}

void game_begin_bullet_time(void) {
    fw_stop(world.bullet_time);
    world.bullet_time = fw_scope_start(world.fight, bullet_time());
}

static FW_COROUTINE(menu_opens) {
    fw_spawn(fw_tween_task(&world.menu.shade, 1, 0.25, FW_EASE_OUT_CUBIC));
    for (;;) {
        world.menu.spin = 0;
        fw_tween_float(&world.menu.spin, 1, 1.5, FW_EASE_IN_OUT_SINE);
    }
}

void game_toggle_menu(void) {
    world.menu.open = !world.menu.open;
    if (world.menu.open) {
        fw_scope_pause(world.level);
        fw_restart(&world.menu.animation, menu_opens());
    } else {
        fw_scope_resume(world.level);
        fw_restart(&world.menu.animation,
                   fw_tween_task(&world.menu.shade, 0, 0.15, FW_EASE_LINEAR));
    }
}

static FW_COROUTINE(level_script) {
    fw_wait_for(world.opening.playing);
    fw_scope_destroy(world.cutscene);
    fw_scope_resume(world.fight);
    fw_scope_start(world.fight, player_moves());
    fw_scope_start(world.fight, player_shoots());
    fw_scope_start(world.fight, bullets_hit());
    fw_progress_attach(world.progress, fw_scope_start(world.boss.scope, boss_fight()));
}

fw_runner *game_create_runner(void) {
    // A handle from an earlier runner would name some other coroutine in this one.
    world.bullet_time = world.menu.animation = FW_NO_HANDLE;
    world.runner = fw_runner_create(NULL);
    return world.runner;
}

void game_load_level(fw_progress *progress) {
    world.progress = progress;
    world.level = fw_scope_create(FW_ROOT_SCOPE);
    world.cutscene = fw_scope_create(world.level);
    world.fight = fw_scope_create(world.level);
    world.enemies = fw_scope_create(world.fight);
    world.boss.scope = fw_scope_create(world.enemies);
    fw_scope_set_name(world.level, "level");
    fw_scope_set_name(world.cutscene, "cutscene");
    fw_scope_set_name(world.fight, "fight");
    fw_scope_set_name(world.enemies, "enemies");
    fw_scope_set_name(world.boss.scope, "boss");
    // With its clock held, the fight's fixed steps fall the same whenever the opening ends.
    fw_scope_pause(world.fight);
    world.enemy_speed = 1;
    world.opening.bars = world.opening.gauge = 0;
    world.player.path = (motion){.to = {FIELD_WIDTH * 0.2F, FIELD_HEIGHT + 50}};
    world.player.steering = (point){0, 0};
    world.player.hits_taken = 0;
    world.boss.path = (motion){.to = {FIELD_WIDTH * 0.5F, -BOSS_RADIUS}};
    world.boss.health = BOSS_HEALTH;
    world.boss.phase = 0;
    world.boss.size = 1;
    world.boss.hurt = fw_event_create();
    world.boss.parried = fw_event_create();
    bullets_reset();

    world.opening.playing = fw_scope_start(world.cutscene, FW_ONCE_TASK("opening", opening()));
    fw_progress_attach(progress, world.opening.playing);
    fw_scope_start(world.level, level_script());
}

void game_unload_level(void) {
    if (world.menu.open) game_toggle_menu();
    // When this returns, every coroutine of the level has ended and given back what it held.
    fw_scope_destroy(world.level);
    fw_event_destroy(world.boss.hurt);
    fw_event_destroy(world.boss.parried);
    fw_progress_destroy(world.progress);
}
