// Each allocation and each stack mapping of the core, refused in turn.
#include "actors.h"

static void sweep(void (*scenario)(void)) {
    sweep_memory(scenario, NULL);
    sweep_memory(scenario, stop_pooling);
}

TEST(a_runner_that_cannot_be_made_is_null_and_leaks_nothing) {
    size_t blocks = memory.blocks;
    fw_runner *made = NULL;
    size_t granted = 0;
    for (; !made; granted++) {
        CHECK(fw_runner_active() == runner);
        CHECK_INT(memory.blocks, blocks);
        refuse_memory(granted, 1);
        made = fw_runner_create(&(fw_runner_options){.allocator = counting_allocator()});
    }
    CHECK(granted > 1);
    fw_runner_destroy(made);
}

static FW_COROUTINE(starts_every_way) {
    fw_start(says("start"));
    fw_spawn(
        fw_named(says("spawn"), "a name that is long enough to need a block of its own, surely"));
    fw_spawn(fw_eager(fw_with_stack(says("eager"), 200000)));
    fw_handle fork = fw_fork(gives(1, 1));
    fw_spawn(joins("joiner", fork));
    note("%d", FW_AWAIT(int, gives(2, 0)));
    fw_yield_handle(fork);
    fw_yield();
}

static void starts(void) {
    fw_handle handle = fw_start(starts_every_way());
    update(4);
    fw_restart(&handle, says("restart"));
    update(1);
}

TEST(a_start_without_memory_is_reported_and_an_await_fails) {
    sweep(starts);
}

static fw_step is_done(void *state) {
    (void)state;
    return FW_STEP_DONE;
}

static FW_COROUTINE(starts_a_crowd) {
    int started = 0;
    for (int i = 0; i < 12; i++) started += fw_spawn(gives(i, 0)).id != 0;
    for (int i = 0; i < 1100 && pending_reports() == 0; i++) {
        started += fw_start(fw_task_step(is_done, NULL, 0)).id != 0;
    }
    note("%d", started);
    fw_yield();
}

static void grows(void) {
    fw_start(starts_a_crowd());
    update(2);
}

TEST(slots_queues_and_stacks_that_cannot_grow_refuse_the_start) {
    sweep_memory(grows, NULL);
}

static int cleanups_owed;

static void pay_cleanup(void *unused) {
    (void)unused;
    cleanups_owed--;
}

static bool holds(void *state) {
    (void)state;
    return true;
}

static FW_COROUTINE(uses_memory) {
    for (int i = 0; i < 5; i++) {
        cleanups_owed++;
        fw_defer(pay_cleanup, NULL);
    }
    memset(fw_alloc(5000), 1, 5000);
    char large[100] = {0};
    fw_yield_until(FW_PREDICATE(holds, large));
    fw_waker wakers[70];
    for (size_t i = 0; i < COUNT_OF(wakers); i++) fw_wake(wakers[i] = fw_waker_make());
    for (size_t i = 0; i < COUNT_OF(wakers); i++) fw_park(wakers[i], "each");
    note("done");
}

static fw_step uses_memory_in_steps(void *began) {
    if (*(bool *)began) {
        note("stepped");
        return FW_STEP_DONE;
    }
    *(bool *)began = true;
    cleanups_owed++;
    served(fw_defer(pay_cleanup, NULL));
    served(fw_alloc(5000) != NULL);
    char large[100] = {0};
    return fw_step_until(FW_PREDICATE(holds, large));
}

static void defers_and_waits(void) {
    bool began = false;
    fw_handle handle = fw_start(uses_memory());
    cleanups_owed += served(fw_defer_on(handle, pay_cleanup, NULL));
    fw_start(fw_task_step(uses_memory_in_steps, &began, sizeof began));
    update(3);
    CHECK_INT(cleanups_owed, 0);
    CHECK_INT(fw_runner_count(runner), 0);
}

TEST(without_memory_no_cleanup_is_lost_and_no_wait_hangs) {
    sweep(defers_and_waits);
}

static FW_COROUTINE(catches) {
    fw_task failing = fails(5, 0);
    fw_error error = {0};
    fw_status status = fw_try_await(awaits(&failing), FW_DISCARD, &error);
    CHECK_STATUS(status, FW_FAILED);
    if (served(error.code != FW_ERROR_NO_MEMORY)) note("%s[%s]", error.message, error.chain);
}

static void fails_and_catches(void) {
    fw_start(catches());
    update(1);
}

TEST(a_failure_with_no_memory_to_store_it_is_still_a_failure) {
    sweep(fails_and_catches);
}

static fw_start_policy begin_parked(fw_frame *frame) {
    *(fw_waker *)fw_frame_state(frame) = fw_waker_make();
    return FW_START_PARKED;
}

static void starts_parked(void) {
    static const fw_frame_type cold = {
        .name = "cold", .state_size = sizeof(fw_waker), .initial_suspend = begin_parked};
    fw_frame *frame = fw_frame_of(fw_start(fw_with_frame(says("ran"), &cold)));
    update(1);
    // It must not run unwoken for want of memory to park with.
    CHECK_LOG("");
    if (frame) fw_wake(*(fw_waker *)fw_frame_state(frame));
    update(1);
}

TEST(a_frame_with_no_memory_to_begin_parked_fails) {
    sweep(starts_parked);
}

static void ignore_end(void *user, fw_status status) {
    (void)user, (void)status;
}

static void describe_nothing(const void *state, char *text, size_t size) {
    (void)state;
    if (size > 0) text[0] = '\0';
}

static FW_COROUTINE(waits_its_own_way) {
    static const fw_wait_type type = {.describe = describe_nothing};
    if (!fw_may_wait("wait")) return;
    void *state = fw_wait_begin(&type, 300);
    if (state) fw_wait_wake(state);
    note("%s", fw_status_name(fw_suspend(state ? FW_STEP_WAITING : FW_STEP_FAILED)));
}

static void extends(void) {
    static const fw_extension_type type = {.size = sizeof(fw_extension)};
    served(fw_extension_obtain(runner, &type) != NULL);
    served(fw_runner_add_hooks(runner, &(fw_hooks){0}, NULL) != 0);
    fw_group *group = fw_group_create(fw_group_root(runner), NULL, NULL);
    if (!served(group != NULL)) return;
    fw_watch *watch;
    fw_handle handle = fw_group_start(group, waits_its_own_way());
    bool watching = served(fw_watch_begin(handle, ignore_end, NULL, &watch) == FW_OK);
    fw_group_set_paused(group, true);
    update(1);
    fw_group_set_paused(group, false);
    update(1);
    if (watching) {
        served(fw_watch_status(watch) == FW_OK);
        fw_watch_end(watch);
    }
}

TEST(a_layers_calls_say_when_there_is_no_memory) {
    sweep(extends);
}

static FW_COROUTINE(sleeps_once, (fw_waker *, waker)) {
    *waker = fw_waker_make();
    fw_park(*waker, "a wake");
    note("woken");
}

TEST(stopping_pausing_waking_and_destroying_need_no_memory) {
    fw_waker waker;
    fw_handle paused = fw_start(fw_eager(idles("paused")));
    fw_handle stopped = fw_start(fw_eager(idles("stopped")));
    fw_start(fw_eager(sleeps_once(&waker)));
    refuse_memory(0, SIZE_MAX);
    fw_pause(paused);
    fw_stop(stopped);
    fw_wake(waker);
    update(1);
    fw_resume(paused);
    update(1);
    destroy_runner();
    CHECK_LOG("~stopped woken ~paused");
}
