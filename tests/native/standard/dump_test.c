// The dump, and the deadlocks that it finds.
#include "cast.h"

#include <stdlib.h>

static struct {
    char start[4096];
    size_t length, lines;
} dumped;

static void collect(void *user, const char *text, size_t length) {
    (void)user;
    for (size_t i = 0; i < length; i++, dumped.length++) {
        if (dumped.length < sizeof dumped.start - 1) dumped.start[dumped.length] = text[i];
        dumped.lines += text[i] == '\n';
    }
}

static const char *dump(void) {
    memset(&dumped, 0, sizeof dumped);
    CHECK(fw_dump_to(runner, collect, NULL));
    return dumped.start;
}

static FW_COROUTINE(walks) {
    fw_note_wait("src/guard.c", 12);
    fw_wait_seconds(10);
}

static FW_COROUTINE(guard) {
    fw_fork(gives_after(0, 1));
    fw_await(walks());
}

TEST(dump_is_the_tree_with_each_wait_and_what_holds_it) {
    CHECK_TEXT(dump(), "update 0, 0 s, 0 running\nroot scope\n");
    fw_scope level = fw_scope_create(FW_ROOT_SCOPE), room = fw_scope_create(level);
    fw_scope_set_name(level, "level");
    fw_handle first = fw_start(guard());
    fw_scope_start(room, sleeper("sleeper", 5));
    update_by(3, 0.25);
    fw_pause(first);
    fw_scope_pause(level);
    fw_scope_set_time_scale(room, 0.5);
    fw_start(guard());
    CHECK_TEXT(dump(), "update 3, 0.75 s, 4 running\n"
                       "root scope\n"
                       "  guard #0.1: child `walks`, for 0.75 s (3 updates), paused\n"
                       "    gives_after #2.1: returned, not yet joined\n"
                       "    walks #3.1: 0.75 s of 10 s, for 0.75 s (3 updates), at src/guard.c:12, "
                       "paused by guard #0.1\n"
                       "  guard #4.1: its first turn\n"
                       "  scope level #1.1, paused\n"
                       "    scope #2.1, time scale 0.5\n"
                       "      sleeper #1.1: 0.75 s of 5 s, for 0.75 s (3 updates), "
                       "paused by scope level #1.1\n");
}

TEST(a_scope_that_is_paused_for_a_while_says_how_long_is_left) {
    fw_scope_pause_for(fw_scope_create(FW_ROOT_SCOPE), 0.5);
    update_by(1, 0.1);
    CHECK_CONTAINS(dump(), "  scope #1.1, paused for 0.4 s more\n");
}

TEST(holders_of_a_pause_are_the_nearest) {
    fw_scope outer = fw_scope_create(FW_ROOT_SCOPE), inner = fw_scope_create(outer);
    fw_handle top = fw_scope_start(inner, guard());
    update(1);
    fw_slot_info slot;
    fw_inspect(runner, top, &slot);
    fw_handle child = slot.awaiting;
    CHECK_INT(fw_inspect_pauser(runner, child).id, 0);
    CHECK(!strstr(dump(), "paused by"));
    fw_pause(top), fw_scope_pause(outer);
    CHECK_INT(fw_inspect_pauser(runner, child).id, top.id);
    CHECK_CONTAINS(dump(), "paused by scope #1.1\n");
    fw_pause(child), fw_scope_pause(inner);
    CHECK_INT(fw_inspect_pauser(runner, child).id, child.id);
    CHECK_CONTAINS(dump(), "paused by scope #2.1\n");
}

TEST(name_cannot_break_a_line_or_command_a_terminal) {
    fw_start(fw_named(walks(), "a\nb\x1b[2J\xc2\x9b \xc3\xa9 %s"));
    CHECK_CONTAINS(dump(), "  a\\x0ab\\x1b[2J\\x9b \xc3\xa9 %s #0.1: its first turn\n");
}

static void dump_in_a_cleanup(void *unused) {
    (void)unused;
    CHECK_CONTAINS(dump(), "  dumps #0.1: stopped, cleaning up\n");
}

static FW_COROUTINE(dumps) {
    fw_defer(dump_in_a_cleanup, NULL);
    CHECK_CONTAINS(dump(), "  dumps #0.1: running\n");
    fw_wait_seconds(9);
}

TEST(dump_may_be_made_in_a_body_and_as_a_scope_is_destroyed) {
    fw_scope level = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope_start(level, dumps());
    update(1);
    fw_scope_destroy(level);
    CHECK_CONTAINS(dumped.start, "cleaning up");
}

TEST(dump_to_a_file_is_the_same_text) {
    FILE *file = tmpfile();
    if (!file) {
        skip("there is no temporary file");
        return;
    }
    fw_start(guard());
    update(2);
    CHECK(fw_dump(runner, file));
    char text[sizeof dumped.start] = {0};
    rewind(file);
    CHECK(fread(text, 1, sizeof text - 1, file) > 0);
    CHECK_TEXT(text, dump());
    CHECK_INT(fclose(file), 0);
}

TEST(dump_says_what_it_lacks) {
    CHECK(!fw_dump(NULL, stderr));
    CHECK_MISUSE("fw_dump", "the runner is NULL");
    CHECK(!fw_dump(runner, NULL));
    CHECK_MISUSE("fw_dump", "the destination is NULL");
    fw_start(guard());
    memset(&dumped, 0, sizeof dumped);
    refuse_memory(0, 1);
    CHECK(!fw_dump_to(runner, collect, NULL));
    CHECK_CONTAINS(dumped.start, "out of memory: the rest is missing\n");

    // With this many slots, the search for deadlocks needs more than the pool keeps.
    for (int i = 0; i < 4000; i++) fw_start(fw_delay(1));
    refuse_memory(1, 1);
    CHECK(!fw_dump_to(runner, collect, NULL));
}

// Deadlocks

static FW_COROUTINE(joins, (const fw_handle *, other)) {
    fw_join(*other, FW_DISCARD, NULL);
}

static FW_COROUTINE(awaits, (fw_task *, task)) {
    fw_await(*task);
}

TEST(cycle_of_joins_is_a_deadlock_and_those_who_wait_for_it_are_not_in_it) {
    static fw_handle a, b, self_made;
    fw_start(fw_named(joins(&a), "bystander"));
    a = fw_start(fw_named(joins(&b), "a"));
    b = fw_start(fw_named(joins(&a), "b"));
    fw_task child = joins(&self_made);
    self_made = fw_start(awaits(&child));
    update(1);
    CHECK_CONTAINS(dump(), "\ndeadlock: a #1.1 -> b #2.1 -> a #1.1\n"
                           "deadlock: awaits #3.1 -> joins #4.1 -> awaits #3.1\n");
    CHECK_INT(dumped.lines, 2 + 5 + 2);
    fw_stop(a), fw_stop(self_made);
    CHECK(!strstr(dump(), "deadlock"));
}

static FW_COROUTINE(joins_among_others, (const fw_handle *, other), (bool, needs_all)) {
    if (needs_all) FW_ALL(fw_delay(9), fw_join_task(*other, 0));
    FW_RACE(fw_delay(9), fw_join_task(*other, 0));
}

TEST(deadlock_leads_through_an_all_but_not_through_a_race) {
    for (int needs_all = 0; needs_all < 2; needs_all++) {
        static fw_handle a, b;
        a = fw_start(joins_among_others(&b, needs_all));
        b = fw_start(joins(&a));
        update(1);
        CHECK_INT(strstr(dump(), "deadlock: ") != NULL, needs_all);
        fw_scope_stop(FW_ROOT_SCOPE);
    }
}

// Size. In quadratic time each of these would take minutes, and recursion would run out of stack.

enum { MANY = 100000 };

static fw_step join_next(void *next) {
    return fw_step_join(**(fw_handle **)next, FW_DISCARD, NULL);
}

static void count_cycle(void *total, const fw_handle *cycle, size_t count) {
    (void)cycle;
    *(size_t *)total += count;
}

TEST(long_ring_of_joins_is_one_deadlock) {
    fw_handle *ring = malloc(MANY * sizeof *ring);
    for (size_t i = 0; ring && i < MANY; i++) {
        fw_handle *next = &ring[(i + MANY - 1) % MANY];
        ring[i] = fw_start(fw_task_step(join_next, (void *)&next, sizeof(fw_handle *)));
    }
    update(1);
    size_t total = 0;
    CHECK(fw_inspect_deadlocks(runner, count_cycle, &total));
    CHECK_INT(total, MANY);
    free(ring);
}

static fw_step descend(void *state) {
    int below = *(int *)state - 1;
    if (below == 0) return fw_step_seconds(9);
    return fw_step_await(fw_task_step(descend, &below, sizeof below), FW_DISCARD);
}

TEST(dump_of_a_deep_paused_tree_grows_only_with_its_size) {
    enum { SCOPES = MANY / 5 };
    fw_scope outermost = fw_scope_create(FW_ROOT_SCOPE), scope = outermost;
    for (int i = 1; i < SCOPES; i++) scope = fw_scope_create(scope);
    int depth = MANY;
    fw_handle top = fw_scope_start(scope, fw_task_step(descend, &depth, sizeof depth));
    update(1);
    fw_pause(top);
    fw_scope_pause(outermost);
    CHECK_CONTAINS(dump(), "  [depth 21] scope #21.1\n");
    CHECK_INT(dumped.lines, 2 + SCOPES + MANY);
    CHECK(dumped.length < 200 * dumped.lines);
}
