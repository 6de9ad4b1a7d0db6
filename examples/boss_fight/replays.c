// One fight, played at several frame rates and speeds. Whenever a coroutine ends, each bullet among
// them, the game time and the score are noted. Each replay's notes must be those of the first, in
// the same order and to a microsecond.
#include "replays.h"

#include "game.h"

#include <math.h>
#include <stdio.h>

enum { MAX_NOTES = 100000, MAX_SECONDS = 60 };

typedef struct note {
    double time;
    fw_status status;
    int health, hits_taken, bullets;
    point player, boss;
} note;

typedef struct replay {
    int frames_per_second;
    int speed; ///< The root's time scale.
    bool skips;
    double health_fell[3]; ///< When each phase was won.
    int notes;
    bool began, stunned_the_boss, strayed, won;
} replay;

static note first_notes[MAX_NOTES];
static int first_count;

static bool is_near(point a, point b) {
    return hypotf(a.x - b.x, a.y - b.y) < 0.01F;
}

static bool notes_agree(note a, note b) {
    return fabs(a.time - b.time) < 1e-6 && a.status == b.status && a.health == b.health &&
           a.hits_taken == b.hits_taken && a.bullets == b.bullets && is_near(a.player, b.player) &&
           is_near(a.boss, b.boss);
}

static void take_note(void *user, fw_handle handle, fw_status status) {
    (void)handle;
    replay *self = user;
    if (!self->began || self->won) return;
    note now = {time_in(world.fight),   status,
                world.boss.health,      world.player.hits_taken,
                world.bullet_count,     where(&world.player.path),
                where(&world.boss.path)};
    int index = self->notes++;
    if (index == first_count && index < MAX_NOTES) first_notes[first_count++] = now;
    if (index >= first_count || !notes_agree(now, first_notes[index])) self->strayed = true;
}

/// A key press arrives with a frame, so the replays have a player who goes by the clock.
static FW_COROUTINE(presses_keys, (replay *, self)) {
    fw_wait_seconds(0.5);
    game_parry();
    fw_wait_seconds(1);
    self->stunned_the_boss = boss_is_stunned();
    fw_wait_seconds(2);
    game_begin_bullet_time();
}

static FW_COROUTINE(follows_the_fight, (replay *, self)) {
    self->began = true;
    fw_spawn(presses_keys(self));
    for (int phase = 0; phase < 3; phase++) {
        while (world.boss.health > BOSS_HEALTH * (2 - phase) / 3) fw_event_wait(world.boss.hurt);
        self->health_fell[phase] = time_in(world.fight);
    }
    self->won = true;
    printf("%8d %6d  %-8s %9.3f s %9.3f s %9.3f s %11d %8d\n", self->frames_per_second, self->speed,
           self->skips ? "skipped" : "watched", self->health_fell[0], self->health_fell[1],
           self->health_fell[2], world.player.hits_taken, self->notes);
}

static void play_replay(replay *self) {
    fw_runner *runner = game_create_runner();
    if (!runner) return;
    fw_runner_add_hooks(runner, &(fw_hooks){.finished = take_note}, self);
    fw_set_time_scale(self->speed);
    game_load_level(fw_progress_create());
    game_begin_autopilot();
    fw_scope_start(world.fight, follows_the_fight(self));
    for (int frame = 0; frame < MAX_SECONDS * self->frames_per_second && !self->won; frame++) {
        if (self->skips && frame == 100) game_skip_cutscene();
        fw_runner_update(runner, 1.0 / self->frames_per_second);
    }
    game_unload_level();
    fw_runner_destroy(runner);
    assets_settle();
}

bool replays_agree(void) {
    replay replays[] = {{.frames_per_second = 24, .speed = 1},
                        {.frames_per_second = 60, .speed = 1},
                        {.frames_per_second = 144, .speed = 1},
                        {.frames_per_second = 60, .speed = 2},
                        {.frames_per_second = 144, .speed = 1, .skips = true}};
    bool agree = true;
    puts("\nframes/s  speed  opening      phase 1     phase 2     phase 3  hits taken  endings");
    for (size_t i = 0; i < sizeof replays / sizeof *replays; i++) {
        replay *each = &replays[i];
        play_replay(each);
        agree &= each->won && each->stunned_the_boss && each->notes > BLOOM_BULLETS / 10;
        agree &= !each->strayed && each->notes == replays[0].notes;
    }
    puts(agree ? "The same fight each time." : "NOT TRUE: the same fight each time.");
    return agree;
}
