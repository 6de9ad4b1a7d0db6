// Slot storage never moves during an update. A start that finds no
// free slot is staged, and joins the map as the next update begins.
// Pause the inspector and step through a burst to see it happen.
#include <framewise/framewise.h>
#include <math.h>
#include <stage.h>

static FW_COROUTINE(spark, (float, angle), (uint32_t, color)) {
    stage_shape *dot = stage_circle(320, 165, 4, color);
    fw_tween flight =
        fw_tween_make(0, stage_random(60, 140), 0.8, FW_EASE_OUT_CUBIC);
    for (double reach; !fw_tween_sample(&flight, &reach); fw_yield()) {
        dot->x = 320 + (float)reach * cosf(angle);
        dot->y = 165 + (float)reach * sinf(angle);
    }
    fw_tween_float(&dot->alpha, 0, 0.3, FW_EASE_LINEAR);
}

static FW_COROUTINE(fireworks, (fw_runner *, runner)) {
    stage_shape *caption = stage_label(320, 335, "Ready");
    for (int size = 12;; size += size < 360 ? 12 : 0) {
        for (int i = 0; i < size; i++)
            fw_start(spark(6.283F * i / size,
                           stage_hue(size * 5 + stage_random(0, 60))));
        fw_runner_info info = fw_inspect_runner(runner);
        int staged = (int)(info.slots - info.capacity);
        stage_set_text(caption, "%d starts: %d reused, %d staged", size,
                       size - staged, staged);
        fw_wait_seconds(1.3);
    }
}

int main(void) {
    fw_runner *runner = fw_runner_create(NULL);
    fw_start(fireworks(runner));
    fw_run(runner);
    fw_runner_destroy(runner);
}
