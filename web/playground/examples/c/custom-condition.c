// A predicate is a function and a copy of its state, which the runner
// tests once a frame. Hold the pointer down on the stage to hit harder.
#include <framewise/framewise.h>
#include <math.h>
#include <stage.h>
#include <stdio.h>

static float health = 100;

static bool is_health_below(void *limit) {
    return health < *(float *)limit;
}

// Any function that a coroutine calls may wait.
static void wait_for_health_below(float limit) {
    fw_yield_until(FW_PREDICATE(is_health_below, limit));
}

static FW_COROUTINE(poison) {
    stage_shape *body = stage_circle(320, 160, 44, 0);
    stage_box(170, 270, 300, 10, 0x262c47);
    stage_shape *bar = stage_box(170, 270, 300, 10, 0);
    for (;;) {
        float damage =
            (stage_pointer_down() ? 90 : 30) * (float)fw_delta_time();
        health = fmaxf(health - damage, 0);
        bar->width = 3 * health;
        bar->color = body->color = stage_hue(1.4F * health);
        fw_yield();
    }
}

static FW_COROUTINE(heal) {
    stage_shape *halo = stage_ring(320, 160, 44, stage_hue(140));
    stage_label(320, 305, "Healing");
    FW_ALL(fw_tween_task(&health, 100, 0.6, FW_EASE_OUT_CUBIC),
           fw_tween_task(&halo->size, 110, 0.6, FW_EASE_OUT_CUBIC),
           fw_tween_task(&halo->alpha, 0, 0.6, FW_EASE_OUT_CUBIC));
}

static FW_COROUTINE(medic) {
    for (;;) {
        wait_for_health_below(30);
        printf("health is %d: the medic steps in\n", (int)health);
        fw_await(heal());
    }
}

int main(void) {
    fw_runner *runner = fw_runner_create(NULL);
    fw_start(poison());
    fw_start(medic());
    fw_run(runner);
    fw_runner_destroy(runner);
}
