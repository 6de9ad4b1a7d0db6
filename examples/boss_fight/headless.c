// Plays the fight on a virtual clock, with no window, and checks each thing that it shows.
#include "game.h"
#include "replays.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define SAVE_FILE "boss_fight_headless.save"

static fw_runner *runner;
static pthread_mutex_t disk = PTHREAD_MUTEX_INITIALIZER;

/// Takes for as long as the main thread holds the disk.
static void read_disk(void) {
    pthread_mutex_lock(&disk);
    pthread_mutex_unlock(&disk);
}

static void expect(bool holds, const char *what) {
    printf("%6.2f s  %s%s\n", fw_time(), holds ? "" : "NOT TRUE: ", what);
    if (!holds) exit(EXIT_FAILURE);
}

static void play(int frames) {
    for (int i = 0; i < frames; i++) fw_runner_update(runner, 1.0 / 60);
}

/// Plays until the condition holds, which it must within a minute.
#define PLAY_UNTIL(condition, what)                                      \
    do {                                                                 \
        for (int left = 3600; left > 0 && !(condition); left--) play(1); \
        expect(condition, what);                                         \
    } while (0)

static const bullet *find_bullet(bullet_kind kind) {
    for (int i = 0; i < MAX_BULLETS; i++) {
        if (world.bullets[i].kind == kind) return &world.bullets[i];
    }
    return NULL;
}

static float distance(point a, point b) {
    return hypotf(a.x - b.x, a.y - b.y);
}

/// How fast a bullet flies in the next frame, as a share of its full speed.
static float pace_of(const bullet *flying) {
    const motion *path = &flying->path;
    point from = where(path);
    play(1);
    return distance(from, where(path)) * 60 * (float)path->seconds / distance(path->from, path->to);
}

static void skip_the_opening(void) {
    play(30);
    expect(world.opening.bars == 1 && world.boss.phase == 0, "the opening has begun");
    game_skip_cutscene();
    expect(world.opening.bars == 0 && world.opening.gauge == 1 && world.boss.size == 1 &&
               where(&world.player.path).x == where(&world.boss.path).x && world.boss.phase == 1,
           "a key skips it: everyone is on their mark, and the fight is on");
}

static void interrupt_an_attack(void) {
    PLAY_UNTIL(world.boss.phase == 1 && world.boss.charge > 0.5F, "phase 1: the boss winds up");
    game_parry();
    point stunned_at = where(&world.boss.path);
    play(60);
    expect(boss_is_stunned() && !find_bullet(BULLET_AIMED), "a parry stuns it, and it holds fire");
    expect(distance(where(&world.boss.path), stunned_at) < 0.01F, "and stands still");
    PLAY_UNTIL(find_bullet(BULLET_AIMED), "it recovers and attacks");
}

static void slow_down_and_pause(void) {
    const bullet *aimed = find_bullet(BULLET_AIMED);
    game_begin_bullet_time();
    play(1);
    expect(fabsf(pace_of(aimed) - 0.2F) < 0.01F, "in bullet time its bullets fly at a fifth");
    expect(pace_of(find_bullet(BULLET_SHOT)) > 0.99F, "the player's do not slow down");

    game_toggle_menu();
    play(600);
    float spin = world.menu.spin;
    expect(pace_of(aimed) == 0, "the menu freezes the level");
    expect(world.menu.shade == 1 && world.menu.spin != spin, "and goes on moving itself");
    game_toggle_menu();
    expect(fabsf(pace_of(aimed) - 0.2F) < 0.01F, "bullet time has kept through the pause");
    PLAY_UNTIL(!fw_is_running(world.bullet_time) && world.enemy_speed == 1, "and wears off");
}

static void outlive_a_drone(void) {
    PLAY_UNTIL(world.boss.phase == 2 && world.drones, "phase 2: drones come");
    fw_scope scope = world.drones->scope;
    PLAY_UNTIL(!fw_inspect_scope(runner, scope, NULL), "a drone destroys itself");
}

static void unload(void) {
    game_unload_level();
    expect(fw_runner_count(runner) == 0 && world.bullet_count == 0 && !world.drones,
           "the level is unloaded, and nothing of it is left");
}

static void leave_while_loading(void) {
    pthread_mutex_lock(&disk);
    game_load_level(fw_progress_create());
    game_begin_autopilot();
    skip_the_opening();
    interrupt_an_attack();
    slow_down_and_pause();
    outlive_a_drone();
    PLAY_UNTIL(world.bullet_count >= BLOOM_BULLETS, "phase 3: 50,000 bullets are in the air");
    fw_runner_info info = fw_inspect_runner(runner);
    expect(info.running > BLOOM_BULLETS && info.stacks_in_use < 20, "each a coroutine, no stack");
    unload();
    pthread_mutex_unlock(&disk);
    expect(assets_settle() == 0, "the music arrives too late, and is dropped");
}

static void win(void) {
    game_load_level(fw_progress_create());
    game_begin_autopilot();
    PLAY_UNTIL(world.boss.phase == 3, "a second try reaches phase 3");
    expect(assets_settle() == 1, "this time the music arrives");
    PLAY_UNTIL(world.boss.size == 0, "the boss falls");
    expect(!find_bullet(BULLET_PETAL), "and its bullets with it");
    unload();
    expect(assets_settle() == 0, "the music has gone too");
}

typedef struct scene {
    point boss;
    float bars, charge, size;
    int phase, petals, drones;
    bool is_stunned;
} scene;

static scene scene_in_a_moment(void) {
    play(20);
    scene now = {.boss = where(&world.boss.path),
                 .bars = world.opening.bars,
                 .charge = world.boss.charge,
                 .size = world.boss.size,
                 .phase = world.boss.phase,
                 .is_stunned = boss_is_stunned()};
    for (int i = 0; i < MAX_BULLETS; i++) now.petals += world.bullets[i].kind == BULLET_PETAL;
    for (const drone *each = world.drones; each; each = each->next) now.drones++;
    return now;
}

/// Saves, and plays on. Then it does that again from the file, in a new runner, and compares.
static void quit_and_resume(void) {
    const char *fault = game_save(SAVE_FILE);
    scene unbroken = scene_in_a_moment();
    game_unload_level();
    fw_runner_destroy(runner);
    runner = game_create_runner();
    game_load_level(fw_progress_create());
    if (!fault) fault = game_resume(SAVE_FILE);
    if (fault) expect(false, fault);
    game_begin_autopilot();
    scene resumed = scene_in_a_moment();
    expect(distance(resumed.boss, unbroken.boss) < 0.01F &&
               fabsf(resumed.bars - unbroken.bars) < 1e-4F &&
               fabsf(resumed.charge - unbroken.charge) < 1e-4F &&
               fabsf(resumed.size - unbroken.size) < 1e-4F && resumed.phase == unbroken.phase &&
               resumed.petals == unbroken.petals && resumed.drones == unbroken.drones &&
               resumed.is_stunned == unbroken.is_stunned,
           "    saved there and loaded into a new runner, it goes on the same");
}

static void win_in_several_sittings(void) {
    game_load_level(fw_progress_create());
    PLAY_UNTIL(world.boss.size > 1.2F, "a third try: the boss roars");
    quit_and_resume();
    PLAY_UNTIL(world.boss.charge > 0.1F, "it winds up");
    quit_and_resume();
    game_parry();
    play(30);
    expect(boss_is_stunned(), "it is stunned");
    quit_and_resume();
    PLAY_UNTIL(world.drones, "drones come");
    quit_and_resume();
    PLAY_UNTIL(world.bullet_count > BLOOM_BULLETS / 10, "the bloom opens");
    quit_and_resume();

    FILE *file = fopen(SAVE_FILE, "ab");
    expect(file && fputc('!', file) != EOF && fclose(file) == 0 && game_resume(SAVE_FILE) &&
               remove(SAVE_FILE) == 0,
           "a damaged save is refused");
    PLAY_UNTIL(world.boss.size == 0, "and the fight goes on to its end");
    unload();
    assets_settle();
}

int main(void) {
    runner = game_create_runner();
    if (!runner) return EXIT_FAILURE;
    world.read_disk = read_disk;
    leave_while_loading();
    win();
    win_in_several_sittings();
    fw_runner_destroy(runner);
    return replays_agree() ? EXIT_SUCCESS : EXIT_FAILURE;
}
