// A body's locals are dead once it has returned, so no cleanup may be given one then.
#include "actors.h"
#include "checkers.h"

#include <stdlib.h>

static void note_number(void *number) {
    note("%d", *(int *)number);
}

/// To find uses after a return, ASan keeps locals off the stack, and reports a dead one itself.
static bool locals_are_on_the_stack(void) {
#if WITH_ASAN
    if (__asan_get_current_fake_stack()) {
        skip("ASan keeps locals elsewhere");
        return false;
    }
#endif
    return true;
}

static FW_COROUTINE(leaves_a_local) {
    int local = 1;
    note_end("older");
    fw_defer(note_number, &local);
    note_end("newer");
    fw_yield();
}

TEST(a_cleanup_that_points_at_a_local_after_the_return_is_misuse_and_the_others_run) {
    if (!locals_are_on_the_stack()) return;
    fw_start(leaves_a_local());
    update(2);
    CHECK_LOG("~newer ~older");
    CHECK_MISUSE("fw_defer", "\"leaves_a_local\" points at a local of a body that has returned; "
                             "run it before the return, by fw_defer_pop(true)");
}

static FW_COROUTINE(borrows, (int *, number)) {
    fw_defer(note_number, number);
    yield_for_ever();
}

static FW_COROUTINE(lends_a_local, (bool, stops_the_child)) {
    int local = 2;
    fw_handle child = fw_spawn(borrows(&local));
    fw_yield();
    if (stops_the_child) fw_stop(child);
}

TEST(a_childs_cleanup_may_use_its_owners_local_only_before_the_owner_returns) {
    fw_start(lends_a_local(true));
    update(2);
    CHECK_LOG("2");
    if (!locals_are_on_the_stack()) return;
    fw_start(lends_a_local(false));
    update(2);
    CHECK_LOG("");
    CHECK_MISUSE("fw_defer", "\"borrows\" points at a local");
}

static FW_COROUTINE(defers_a_local, (bool, fails_at_once)) {
    int local = 3;
    fw_defer(note_number, &local);
    if (fails_at_once) fw_fail(1, "failed");
    yield_for_ever();
}

TEST(a_local_is_still_there_for_a_cleanup_after_a_stop_or_a_failure) {
    fw_handle stopped = fw_start(defers_a_local(false));
    fw_start(defers_a_local(true));
    update(1);
    fw_stop(stopped);
    CHECK_LOG("3 3");
    CHECK_REPORT(1, "defers_a_local");
}

static FW_COROUTINE(defers_soundly, (int *, outer)) {
    static int lasting = 4;
    int local = 5, *allocated = fw_alloc(sizeof(int)), *on_heap = malloc(sizeof(int));
    if (!on_heap) fw_fail(FW_ERROR_NO_MEMORY, "no memory");
    *allocated = 6;
    *on_heap = 7;
    fw_defer(free, on_heap);
    fw_defer(note_number, on_heap);
    fw_defer(note_number, allocated);
    fw_defer(note_number, &lasting);
    fw_defer(note_number, outer);
    fw_defer(note_number, &local);
    fw_defer_pop(false);
    fw_defer(note_number, &local);
    fw_defer_pop(true);
}

static FW_COROUTINE(awaits_with_a_local) {
    int local = 8;
    fw_spawn(fw_eager(defers_a_local(false)));
    fw_await(defers_soundly(&local));
}

TEST(popped_cleanups_other_memory_and_the_locals_of_other_bodies_are_no_misuse) {
    fw_start(awaits_with_a_local());
    update(1);
    CHECK_LOG("5 8 4 6 7 3");
    CHECK_INT(pending_misuses(), 0);
}
