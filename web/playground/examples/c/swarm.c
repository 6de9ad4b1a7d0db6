// Ten thousand stackless coroutines: each is a step function and a few
// bytes of state. As one ends, another takes its slot. Move the pointer
// over the stage.
#include <framewise/framewise.h>
#include <math.h>
#include <stage.h>

enum { COUNT = 10000 };

typedef struct firefly {
    stage_shape *dot;
    float radius, angle, life;
} firefly;

static float centre_x, centre_y, dt, turn;

static fw_step fly(void *state) {
    firefly *f = state;
    if (!f->dot)
        f->dot = stage_box(centre_x, centre_y, 1.5F, 1.5F,
                           stage_hue(190 + f->radius));

    float x = centre_x + 1.6F * f->radius * cosf(f->angle - turn);
    float y = centre_y + f->radius * sinf(f->angle - turn);
    float pull = fminf(dt * 200 / f->radius, 1);
    f->dot->x += (x - f->dot->x) * pull;
    f->dot->y += (y - f->dot->y) * pull;
    f->life -= dt;
    return f->life > 0 ? FW_STEP_YIELD : FW_STEP_DONE;
}

static fw_task hatch(void) {
    firefly f = {.radius = stage_random(12, 170),
                 .life = stage_random(2, 9)};
    float arm = floorf(stage_random(0, 3)) * 2.094F;
    f.angle = arm + f.radius / 40 + stage_random(-0.45F, 0.45F);
    return fw_named(fw_task_step(fly, &f, sizeof f), "firefly");
}

static FW_COROUTINE(hive, (fw_runner *, runner)) {
    for (;; fw_yield()) {
        centre_x = stage_pointer_x();
        centre_y = stage_pointer_y();
        dt = (float)fw_delta_time();
        turn = (float)fw_time() / 3;
        while (fw_runner_count(runner) <= COUNT) fw_start(hatch());
    }
}

int main(void) {
    fw_runner *runner = fw_runner_create(NULL);
    fw_start(hive(runner));
    fw_run(runner);
    fw_runner_destroy(runner);
}
