// What the standard layer asks of the allocator.
#include "cast.h"

typedef struct props {
    fw_event *event;
    fw_channel *channel;
    fw_semaphore *semaphore;
    int rounds;
} props;

static FW_COROUTINE(answers, (props *, stage)) {
    fw_semaphore_hold(stage->semaphore);
    fw_event_wait(stage->event);
    fw_channel_receive(stage->channel, NULL);
}

static FW_COROUTINE(uses_everything, (props *, stage)) {
    fw_ticker ticker = fw_ticker_make(0.05);
    for (float value = 0;; stage->rounds++) {
        fw_scope scope = fw_scope_create(fw_scope_current());
        fw_scope_start(scope, answers(stage));
        fw_wait_frames(2);
        fw_event_fire(stage->event);
        fw_channel_send(stage->channel, &stage->rounds);
        FW_ALL(fw_delay(0.02), fw_tween_task(&value, 1, 0.03, FW_EASE_OUT_QUAD));
        FW_RACE(fw_delay(1), fw_all_task(FW_TASKS(gives_after(1, 1))));
        fw_timeout(0.01, fw_delay(1), FW_DISCARD, NULL);
        fw_ticker_wait(&ticker);
        fw_wait_phase(FW_PHASE_LATE);
        fw_scope_destroy(scope);
    }
}

static void play_rounds(const props *stage, int until) {
    for (int i = 0; i < 10000 && stage->rounds < until; i++) {
        update(1);
        fw_run_phase(runner, FW_PHASE_LATE);
    }
    CHECK_INT(stage->rounds, until);
}

TEST(a_warmed_up_update_allocates_nothing_whatever_it_waits_for) {
    if (!can_warm_up()) return;
    props stage = {fw_event_create(), fw_channel_create(sizeof(int), 0), fw_semaphore_create(1), 0};
    fw_start(uses_everything(&stage));
    play_rounds(&stage, 2);
    size_t requests = memory.requests;
    play_rounds(&stage, 50);
    CHECK_INT(memory.requests, requests);
    fw_event_destroy(stage.event);
    fw_channel_destroy(stage.channel);
    fw_semaphore_destroy(stage.semaphore);
}

TEST(reading_clocks_and_scopes_needs_no_memory) {
    size_t requests = memory.requests;
    update_by(1, 2);
    CHECK(fw_time() == 2 && fw_delta_time_unscaled() == 2);
    CHECK(fw_inspect_scope(runner, fw_scope_current(), NULL));
    CHECK(fw_real_time(runner) > 0);
    CHECK_INT(memory.requests, requests);
}
