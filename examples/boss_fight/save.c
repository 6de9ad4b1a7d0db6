// Saving to a file, and going on from it. The progress says where the scripts are. The rest is what
// they have done to the world so far: places, health, drones and bullets. Each time in the file
// counts from the moment of the save, since a new runner's clocks start again.
//
// The file is a `saved_level`, its drones, its bullets, and then the progress. Bullet time and the
// menu are left out.
#include "game.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SIGNATURE "BOSS, 1"

// These hold only floats, so they have no padding, and one loop can check them all.

typedef struct saved_motion {
    point from, to;
    float passed, seconds, easing, is_in_cutscene;
} saved_motion;

typedef struct saved_level {
    saved_motion player, boss;
    float hits_taken, health, phase, charge, size, stun, bars, gauge;
    float drones, bullets;
} saved_level;

typedef struct saved_drone {
    point at;
    float fuse;
} saved_drone;

typedef struct saved_bullet {
    point at;
    float kind, angle, speed;
} saved_bullet;

static struct {
    saved_level level;
    saved_drone drones[MAX_DRONES];
    saved_bullet bullets[MAX_BULLETS];
} saved;

// Saving

static saved_motion note_motion(const motion *path) {
    if (!fw_inspect_scope(world.runner, path->scope, NULL)) {
        return (saved_motion){.from = path->to, .to = path->to, .seconds = 1};
    }
    return (saved_motion){.from = path->from,
                          .to = path->to,
                          .passed = (float)fmin(time_in(path->scope) - path->began, path->seconds),
                          .seconds = (float)path->seconds,
                          .easing = (float)path->easing,
                          .is_in_cutscene = (float)(path->scope.id == world.cutscene.id)};
}

static saved_bullet note_bullet(const bullet *flying) {
    const motion *path = &flying->path;
    point way = {path->to.x - path->from.x, path->to.y - path->from.y};
    return (saved_bullet){where(path), (float)flying->kind, atan2f(way.y, way.x),
                          hypotf(way.x, way.y) / (float)path->seconds};
}

static void note_world(void) {
    int drones = 0, bullets = 0;
    for (const drone *each = world.drones; each && drones < MAX_DRONES; each = each->next) {
        double fuse = each->bursts_at - time_in(each->scope);
        saved.drones[drones++] = (saved_drone){where(&each->path), (float)fuse};
    }
    for (const bullet *each = world.bullets; each < world.bullets + MAX_BULLETS; each++) {
        if (each->kind != BULLET_NONE) saved.bullets[bullets++] = note_bullet(each);
    }
    fw_scope_info boss = {0};
    fw_inspect_scope(world.runner, world.boss.scope, &boss);
    saved.level = (saved_level){.player = note_motion(&world.player.path),
                                .boss = note_motion(&world.boss.path),
                                .hits_taken = (float)world.player.hits_taken,
                                .health = (float)world.boss.health,
                                .phase = (float)world.boss.phase,
                                .charge = world.boss.charge,
                                .size = world.boss.size,
                                .stun = (float)boss.paused_for,
                                .bars = world.opening.bars,
                                .gauge = world.opening.gauge,
                                .drones = (float)drones,
                                .bullets = (float)bullets};
}

static bool write_file(const char *path) {
    size_t size = fw_progress_save(world.progress, NULL, 0);
    void *progress = malloc(size);
    FILE *file = progress ? fopen(path, "wb") : NULL;
    bool is_written = false;
    if (file) {
        fw_progress_save(world.progress, progress, size);
        fwrite(SIGNATURE, sizeof SIGNATURE, 1, file);
        fwrite(&saved.level, sizeof saved.level, 1, file);
        fwrite(saved.drones, sizeof *saved.drones, (size_t)saved.level.drones, file);
        fwrite(saved.bullets, sizeof *saved.bullets, (size_t)saved.level.bullets, file);
        fwrite(progress, size, 1, file);
        is_written = !ferror(file);
        is_written &= fclose(file) == 0;
    }
    free(progress);
    return is_written;
}

const char *game_save(const char *path) {
    // The older save stays until the new one is whole.
    char fresh[FILENAME_MAX];
    snprintf(fresh, sizeof fresh, "%s.new", path);
    note_world();
    if (!write_file(fresh)) return strerror(errno);
#ifdef _WIN32
    remove(path); // There, `rename` replaces nothing.
#endif
    return rename(fresh, path) == 0 ? NULL : strerror(errno);
}

// Loading

/// Reads `count` items, of which there is room for `most`. Every float in them must be sensible.
static bool read_items(FILE *file, void *items, size_t size, float count, int most) {
    if (count < 0 || count > (float)most) return false;
    size_t floats = (size_t)count * size / sizeof(float);
    if (fread(items, sizeof(float), floats, file) != floats) return false;
    for (size_t i = 0; i < floats; i++) {
        if (!(fabsf(((float *)items)[i]) < 1e6F)) return false;
    }
    return true;
}

static bool is_sound_motion(const saved_motion *path) {
    return path->seconds > 0 && path->easing >= 0 && path->easing <= FW_EASE_IN_OUT_BOUNCE;
}

static bool read_world(FILE *file) {
    const saved_level *level = &saved.level;
    if (!read_items(file, &saved.level, sizeof *level, 1, 1) || !is_sound_motion(&level->player) ||
        !is_sound_motion(&level->boss) ||
        !read_items(file, saved.drones, sizeof *saved.drones, level->drones, MAX_DRONES) ||
        !read_items(file, saved.bullets, sizeof *saved.bullets, level->bullets, MAX_BULLETS)) {
        return false;
    }
    for (int i = 0; i < (int)level->bullets; i++) {
        const saved_bullet *each = &saved.bullets[i];
        if (each->kind < BULLET_SHOT || each->kind > BULLET_PETAL || each->speed < 1) return false;
    }
    return true;
}

/// Fills in `saved`, and gives the progress. Or else it gives NULL, and the cause in `fault`.
static fw_progress *read_file(FILE *file, const char **fault) {
    static unsigned char bytes[1 << 16];
    static fw_error error;
    char signature[sizeof SIGNATURE];
    *fault = "this is not a saved boss fight";
    if (!fread(signature, sizeof signature, 1, file) ||
        memcmp(signature, SIGNATURE, sizeof signature) != 0) {
        return NULL;
    }
    *fault = "the saved level is damaged or cut short";
    if (!read_world(file)) return NULL;
    *fault = error.message;
    return fw_progress_load(bytes, fread(bytes, 1, sizeof bytes, file), &error);
}

static motion resume_motion(const saved_motion *path, fw_scope in_fight) {
    motion made = motion_make(path->is_in_cutscene > 0 ? world.cutscene : in_fight, path->from,
                              path->to, path->seconds, (fw_easing)path->easing);
    made.began -= path->passed;
    return made;
}

static void resume_world(void) {
    const saved_level *level = &saved.level;
    world.player.path = resume_motion(&level->player, world.fight);
    world.player.hits_taken = (int)level->hits_taken;
    world.boss.path = resume_motion(&level->boss, world.boss.scope);
    world.boss.health = (int)level->health;
    world.boss.phase = (int)level->phase;
    world.boss.charge = level->charge;
    world.boss.size = level->size;
    world.opening.bars = level->bars;
    world.opening.gauge = level->gauge;
    if (level->stun > 0) fw_scope_pause_for(world.boss.scope, level->stun);
    for (int i = (int)level->drones; i-- > 0;)
        drone_launch(saved.drones[i].at, saved.drones[i].fuse);
    for (int i = 0; i < (int)level->bullets; i++) {
        const saved_bullet *each = &saved.bullets[i];
        bullet_kind kind = (bullet_kind)each->kind;
        bullet_fire(kind == BULLET_SHOT ? world.fight : world.enemies, kind, each->at, each->angle,
                    each->speed);
    }
}

const char *game_resume(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) return strerror(errno);
    const char *fault;
    fw_progress *progress = read_file(file, &fault);
    fclose(file);
    if (!progress) return fault;
    game_unload_level();
    // The scripts start again from their first lines, and catch up as the next update begins.
    game_load_level(progress);
    resume_world();
    return NULL;
}
