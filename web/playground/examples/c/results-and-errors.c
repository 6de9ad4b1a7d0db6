// Await a child to get its result. If it fails, the error climbs the
// chain of awaiters until one of them asks for it with fw_try_await.
#include <framewise/framewise.h>
#include <stage.h>
#include <stdio.h>
#include <string.h>

static const char *names[] = {"map", "music", "boss"};
static stage_shape *bars[3];

static FW_COROUTINE_OF(int, load_asset, (int, i), (bool, broken)) {
    float width = broken ? 140 : 260;
    fw_tween_float(&bars[i]->width, width, 0.6, FW_EASE_IN_OUT_SINE);
    if (broken) fw_fail(1, "%s is corrupt", names[i]);
    return 100 * (int)strlen(names[i]);
}

static FW_COROUTINE_OF(int, load_level, (int, level)) {
    for (int i = 0; i < 3; i++) bars[i]->width = 0;
    int map = FW_AWAIT(int, load_asset(0, false));
    int music = FW_AWAIT(int, load_asset(1, false));
    int boss = FW_AWAIT(int, load_asset(2, level % 2 == 0));
    return map + music + boss;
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
    for (int i = 0; i < 3; i++) {
        float y = 110 + 44 * i;
        stage_label(180, y, "%s", names[i]);
        stage_box(230, y - 6, 260, 12, 0x262c47);
        bars[i] = stage_box(230, y - 6, 0, 12, stage_hue(y + 90));
    }
    fw_runner *runner = fw_runner_create(NULL);
    fw_start(game());
    fw_run(runner);
    fw_runner_destroy(runner);
}
