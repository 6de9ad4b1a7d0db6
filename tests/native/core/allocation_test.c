// Once it is warm, an update allocates nothing.
#include "actors.h"

static bool holds(void *state) {
    (void)state;
    return true;
}

static void do_nothing(void *unused) {
    (void)unused;
}

static fw_step is_done(void *state) {
    (void)state;
    return FW_STEP_DONE;
}

static FW_COROUTINE(does_a_bit_of_everything, (int *, rounds)) {
    fw_defer(do_nothing, fw_alloc(40));
    fw_start(fw_named(gives(1, 1), "named"));
    fw_start(fw_task_step(is_done, NULL, 0));
    fw_handle stopped = fw_spawn(fw_eager(gives(2, 9)));
    fw_pause(stopped);
    fw_try_await(fails(3, 0), FW_DISCARD, NULL);
    fw_join(fw_fork(gives(4, 1)), FW_DISCARD, NULL);
    char state[100] = {0};
    fw_yield_until(FW_PREDICATE(holds, state));
    fw_waker waker = fw_waker_make();
    fw_wake(waker);
    fw_park(waker, "itself");
    ++*rounds;
}

static FW_COROUTINE(keeps_busy, (int *, rounds)) {
    for (;;) fw_await(does_a_bit_of_everything(rounds));
}

TEST(a_warmed_up_update_allocates_and_maps_nothing) {
    if (!can_warm_up()) return;
    int rounds = 0;
    for (int i = 0; i < 100; i++) fw_start(keeps_busy(&rounds));
    update(11);
    refuse_memory(0, SIZE_MAX);
    update(100);
    CHECK_INT(memory.refused, 0);
    CHECK_INT(rounds, 100 * 55);
}
