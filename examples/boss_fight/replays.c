// One fight, played three ways. Whenever a coroutine ends, each bullet among them, the moment and
// the score are noted. The first replay's notes must be those of the others, to a microsecond.
#include "replays.h"

#include "game.h"

#include <math.h>
#include <stdio.h>

enum { MAX_NOTES = 100000, MAX_SECONDS = 60 };

typedef struct note {
    double time; ///< Since the opening ended.
    int health, hits_taken, bullets;
    point player;
} note;

typedef struct replay {
    int frames_per_second;
    bool skips;
    double fight_began;
    double health_fell[3]; ///< When each phase was won.
    int notes;
    bool strayed, won;
} replay;

static note first_notes[MAX_NOTES];
static int first_count;

static bool notes_agree(note a, note b) {
    return fabs(a.time - b.time) < 1e-6 && a.health == b.health && a.hits_taken == b.hits_taken &&
           a.bullets == b.bullets &&
           hypotf(a.player.x - b.player.x, a.player.y - b.player.y) < 0.01F;
}

static void take_note(void *user, fw_handle handle, fw_status status) {
    (void)handle, (void)status;
    replay *self = user;
    if (self->fight_began == 0 || self->won) return;
    note now = {fw_time() - self->fight_began, world.boss.health, world.player.hits_taken,
                world.bullet_count, where(&world.player.path)};
    int index = self->notes++;
    if (index == first_count && index < MAX_NOTES) first_notes[first_count++] = now;
    if (index >= first_count || !notes_agree(now, first_notes[index])) self->strayed = true;
}

/// A key press arrives with a frame, so the replays have a player who goes by the clock.
static FW_COROUTINE(presses_keys) {
    fw_wait_seconds(0.5);
    game_parry();
    fw_wait_seconds(3);
    game_begin_bullet_time();
}

static FW_COROUTINE(follows_the_fight, (replay *, self)) {
    fw_wait_for(world.opening.playing);
    self->fight_began = fw_time();
    fw_spawn(presses_keys());
    for (int phase = 0; phase < 3; phase++) {
        while (world.boss.health > BOSS_HEALTH * (2 - phase) / 3) fw_event_wait(world.boss.hurt);
        self->health_fell[phase] = fw_time() - self->fight_began;
    }
    self->won = true;
    printf("%8d  %-8s %9.3f s %9.3f s %9.3f s %11d %8d\n", self->frames_per_second,
           self->skips ? "skipped" : "watched", self->health_fell[0], self->health_fell[1],
           self->health_fell[2], world.player.hits_taken, self->notes);
}

static void play_replay(replay *self) {
    fw_runner *runner = game_create_runner();
    if (!runner) return;
    fw_runner_add_hooks(runner, &(fw_hooks){.finished = take_note}, self);
    game_load_level();
    game_begin_autopilot();
    fw_scope_start(world.level, follows_the_fight(self));
    for (int frame = 0; frame < MAX_SECONDS * self->frames_per_second && !self->won; frame++) {
        if (self->skips && frame == 100) game_skip_cutscene();
        fw_runner_update(runner, 1.0 / self->frames_per_second);
    }
    game_unload_level();
    fw_runner_destroy(runner);
    assets_settle();
}

bool replays_agree(void) {
    replay replays[] = {{.frames_per_second = 30},
                        {.frames_per_second = 144},
                        {.frames_per_second = 144, .skips = true}};
    bool agree = true;
    puts("\nframes/s  opening      phase 1     phase 2     phase 3  hits taken  endings");
    for (size_t i = 0; i < sizeof replays / sizeof *replays; i++) {
        play_replay(&replays[i]);
        agree &= replays[i].won && !replays[i].strayed && replays[i].notes == replays[0].notes;
    }
    puts(agree ? "The same fight each time." : "NOT TRUE: the same fight each time.");
    return agree;
}
