// Handles and the slot map: reuse, generations, staging and retirement.
#include "actors.h"
#include "testing.h"

static void check_is_harmless(fw_handle handle) {
    fw_slot_info info;
    CHECK(!fw_is_running(handle));
    CHECK(!fw_stop(handle));
    CHECK(!fw_pause(handle));
    CHECK(!fw_resume(handle));
    CHECK(!fw_is_paused(handle));
    CHECK(!fw_defer_on(handle, note_cleanup, "never"));
    CHECK(!fw_frame_release(handle));
    CHECK(!fw_inspect(runner, handle, &info));
    CHECK(!fw_user(handle) && !fw_frame_of(handle) && !fw_step_state(handle));
    CHECK(!fw_inspect_error(runner, handle));
    CHECK_STATUS(fw_join(handle, FW_DISCARD, NULL), FW_STALE);
    CHECK_TEXT(wait_of(handle), "");
}

static fw_handle handle_from(uint32_t index, uint32_t generation) {
    return (fw_handle){(uint64_t)generation << 32 | index};
}

TEST(a_handle_is_an_index_below_a_generation) {
    fw_handle handle = {UINT64_C(0x8000000500000007)};
    CHECK_INT(fw_handle_index(handle), 7);
    CHECK_INT(fw_handle_generation(handle), 0x80000005);
    CHECK_INT(FW_NO_HANDLE.id, 0);
    CHECK(fw_start(says("first")).id != 0);
}

TEST(the_hash_spreads_both_halves_of_a_handle_over_its_low_bits) {
    bool by_index[256] = {0};
    bool by_generation[256] = {0};
    int index_buckets = 0;
    int generation_buckets = 0;
    for (uint32_t i = 0; i < 256; i++) {
        by_index[fw_handle_hash(handle_from(i << 8, 1)) % 256] = true;
        by_generation[fw_handle_hash(handle_from(0, i)) % 256] = true;
    }
    for (int i = 0; i < 256; i++) {
        index_buckets += by_index[i];
        generation_buckets += by_generation[i];
    }
    CHECK(index_buckets > 128 && generation_buckets > 128);
}

TEST(zero_and_made_up_handles_are_routine) {
    check_is_harmless(FW_NO_HANDLE);
    fw_handle live = fw_start(repeats("live"));
    fw_stop(fw_start(says("freed")));
    check_is_harmless(FW_NO_HANDLE);
    check_is_harmless(handle_from(0, 2));
    check_is_harmless(handle_from(1, 2)); // The free slot's next tenant.
    check_is_harmless(handle_from(2, 0));
    check_is_harmless(handle_from(2, 1));
    check_is_harmless(handle_from(1U << 20, 1));
    check_is_harmless((fw_handle){UINT64_MAX});
    update(1);
    CHECK(fw_is_running(live));
    CHECK_LOG("live");
}

TEST(a_stale_handle_cannot_touch_the_slots_next_tenant) {
    fw_handle old = fw_start(says("old"));
    update(1);
    fw_handle tenant = fw_start(fw_with_user(repeats("tenant"), &old));
    CHECK_INT(fw_handle_index(tenant), fw_handle_index(old));
    CHECK_INT(fw_handle_generation(tenant), fw_handle_generation(old) + 1);
    check_is_harmless(old);
    update(1);
    CHECK_LOG("old tenant");
}

TEST(freed_slots_are_reused_newest_first_before_storage_grows) {
    fw_handle handles[3];
    for (int i = 0; i < 3; i++) handles[i] = fw_start(says("-"));
    fw_stop(handles[1]);
    fw_stop(handles[0]);
    fw_stop(handles[2]);
    for (int i = 0; i < 4; i++) note("%u", fw_handle_index(fw_start(says("-"))));
    CHECK_LOG("2 0 1 3");
}

static FW_COROUTINE(churns) {
    for (int i = 0; i < 1000; i++) fw_await(gives(i, 0));
}

TEST(a_slot_freed_in_an_update_is_reused_in_that_update) {
    fw_start(churns());
    update(1);
    CHECK_INT(fw_inspect_runner(runner).slots, 2);
    CHECK_INT(fw_inspect_runner(runner).started, 1001);
}

static FW_COROUTINE(starts_many, (fw_handle *, handles), (int, count)) {
    fw_frame *frame = fw_frame_of(fw_self());
    for (int i = 0; i < count; i++) handles[i] = fw_start(fw_with_stack(gives(i, 9), 1));
    CHECK_INT(fw_inspect_runner(runner).capacity, 1);
    CHECK(fw_frame_of(fw_self()) == frame);
}

TEST(with_no_free_slot_a_start_is_staged_until_the_next_update_begins) {
    static fw_handle handles[3000];
    fw_start(starts_many(handles, COUNT_OF(handles)));
    update(1);
    CHECK_INT(fw_inspect_runner(runner).slots, 3001);
    CHECK_STATE(handles[0], "staged");
    CHECK_STATE(handles[2999], "staged");
    update(1);
    CHECK_INT(fw_inspect_runner(runner).capacity, 3001);
    CHECK_STATE(handles[0], "waiting");
    CHECK_STATE(handles[2999], "waiting");
}

static FW_COROUTINE(uses_staged_children) {
    fw_handle stopped = fw_spawn(idles("stopped"));
    fw_handle joined = fw_fork(gives(7, 0));
    CHECK_STATE(joined, "staged");
    CHECK(fw_is_running(stopped));
    note("%d", FW_AWAIT(int, gives(5, 0)));
    fw_await(joins("joined", joined));
    CHECK(fw_stop(stopped));
}

TEST(a_staged_coroutine_can_run_be_awaited_be_joined_and_be_stopped) {
    fw_start(uses_staged_children());
    update(1);
    CHECK_LOG("5 joined=7 ~stopped");
    update(1);
    fw_runner_info info = fw_inspect_runner(runner);
    CHECK_INT(info.free, info.capacity);
    CHECK_INT(info.slots, info.capacity);
}

TEST(a_slot_whose_generation_would_wrap_is_retired) {
    fw_handle first = fw_start(says("-"));
    fw_stop(first);
    set_generation(runner, 0, UINT32_MAX - 1);
    fw_stop(fw_start(says("-")));
    fw_handle last = fw_start(says("last"));
    CHECK_INT(last.id, handle_from(0, UINT32_MAX).id);
    update(1);
    CHECK_LOG("last");

    fw_slot_info slot;
    CHECK(fw_inspect_slot(runner, 0, &slot));
    CHECK_TEXT(fw_slot_state_name(slot.state), "retired");
    CHECK_INT(fw_inspect_runner(runner).retired, 1);
    CHECK_INT(fw_inspect_runner(runner).free, 0);
    CHECK_INT(fw_handle_index(fw_start(says("-"))), 1);
    check_is_harmless(first);
    check_is_harmless(last);
    check_is_harmless(FW_NO_HANDLE);
}
