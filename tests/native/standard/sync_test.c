// The sync check, which finds state that a restore does not put back.
#include "harness.h"
#include "rewinding.h"

static int outside;
static struct {
    int score;
    fw_channel *channel;
} game;

static void begin_game(void) {
    renew_rewindable_runner();
    outside = 0;
    memset(&game, 0, sizeof game);
    CHECK(fw_state_include(runner, &game, sizeof game));
}

static void play_a_frame(void *user) {
    (void)user;
    fw_runner_update(runner, 0.25);
}

/// The message of the check, which is empty if the game is in sync.
static const char *difference(void) {
    static fw_error error;
    bool agree = fw_sync_check(runner, play_a_frame, NULL, &error);
    CHECK_INT(error.code, agree ? 0 : FW_ERROR_OUT_OF_SYNC);
    return error.message;
}

static FW_COROUTINE_OF(int, spark, (int, frames)) {
    fw_wait_frames(frames);
    return frames;
}

static FW_COROUTINE(honest) {
    for (float x = 0;; game.score++) {
        int *scratch = fw_state_alloc(runner, 100);
        fw_start(spark(game.score % 4));
        FW_RACE(fw_tween_task(&x, 1, 0.6, FW_EASE_OUT_BACK), fw_delay(0.4));
        *scratch = FW_AWAIT(int, spark(1));
        fw_try_await(FW_TIMEOUT_TASK(0.3, spark(3)), FW_DISCARD, NULL);
        fw_state_free(runner, scratch);
    }
}

TEST(a_game_that_keeps_the_rule_passes_in_every_frame_and_is_left_as_it_was) {
    if (!can_rewind_bodies()) return;
    begin_game();
    for (int frame = 0; frame < 20; frame++) {
        if (frame < 5) fw_start(honest());
        int score = game.score;
        CHECK_TEXT(difference(), "");
        CHECK(game.score == score && fw_runner_frame(runner) == (uint64_t)frame);
        play_a_frame(NULL);
    }
    CHECK(game.score > 5);
}

static FW_COROUTINE(hoarder) {
    for (volatile int sum = 0; sum >= 0; fw_yield()) sum += ++outside;
}

TEST(a_body_whose_locals_differ_is_named) {
    if (!can_rewind_bodies()) return;
    begin_game();
    fw_start(spark(100));
    fw_start(hoarder());
    CHECK_TEXT(difference(),
               "two plays of update 1 differ in coroutine \"hoarder\" #1.1 (its locals)");
}

static fw_step sleep_by_chance(void *state) {
    (void)state;
    return fw_step_seconds(++outside);
}

TEST(a_coroutine_whose_wait_differs_is_named_with_both_waits) {
    begin_game();
    fw_start(fw_named(fw_task_step(sleep_by_chance, NULL, 0), "gambler"));
    const char *message = difference();
    CHECK_CONTAINS(message, "\"gambler\" #0.1 (");
    CHECK_CONTAINS(message, "of 1 s, then ");
}

static fw_step start_once(void *state) {
    (void)state;
    if (outside++ == 0) fw_start(fw_named(fw_delay(9), "twin"));
    return FW_STEP_YIELD;
}

TEST(a_coroutine_that_only_one_play_starts_is_named) {
    begin_game();
    fw_start(fw_task_step(start_once, NULL, 0));
    CHECK_CONTAINS(difference(), "\"twin\" #1.1 (it exists after only one play)");
}

static fw_step count_into(void *state) {
    **(int **)state = ++outside;
    return FW_STEP_YIELD;
}

TEST(a_block_or_included_memory_that_differs_is_named_with_the_byte) {
    begin_game();
    int *target = (int *)fw_state_alloc(runner, 40) + 3;
    fw_handle first = fw_start(fw_task_step(count_into, (void *)&target, sizeof(void *)));
    CHECK_CONTAINS(difference(), "a block from fw_state_alloc (byte 12 of 40, at ");
    fw_stop(first);
    target = &game.score;
    fw_start(fw_task_step(count_into, (void *)&target, sizeof(void *)));
    CHECK_CONTAINS(difference(), "memory given to fw_state_include (byte 0 of ");
}

static fw_step send_by_chance(void *state) {
    (void)state;
    outside++;
    fw_channel_try_send(game.channel, &outside);
    return FW_STEP_YIELD;
}

TEST(an_item_that_differs_in_a_channel_is_found) {
    begin_game();
    game.channel = fw_channel_create(sizeof(int), 4);
    fw_start(fw_task_step(send_by_chance, NULL, 0));
    CHECK_CONTAINS(difference(), "a signal");
    fw_channel_destroy(game.channel);
}

TEST(a_check_with_no_memory_says_so_and_leaves_the_game_as_it_was) {
    begin_game();
    fw_start(fw_delay(9));
    play_a_frame(NULL);
    fw_error error = {0};
    size_t granted = 0;
    for (; granted < 100; granted++) {
        refuse_memory(granted, SIZE_MAX);
        if (fw_sync_check(runner, play_a_frame, NULL, &error)) break;
        CHECK_INT(error.code, FW_ERROR_NO_MEMORY);
        CHECK_INT(fw_runner_frame(runner), 1);
    }
    CHECK(granted > 4 && granted < 100);
}

static fw_step check_from_inside(void *state) {
    (void)state;
    CHECK(!fw_sync_check(runner, play_a_frame, NULL, NULL));
    return FW_STEP_DONE;
}

TEST(a_check_needs_a_rewindable_runner_between_updates_and_a_function) {
    CHECK(!fw_sync_check(runner, play_a_frame, NULL, NULL));
    CHECK_MISUSE("fw_sync_check", "not rewindable");
    begin_game();
    CHECK(!fw_sync_check(runner, NULL, NULL, NULL));
    CHECK_MISUSE("fw_sync_check", "the function is NULL");
    fw_start(fw_task_step(check_from_inside, NULL, 0));
    play_a_frame(NULL);
    CHECK_MISUSE("fw_sync_check", "from inside");
}
