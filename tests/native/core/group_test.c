// Groups: coroutines that are paused and stopped together.
#include "actors.h"

static fw_group *make_group(fw_group *parent, const char *label) {
    return fw_group_create(parent ? parent : fw_group_root(runner), (void *)label, note_cleanup);
}

static FW_COROUTINE(notes_its_group) {
    note("%s", (const char *)fw_group_scope(fw_group_current(runner)));
}

static FW_COROUTINE(starts_four_ways) {
    fw_start(notes_its_group());
    fw_spawn(notes_its_group());
    fw_fork(notes_its_group());
    fw_await(notes_its_group());
    CHECK(slot_of(fw_group_start(fw_group_root(runner), gives(1, 0))).group ==
          fw_group_root(runner));
    fw_yield();
}

TEST(whatever_a_member_starts_joins_its_group) {
    CHECK(fw_group_current(runner) == fw_group_root(runner));
    fw_group_start(make_group(NULL, "g"), starts_four_ways());
    update(2);
    CHECK_LOG("g g g g");
}

TEST(a_stop_takes_inner_groups_first_and_newest_first_and_leaves_the_group_usable) {
    fw_group *outer = make_group(NULL, "outer");
    fw_group *older = make_group(outer, "older");
    fw_group *newer = make_group(outer, "newer");
    fw_group_start(newer, idles("a"));
    fw_group_start(older, idles("b"));
    fw_group_start(outer, idles("c"));
    fw_group_start(outer, idles("d"));
    fw_start(idles("outside"));
    update(1);
    fw_group_stop(outer);
    CHECK_LOG("~a ~b ~d ~c");
    fw_group_start(older, says("again"));
    update(1);
    CHECK_LOG("again");
}

TEST(destroy_stops_the_members_then_frees_the_groups_but_never_the_root) {
    fw_group *outer = make_group(NULL, "outer");
    fw_group_start(make_group(outer, "inner"), idles("a"));
    fw_start(idles("b"));
    update(1);
    fw_group_destroy(fw_group_root(runner));
    CHECK_LOG("~a ~b inner outer");
    fw_start(says("root"));
    make_group(NULL, "left over");
    update(1);
    destroy_runner();
    CHECK_LOG("root left over");
}

static void starts_into(void *group) {
    note("start=%d", fw_group_start(group, says("new")).id != 0);
}

TEST(a_group_that_is_being_stopped_starts_nothing) {
    fw_group *outer = make_group(NULL, "outer");
    fw_group *inner = make_group(outer, "inner");
    fw_handle member = fw_group_start(outer, says("never"));
    fw_defer_on(member, starts_into, fw_group_root(runner));
    fw_defer_on(member, starts_into, inner);
    fw_defer_on(member, starts_into, outer);
    fw_group_stop(outer);
    CHECK_LOG("start=0 start=0 start=1");
}

static void destroys(void *group) {
    fw_group_destroy(group);
}

TEST(a_cleanup_may_destroy_a_group_around_the_one_being_stopped) {
    fw_group *outer = make_group(NULL, "outer");
    fw_group *inner = make_group(outer, "inner");
    fw_group_start(inner, idles("a"));
    fw_defer_on(fw_group_start(inner, idles("b")), destroys, outer);
    update(1);
    fw_group_stop(inner);
    CHECK_LOG("~b ~a inner outer");
}

static FW_COROUTINE(destroys_a_group_then_starts, (fw_group *, group)) {
    fw_group_destroy(group);
    fw_start(notes_its_group());
}

TEST(what_a_body_starts_after_its_group_is_destroyed_joins_the_nearest_one_around) {
    fw_group *entity = make_group(make_group(NULL, "level"), "entity");
    fw_group_start(make_group(entity, "weapon"), destroys_a_group_then_starts(entity));
    update(1);
    CHECK_LOG("weapon entity level");
}

TEST(a_groups_pause_reaches_inner_groups_and_is_independent_of_other_pauses) {
    fw_group *outer = make_group(NULL, "outer");
    fw_group *inner = make_group(outer, "inner");
    fw_group_set_paused(outer, true);
    fw_handle a = fw_group_start(outer, repeats("a"));
    fw_group_start(inner, repeats("b"));
    fw_group_start(make_group(outer, "late"), repeats("c"));
    fw_resume(a);
    CHECK(fw_is_paused(a));
    update(2);
    CHECK_LOG("");
    fw_pause(a);
    fw_group_set_paused(inner, true);
    fw_group_set_paused(outer, false);
    update(1);
    CHECK_LOG("c");
    fw_resume(a);
    fw_group_set_paused(inner, false);
    update(1);
    CHECK_LOG("a b c");
}

static FW_COROUTINE(works_on_deep_groups, (fw_group *, top), (fw_handle, member)) {
    fw_group_set_paused(top, true);
    CHECK(fw_is_paused(member));
    fw_group_destroy(top);
}

TEST(groups_nest_10000_deep_without_recursion) {
    fw_group *top = make_group(NULL, "top");
    fw_group *group = top;
    for (int i = 0; i < 10000; i++) group = fw_group_create(group, NULL, NULL);
    fw_start(works_on_deep_groups(top, fw_group_start(group, idles("deep"))));
    update(1);
    CHECK_LOG("~deep top");
}
