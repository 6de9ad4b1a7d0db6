// One scripted game has the same bits with every compiler, on every processor and in WebAssembly.
// Each build of the tests plays it, and compares with the one number below. Its frames, scales and
// durations are chosen so that hardly a sum or a product is exact. It is made of steps and task
// forms, so that it rewinds on every system, and its own arithmetic has no product to fuse.
#include "harness.h"
#include "rewinding.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/// A change to how the library rounds changes this. It must then change alike on every platform.
#define CHECKSUM "72be61d5226f9f29"

enum { DANCERS = FW_EASE_IN_OUT_BOUNCE + 1, FRAMES = 400 };

typedef struct dancer {
    fw_scope scope;
    fw_ticker beat;
    double x;
    float y;
    int moves;
} dancer;

static struct {
    dancer dancers[DANCERS];
    uint64_t checksum;
    uint32_t random;
} game;

static void add_bits(uint64_t bits) {
    game.checksum = (game.checksum ^ bits ^ bits >> 32) * UINT64_C(0x100000001B3);
}

static void add_number(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    add_bits(bits);
}

/// In 997ths, from `least` of them to 999 more.
static double draw(int least) {
    game.random = game.random * 1664525 + 1013904223;
    return (least + (int)((game.random >> 16) % 1000)) / 997.0;
}

static fw_step dance(void *state) {
    fw_easing easing = *(fw_easing *)state;
    dancer *self = &game.dancers[easing];
    add_bits(fw_self().id);
    add_number(fw_time());
    add_number(fw_delta_time());
    double to = draw(-500), seconds = draw(50), other = draw(20);
    fw_branch race[] = {{.task = fw_tween_task(&self->y, (float)to, seconds, easing)},
                        {.task = fw_delay(other)}};
    switch (self->moves++ % 6) {
    case 0: return fw_step_await(fw_tween_double_task(&self->x, to, seconds, easing), FW_DISCARD);
    case 1: return fw_step_race(race, 2, NULL, NULL);
    case 2: fw_scope_set_time_scale(self->scope, draw(500)); return fw_step_phase(FW_PHASE_FIXED);
    case 3: self->beat = fw_ticker_make(other); return fw_step_ticker(&self->beat, NULL);
    case 4: fw_scope_pause_for(self->scope, other / 7); return fw_step_ticker(&self->beat, NULL);
    default: return fw_step_seconds(seconds / 3);
    }
}

static void begin_dance(void) {
    memset(&game, 0, sizeof game);
    for (int i = 0; i < DANCERS; i++) {
        fw_easing easing = (fw_easing)i;
        game.dancers[i].scope = fw_scope_create(i % 3 ? game.dancers[i - 1].scope : FW_ROOT_SCOPE);
        fw_scope_start(game.dancers[i].scope, fw_task_step(dance, &easing, sizeof easing));
    }
}

static void play_frames(int count) {
    for (int frame = 0; frame < count; frame++) {
        fw_runner_update(runner, draw(300) / 29);
        for (int i = 0; i < DANCERS; i++) {
            add_number(game.dancers[i].x);
            add_number(game.dancers[i].y);
        }
    }
}

static void check_checksum(void) {
    char text[17];
    (void)snprintf(text, sizeof text, "%016" PRIx64, game.checksum);
    CHECK_TEXT(text, CHECKSUM);
    for (int i = 0; i < DANCERS; i++) CHECK(game.dancers[i].moves > 6);
}

TEST(a_scripted_game_has_one_checksum_on_every_platform) {
    begin_dance();
    play_frames(FRAMES);
    check_checksum();
}

TEST(it_has_the_same_checksum_when_it_is_rolled_back_all_the_time) {
    renew_rewindable_runner();
    CHECK(fw_state_include(runner, &game, sizeof game));
    begin_dance();
    fw_checkpoint *saved = fw_checkpoint_create(runner);
    for (int frame = 0; frame < FRAMES; frame += 8) {
        CHECK(fw_checkpoint_save(saved, runner));
        game.random++;
        play_frames(5);
        fw_checkpoint_restore(saved, runner);
        play_frames(8);
    }
    check_checksum();
    fw_checkpoint_destroy(saved);
}

TEST(the_easings_own_cosine_and_power_agree_with_libm) {
    const double pi = 3.14159265358979323846;
    for (int i = 250; i < 1000; i++) {
        double t = i / 1000.0, growth = exp2(10 * (t - 1));
        CHECK_NEAR(fw_ease(FW_EASE_IN_SINE, t), 1 - cos(t * pi / 2), 1e-14);
        CHECK_NEAR(fw_ease(FW_EASE_IN_EXPO, t), growth, 1e-14);
        CHECK_NEAR(fw_ease(FW_EASE_IN_ELASTIC, t), growth * cos((t - 1) * 2 * pi / 0.3), 1e-14);
    }
}
