// Both racers need 3 s. But a wait ends on a frame, so the hopper
// loses a little in each of its 75. In exact time it loses nothing.
// Choose another frame rate above the stage, and watch two heats.
#include <framewise/framewise.h>
#include <math.h>
#include <stage.h>
#include <stdio.h>

static double glided_at, hopped_at;

static FW_COROUTINE(glider, (stage_shape *, body)) {
    fw_tween_float(&body->x, 560, 3, FW_EASE_LINEAR);
    glided_at = fw_time();
}

static FW_COROUTINE(hopper, (stage_shape *, body)) {
    for (int hop = 1; hop <= 75; hop++) {
        fw_wait_seconds(0.04);
        body->x = 80 + 480.0F * hop / 75;
    }
    hopped_at = fw_time();
}

static stage_shape *lane(float y, const char *caption) {
    stage_box(80, y - 1, 480, 2, 0x262c47);
    stage_label(320, y - 34, "%s", caption);
    return stage_circle(80, y, 14, stage_hue(y + 60));
}

static FW_COROUTINE(heat, (const char *, title)) {
    stage_shape *news = stage_label(320, 315, "%s", title);
    stage_box(560, 80, 3, 180, 0xdfe4f2);
    FW_ALL(glider(lane(120, "One tween of 3 s")),
           hopper(lane(220, "75 waits of 0.04 s")));
    double gap = fabs(hopped_at - glided_at);
    stage_set_text(news, "%s: %.2f s apart", title, gap);
    printf("%s: %.2f s apart\n", title, gap);
    fw_wait_seconds(1.5);
}

int main(void) {
    for (bool exact = false;; exact = !exact) {
        fw_runner *runner = fw_runner_create(NULL);
        fw_set_exact_time(runner, exact);
        fw_start(heat(exact ? "Exact time" : "Frame by frame"));
        fw_run(runner);
        fw_runner_destroy(runner);
    }
}
