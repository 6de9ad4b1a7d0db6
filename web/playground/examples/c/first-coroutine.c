// A coroutine is an ordinary function that can wait: the runner
// resumes it in a later frame. Change something, then press Run.
#include <framewise/framewise.h>
#include <stage.h>

// A shape stays on the stage until the coroutine that made it ends.
static FW_COROUTINE(ripple, (float, x), (float, y), (uint32_t, color)) {
    stage_shape *wave = stage_ring(x, y, 2, color);
    while (wave->alpha > 0) {
        float dt = (float)fw_delta_time();
        wave->size += 70 * dt;
        wave->alpha -= dt;
        fw_yield(); // Until the next frame.
    }
}

static FW_COROUTINE(raindrop, (float, x), (uint32_t, color)) {
    stage_shape *drop = stage_circle(x, 0, 4, color);
    float y = stage_random(110, 290);
    fw_tween_float(&drop->y, y, 0.35, FW_EASE_IN_QUAD);
    for (int i = 0; i < 3; i++) {
        // Each start takes a free slot: watch the inspector.
        fw_start(ripple(x, y, color));
        fw_wait_seconds(0.14);
    }
}

static FW_COROUTINE(rain) {
    for (;;) {
        float x = stage_random(70, 570);
        fw_start(raindrop(x, stage_hue(170 + x / 4)));
        fw_wait_seconds(0.2);
    }
}

int main(void) {
    fw_runner *runner = fw_runner_create(NULL);
    fw_start(rain());
    fw_run(runner);
    fw_runner_destroy(runner);
}
