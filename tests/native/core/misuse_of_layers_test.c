// Misuse of the calls for steps, frames, watches and allocators.
#include "actors.h"

static fw_step claims_to_wait(void *state) {
    note("step");
    return ++*(int *)state == 1 ? FW_STEP_WAITING : FW_STEP_DONE;
}

TEST(a_step_that_claims_a_wait_it_never_made_is_misuse_and_yields) {
    int steps = 0;
    fw_start(fw_task_step(claims_to_wait, &steps, sizeof steps));
    update(1);
    CHECK_MISUSE("step", "must return");
    update(1);
    CHECK_LOG("step step");
}

static fw_step waits_twice(void *other) {
    fw_step first = fw_step_handle(*(fw_handle *)other);
    CHECK_INT(fw_step_handle(*(fw_handle *)other), FW_STEP_REFUSED);
    CHECK_MISUSE("fw_step_handle", "one wait");
    CHECK_STATUS(fw_pass_on(FW_STOPPED, NULL), FW_MISUSE);
    CHECK_MISUSE("fw_pass_on", "step");
    note("tried");
    return first;
}

TEST(a_step_may_not_make_two_waits_or_end_as_a_body_does) {
    fw_handle other = fw_start(gives(1, 9));
    fw_start(fw_task_step(waits_twice, &other, sizeof other));
    update(2);
    CHECK_LOG("tried");
}

TEST(a_steps_calls_outside_a_coroutine_are_misuse) {
    CHECK_STATUS(fw_step_status(), FW_MISUSE);
    CHECK_MISUSE("fw_step_status", "outside a coroutine");
    CHECK_INT(fw_step_fail(1, "nobody to fail"), FW_STEP_REFUSED);
    CHECK_MISUSE("fw_step_fail", "outside a coroutine");
}

static fw_step fails_mutely(void *state) {
    (void)state;
    return FW_STEP_FAILED;
}

TEST(a_step_that_fails_without_an_error_is_still_reported) {
    fw_start(fw_named(fw_task_step(fails_mutely, NULL, 0), "mute"));
    update(1);
    CHECK_REPORT(0, "mute");
}

static FW_COROUTINE(parks_twice) {
    fw_waker waker = fw_waker_make();
    fw_wake(waker);
    fw_park(waker, "first");
    fw_park(waker, "second");
    CHECK_MISUSE("fw_park", "used already");
    note("went on");
}

TEST(a_second_park_on_one_waker_is_misuse_and_not_a_hang) {
    fw_start(parks_twice());
    update(1);
    CHECK_LOG("went on");
}

static fw_status is_never_ready(fw_frame *frame, void *out, size_t size, fw_error *error) {
    (void)frame, (void)out, (void)size, (void)error;
    return FW_PENDING;
}

static void defers_too_late(fw_frame *frame) {
    (void)frame;
    CHECK(!fw_defer(note_cleanup, "never"));
}

TEST(get_may_not_be_pending_and_destroy_may_not_defer) {
    static const fw_frame_type odd = {
        .name = "odd", .get = is_never_ready, .destroy = defers_too_late};
    fw_handle kept = fw_fork(fw_eager(fw_with_frame(gives(1, 0), &odd)));
    CHECK_STATUS(fw_join(kept, FW_DISCARD, NULL), FW_MISUSE);
    CHECK_MISUSE("get", "FW_PENDING");
    CHECK_MISUSE("fw_defer", "cleanups have run");
}

TEST(a_null_destination_with_a_size_is_misuse) {
    CHECK_STATUS(fw_join(fw_start(gives(1, 0)), NULL, sizeof(int), NULL), FW_MISUSE);
    CHECK_MISUSE("fw_join", "FW_DISCARD");
}

TEST(half_an_allocator_is_misuse) {
    fw_runner_options options = {.allocator = {.allocate = counting_allocator().allocate}};
    CHECK(fw_runner_create(&options) == NULL);
    CHECK_MISUSE("fw_runner_create", "deallocate");
}

TEST(a_watch_that_is_never_ended_goes_with_the_runner_and_loses_no_failure) {
    fw_watch *watch;
    fw_watch_begin(fw_start(fails(3, 0)), NULL, NULL, &watch);
    update(1);
    destroy_runner();
    CHECK_REPORT(3, "fails");
}
