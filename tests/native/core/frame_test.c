// Custom frames: each callback, and the links between frames.
#include "actors.h"

static void note_callback(fw_frame *frame, const char *name) {
    CHECK_INT(fw_self().id, fw_frame_handle(frame).id);
    note("%s", name);
}

static fw_start_policy box_begin(fw_frame *frame) {
    note_callback(frame, "initial");
    CHECK_INT((uintptr_t)fw_frame_state(frame) % 16, 0);
    CHECK_INT(*(int *)fw_frame_state(frame), 0);
    CHECK_STATUS(fw_frame_status(frame), FW_PENDING);
    return FW_START_SCHEDULED;
}

static void box_store(fw_frame *frame, const void *value, size_t size) {
    note_callback(frame, "return");
    if (CHECK_INT(size, sizeof(int))) *(int *)fw_frame_state(frame) = *(const int *)value * 10;
}

static void box_see_error(fw_frame *frame, const fw_error *error) {
    note_callback(frame, error->message);
}

static fw_status box_get(fw_frame *frame, void *out, size_t size, fw_error *error) {
    note_callback(frame, out ? "get" : "get(discard)");
    CHECK(error != NULL);
    CHECK(fw_frame_result(frame) == NULL);
    if (out && !fw_frame_error(frame)) memcpy(out, fw_frame_state(frame), size);
    return fw_frame_status(frame);
}

static fw_final_policy box_end(fw_frame *frame) {
    note_callback(frame, "final");
    return FW_RELEASE_NOW;
}

static void box_destroy(fw_frame *frame) {
    note_callback(frame, "destroy");
}

static const fw_frame_type box = {
    .name = "box",
    .state_size = sizeof(int),
    .initial_suspend = box_begin,
    .return_value = box_store,
    .unhandled_error = box_see_error,
    .get = box_get,
    .final_suspend = box_end,
    .destroy = box_destroy,
};

static fw_handle start_boxed(fw_task task, int joiners) {
    fw_handle handle = fw_start(fw_with_frame(task, &box));
    fw_defer_on(handle, note_cleanup, "cleanup");
    for (int i = 0; i < joiners; i++) fw_start(joins("joiner", handle));
    return handle;
}

TEST(a_frame_stores_a_result_and_hands_it_to_each_receiver) {
    for (int reuse = 0; reuse < 2; reuse++) {
        start_boxed(gives(7, 1), 2);
        update(2);
        CHECK_LOG("initial return cleanup final get joiner=70 get destroy joiner=70");
    }
}

TEST(a_frame_sees_a_failure_and_hands_it_over) {
    start_boxed(fails(3, 1), 1);
    update(2);
    CHECK_LOG("initial error 3 cleanup final get destroy joiner!3");
}

TEST(a_stopped_frame_is_only_destroyed) {
    fw_handle handle = start_boxed(gives(7, 9), 1);
    update(1);
    fw_stop(handle);
    update(1);
    CHECK_LOG("initial cleanup destroy joiner:STOPPED");
}

TEST(initial_suspend_precedes_started_and_a_body_with_no_result_stores_none) {
    note_lifetimes();
    fw_handle kept = fw_fork(fw_with_frame(says("body"), &box));
    CHECK_LOG("initial +says");
    update(1);
    const char *log = take_log();
    CHECK(strstr(log, "body") && !strstr(log, "return") && !strstr(log, "destroy"));
    CHECK_STATUS(fw_join(kept, FW_DISCARD, NULL), FW_OK);
    CHECK_LOG("get(discard) destroy");
}

TEST(a_frame_lives_at_one_address_until_its_outcome_is_collected) {
    fw_handle kept = fw_fork(gives(7, 1));
    fw_frame *frame = fw_frame_of(kept);
    CHECK(fw_frame_type_of(frame) == &fw_default_frame);
    CHECK_INT(*(int *)fw_frame_arguments(frame), 7);
    CHECK(fw_frame_result(frame) == NULL);
    for (int i = 0; i < 2000; i++) fw_start(gives(i, 0));
    update(2);
    CHECK(fw_frame_of(kept) == frame);
    CHECK_STATUS(fw_frame_status(frame), FW_OK);
    CHECK_INT(*(const int *)fw_frame_result(frame), 7);
    CHECK(fw_frame_error(frame) == NULL);
    fw_join(kept, FW_DISCARD, NULL);
    CHECK(fw_frame_of(kept) == NULL);
}

TEST(a_frame_names_its_awaiter_and_its_child) {
    fw_task task = gives(1, 9);
    fw_handle top = fw_start(awaits(&task));
    fw_handle joiner = fw_start(joins("joiner", fw_start(task)));
    update(1);
    fw_frame *child = fw_frame_child(fw_frame_of(top));
    if (!CHECK(child != NULL)) return;
    CHECK(fw_frame_awaiter(child) == fw_frame_of(top));
    CHECK(!fw_frame_child(child) && !fw_frame_awaiter(fw_frame_of(top)));
    CHECK(!fw_frame_child(fw_frame_of(joiner)));
    CHECK(!fw_frame_awaiter(fw_frame_of(slot_of(joiner).awaiting)));
}

static fw_status widen(fw_frame *frame, void *out, size_t size, fw_error *error) {
    (void)size, (void)error;
    *(double *)out = *(const int *)fw_frame_result(frame) + 0.5;
    return FW_OK;
}

static FW_COROUTINE(awaits_a_double) {
    static const fw_frame_type wide = {.name = "wide", .result_size = sizeof(double), .get = widen};
    note("%g", FW_AWAIT(double, fw_with_frame(gives(7, 0), &wide)));
}

TEST(get_may_hand_over_another_type_than_the_body_returned) {
    fw_start(awaits_a_double());
    update(1);
    CHECK_LOG("7.5");
}

static fw_status reject(fw_frame *frame, void *out, size_t size, fw_error *error) {
    (void)frame, (void)out, (void)size;
    error->code = 22;
    return FW_FAILED;
}

TEST(get_may_turn_a_result_into_a_failure) {
    static const fw_frame_type picky = {.name = "picky", .get = reject};
    fw_task child = fw_with_frame(gives(7, 0), &picky);
    fw_start(awaits(&child));
    update(1);
    CHECK_LOG("");
    CHECK_REPORT(22, NULL);
}

static fw_start_policy begin_eagerly(fw_frame *frame) {
    (void)frame;
    return FW_START_EAGER;
}

static fw_start_policy begin_parked(fw_frame *frame) {
    *(fw_waker *)fw_frame_state(frame) = fw_waker_make();
    return FW_START_PARKED;
}

TEST(a_frame_may_start_eagerly) {
    static const fw_frame_type hot = {.name = "hot", .initial_suspend = begin_eagerly};
    fw_start(fw_with_frame(says("ran"), &hot));
    CHECK_LOG("ran");
}

TEST(a_frame_may_stay_parked_until_it_is_woken) {
    static const fw_frame_type cold = {
        .name = "cold", .state_size = sizeof(fw_waker), .initial_suspend = begin_parked};
    fw_handle handle = fw_start(fw_eager(fw_with_frame(says("ran"), &cold)));
    update(3);
    CHECK_LOG("");
    CHECK(fw_wake(*(fw_waker *)fw_frame_state(fw_frame_of(handle))));
    fw_runner_flush(runner);
    CHECK_LOG("ran");
}

static fw_final_policy hold(fw_frame *frame) {
    (void)frame;
    return FW_RELEASE_LATER;
}

TEST(a_frame_may_hold_its_receivers_until_it_releases_them) {
    static const fw_frame_type gate = {.name = "gate", .final_suspend = hold};
    fw_handle handle = fw_fork(fw_with_frame(gives(7, 1), &gate));
    fw_start(joins("joiner", handle));
    update(1);
    CHECK(!fw_frame_release(handle));
    update(3);
    CHECK_LOG("");
    CHECK(!fw_is_running(handle) && slot_of(handle).holding);
    CHECK_STATUS(fw_join(handle, FW_DISCARD, NULL), FW_PENDING);
    CHECK(fw_frame_release(handle));
    CHECK(!fw_frame_release(handle));
    fw_runner_flush(runner);
    CHECK_LOG("joiner=7");
}

static FW_COROUTINE(outlasts, (const char *, label), (fw_handle, other)) {
    fw_yield_handle(other);
    note("%s", label);
}

TEST(a_frame_that_holds_its_outcome_does_not_hold_those_who_only_wait_for_its_end) {
    static const fw_frame_type gate = {.name = "gate", .final_suspend = hold};
    fw_handle handle = fw_start(fw_with_frame(gives(7, 1), &gate));
    fw_start(outlasts("a", handle));
    fw_start(joins("b", handle));
    fw_start(outlasts("c", handle));
    fw_start(joins("d", handle));
    fw_start(outlasts("e", handle));
    update(3);
    CHECK_LOG("a c e");
    CHECK(fw_frame_release(handle));
    fw_runner_flush(runner);
    CHECK_LOG("b=7 d=7");
}

static fw_step sum_up(fw_frame *frame) {
    int *sum = fw_frame_state(frame);
    *sum += *(int *)fw_frame_arguments(frame);
    return *sum < 9 ? FW_STEP_YIELD : fw_step_return(sum, sizeof *sum);
}

TEST(a_frame_with_resume_has_no_stack) {
    static const fw_frame_type adder = {
        .name = "adder", .state_size = sizeof(int), .resume = sum_up};
    int term = 4;
    fw_handle handle =
        fw_start(fw_with_result(fw_task_frame(&adder, &term, sizeof term), sizeof term));
    update(1);
    CHECK_TEXT(slot_of(handle).frame_type, "adder");
    CHECK_INT(fw_inspect_runner(runner).stacks_in_use, 0);
    fw_start(joins("sum", handle));
    update(2);
    CHECK_LOG("sum=12");
}

static const char *stop_in;

static void stop_own_coroutine_in(const char *callback) {
    if (strcmp(callback, stop_in) == 0) fw_stop(fw_self());
}

static fw_start_policy rash_begin(fw_frame *frame) {
    (void)frame;
    stop_own_coroutine_in("initial_suspend");
    return FW_START_SCHEDULED;
}

static void rash_store(fw_frame *frame, const void *value, size_t size) {
    stop_own_coroutine_in("return_value");
    memcpy(fw_frame_state(frame), value, size);
}

static fw_status rash_get(fw_frame *frame, void *out, size_t size, fw_error *error) {
    (void)error;
    stop_own_coroutine_in("get");
    memcpy(out, fw_frame_state(frame), size);
    return FW_OK;
}

static fw_final_policy rash_end(fw_frame *frame) {
    (void)frame;
    stop_own_coroutine_in("final_suspend");
    return FW_RELEASE_NOW;
}

static void rash_destroy(fw_frame *frame) {
    (void)frame;
    stop_own_coroutine_in("destroy");
    note("destroy");
}

TEST(a_frame_that_stops_itself_in_any_callback_is_destroyed_once) {
    static const fw_frame_type rash = {"rash", sizeof(int), 0,        rash_begin,   rash_store,
                                       NULL,   rash_get,    rash_end, rash_destroy, NULL};
    const char *callbacks[] = {"initial_suspend", "return_value", "get", "final_suspend",
                               "destroy"};
    for (size_t i = 0; i < COUNT_OF(callbacks); i++) {
        stop_in = callbacks[i];
        set_context("%s", stop_in);
        fw_handle handle = fw_fork(fw_with_frame(gives(7, 0), &rash));
        update(1);
        int value;
        fw_join(handle, FW_OUT(value), NULL);
        CHECK_LOG("destroy");
        CHECK_INT(fw_inspect_runner(runner).free, 1);
    }
}
