// Await a child to get its result. If it fails, the error climbs the
// chain of awaiters until one of them asks for it with fw_try_await.
#include <framewise/framewise.h>
#include <stage.h>
#include <stdio.h>
#include <string.h>

static FW_COROUTINE_OF(int, load_asset, (const char *, name), (int, row),
                       (bool, broken)) {
    stage_label(190, 110 + row * 44, "%s", name);
    stage_shape *bar =
        stage_box(250, 104 + row * 44, 0, 12, stage_hue(200 + row * 30));
    fw_tween_float(&bar->width, broken ? 120 : 220, 0.6,
                   FW_EASE_IN_OUT_SINE);
    if (broken) fw_fail(1, "%s is corrupt", name);
    return 100 * (int)strlen(name);
}

static FW_COROUTINE_OF(int, load_level, (int, level)) {
    const char *names[] = {"map", "music", "boss"};
    int kilobytes = 0;
    for (int row = 0; row < 3; row++) {
        stage_box(250, 104 + row * 44, 220, 12, 0xffffff)->alpha = 0.15F;
        kilobytes += FW_AWAIT(
            int, load_asset(names[row], row, row == 2 && level % 2 == 0));
    }
    return kilobytes;
}

static FW_COROUTINE(game) {
    for (int level = 1;; level++) {
        stage_shape *news =
            stage_label(320, 280, "Loading level %d", level);
        int kilobytes;
        fw_error error;
        if (fw_try_await(load_level(level), FW_OUT(kilobytes), &error) ==
            FW_OK) {
            printf("Level %d: loaded %d KB\n", level, kilobytes);
            stage_set_text(news, "Level %d: loaded %d KB", level,
                           kilobytes);
            news->color = stage_hue(140);
        } else {
            printf("Level %d: %s (%s)\n", level, error.message,
                   error.chain);
            stage_set_text(news, "Level %d: %s", level, error.message);
            news->color = stage_hue(350);
        }
        fw_wait_seconds(1);
        stage_remove(news);
    }
}

int main(void) {
    fw_runner *runner = fw_runner_create(NULL);
    fw_start(game());
    fw_run(runner);
    fw_runner_destroy(runner);
}
