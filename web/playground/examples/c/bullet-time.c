// A scope is a lifetime and a clock. Whatever a member starts joins it,
// so one time scale slows the turret and all of its bullets.
// Click or tap the stage for a hit-stop.
#include <framewise/framewise.h>
#include <math.h>
#include <stage.h>

static FW_COROUTINE(bullet, (float, angle)) {
    stage_shape *dot = stage_circle(320, 180, 4, stage_hue(angle * 20));
    for (float range = 0; range < 380; fw_yield()) {
        range += 240 * (float)fw_delta_time(); // The scope's clock.
        dot->x = 320 + range * cosf(angle);
        dot->y = 180 + range * sinf(angle);
    }
}

static FW_COROUTINE(turret) {
    stage_ring(320, 180, 14, 0xdfe4f2);
    for (int shot = 0;; shot++) {
        for (int arm = 0; arm < 4; arm++)
            fw_start(bullet(shot * 0.29F + arm * 1.571F));
        fw_wait_seconds(0.05);
    }
}

static void shift(fw_scope scope, double from, double to) {
    fw_tween ramp = fw_tween_make(from, to, 0.4, FW_EASE_LINEAR);
    for (double scale; !fw_tween_sample(&ramp, &scale); fw_yield())
        fw_scope_set_time_scale(scope, scale);
    fw_scope_set_time_scale(scope, to);
}

// The director is outside the scope, so it keeps real time.
static FW_COROUTINE(director, (fw_scope, world)) {
    stage_shape *caption = stage_label(320, 335, "Full speed");
    for (;;) {
        fw_wait_seconds(1.5);
        stage_set_text(caption, "Bullet time");
        shift(world, 1, 0.1);
        fw_wait_seconds(1.5);
        stage_set_text(caption, "Full speed");
        shift(world, 0.1, 1);
    }
}

// Pauses that overlap hold the scope until the last one is over.
static FW_COROUTINE(hit_stop, (fw_scope, world)) {
    for (;; fw_yield())
        if (stage_pointer_down()) fw_scope_pause_for(world, 0.3);
}

int main(void) {
    fw_runner *runner = fw_runner_create(NULL);
    fw_scope world = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope_set_name(world, "world");
    fw_scope_start(world, turret());
    fw_start(director(world));
    fw_start(hit_stop(world));
    fw_run(runner);
    fw_runner_destroy(runner);
}
