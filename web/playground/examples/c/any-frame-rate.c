// Tweens, timers and fixed steps end on time, even between two frames.
// Only the racer that counts frames depends on the frame rate.
// Choose another rate above the stage, and watch the next heat.
#include <framewise/framewise.h>
#include <stage.h>
#include <stdio.h>

static void glide(stage_shape *body) {
    fw_tween_float(&body->x, 560, 2, FW_EASE_LINEAR);
}

static void hop(stage_shape *body) {
    for (int i = 0; i < 50; i++) {
        fw_wait_seconds(0.04);
        body->x += 480.0F / 50;
    }
}

// Physics goes here: a fixed step is 0.02 s, whatever a frame is.
static void march(stage_shape *body) {
    for (int i = 0; i < 100; i++) {
        fw_wait_phase(FW_PHASE_FIXED);
        body->x += 240 * (float)fw_delta_time();
    }
}

// The mistake: this takes 2 s only at 60 frames a second.
static void count_frames(stage_shape *body) {
    for (int i = 0; i < 120; i++) {
        fw_yield();
        body->x += 4;
    }
}

static struct lane {
    const char *title;
    void (*move)(stage_shape *body);
    stage_shape *caption, *body;
} lanes[] = {{.title = "One tween", .move = glide},
             {.title = "50 waits of 0.04 s", .move = hop},
             {.title = "100 fixed steps", .move = march},
             {.title = "120 frames", .move = count_frames}};

static FW_COROUTINE(racer, (int, number)) {
    struct lane *lane = &lanes[number];
    double began = fw_time();
    lane->body->x = 80;
    stage_set_text(lane->caption, "%s", lane->title);
    lane->move(lane->body);
    double took = fw_time() - began;
    stage_set_text(lane->caption, "%s: %.2f s", lane->title, took);
    printf("%s: %.2f s\n", lane->title, took);
}

static FW_COROUTINE(starter) {
    stage_box(560, 55, 3, 265, 0xdfe4f2);
    for (int i = 0; i < 4; i++) {
        float y = 80 + 75 * i;
        stage_box(80, y - 1, 480, 2, 0x262c47);
        lanes[i].caption = stage_label(320, y - 28, "%s", lanes[i].title);
        lanes[i].body = stage_circle(80, y, 12, stage_hue(y + 120));
    }
    for (;;) {
        fw_wait_phase(FW_PHASE_FIXED); // Set off on a step, to be fair.
        FW_ALL(racer(0), racer(1), racer(2), racer(3));
        fw_wait_seconds(1.5);
    }
}

int main(void) {
    fw_runner *runner = fw_runner_create(NULL);
    fw_start(starter());
    fw_run(runner);
    fw_runner_destroy(runner);
}
