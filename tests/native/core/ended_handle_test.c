// A wait on a coroutine that has ended returns at once, so it counts towards the wake limit.
#include "actors.h"

enum { LIMIT = 10, ENOUGH = 1000 };

static fw_handle ended_handle(void) {
    renew_runner((fw_runner_options){.max_wakes = LIMIT});
    return fw_start(fw_eager(gives(1, 0)));
}

static FW_COROUTINE(waits_again, (fw_handle, ended), (bool, by_join), (int *, rounds)) {
    for (; *rounds < ENOUGH; ++*rounds) {
        if (by_join) {
            CHECK_STATUS(fw_join(ended, FW_DISCARD, NULL), FW_STALE);
        } else {
            fw_yield_handle(ended);
        }
    }
}

static void check_is_carried(fw_handle looper, const int *rounds) {
    fw_start(repeats("other"));
    update(1);
    int first = *rounds;
    CHECK(first >= LIMIT - 1 && first <= LIMIT);
    CHECK_TEXT(wait_of(looper), "next frame");
    update(1);
    CHECK(*rounds > first && *rounds <= 2 * LIMIT + 1);
    CHECK_LOG("other other");
    CHECK_WARNING(FW_WARNING_WAKE_LIMIT, slot_of(looper).name);
}

TEST(a_loop_of_waits_on_an_ended_handle_cannot_hang_an_update) {
    for (int by_join = 0; by_join <= 1; by_join++) {
        int rounds = 0;
        fw_handle ended = ended_handle();
        check_is_carried(fw_start(waits_again(ended, by_join, &rounds)), &rounds);
    }
}

typedef struct loop {
    fw_handle ended;
    int *rounds;
    bool has_waited;
} loop;

static fw_step step_joins_again(void *state) {
    loop *self = state;
    if (self->has_waited) CHECK_STATUS(fw_step_status(), FW_STALE);
    *self->rounds += self->has_waited;
    self->has_waited = true;
    if (*self->rounds == ENOUGH) return FW_STEP_DONE;
    return fw_step_join(self->ended, FW_DISCARD, NULL);
}

TEST(a_step_that_is_carried_to_the_next_update_still_gets_its_status) {
    int rounds = 0;
    loop state = {.ended = ended_handle(), .rounds = &rounds};
    check_is_carried(fw_start(fw_task_step(step_joins_again, &state, sizeof state)), &rounds);
}

static FW_COROUTINE(waits_a_little_in_each_update, (fw_handle, ended)) {
    for (;; fw_yield()) {
        for (int i = 0; i < LIMIT / 2; i++) fw_yield_handle(ended);
        note("round");
    }
}

TEST(the_count_of_waits_on_ended_handles_begins_again_in_each_update) {
    fw_start(waits_a_little_in_each_update(ended_handle()));
    update(4);
    CHECK_LOG("round round round round");
}
