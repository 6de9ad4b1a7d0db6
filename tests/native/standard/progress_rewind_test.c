// A progress in a rewindable runner, where it goes back with the rest of the game.
#include "rewinding.h"
#include "saving.h"

static fw_step says_paid(void *state) {
    (void)state;
    note_time("paid");
    return FW_STEP_DONE;
}

/// It is a step, so that it can be rewound on every platform.
static fw_step runs_errand(void *state) {
    switch ((*(int *)state)++) {
    case 0: return fw_step_once("walk", fw_delay(2), FW_DISCARD);
    case 1: return fw_step_once("pay", fw_task_step(says_paid, NULL, 0), FW_DISCARD);
    case 2: return fw_step_resumable("rest", fw_delay(2), FW_DISCARD);
    default: note_time("end"); return FW_STEP_DONE;
    }
}

static fw_task errand(void) {
    return fw_task_step(runs_errand, &(int){0}, sizeof(int));
}

static void new_rewindable_game(void) {
    renew_rewindable_runner();
    progress = fw_progress_create();
}

TEST(a_restore_takes_the_progress_back_and_forwards) {
    enum { MOMENTS = 6 };
    static saved_bytes saves[MOMENTS], now;
    fw_checkpoint *checkpoints[MOMENTS];
    new_rewindable_game();
    for (int i = 0; i < MOMENTS; i++) {
        checkpoints[i] = save_now();
        take_save(&saves[i]);
        if (i == 0) play_script(errand());
        update_by(1, 1);
    }
    CHECK_LOG("paid@2 end@4");
    for (int i = 0; i < MOMENTS; i++) {
        int moment = i * 5 % MOMENTS;
        set_context("moment %d", moment);
        fw_checkpoint_restore(checkpoints[moment], runner);
        take_save(&now);
        CHECK(saves_are_equal(&now, &saves[moment]));
        if (moment == 0) play_script(errand());
        update_by(4, 1);
        CHECK_LOG(moment < 2 ? "paid@2 end@4" : moment < 4 ? "end@4" : "");
        fw_checkpoint_destroy(checkpoints[moment]);
    }
    end_game();
}

TEST(a_rewindable_game_saves_after_its_runner_is_gone_and_loads_into_another) {
    static saved_bytes save;
    new_rewindable_game();
    play_script(errand());
    update_by(3, 1);
    destroy_runner();
    take_save(&save);
    renew_rewindable_runner();
    load_save(save.bytes, save.size);
    play_script(errand());
    update_by(1, 1);
    CHECK_LOG("paid@2 end@1");
    end_game();
}

static void plays_errand(void *unused) {
    (void)unused;
    play_script(errand());
    update_by(1, 3);
}

TEST(a_script_with_parts_passes_the_sync_check) {
    fw_error error = {0};
    new_rewindable_game();
    CHECK(fw_sync_check(runner, plays_errand, NULL, &error));
    CHECK_TEXT(error.message, "");
    CHECK_INT(fw_progress_save(progress, NULL, 0), 16);
    end_game();
}

/// Leaves other bytes on the stack each time, just where the next hook will have its locals.
static void litters_the_stack(void *unused, fw_handle started, fw_handle starter) {
    (void)unused, (void)started, (void)starter;
    static unsigned char litter;
    volatile unsigned char below[1024];
    litter++;
    for (size_t i = 0; i < sizeof below; i++) below[i] = litter;
}

TEST(what_lies_on_the_hosts_stack_does_not_make_a_part_differ) {
    fw_error error = {0};
    new_rewindable_game();
    fw_runner_add_hooks(runner, &(fw_hooks){.started = litters_the_stack}, NULL);
    fw_sync_check(runner, plays_errand, NULL, &error);
    CHECK_TEXT(error.message, "");
    end_game();
}

TEST(a_progress_that_a_rewindable_runner_would_share_is_refused) {
    new_game();
    renew_rewindable_runner();
    CHECK(!fw_progress_attach(progress, fw_start(fw_delay(1))));
    CHECK_MISUSE("fw_progress_attach", "a shared progress cannot go back");
    end_game();
    new_rewindable_game();
    renew_runner((fw_runner_options){0});
    CHECK(!fw_progress_attach(progress, fw_start(fw_delay(1))));
    CHECK_MISUSE("fw_progress_attach", "a shared progress cannot go back");
    end_game();
}
