#include <framewise/framewise.h>
#include <stage.h>
#include <stdio.h>

static FW_COROUTINE(hero) {
    stage_shape *body = stage_circle(120, 180, 20, stage_hue(200));
    fw_tween_float(&body->x, 520, 2, FW_EASE_LINEAR);
    puts("arrived");
}

int main(void) {
    fw_runner *runner = fw_runner_create(NULL);
    fw_start(hero());
    fw_run(runner);
    fw_runner_destroy(runner);
}
