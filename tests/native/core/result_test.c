// Results: awaiting and joining.
#include "actors.h"

typedef struct big {
    int values[1000];
} big;

typedef struct aligned {
    _Alignas(64) char letter;
} aligned;

static FW_COROUTINE_OF(char, gives_char) {
    return 'c';
}

static FW_COROUTINE_OF(long double, gives_long_double) {
    fw_yield();
    return 1.5L;
}

static FW_COROUTINE_OF(aligned, gives_aligned) {
    return (aligned){'a'};
}

static FW_COROUTINE_OF(big, gives_big) {
    return (big){{[0] = 1, [999] = 2}};
}

static FW_COROUTINE(awaits_every_size) {
    note("%c", FW_AWAIT(char, gives_char()));
    note("%g", (double)FW_AWAIT(long double, gives_long_double()));
    note("%c", FW_AWAIT(aligned, gives_aligned()).letter);
    big result = FW_AWAIT(big, gives_big());
    note("%d %d", result.values[0], result.values[999]);
}

TEST(a_result_may_have_any_size_and_alignment) {
    fw_start(awaits_every_size());
    update(2);
    CHECK_LOG("c 1.5 a 1 2");
}

TEST(a_large_kept_result_outlives_the_stack_that_made_it) {
    fw_handle kept = fw_fork(gives_big());
    update(1);
    CHECK_INT(fw_inspect_runner(runner).stacks_in_use, 0);
    fw_start(awaits_every_size());
    update(2);
    big result;
    CHECK_STATUS(fw_join(kept, FW_OUT(result), NULL), FW_OK);
    CHECK_INT(result.values[999], 2);
}

static FW_COROUTINE(tries, (fw_task *, child)) {
    int value = -1;
    fw_error error;
    fw_status status = fw_try_await(*child, FW_OUT(value), &error);
    note_outcome("try", status, value, &error);
    CHECK(status == FW_OK || value == -1);
}

TEST(try_await_returns_a_result_a_failure_or_a_stop) {
    fw_task children[] = {gives(7, 0), fails(8, 0), gives(9, 5)};
    fw_start(tries(&children[0]));
    fw_start(tries(&children[1]));
    fw_handle awaiter = fw_start(tries(&children[2]));
    update(1);
    fw_stop(slot_of(awaiter).awaiting);
    update(1);
    CHECK_LOG("try=7 try!8 try:STOPPED");
}

static FW_COROUTINE(discards) {
    fw_await(gives_big());
    CHECK_STATUS(fw_try_await(gives(1, 0), FW_DISCARD, NULL), FW_OK);
    CHECK_STATUS(fw_try_await(fails(1, 0), FW_DISCARD, NULL), FW_FAILED);
    CHECK_STATUS(fw_join(fw_fork(fails(1, 0)), FW_DISCARD, NULL), FW_FAILED);
    note("done");
}

TEST(a_result_and_an_error_may_be_discarded) {
    fw_start(discards());
    update(1);
    CHECK_LOG("done");
}

TEST(every_waiting_joiner_gets_the_outcome_in_the_order_they_came) {
    fw_handle targets[] = {fw_start(gives(7, 1)), fw_start(fails(8, 1)), fw_start(gives(9, 5))};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        fw_start(joins("a", targets[i]));
        fw_start(joins("b", targets[i]));
    }
    update(2);
    CHECK_LOG("a=7 b=7 a!8 b!8");
    fw_stop(targets[2]);
    update(1);
    CHECK_LOG("a:STOPPED b:STOPPED");
    CHECK_INT(fw_inspect_runner(runner).kept, 0);
}

TEST(a_stopped_joiner_leaves_the_others_and_the_target_alone) {
    fw_handle target = fw_start(gives(7, 2));
    fw_start(joins("a", target));
    fw_handle middle = fw_start(joins("b", target));
    fw_start(joins("c", target));
    update(1);
    fw_stop(middle);
    update(2);
    CHECK_LOG("a=7 c=7");
}

TEST(a_forks_outcome_stays_kept_if_its_joiner_is_stopped_first) {
    fw_handle fork = fw_fork(gives(7, 1));
    fw_handle joiner = fw_start(joins("never", fork));
    update(1);
    fw_stop(joiner);
    update(1);
    fw_start(joins("later", fork));
    update(1);
    CHECK_LOG("later=7");
}

TEST(outside_a_coroutine_join_gives_pending_instead_of_waiting) {
    int value = 0;
    fw_handle fork = fw_fork(gives(7, 1));
    update(1);
    CHECK_STATUS(fw_join(fork, FW_OUT(value), NULL), FW_PENDING);
    CHECK_INT(value, 0);
    update(1);
    CHECK_STATUS(fw_join(fork, FW_OUT(value), NULL), FW_OK);
    CHECK_INT(value, 7);
    CHECK_STATUS(fw_join(fork, FW_OUT(value), NULL), FW_STALE);
}

static FW_COROUTINE(joins_into, (fw_handle, target), (int *, value), (fw_error *, error)) {
    fw_join(target, FW_OUT(*value), error);
}

TEST(destinations_are_written_only_as_the_receiver_resumes) {
    int value = 0;
    fw_error error = {0};
    fw_handle receivers[] = {fw_start(joins_into(fw_start(gives(7, 1)), &value, NULL)),
                             fw_start(joins_into(fw_start(fails(8, 1)), &value, &error))};
    update(1);
    for (int i = 0; i < 2; i++) fw_pause(receivers[i]);
    update(2);
    CHECK(value == 0 && error.code == 0);
    for (int i = 0; i < 2; i++) fw_resume(receivers[i]);
    update(1);
    CHECK(value == 7 && error.code == 8);
}
