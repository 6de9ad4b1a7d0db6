// A wait whose own callback pauses its coroutine: the outcome is kept until the pause is over.
#include "cast.h"

static fw_handle waiter;
static fw_channel *channel;

static void check_is_held(void) {
    CHECK_LOG("");
    CHECK_TEXT(wait_words(waiter), "the end of a pause");
}

static void resume_and_flush(void) {
    fw_resume(waiter);
    fw_runner_flush(runner);
}

static bool pauses_and_holds(void *scope) {
    return scope ? fw_scope_pause(*(fw_scope *)scope) : fw_pause(waiter);
}

static FW_COROUTINE(waits_until_paused, (fw_scope *, scope)) {
    fw_wait_until(pauses_and_holds, scope);
    note("on");
}

TEST(a_condition_that_pauses_its_coroutine_holds_it_and_is_not_tested_again) {
    waiter = fw_start(waits_until_paused(NULL));
    update(4);
    check_is_held();
    resume_and_flush();
    CHECK_LOG("on");
}

TEST(a_condition_that_pauses_its_scope_holds_its_coroutine) {
    fw_scope scope = fw_scope_create(FW_ROOT_SCOPE);
    waiter = fw_scope_start(scope, waits_until_paused(&scope));
    update(4);
    check_is_held();
    fw_scope_resume(scope);
    update(1);
    CHECK_LOG("on");
}

static bool pauses_at_the_end(void *unused, double value, bool has_ended) {
    (void)unused, (void)value;
    if (has_ended) fw_pause(waiter);
    return true;
}

static FW_COROUTINE(tweens_until_paused) {
    fw_tween tween = fw_tween_make(0, 1, 1, FW_EASE_LINEAR);
    fw_tween_each(&tween, pauses_at_the_end, NULL);
    note("on");
}

TEST(a_writer_that_pauses_its_coroutine_at_the_end_holds_it) {
    waiter = fw_start(tweens_until_paused());
    update_by(3, 1);
    check_is_held();
    resume_and_flush();
    CHECK_LOG("on");
}

static void pause_the_waiter(void *unused) {
    (void)unused;
    fw_pause(waiter);
}

static FW_COROUTINE(pauses_as_it_loses) {
    fw_defer(pause_the_waiter, NULL);
    fw_wait_seconds(100);
}

static FW_COROUTINE(times_out) {
    note("%s", fw_status_name(fw_timeout(1, pauses_as_it_loses(), FW_DISCARD, NULL)));
}

TEST(a_losers_cleanup_that_pauses_the_waiter_leaves_it_the_status) {
    waiter = fw_start(times_out());
    update_by(3, 1);
    check_is_held();
    resume_and_flush();
    CHECK_LOG("FW_TIMEOUT");
}

// A frame whose `get` runs as its awaiter's wait finishes.

static fw_status get_and_pause(fw_frame *frame, void *out, size_t size, fw_error *error) {
    fw_pause(waiter);
    (void)error;
    if (out && fw_frame_status(frame) == FW_OK) memcpy(out, fw_frame_result(frame), size);
    return fw_frame_status(frame);
}

static const fw_frame_type pausing_frame = {.name = "pausing", .get = get_and_pause};

static FW_COROUTINE(receives_from, (const fw_task *, task)) {
    int value = 0;
    fw_error error = {0};
    fw_status status = fw_try_await(fw_with_frame(*task, &pausing_frame), FW_OUT(value), &error);
    note("%s %d %d", fw_status_name(status), value, error.code);
}

static void hold_with(fw_task task) {
    waiter = fw_start(receives_from(&task));
    update(3);
    check_is_held();
}

static FW_COROUTINE_OF(int, fails_to_give) {
    fw_fail(5, "no result");
}

static fw_step step_receive(void *begun) {
    if (*(bool *)begun) return FW_STEP_DONE;
    *(bool *)begun = true;
    return fw_step_channel_receive(channel, fw_form_result(fw_current_form()));
}

static void hold_with_an_item(void) {
    channel = fw_channel_create(sizeof(int), 1);
    fw_channel_try_send(channel, &(int){7});
    fw_task receive = fw_task_step(step_receive, &(bool){false}, sizeof(bool));
    hold_with(fw_as_form(fw_with_result(receive, sizeof(int))));
    CHECK_INT(fw_channel_count(channel), 0);
}

TEST(a_held_item_arrives_when_the_pause_is_over) {
    hold_with_an_item();
    resume_and_flush();
    CHECK_LOG("FW_OK 7 0");
    CHECK_INT(fw_channel_count(channel), 0);
    fw_channel_destroy(channel);
}

TEST(a_held_item_goes_back_if_its_receiver_is_stopped) {
    hold_with_an_item();
    fw_stop(waiter);
    int item = 0;
    CHECK(fw_channel_try_receive(channel, &item) == FW_OK && item == 7);
    fw_channel_destroy(channel);
}

TEST(a_held_failure_is_received_when_the_pause_is_over) {
    hold_with(fails_to_give());
    resume_and_flush();
    CHECK_LOG("FW_FAILED 0 5");
}

TEST(a_held_failure_is_reported_if_its_receiver_is_stopped) {
    hold_with(fails_to_give());
    CHECK_INT(pending_reports(), 0);
    fw_stop(waiter);
    CHECK_REPORT(5, "fails_to_give");
}

static void note_dropped(void *result) {
    note("dropped %d", *(int *)result);
}

TEST(a_held_result_is_dropped_if_its_receiver_is_stopped) {
    hold_with(fw_with_drop(gives_after(1, 7), note_dropped));
    fw_stop(waiter);
    CHECK_LOG("dropped 7");
}
