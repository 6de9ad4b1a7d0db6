// A race of receives is a select. It takes one item,
// and the other stays queued: no number is skipped.
#include <framewise/framewise.h>
#include <stage.h>
#include <stdio.h>

static fw_channel *belts[2];
static const char *const names[] = {"top", "bottom"};

static FW_COROUTINE(feed, (int, belt)) {
    float y = 100 + 140 * belt;
    stage_box(60, y + 18, 300, 3, 0x262c47);
    stage_shape *parcel = stage_circle(60, y, 14, stage_hue(y));
    for (int number = 1;; number++) {
        parcel->x = 60;
        fw_tween_float(&parcel->x, 360, 1.6 + belt * 1.6, FW_EASE_LINEAR);
        fw_channel_send(belts[belt], &number);
    }
}

static FW_COROUTINE(sorter) {
    stage_shape *hand = stage_ring(360, 170, 22, 0xdfe4f2);
    stage_shape *news = stage_label(500, 170, "Waiting");
    for (;;) {
        int number, belt;
        fw_branch either[] = {
            {fw_channel_receive_task(belts[0]), FW_OUT(number)},
            {fw_channel_receive_task(belts[1]), FW_OUT(number)}};
        fw_task select = fw_race_branches_task(either, 2);
        if (fw_timeout(1, select, FW_OUT(belt), NULL) != FW_OK) {
            stage_set_text(news, "Nothing for 1 s");
            puts("nothing came");
            continue;
        }
        stage_set_text(news, "Parcel %d, %s", number, names[belt]);
        printf("took parcel %d from the %s\n", number, names[belt]);
        hand->y = 100 + 140 * belt;
        fw_tween_float(&hand->y, 170, 0.2, FW_EASE_OUT_QUAD);
    }
}

int main(void) {
    fw_runner *runner = fw_runner_create(NULL);
    for (int belt = 0; belt < 2; belt++) {
        belts[belt] = fw_channel_create(sizeof(int), 1);
        fw_start(feed(belt));
    }
    fw_start(sorter());
    fw_run(runner);
    fw_runner_destroy(runner);
}
