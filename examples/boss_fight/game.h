/// A boss fight. The rules are coroutines, and know nothing of windows or of the real clock.
///
///     root          the pause menu, which goes on moving
///     `- level      the asset being loaded; paused by the menu
///        |- cutscene  the opening; a key skips it
///        `- fight     the player and its shots; paused until the opening is over
///           `- enemies  their bullets; slowed by bullet time
///              |- boss    paused for a while by a parry
///              `- drone, drone, ...
///
/// The fight is the same at any frame rate and speed, because no rule waits for a frame or reads a
/// moving tween. Attacks run on timers, and steering and hits in fixed steps.
///
/// The opening and the boss are scripts of named parts, so a saved game goes on in mid-attack.
#ifndef GAME_H
#define GAME_H

#include <framewise/framewise.h>

enum {
    FIELD_WIDTH = 960,
    FIELD_HEIGHT = 640,
    BOSS_HEALTH = 180,
    BOSS_RADIUS = 44,
    DRONE_RADIUS = 14,
    PLAYER_RADIUS = 6,
    BLOOM_BULLETS = 50000,
    MAX_BULLETS = 60000,
    MAX_DRONES = 1000, ///< In a save.
};

typedef struct point {
    float x, y;
} point;

/// A move from one point to another. It gives a place for any moment, so the rules can ask in a
/// fixed step, and the picture is smooth between steps.
typedef struct motion {
    point from, to;
    double began, seconds;
    fw_easing easing;
    fw_scope scope; ///< Whose clock it follows. Without one, it stands at `to`.
} motion;

typedef enum bullet_kind {
    BULLET_NONE,
    BULLET_SHOT, ///< The player's.
    BULLET_AIMED,
    BULLET_PETAL,
} bullet_kind;

typedef struct bullet {
    bullet_kind kind;
    motion path;
    fw_handle flight;
    struct bullet *next_free;
} bullet;

typedef struct drone {
    fw_scope scope;
    motion path;
    double bursts_at; ///< By the clock of its scope.
    fw_event *shot;
    struct drone *next;
} drone;

typedef struct game {
    fw_runner *runner;
    fw_scope level, cutscene, fight, enemies;
    fw_progress *progress; ///< How far the opening and the boss have got.
    /// What the loading thread does to read an asset. It may block for as long as it likes.
    void (*read_disk)(void);

    struct {
        motion path;
        point steering; ///< Set by the host: -1 to 1 on each axis.
        int hits_taken;
    } player;

    struct {
        fw_scope scope;
        motion path;
        int health;
        int phase;    ///< 1 to 3 while it fights.
        float charge; ///< 0 to 1 as it winds up an attack.
        float size;   ///< 1, and 0 once it is beaten.
        fw_event *hurt, *parried;
    } boss;

    struct {
        float bars;  ///< 1 while the picture is letterboxed.
        float gauge; ///< 0 to 1 as the boss's health is revealed.
        fw_handle playing;
    } opening;

    drone *drones;

    bullet bullets[MAX_BULLETS];
    bullet *free_bullets;
    int bullet_count;

    fw_handle bullet_time;
    double enemy_speed;

    struct {
        bool open;
        fw_handle animation;
        float shade, spin;
    } menu;
} game;

/// The one game of the program.
extern game world;

// For the host

/// Makes the game's runner, or returns NULL if there is no memory.
fw_runner *game_create_runner(void);

/// Begins the level. It takes over `progress`, which is empty for a new game.
void game_load_level(fw_progress *progress);
void game_unload_level(void);

/// Writes the level as it is now to a file. Returns why it could not, or NULL.
const char *game_save(const char *path);

/// Replaces the level with a saved one. Or else it changes nothing, and returns the cause.
const char *game_resume(const char *path);

void game_toggle_menu(void);
void game_begin_bullet_time(void);

/// Does nothing once the opening is over.
void game_skip_cutscene(void);

/// Interrupts the boss if it is winding up an attack.
void game_parry(void);

/// Steers the player as a fair marksman would, until the level ends.
void game_begin_autopilot(void);

/// Where something is now.
point where(const motion *path);

bool boss_is_stunned(void);

// Between the parts of the game

/// What a scope's clock shows.
double time_in(fw_scope scope);

/// A motion that begins now, by the clock of `scope`.
motion motion_make(fw_scope scope, point from, point to, double seconds, fw_easing easing);

/// A part that sets out for `to` from wherever `path` has got to, and waits until it is there.
void move(const char *name, motion *path, point to, double seconds, fw_easing easing);

/// Sets out to reach `to` by the next fixed step. Call it in a fixed step.
void step_to(motion *path, point to);

fw_task opening(void);
fw_task boss_fight(void);
void drone_launch(point at, double fuse);

/// `fw_once` for a round of a loop: "<name> <round>".
void once_in_round(const char *name, int round, fw_task task);

void bullets_reset(void);

/// Judges in each fixed step what the bullets have hit.
fw_task bullets_hit(void);

/// The bullet flies by the clock of `scope`, and ends with it.
void bullet_fire(fw_scope scope, bullet_kind kind, point from, float angle, float speed);

/// Loads the next level's music on a thread, and keeps it for as long as it runs.
fw_task music_preload(void);

/// Blocks until no thread is loading, and returns how many assets are in memory.
int assets_settle(void);

/// The angle that points from `from` to the player.
float angle_to_player(point from);

#define PI 3.14159265F

#endif
