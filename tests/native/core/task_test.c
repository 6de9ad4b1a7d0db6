// Tasks are plain values: the macros that define them, and their modifiers.
#include "actors.h"

static FW_COROUTINE(takes_none) {
    note("none");
}

static FW_COROUTINE(takes_eight, (char, a), (double, b), (short, c), (const char *, d),
                    (int64_t, e), (float, f), (bool, g), (unsigned, h)) {
    note("%c %g %d %s %lld %g %d %u", a, b, c, d, (long long)e, f, g, h);
}

TEST(a_coroutine_takes_from_none_to_eight_arguments) {
    fw_start(takes_none());
    fw_start(takes_eight('a', 2.5, -3, "four", INT64_C(5000000000), 6.25F, true, 8));
    update(1);
    CHECK_LOG("none a 2.5 -3 four 5000000000 6.25 1 8");
}

typedef struct full_load {
    unsigned char bytes[FW_MAX_ARGUMENTS];
} full_load;

static FW_COROUTINE(takes_64_bytes, (full_load, load)) {
    fw_yield();
    note("%d %d", load.bytes[0], load.bytes[63]);
}

TEST(arguments_are_copied_when_the_task_is_made) {
    full_load load = {{[0] = 1, [63] = 2}};
    fw_task task = takes_64_bytes(load);
    memset(&load, 0, sizeof load);
    fw_start(task);
    memset(&task, 0, sizeof task);
    update(2);
    CHECK_LOG("1 2");
}

TEST(making_a_task_runs_and_allocates_nothing) {
    size_t requests = memory.requests;
    fw_task dropped = fw_eager(fw_named(says("dropped"), "unused"));
    (void)dropped;
    CHECK_INT(memory.requests, requests);
    update(1);
    CHECK_INT(fw_runner_count(runner), 0);
    CHECK_LOG("");
}

static FW_COROUTINE(counts_down, (int, from)) {
    for (; from > 0; fw_yield()) note("%d", from--);
}

TEST(each_start_of_one_task_has_its_own_arguments) {
    fw_task task = counts_down(2);
    fw_start(task);
    update(1);
    fw_start(task);
    update(2);
    CHECK_LOG("2 2 1 1");
}

static FW_COROUTINE_OF(int, fibonacci, (int, n)) {
    if (n < 2) return n;
    int first = FW_AWAIT(int, fibonacci(n - 1));
    return first + FW_AWAIT(int, fibonacci(n - 2));
}

TEST(a_coroutine_may_recurse) {
    fw_start(joins("fibonacci", fw_fork(fibonacci(10))));
    update(1);
    CHECK_LOG("fibonacci=55");
}

static void waits_then_notes(void *text) {
    fw_yield();
    note_cleanup(text);
}

TEST(a_plain_function_is_a_task_without_a_macro) {
    fw_start(fw_task_call(waits_then_notes, "called"));
    update(1);
    CHECK_LOG("");
    update(1);
    CHECK_LOG("called");
}

TEST(a_coroutine_is_named_after_its_function) {
    CHECK_TEXT(slot_of(fw_start(takes_none())).name, "takes_none");
}

TEST(a_given_name_is_copied_at_the_start) {
    char name[200] = "before";
    fw_task task = fw_named(takes_none(), name);
    memset(name, 'x', sizeof name - 1);
    fw_handle handle = fw_start(task);
    name[0] = '\0';
    CHECK_INT(strspn(slot_of(handle).name, "x"), sizeof name - 1);
}

TEST(a_modifier_leaves_the_original_task_alone) {
    fw_task plain = says("ran");
    fw_task modified = fw_with_user(fw_named(fw_eager(plain), "other"), &plain);
    (void)modified;
    fw_handle handle = fw_start(plain);
    CHECK_LOG("");
    CHECK_TEXT(slot_of(handle).name, "says");
    CHECK(fw_user(handle) == NULL);
}

static void note_user_at_start(void *user, fw_handle handle, fw_handle parent) {
    (void)user, (void)parent;
    note("started:%s", (const char *)fw_user(handle));
}

static void note_user_at_finish(void *user, fw_handle handle, fw_status status) {
    (void)user, (void)status;
    note("finished:%s", (const char *)fw_user(handle));
}

TEST(the_user_pointer_is_readable_from_started_to_finished) {
    fw_hooks hooks = {.started = note_user_at_start, .finished = note_user_at_finish};
    fw_runner_add_hooks(runner, &hooks, NULL);
    fw_handle handle = fw_start(fw_with_user(says("body"), "orc"));
    CHECK_TEXT(fw_user(handle), "orc");
    update(1);
    CHECK_LOG("started:orc body finished:orc");
    CHECK(fw_user(handle) == NULL);
}
