// Saving and restoring a running game.
#include "checkers.h"
#include "harness.h"
#include "rewinding.h"

#include <stdio.h>

static struct {
    int score;
    float x;
    fw_channel *channel;
    fw_event *event;
    fw_semaphore *semaphore;
    fw_scope scope;
} game;

static void begin_game(void) {
    renew_rewindable_runner();
    memset(&game, 0, sizeof game);
    CHECK(fw_state_include(runner, &game, sizeof game));
}

/// Plays so many updates, and gives the log.
static const char *play_on(int updates) {
    take_log();
    update_by(updates, 0.25);
    return take_log();
}

static fw_step count_in_steps(void *state) {
    note("%d", ++*(int *)state);
    return FW_STEP_YIELD;
}

static fw_task step_counter(int from) {
    return fw_task_step(count_in_steps, &from, sizeof from);
}

static FW_COROUTINE(counter, (int, from)) {
    for (;;) {
        note("%d", ++from);
        fw_yield();
    }
}

TEST(a_step_goes_back_with_its_state) {
    begin_game();
    fw_start(step_counter(0));
    CHECK_TEXT(play_on(2), "1 2");
    fw_checkpoint *saved = save_now();
    CHECK_TEXT(play_on(3), "3 4 5");
    fw_checkpoint_restore(saved, runner);
    CHECK_INT(fw_runner_frame(runner), 2);
    CHECK_TEXT(play_on(2), "3 4");
    fw_checkpoint_destroy(saved);
}

TEST(checkpoints_are_restored_any_number_of_times_in_any_order) {
    if (!can_rewind_bodies()) return;
    begin_game();
    fw_start(counter(0));
    fw_checkpoint *saved[4];
    for (int i = 0; i < 4; i++) {
        saved[i] = save_now();
        play_on(1);
    }
    static const int order[] = {2, 0, 3, 3, 1, 0, 2};
    static const char *const logs[] = {"1 2", "2 3", "3 4", "4 5"};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        fw_checkpoint_restore(saved[order[i]], runner);
        CHECK_TEXT(play_on(2), logs[order[i]]);
    }
    for (int i = 0; i < 4; i++) fw_checkpoint_destroy(saved[i]);
}

static int descend(int depth) {
    volatile int own = depth;
    if (depth == 0) fw_wait_seconds(1);
    return depth == 0 ? 0 : descend(depth - 1) + own;
}

static FW_COROUTINE(diver, (int, depth)) {
    fw_defer(note_cleanup, "cleanup");
    note("sum %d", descend(depth));
}

TEST(a_body_that_has_ended_comes_back_though_its_stack_has_been_used_again) {
    if (!can_rewind_bodies()) return;
    begin_game();
    fw_handle first = fw_start(diver(40));
    play_on(1);
    fw_checkpoint *saved = save_now();
    CHECK_TEXT(play_on(4), "sum 820 cleanup");
    fw_handle second = fw_start(diver(60));
    play_on(1);

    fw_checkpoint_restore(saved, runner);
    CHECK_LOG("");
    CHECK(fw_is_running(first) && !fw_is_running(second));
    CHECK_TEXT(play_on(4), "sum 820 cleanup");
    CHECK(fw_start(diver(1)).id == second.id);
    fw_checkpoint_destroy(saved);
}

TEST(stacks_of_any_size_that_were_made_after_the_save_are_used_again) {
    if (!can_rewind_bodies()) return;
    begin_game();
    fw_checkpoint *empty = save_now(), *full = NULL;
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < 20; i++) fw_start(fw_with_stack(diver(i), i % 2 ? 0 : 40000));
        play_on(1);
        if (!full) full = save_now();
        fw_checkpoint_restore(empty, runner);
        CHECK_INT(fw_inspect_runner(runner).stacks_in_use, 0);
        CHECK_INT(fw_inspect_runner(runner).stacks_pooled, 20);
    }
    fw_checkpoint_restore(full, runner);
    CHECK_INT(fw_inspect_runner(runner).stacks_in_use, 20);
    CHECK_INT(fw_inspect_runner(runner).stacks_pooled, 0);
    CHECK_CONTAINS(play_on(4), "sum 171 cleanup sum 190 cleanup");
    fw_checkpoint_destroy(empty);
    fw_checkpoint_destroy(full);
}

TEST(only_the_live_bytes_of_a_stack_are_copied) {
    if (!can_rewind_bodies()) return;
    begin_game();
    for (int i = 0; i < 50; i++) fw_start(fw_with_stack(counter(0), 500000));
    play_on(1);
    fw_checkpoint *saved = save_now();
    CHECK(fw_checkpoint_size(saved) < (size_t)50 * 8000);
    fw_checkpoint_destroy(saved);
}

static FW_COROUTINE(mover) {
    fw_semaphore_acquire(game.semaphore);
    fw_tween_float(&game.x, 8, 1, FW_EASE_LINEAR);
    fw_channel_send(game.channel, &(int){7});
    fw_semaphore_release(game.semaphore);
    fw_event_fire(game.event);
}

static FW_COROUTINE(watcher) {
    note("won %d", (int)FW_RACE(fw_delay(5), fw_event_task(game.event)));
    int item = 0;
    while (fw_channel_try_receive(game.channel, &item) == FW_OK) note("item %d", item);
    note("x %g at %g", game.x, fw_time());
}

TEST(timers_tweens_scopes_and_signals_go_back) {
    if (!can_rewind_bodies()) return;
    begin_game();
    game.channel = fw_channel_create(sizeof(int), 4);
    game.event = fw_event_create();
    game.semaphore = fw_semaphore_create(1);
    game.scope = fw_scope_create(FW_ROOT_SCOPE);
    fw_channel_try_send(game.channel, &(int){6});
    fw_scope_start(game.scope, mover());
    fw_start(watcher());
    play_on(2);
    fw_checkpoint *saved = save_now();

    fw_scope_set_time_scale(game.scope, 3);
    play_on(1);
    fw_scope_destroy(game.scope);
    for (int round = 0; round < 2; round++) {
        fw_channel_destroy(game.channel);
        fw_event_destroy(game.event);
        fw_semaphore_destroy(game.semaphore);
        if (round == 1) break;
        fw_checkpoint_restore(saved, runner);
        CHECK_NEAR(game.x, 4, 0);
        CHECK_STATUS(fw_semaphore_try_acquire(game.semaphore), FW_PENDING);
        CHECK_TEXT(play_on(3), "won 1 item 6 item 7 x 8 at 1");
    }
    fw_checkpoint_destroy(saved);
}

TEST(a_signal_may_outlive_its_rewindable_runner) {
    begin_game();
    fw_channel *channel = fw_channel_create(sizeof(int), 1);
    fw_channel_try_send(channel, &(int){5});
    destroy_runner();
    int item = 0;
    CHECK_STATUS(fw_channel_try_receive(channel, &item), FW_OK);
    CHECK_INT(item, 5);
    fw_channel_destroy(channel);
}

// State memory

static bool is_filled(const unsigned char *block, size_t size, int value) {
    for (size_t i = 0; i < size; i++) {
        if (block[i] != value) return false;
    }
    return true;
}

TEST(blocks_of_every_size_are_zeroed_and_go_back) {
    static const size_t sizes[] = {0, 1, 8, 9, 99, 2040, 2041, 5000, 32760, 32761, 70000, 300000};
    unsigned char *blocks[COUNT_OF(sizes)];
    begin_game();
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        blocks[i] = fw_state_alloc(runner, sizes[i]);
        CHECK((uintptr_t)blocks[i] % 16 == 0 && is_filled(blocks[i], sizes[i], 0));
        memset(blocks[i], (int)i + 1, sizes[i]);
    }
    fw_checkpoint *saved = save_now();
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        fw_state_free(runner, blocks[i]);
        unsigned char *again = fw_state_alloc(runner, sizes[i]);
        CHECK(again == blocks[i] && is_filled(again, sizes[i], 0));
        if (i % 2) fw_state_free(runner, again);
    }
    fw_checkpoint_restore(saved, runner);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        memset(fw_state_alloc(runner, sizes[i]), 0xFF, sizes[i]);
    }
    for (size_t i = 0; i < COUNT_OF(sizes); i++) CHECK(is_filled(blocks[i], sizes[i], (int)i + 1));
    CHECK(fw_state_alloc(runner, SIZE_MAX) == NULL);
    fw_checkpoint_destroy(saved);
}

#if WITH_ASAN
TEST(asan_knows_which_blocks_are_in_use_after_a_restore) {
    begin_game();
    char *kept = fw_state_alloc(runner, 40), *freed = fw_state_alloc(runner, 100);
    fw_state_free(runner, freed);
    fw_checkpoint *saved = save_now();
    fw_state_free(runner, kept);
    char *taken_back = fw_state_alloc(runner, 200);
    CHECK(__asan_address_is_poisoned(kept + 16) && fw_state_alloc(runner, 100) == freed);
    fw_checkpoint_restore(saved, runner);
    CHECK(!__asan_region_is_poisoned(kept, 40) && __asan_address_is_poisoned(kept + 40));
    CHECK(__asan_address_is_poisoned(freed + 16) && __asan_address_is_poisoned(taken_back));
    fw_checkpoint_destroy(saved);
}
#endif

TEST(regions_may_be_included_in_any_order_and_may_overlap) {
    static char bytes[64];
    begin_game();
    for (int i = 0; i < 32; i++) CHECK(fw_state_include(runner, &bytes[i * 13 % 32], 1));
    CHECK(fw_state_include(runner, &bytes[30], 10));
    memset(bytes, 1, sizeof bytes);
    fw_checkpoint *saved = save_now();
    memset(bytes, 2, sizeof bytes);
    fw_checkpoint_restore(saved, runner);
    CHECK(is_filled((unsigned char *)bytes, 40, 1) &&
          is_filled((unsigned char *)bytes + 40, 24, 2));
    fw_checkpoint_destroy(saved);
}

TEST(zeroes_take_no_room_and_come_back_wherever_they_were) {
    enum { SIZE = 100003 };
    static unsigned char expected[SIZE];
    begin_game();
    unsigned char *block = fw_state_alloc(runner, SIZE);
    // Runs of zeroes of every length up to 255, each ended by one byte.
    for (size_t at = 0, run = 0; at < SIZE; at += 1 + run++ % 256)
        block[at] = (unsigned char)(run | 1);
    block[SIZE - 1] = 1;
    memcpy(expected, block, SIZE);
    fw_checkpoint *saved = save_now();
    CHECK(HEAP_IS_CHECKED || fw_checkpoint_size(saved) < SIZE / 2);
    memset(block, 0xFF, SIZE);
    fw_checkpoint *full = save_now();
    fw_checkpoint_restore(saved, runner);
    CHECK(memcmp(block, expected, SIZE) == 0);
    fw_checkpoint_restore(full, runner);
    CHECK(is_filled(block, SIZE, 0xFF));
    fw_checkpoint_destroy(saved);
    fw_checkpoint_destroy(full);
}

TEST(a_large_block_is_not_copied_once_it_is_free) {
    begin_game();
    fw_state_free(runner, memset(fw_state_alloc(runner, 1000000), 1, 1000000));
    fw_checkpoint *saved = save_now();
    CHECK(fw_checkpoint_size(saved) < 10000);
    fw_checkpoint_destroy(saved);
}

TEST(what_is_included_after_a_save_is_left_alone_by_it_and_stays_included) {
    static int late;
    begin_game();
    fw_checkpoint *before = save_now();
    late = 1;
    CHECK(fw_state_include(runner, &late, sizeof late));
    fw_checkpoint_restore(before, runner);
    CHECK_INT(late, 1);
    fw_checkpoint *after = save_now();
    late = 2;
    fw_checkpoint_restore(after, runner);
    CHECK_INT(late, 1);

    size_t size = fw_checkpoint_size(after);
    CHECK(fw_state_include(runner, &late, sizeof late) && fw_checkpoint_save(after, runner));
    CHECK_INT(fw_checkpoint_size(after), size);
    fw_checkpoint_destroy(before);
    fw_checkpoint_destroy(after);
}

static fw_step sleep_for_ever(void *state) {
    (void)state;
    return fw_step_seconds(0.5);
}

TEST(a_warm_game_rolls_back_without_allocating) {
    begin_game();
    for (int i = 0; i < 300; i++) {
        fw_scope_start(fw_scope_create(FW_ROOT_SCOPE), fw_task_step(sleep_for_ever, NULL, 0));
    }
    play_on(4);
    fw_checkpoint *saved = save_now();
    size_t requests = 0;
    for (int round = 0; round < 10; round++) {
        if (round == 2) requests = memory.requests;
        for (int i = 0; i < 300; i++) fw_start(fw_delay(0.25));
        fw_state_alloc(runner, 100000);
        play_on(3);
        fw_checkpoint_restore(saved, runner);
        play_on(1);
        CHECK(fw_checkpoint_save(saved, runner));
    }
    CHECK_INT(memory.requests, requests);
    fw_checkpoint_destroy(saved);
}

// What is the host's

static void note_finished(void *name, fw_handle handle, fw_status status) {
    (void)handle, (void)status;
    note("%s", (const char *)name);
}

static void note_resumed(void *name, fw_handle handle) {
    note_finished(name, handle, FW_OK);
}

TEST(hooks_stay_as_they_are_and_hear_nothing_of_a_restore) {
    begin_game();
    uint32_t old = fw_runner_add_hooks(runner, &(fw_hooks){.finished = note_finished}, "old");
    fw_start(step_counter(0));
    fw_start(step_counter(10));
    fw_start(fw_delay(0.5));
    play_on(1);
    fw_checkpoint *saved = save_now();
    fw_start(fw_delay(9));
    fw_runner_remove_hooks(runner, old);
    fw_hooks hooks = {.finished = note_finished, .resumed = note_resumed};
    CHECK(fw_runner_add_hooks(runner, &hooks, "new") > old);

    fw_checkpoint_restore(saved, runner);
    CHECK_LOG("");
    CHECK_TEXT(play_on(1), "new new new 2 new 12");
    fw_checkpoint_destroy(saved);
}

static double read_clock(void *now) {
    return *(double *)now;
}

TEST(the_real_clock_does_not_go_back) {
    begin_game();
    double now = 0;
    fw_checkpoint *saved = save_now();
    fw_loop_configure(runner, &(fw_loop_options){.now = read_clock, .user = &now});
    fw_run_frame(runner);
    fw_checkpoint_restore(saved, runner);
    now = 0.03125;
    fw_run_frame(runner);
    CHECK_NEAR(fw_runner_dt(runner), 0.03125, 0);
    fw_checkpoint_destroy(saved);
}

TEST(other_runners_may_come_and_go_between_a_save_and_its_restore) {
    begin_game();
    fw_runner *before = fw_runner_create(NULL);
    fw_checkpoint *saved = save_now();
    fw_runner *after = fw_runner_create(NULL);
    fw_runner_destroy(before);
    fw_start(step_counter(0));
    fw_checkpoint_restore(saved, runner);
    fw_runner_update(after, 1);
    CHECK_LOG("1");
    fw_runner_destroy(after);
    CHECK(fw_runner_active() == runner);
    fw_checkpoint_destroy(saved);
}

// Running out of memory

TEST(a_save_with_no_memory_leaves_the_checkpoint_as_it_was) {
    begin_game();
    fw_start(step_counter(0));
    play_on(1);
    fw_checkpoint *saved = save_now();
    size_t size = fw_checkpoint_size(saved);
    for (int i = 0; i < 40; i++) memset(fw_state_alloc(runner, 40000), 1, 40000);
    play_on(1);

    for (size_t granted = 0; granted < 2; granted++) {
        refuse_memory(granted, SIZE_MAX);
        CHECK(!fw_checkpoint_save(saved, runner));
        CHECK_INT(fw_checkpoint_size(saved), size);
    }
    CHECK_TEXT(play_on(1), "3");
    fw_checkpoint_restore(saved, runner);
    CHECK_TEXT(play_on(1), "2");
    fw_checkpoint_destroy(saved);
}

TEST(each_request_for_memory_may_be_refused) {
    destroy_runner();
    size_t granted = 0;
    for (size_t refused = SIZE_MAX; memory.refused != refused; granted++) {
        refused = memory.refused;
        refuse_memory(granted, SIZE_MAX);
        runner =
            fw_runner_create_rewindable(&(fw_runner_options){.allocator = counting_allocator()});
        fw_checkpoint *saved = runner ? fw_checkpoint_create(runner) : NULL;
        int *block = saved ? fw_state_alloc(runner, sizeof *block) : NULL;
        if (block && fw_state_include(runner, &game, sizeof game) &&
            fw_checkpoint_save(saved, runner)) {
            *block = 1;
            fw_checkpoint_restore(saved, runner);
            CHECK_INT(*block, 0);
        }
        fw_checkpoint_destroy(saved);
        destroy_runner();
        CHECK_INT(memory.blocks, 0);
    }
    CHECK(granted > 7);
}

// Misuse

static fw_step save_and_restore(void *state) {
    fw_checkpoint *saved = *(fw_checkpoint **)state;
    CHECK(!fw_checkpoint_save(saved, runner));
    fw_checkpoint_restore(saved, runner);
    return FW_STEP_DONE;
}

TEST(a_save_or_a_restore_inside_an_update_is_misuse) {
    begin_game();
    fw_checkpoint *saved = save_now();
    fw_start(fw_named(fw_task_step(save_and_restore, (void *)&saved, sizeof(void *)), "cheat"));
    update(1);
    CHECK_MISUSE("fw_checkpoint_save", "\"cheat\"; a runner can be saved or restored only between");
    CHECK_MISUSE("fw_checkpoint_restore", "only between its updates");
    CHECK_INT(fw_runner_frame(runner), 1);
    fw_checkpoint_destroy(saved);
}

TEST(a_checkpoint_serves_only_its_own_runner_and_only_while_that_lives) {
    begin_game();
    fw_runner *other = fw_runner_create_rewindable(NULL);
    fw_checkpoint *saved = fw_checkpoint_create(other);
    fw_checkpoint_restore(saved, other);
    CHECK_MISUSE("fw_checkpoint_restore", "nothing has been saved");
    CHECK(fw_checkpoint_save(saved, other));
    CHECK(!fw_checkpoint_save(saved, runner));
    CHECK_MISUSE("fw_checkpoint_save", "belongs to another runner");
    fw_checkpoint_restore(saved, runner);
    CHECK_MISUSE("fw_checkpoint_restore", "belongs to another runner");

    fw_runner_destroy(other);
    CHECK_INT(fw_checkpoint_size(saved), 0);
    CHECK(!fw_checkpoint_save(saved, runner));
    CHECK_MISUSE("fw_checkpoint_save", "runner has been destroyed");
    fw_checkpoint_restore(saved, runner);
    CHECK_MISUSE("fw_checkpoint_restore", "runner has been destroyed");
    fw_checkpoint_restore(NULL, runner);
    CHECK_MISUSE("fw_checkpoint_restore", "is NULL");
    fw_checkpoint_destroy(saved);
}

TEST(an_ordinary_runner_cannot_be_rewound) {
    CHECK(!fw_runner_is_rewindable(runner));
    CHECK(fw_checkpoint_create(runner) == NULL);
    CHECK_MISUSE("fw_checkpoint_create",
                 "not rewindable; make it with fw_runner_create_rewindable");
    CHECK(fw_state_alloc(runner, 1) == NULL);
    CHECK_MISUSE("fw_state_alloc", "not rewindable");
    CHECK(!fw_state_include(runner, &game, sizeof game));
    CHECK_MISUSE("fw_state_include", "not rewindable");
    CHECK(fw_checkpoint_create(NULL) == NULL);
    CHECK_MISUSE("fw_checkpoint_create", "the runner is NULL");
}

TEST(freeing_what_is_no_block_of_the_present_state_is_misuse) {
    begin_game();
    void *freed = fw_state_alloc(runner, 64);
    char *whole = fw_state_alloc(runner, 100);
    fw_state_free(runner, freed);
    fw_checkpoint *saved = save_now();
    void *taken_back = fw_state_alloc(runner, 200);
    fw_checkpoint_restore(saved, runner);
    void *wrong[] = {freed, taken_back, whole + 16, &game};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        fw_state_free(runner, wrong[i]);
        CHECK_MISUSE("fw_state_free", "was taken back by a restore");
    }
    fw_state_free(runner, NULL);
    fw_checkpoint_destroy(saved);
}

// What cannot go back

static fw_step wait_for_future(void *state) {
    fw_completer *completer;
    CHECK(fw_future_create(0, NULL, &completer) == NULL);
    return fw_step_future_wait(*(fw_future **)state, FW_DISCARD, NULL);
}

static fw_step spend_budget(void *state) {
    CHECK(!fw_budget_spent(state));
    return fw_step_budget(state);
}

TEST(futures_and_budgets_are_refused_by_name) {
    begin_game();
    fw_completer *completer;
    fw_future *future = fw_future_create(0, NULL, &completer);
    CHECK(!fw_is_running(fw_start(fw_future_task(future))));
    CHECK_MISUSE("fw_future_task", "a future cannot go back with a rewindable runner");

    fw_budget budget = fw_budget_make(0);
    fw_start(fw_task_step(wait_for_future, (void *)&future, sizeof(void *)));
    fw_start(fw_task_step(spend_budget, &budget, sizeof budget));
    fw_runner_flush(runner);
    CHECK_MISUSE("fw_future_create", "a future cannot go back");
    CHECK_MISUSE("fw_step_future_wait", "a future cannot go back");
    CHECK_MISUSE("fw_budget_spent", "a budget cannot go back");
    CHECK_MISUSE("fw_step_budget", "use a second, ordinary runner");
    fw_complete(completer, NULL);
    fw_future_destroy(future);
}

static fw_step fire_and_wait(void *state) {
    fw_event_fire(*(fw_event **)state);
    return fw_step_event_wait(*(fw_event **)state);
}

static void check_refuses(fw_runner *own, fw_event *foreign) {
    fw_runner_start(own, fw_event_task(foreign));
    CHECK_MISUSE("fw_event_task", "uses a shared event");
    fw_task sharer = fw_task_step(fire_and_wait, (void *)&foreign, sizeof(void *));
    fw_handle started = fw_runner_start(own, fw_named(sharer, "sharer"));
    fw_runner_flush(own);
    CHECK_MISUSE("fw_event_fire", "\"sharer\" uses a shared event, which cannot go back");
    CHECK_MISUSE("fw_step_event_wait", "uses a shared event");
    fw_runner_stop(own, started);
    CHECK_INT(fw_event_fire(foreign), 0);
}

TEST(a_signal_shared_with_another_runner_is_refused_by_name) {
    begin_game();
    fw_event *inside = fw_event_create();
    fw_runner *menus = fw_runner_create(NULL);
    fw_event *outside = fw_event_create();
    check_refuses(runner, outside);
    check_refuses(menus, inside);
    fw_event_destroy(inside);
    fw_event_destroy(outside);
    fw_runner_destroy(menus);
}

#if defined(_WIN32) || WITH_TSAN
TEST(a_body_is_refused_by_name_where_stacks_cannot_be_copied) {
    begin_game();
    CHECK(!fw_start(counter(0)).id);
    fw_error error = {0};
    CHECK(take_report(&error, NULL));
    CHECK_CONTAINS(error.message, "\"counter\": a body with a stack cannot be rewound");
}
#endif
