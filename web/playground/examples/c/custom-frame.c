// A frame type decides how a coroutine starts and hands over its result.
// This one holds each result back until the next beat, so dancers that
// take different times still set off together.
#include <framewise/framewise.h>
#include <stage.h>

enum { DANCERS = 11 };

static fw_handle held[DANCERS];
static int held_count;

static fw_final_policy hold(fw_frame *frame) {
    held[held_count++] = fw_frame_handle(frame);
    return FW_RELEASE_LATER;
}

static const fw_frame_type on_the_beat = {.name = "on the beat",
                                          .final_suspend = hold};

static FW_COROUTINE_OF(float, leap, (stage_shape *, body), (float, y)) {
    fw_tween_float(&body->y, y, stage_random(0.2F, 0.9F), FW_EASE_OUT_BACK);
    return y;
}

static FW_COROUTINE(dancer, (float, x)) {
    stage_shape *body = stage_circle(x, 250, 14, stage_hue(170 + x / 3));
    float y = body->y;
    for (;;)
        y = FW_AWAIT(float,
                     fw_with_frame(leap(body, 330 - y), &on_the_beat));
}

static FW_COROUTINE(metronome) {
    stage_shape *caption = stage_label(320, 325, "Beat 1");
    fw_ticker ticker = fw_ticker_make(1.2);
    for (int beat = 2;; beat++) {
        fw_ticker_wait(&ticker);
        while (held_count > 0) fw_frame_release(held[--held_count]);
        stage_set_text(caption, "Beat %d", beat);
    }
}

int main(void) {
    fw_runner *runner = fw_runner_create(NULL);
    fw_start(metronome());
    for (int i = 0; i < DANCERS; i++) fw_start(dancer(80 + 48 * i));
    fw_run(runner);
    fw_runner_destroy(runner);
}
