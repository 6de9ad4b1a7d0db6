// FW_AWAIT refuses to read a result as another kind of type, even one of the same size.
#include "actors.h"

typedef struct wrapped {
    int value;
} wrapped;

typedef enum side { LEFT, RIGHT } side;

static FW_COROUTINE_OF(float, gives_a_float) {
    note("ran");
    return 2.5F;
}

static FW_COROUTINE_OF(wrapped, gives_a_struct) {
    note("ran");
    return (wrapped){3};
}

static FW_COROUTINE(asks_for_other_kinds) {
    CHECK_INT(FW_AWAIT(int, gives_a_float()), 0);
    CHECK_MISUSE("FW_AWAIT", "\"gives_a_float\" is a floating-point number, but it is asked for as "
                             "an integer");
    (void)FW_AWAIT(float, fw_eager(fw_named(gives(1, 0), "renamed")));
    CHECK_MISUSE("FW_AWAIT", "\"renamed\" is an integer, but it is asked for as a floating-point");
    (void)FW_AWAIT(int, gives_a_struct());
    CHECK_MISUSE("FW_AWAIT", "is a struct or a pointer, but");
    (void)FW_AWAIT(wrapped, gives_a_float());
    CHECK_MISUSE("FW_AWAIT", "asked for as a struct or a pointer");
    note("went on");
}

TEST(a_result_of_another_kind_is_misuse_and_the_task_does_not_run) {
    fw_start(asks_for_other_kinds());
    update(1);
    CHECK_LOG("went on");
}

static fw_step step_gives_a_float(void *unused) {
    (void)unused;
    return fw_step_return(&(float){1.5F}, sizeof(float));
}

static FW_COROUTINE(asks_for_the_same_kinds) {
    note("%g", FW_AWAIT(float, gives_a_float()));
    note("%d", FW_AWAIT(wrapped, gives_a_struct()).value);
    note("%u", FW_AWAIT(unsigned, gives(4, 0)));
    CHECK_INT(FW_AWAIT(side, gives(RIGHT, 0)), RIGHT);
    fw_task step = fw_with_result(fw_task_step(step_gives_a_float, NULL, 0), sizeof(float));
    note("%g", FW_AWAIT(float, step));
}

TEST(a_result_of_the_same_kind_or_of_a_step_that_declares_only_a_size_is_given) {
    fw_start(asks_for_the_same_kinds());
    update(1);
    CHECK_LOG("ran 2.5 ran 3 4 1.5");
}
