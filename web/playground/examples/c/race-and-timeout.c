// The first to finish wins a race, and the losers are stopped there and
// then. A timeout is a race against the clock, and the two nest.
#include <framewise/framewise.h>
#include <math.h>
#include <stage.h>
#include <stdio.h>

static stage_shape *bodies[4];

static FW_COROUTINE(sprinter, (int, lane)) {
    stage_shape *body = bodies[lane];
    body->x = 70;
    while (body->x < 560) {
        float x = fminf(body->x + stage_random(40, 130), 560);
        fw_tween_float(&body->x, x, stage_random(0.3F, 0.7F),
                       FW_EASE_IN_OUT_QUAD);
    }
}

static FW_COROUTINE_OF(int, heat) {
    return FW_RACE(sprinter(0), sprinter(1), sprinter(2), sprinter(3));
}

static FW_COROUTINE(referee) {
    for (;;) {
        stage_shape *news =
            stage_label(320, 315, "Three seconds to reach the line");
        int winner;
        char text[32] = "Time is up: nobody wins";
        if (fw_timeout(3, heat(), FW_OUT(winner), NULL) == FW_OK)
            snprintf(text, sizeof text, "Lane %d wins", winner + 1);
        stage_set_text(news, "%s", text);
        puts(text);
        fw_wait_seconds(1);
        stage_remove(news);
    }
}

int main(void) {
    stage_box(560, 45, 3, 218, 0xdfe4f2);
    for (int lane = 0; lane < 4; lane++) {
        float y = 70 + 56 * lane;
        stage_box(70, y - 1, 490, 2, 0x262c47);
        bodies[lane] = stage_circle(70, y, 14, stage_hue(y + 120));
    }
    fw_runner *runner = fw_runner_create(NULL);
    fw_start(referee());
    fw_run(runner);
    fw_runner_destroy(runner);
}
