// A rewindable runner is saved between updates, and can be put back:
// each coroutine is in mid-wait again, with its locals as they were.
// Hold a finger or the mouse on the stage, or Space, to turn time back.
#include <framewise/framewise.h>
#include <math.h>
#include <stage.h>

enum { KEPT = 240 }; // Frames of history.

static void fly(stage_shape *dot, float aim, float far, fw_easing way) {
    FW_ALL(fw_tween_task(&dot->x, 320 + far * cosf(aim), 1, way),
           fw_tween_task(&dot->y, 165 + far * sinf(aim), 1, way));
}

static FW_COROUTINE(bullet, (float, angle), (int, wave)) {
    float x = 320 + 22 * cosf(angle), y = 165 + 22 * sinf(angle);
    stage_shape *dot = stage_circle(x, y, 4, stage_hue(wave * 47));
    fly(dot, angle, 70 + wave % 3 * 30, FW_EASE_OUT_CUBIC);
    fly(dot, angle + (wave % 2 ? 1 : -1), 380, FW_EASE_IN_QUAD);
}

static FW_COROUTINE(turret) {
    stage_ring(320, 165, 18, 0xdfe4f2);
    stage_shape *count = stage_label(320, 165, "0");
    for (int wave = 1;; wave++) {
        stage_set_text(count, "%d", wave);
        for (int i = 0; i < 14; i++) fw_start(bullet(i * 0.4488F, wave));
        fw_wait_seconds(0.4);
    }
}

// The director is in an ordinary runner, so it never goes back.
static FW_COROUTINE(director, (fw_runner *, game)) {
    static fw_checkpoint *past[KEPT];
    for (int i = 0; i < KEPT; i++) past[i] = fw_checkpoint_create(game);
    stage_shape *caption = stage_label(320, 325, "Hold to rewind");
    stage_box(200, 344, 240, 4, 0x2a3050);
    stage_shape *bar = stage_box(200, 344, 0, 4, stage_hue(200));
    for (int now = 0, kept = 0;; fw_yield()) {
        bool held = stage_pointer_down() || stage_key_down("Space");
        if (held && kept > 0) {
            kept--;
            fw_checkpoint_restore(past[--now % KEPT], game);
        } else if (!held && fw_checkpoint_save(past[now % KEPT], game)) {
            now++;
            if (kept < KEPT) kept++;
            fw_runner_update(game, fw_delta_time());
        }
        stage_set_text(caption, held ? "Rewinding" : "Hold to rewind");
        bar->width = 240.0F * kept / KEPT;
    }
}

int main(void) {
    fw_runner *host = fw_runner_create(NULL);
    fw_runner *game = fw_runner_create_rewindable(NULL);
    fw_runner_start(game, turret());
    fw_runner_start(host, director(game));
    fw_run(host);
    fw_runner_destroy(host);
    fw_runner_destroy(game);
}
