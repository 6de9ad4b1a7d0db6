// The five classic mistakes in a custom frame. Each is impossible here, or is named in a message.
#include "actors.h"

static fw_final_policy hold(fw_frame *frame) {
    (void)frame;
    return FW_RELEASE_LATER;
}

static void note_destroy(fw_frame *frame) {
    (void)frame;
    note("destroy");
}

static const fw_frame_type forgetful = {
    .name = "forgetful", .final_suspend = hold, .destroy = note_destroy};

// 1. Not releasing the frame

TEST(a_frame_cannot_leak_itself_by_holding_an_outcome_that_nobody_wants) {
    fw_handle handle = fw_start(fw_with_frame(gives(1, 0), &forgetful));
    update(1);
    CHECK_LOG("destroy");
    CHECK_STATE(handle, "free");
}

// 2. Leaving the awaiter marked as waiting

TEST(a_frame_with_no_callbacks_cannot_leave_its_awaiter_waiting) {
    static const fw_frame_type empty = {.name = "empty"};
    fw_task child = fw_with_frame(gives(1, 0), &empty);
    fw_start(awaits(&child));
    update(1);
    CHECK_LOG("awaited");
}

TEST(an_awaiter_that_is_never_released_is_a_warning) {
    fw_task child = fw_with_frame(gives(1, 0), &forgetful);
    fw_handle awaiter = fw_start(awaits(&child));
    fw_start(awaits(&child));
    update(5);
    CHECK_CONTAINS(wait_of(awaiter), "release");
    fw_stop(awaiter);
    CHECK_WARNING(FW_WARNING_NEVER_RELEASED, "fw_frame_release");
    destroy_runner();
    CHECK_WARNING(FW_WARNING_NEVER_RELEASED, "fw_frame_release");
    CHECK_LOG("destroy destroy");
}

// 3. A get that drops the error

static fw_status always_ok(fw_frame *frame, void *out, size_t size, fw_error *error) {
    (void)frame, (void)error;
    if (out) memset(out, 0, size);
    return FW_OK;
}

TEST(an_error_that_get_swallows_is_reported_once) {
    static const fw_frame_type optimist = {.name = "optimist", .get = always_ok};
    fw_handle handle = fw_start(fw_with_frame(fails(13, 1), &optimist));
    fw_start(joins("a", handle));
    fw_start(joins("b", handle));
    update(2);
    CHECK_LOG("a=0 b=0");
    CHECK_REPORT(13, "fails");
}

// 4. Not destroying the stored value

static void keep_on_heap(fw_frame *frame, const void *value, size_t size) {
    fw_allocator heap = counting_allocator();
    *(void **)fw_frame_state(frame) = memcpy(heap.allocate(heap.user, size), value, size);
}

static void free_from_heap(fw_frame *frame) {
    fw_allocator heap = counting_allocator();
    void *stored = *(void **)fw_frame_state(frame);
    if (stored) heap.deallocate(heap.user, stored, sizeof(int));
    note(stored ? "freed" : "empty");
}

static const fw_frame_type owning = {.name = "owning",
                                     .state_size = sizeof(void *),
                                     .return_value = keep_on_heap,
                                     .destroy = free_from_heap};

static FW_COROUTINE(forks_and_leaves, (const fw_task *, child)) {
    fw_fork(fw_eager(*child));
}

TEST(destroy_runs_once_on_every_path_that_stores_a_value) {
    fw_task task = fw_with_frame(gives(7, 0), &owning);
    fw_start(fw_eager(task));
    CHECK_LOG("freed");
    fw_join(fw_fork(fw_eager(task)), FW_DISCARD, NULL);
    CHECK_LOG("freed");
    fw_stop(fw_fork(fw_eager(task)));
    CHECK_LOG("freed");
    fw_start(fw_eager(forks_and_leaves(&task)));
    CHECK_LOG("freed");

    fw_handle joiner = fw_start(fw_eager(joins("never", fw_start(task))));
    fw_pause(joiner);
    update(1);
    CHECK_LOG("");
    fw_stop(joiner);
    CHECK_LOG("freed");

    fw_fork(fw_eager(task));
    destroy_runner();
    CHECK_LOG("freed");
}

TEST(destroy_runs_once_on_every_path_that_stores_none) {
    fw_task task = fw_with_frame(gives(7, 9), &owning);
    fw_stop(fw_start(task));
    fw_stop(fw_start(fw_eager(task)));
    fw_start(fw_eager(fw_with_frame(fails(1, 0), &owning)));
    CHECK_REPORT(1, "fails");
    fw_start(task);
    destroy_runner();
    CHECK_LOG("empty empty empty empty");
}

// 5. The wrong start policy

static fw_start_policy park_without_a_waker(fw_frame *frame) {
    (void)frame;
    return FW_START_PARKED;
}

static fw_start_policy park_and_lose_the_waker(fw_frame *frame) {
    (void)frame;
    fw_waker_make();
    return FW_START_PARKED;
}

TEST(a_parked_start_that_nothing_could_wake_is_misuse) {
    static const fw_frame_type stuck = {.name = "stuck", .initial_suspend = park_without_a_waker};
    fw_start(fw_with_frame(says("body"), &stuck));
    CHECK_MISUSE("initial_suspend", "FW_START_PARKED needs a waker");
}

TEST(a_parked_start_that_nothing_woke_is_a_warning) {
    static const fw_frame_type lazy = {.name = "lazy", .initial_suspend = park_and_lose_the_waker};
    fw_handle handle = fw_start(fw_with_frame(says("body"), &lazy));
    update(3);
    CHECK(wait_of(handle)[0] != '\0');
    destroy_runner();
    CHECK_WARNING(FW_WARNING_NEVER_WOKEN, "FW_START_PARKED");
}

static fw_start_policy begin_eagerly(fw_frame *frame) {
    (void)frame;
    return FW_START_EAGER;
}

static FW_COROUTINE(awaits_a_hot_child) {
    static const fw_frame_type hot = {.name = "hot", .initial_suspend = begin_eagerly};
    note("%d", FW_AWAIT(int, fw_with_frame(gives(7, 0), &hot)));
}

TEST(an_eager_child_cannot_finish_before_its_awaiter_is_listening) {
    fw_start(awaits_a_hot_child());
    update(1);
    CHECK_LOG("7");
}
