// A script names its parts. After a load it runs again from its first
// line, and passes the finished parts at once. So nobody is paid twice.
#include <framewise/framewise.h>
#include <stage.h>
#include <stdio.h>

static stage_shape *story, *hint, *hero;
static int gold;

// All that one sitting knows of the one before is its save.
static struct {
    int gold;
    float x;
    size_t size;
    char progress[256];
} save = {.x = 80};

static FW_COROUTINE_OF(int, roll) {
    return (int)stage_random(10, 100);
}

static FW_COROUTINE(pay, (int, prize)) {
    gold += prize;
    printf("paid %d gold\n", prize);
}

static fw_task walk_to(float x, double seconds) {
    return fw_tween_task(&hero->x, x, seconds, FW_EASE_IN_OUT_QUAD);
}

static FW_COROUTINE(quest) {
    stage_set_text(story, "With %d gold, off to the chest", gold);
    fw_once("walk", walk_to(520, 3));
    int prize = FW_ONCE(int, "roll", roll());
    fw_once("pay", pay(prize));
    stage_set_text(story, "Found %d gold, and has %d", prize, gold);
    fw_once("rest", fw_delay(1));
    fw_once("return", walk_to(80, 2));
}

static FW_COROUTINE(quests, (fw_progress *, progress)) {
    fw_progress_attach(progress, fw_self());
    for (;;) fw_resumable("quest", quest());
}

static FW_COROUTINE(tap) {
    while (!stage_pointer_down()) fw_yield();
}

static FW_COROUTINE(sitting) {
    fw_progress *progress =
        save.size ? fw_progress_load(save.progress, save.size, NULL)
                  : fw_progress_create();
    gold = save.gold;
    hero = stage_circle(save.x, 204, 16, stage_hue(200));
    stage_set_text(hint, "Click or tap to quit");
    FW_RACE(quests(progress), tap(), fw_delay(3.5));
    save.gold = gold;
    save.x = hero->x;
    save.size =
        fw_progress_save(progress, save.progress, sizeof save.progress);
    fw_progress_destroy(progress);
}

static FW_COROUTINE(player) {
    for (;;) {
        fw_await(sitting());
        printf("quit, with a save of %zu bytes\n", save.size);
        stage_set_text(story, "The game is closed");
        stage_set_text(hint, "Loading…");
        fw_wait_seconds(1);
    }
}

int main(void) {
    stage_box(40, 220, 560, 3, 0x262c47);
    stage_box(545, 190, 40, 30, stage_hue(40));
    story = stage_label(320, 70, " ");
    hint = stage_label(320, 295, " ");
    fw_runner *runner = fw_runner_create(NULL);
    fw_start(player());
    fw_run(runner);
    fw_runner_destroy(runner);
}
