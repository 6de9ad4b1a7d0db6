// A tower defence that plays itself. Usage: tower_defence_c [FRAMES_PER_SECOND [SPEED]]
#include <framewise/framewise.h>

#include <stdio.h>
#include <stdlib.h>

enum { ROAD_LENGTH = 20, MAX_ENEMIES = 16 };

typedef struct wave {
    int count, health;
    double speed;
} wave;

typedef struct tower {
    const char *name;
    double x, range, cooldown, stun;
    int damage;
} tower;

typedef struct enemy {
    int id, health; ///< No health once it has left the road.
    double x;
    float flash; ///< Only for drawing.
    fw_scope scope;
    fw_handle walk;
} enemy;

static const wave waves[] = {{3, 4, 1.5}, {4, 5, 3.5}, {5, 8, 3}};
static const tower towers[] = {
    {.name = "archer", .x = 5, .range = 3.125, .cooldown = 0.45, .damage = 1},
    {.name = "frost", .x = 10, .range = 2.125, .cooldown = 1.1, .stun = 0.75},
    {.name = "cannon", .x = 13, .range = 4.125, .cooldown = 1.3, .damage = 3},
};

static fw_runner *runner;
static enemy enemies[MAX_ENEMIES];
static int enemy_count, lives = 10;

/// A stunned enemy's own clock falls behind, so the log goes by the root's.
static double game_time(void) {
    fw_scope_info root = {0};
    fw_inspect_scope(runner, FW_ROOT_SCOPE, &root);
    return root.time;
}

static void remove_enemy(enemy *self) {
    self->health = 0;
    fw_scope_destroy(self->scope); // Stops its walk and its flash.
}

static FW_COROUTINE(walk, (enemy *, self), (double, speed)) {
    while (self->x < ROAD_LENGTH) {
        fw_wait_phase(FW_PHASE_FIXED);
        self->x += speed * fw_delta_time();
    }
    lives--;
    printf("%.2f enemy %d gets through\n", game_time(), self->id);
    remove_enemy(self);
}

/// The enemy in range that has come furthest, or NULL.
static enemy *aim(const tower *self) {
    enemy *best = NULL;
    for (enemy *each = enemies; each < enemies + enemy_count; each++) {
        bool in_range = each->x > self->x - self->range && each->x < self->x + self->range;
        if (each->health > 0 && in_range && (!best || each->x > best->x)) best = each;
    }
    return best;
}

static void shoot(const tower *self, enemy *target) {
    target->health -= self->damage;
    const char *verb = target->health <= 0 ? "kills" : self->stun > 0 ? "stuns" : "hits";
    printf("%.2f %s %s enemy %d at %.2f\n", game_time(), self->name, verb, target->id, target->x);
    if (target->health <= 0) {
        remove_enemy(target);
        return;
    }
    target->flash = 1;
    fw_scope_start(target->scope, fw_tween_task(&target->flash, 0, 0.6, FW_EASE_OUT_QUAD));
    fw_scope_pause_for(target->scope, self->stun);
}

static FW_COROUTINE(guard, (const tower *, self)) {
    for (;;) {
        fw_wait_phase(FW_PHASE_FIXED);
        enemy *target = aim(self);
        if (!target) continue;
        shoot(self, target);
        fw_wait_seconds(self->cooldown);
    }
}

static FW_COROUTINE(send_wave, (const wave *, self)) {
    for (int i = 0; i < self->count; i++) {
        fw_wait_seconds(0.7);
        enemy *added = &enemies[enemy_count++];
        *added = (enemy){.id = enemy_count, .health = self->health};
        added->scope = fw_scope_create(FW_ROOT_SCOPE);
        added->walk = fw_scope_start(added->scope, walk(added, self->speed));
        printf("%.2f enemy %d enters\n", game_time(), added->id);
    }
    for (int i = 0; i < enemy_count; i++) fw_wait_for(enemies[i].walk);
}

static FW_COROUTINE(play) {
    for (size_t i = 0; i < sizeof towers / sizeof *towers; i++) fw_spawn(guard(&towers[i]));
    for (size_t i = 0; i < sizeof waves / sizeof *waves; i++) {
        fw_await(send_wave(&waves[i]));
        printf("%.2f wave %d is over, with %d lives left\n", game_time(), (int)i + 1, lives);
    }
}

int main(int argc, char **argv) {
    double frames_per_second = argc > 1 ? strtod(argv[1], NULL) : 60;
    double speed = argc > 2 ? strtod(argv[2], NULL) : 1;
    if (!(frames_per_second > 0 && speed > 0)) {
        fputs("The frame rate and the speed must be numbers above 0.\n", stderr);
        return EXIT_FAILURE;
    }
    runner = fw_runner_create(NULL);
    fw_set_time_scale(speed);
    fw_handle game = fw_start(play());
    while (fw_is_running(game)) fw_runner_update(runner, 1 / frames_per_second);
    fw_runner_destroy(runner);
}
