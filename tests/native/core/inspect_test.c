// The read-only views of a runner.
#include "actors.h"

static FW_COROUTINE(looks_at_itself) {
    CHECK_STATE(fw_self(), "running");
    CHECK_TEXT(wait_of(fw_self()), "");
    fw_yield();
}

TEST(a_slot_shows_each_state_in_turn) {
    fw_handle handle = fw_fork(looks_at_itself());
    CHECK_STATE(handle, "ready");
    update(1);
    CHECK_STATE(handle, "waiting");
    fw_pause(handle);
    CHECK_STATE(handle, "paused");
    fw_resume(handle);
    update(1);
    CHECK_STATE(handle, "kept");
    CHECK_INT(fw_inspect_runner(runner).kept, 1);
    fw_stop(handle);

    fw_slot_info slot;
    CHECK(fw_inspect_slot(runner, 0, &slot));
    CHECK_INT(slot.state, FW_SLOT_FREE);
    CHECK_INT(slot.generation, 2);
    CHECK(!fw_inspect_slot(runner, 1, &slot));
    CHECK(!fw_inspect_slot(runner, FW_NO_SLOT, &slot));
}

TEST(a_woken_sleeper_is_ready) {
    fw_waker waker;
    fw_handle handle = fw_start(fw_eager(sleeps("-", &waker)));
    CHECK_STATE(handle, "waiting");
    fw_wake(waker);
    CHECK_STATE(handle, "ready");
}

static FW_COROUTINE(has_relatives, (fw_handle *, started), (fw_handle *, forked)) {
    *started = fw_start(gives(1, 9));
    *forked = fw_fork(gives(1, 9));
    fw_await(gives(1, 9));
}

TEST(a_slot_names_its_parent_its_owner_and_what_it_awaits) {
    fw_handle started, forked;
    fw_handle top = fw_start(has_relatives(&started, &forked));
    update(3);
    CHECK(slot_of(started).parent.id == top.id && slot_of(started).owner.id == 0);
    CHECK(slot_of(forked).owner.id == top.id && slot_of(forked).forked);
    fw_slot_info child = slot_of(slot_of(top).awaiting);
    CHECK(child.owner.id == top.id && !child.forked);
    CHECK_INT(child.handle.id, (uint64_t)child.generation << 32 | child.index);
    CHECK_TEXT(child.frame_type, fw_default_frame.name);
    CHECK_STATUS(child.status, FW_PENDING);
    CHECK_INT(child.resumes, 3);
    CHECK_INT(slot_of(top).resumes, 1);
}

static FW_COROUTINE(polls, (bool *, flag)) {
    fw_yield_until(FW_PREDICATE(is_set, flag));
}

static FW_COROUTINE(outlasts, (fw_handle, other)) {
    fw_yield_handle(other);
}

TEST(each_wait_is_described_in_words) {
    bool flag = false;
    fw_waker waker;
    fw_task child = fw_named(gives(1, 9), "slowpoke");
    fw_handle yielder = fw_start(fw_eager(child));
    CHECK_TEXT(wait_of(yielder), "next frame");
    CHECK_CONTAINS(wait_of(fw_start(fw_eager(sleeps("-", &waker)))), "a nudge");
    CHECK_CONTAINS(wait_of(fw_start(fw_eager(awaits(&child)))), "slowpoke");
    CHECK_CONTAINS(wait_of(fw_start(fw_eager(joins("-", yielder)))), "slowpoke");
    CHECK_CONTAINS(wait_of(fw_start(fw_eager(outlasts(yielder)))), "slowpoke");
    CHECK(wait_of(fw_start(fw_eager(polls(&flag))))[0] != '\0');

    char text[] = "xxxxxxx";
    fw_inspect_wait(runner, yielder, text, 5);
    fw_inspect_wait(runner, yielder, NULL, 0);
    CHECK(memcmp(text, "next\0xx", sizeof text) == 0);
}

TEST(the_free_list_is_given_in_the_order_of_reuse) {
    fw_handle handles[4];
    for (int i = 0; i < 4; i++) handles[i] = fw_start(says("-"));
    fw_stop(handles[2]);
    fw_stop(handles[0]);
    fw_stop(handles[3]);
    fw_runner_info info = fw_inspect_runner(runner);
    fw_slot_info slot;
    for (uint32_t at = info.first_free; fw_inspect_slot(runner, at, &slot); at = slot.next_free) {
        note("%u", slot.index);
    }
    CHECK_LOG("3 0 2");
    CHECK(info.free == 3 && info.capacity == 4 && info.running == 1 && info.started == 4);
}

static void note_outcome_in_hook(void *user, fw_handle handle, fw_status status) {
    (void)user;
    size_t size = 0;
    const int *result = fw_inspect_result(runner, handle, &size);
    CHECK_INT(size, result ? sizeof *result : 0);
    note_outcome("hook", status, result ? *result : 0, fw_inspect_error(runner, handle));
}

TEST(an_outcome_can_be_read_in_finished_without_receiving_it) {
    fw_runner_add_hooks(runner, &(fw_hooks){.finished = note_outcome_in_hook}, NULL);
    fw_start(gives(7, 0));
    fw_start(fails(8, 0));
    update(1);
    CHECK_LOG("hook=7 hook!8");
    CHECK_REPORT(8, "fails");
}

TEST(kept_outcomes_tell_which_ended_first) {
    fw_handle later = fw_fork(gives(1, 1));
    fw_handle earlier = fw_fork(gives(2, 0));
    update(2);
    CHECK(slot_of(earlier).end_order < slot_of(later).end_order);
    CHECK_STATUS(slot_of(earlier).status, FW_OK);
}

TEST(every_slot_state_has_its_name) {
    for (int state = 0; state <= FW_SLOT_RETIRED; state++) note("%s", fw_slot_state_name(state));
    CHECK_LOG("free staged ready running waiting paused kept retired");
}
