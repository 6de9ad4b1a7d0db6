// Work that is deferred to the end of a scope.
#include "cast.h"

TEST(deferred_work_runs_after_the_members_inner_scopes_first_and_newest_first) {
    fw_scope level = fw_scope_create(FW_ROOT_SCOPE), enemy = fw_scope_create(level);
    CHECK(fw_scope_defer(level, note_cleanup, "level1"));
    CHECK(fw_scope_defer(enemy, note_cleanup, "enemy1"));
    CHECK(fw_scope_defer(level, note_cleanup, "level2"));
    CHECK(fw_scope_defer(enemy, note_cleanup, "enemy2"));
    fw_scope_start(level, fw_eager(chatter("a")));
    fw_scope_stop(level);
    CHECK_LOG("a ~a");
    fw_scope_start(level, fw_eager(chatter("b")));
    fw_scope_destroy(level);
    CHECK_LOG("b ~b enemy2 enemy1 level2 level1");
    fw_scope_destroy(level);
    CHECK(!fw_scope_defer(level, note_cleanup, "stale"));
    CHECK_LOG("");
}

TEST(the_roots_runs_with_the_runner_after_that_of_scopes_left_over) {
    fw_scope_defer(FW_ROOT_SCOPE, note_cleanup, "root");
    fw_scope_defer(fw_scope_create(FW_ROOT_SCOPE), note_cleanup, "left");
    destroy_runner();
    CHECK_LOG("left root");
}

static void destroy_scope(void *scope) {
    fw_scope_destroy(*(fw_scope *)scope);
    fw_yield();
}

TEST(deferred_work_may_destroy_the_scope_around_it_but_may_not_wait) {
    fw_scope level = fw_scope_create(FW_ROOT_SCOPE), enemy = fw_scope_create(level);
    fw_scope_defer(level, note_cleanup, "level");
    fw_scope_defer(enemy, note_cleanup, "enemy");
    fw_scope_defer(enemy, destroy_scope, &level);
    fw_scope_destroy(enemy);
    CHECK_LOG("enemy level");
    CHECK_MISUSE("fw_yield", "only a coroutine's body can wait");
}

static FW_COROUTINE(destroys_its_scope) {
    fw_defer(note_cleanup, "member");
    fw_scope_destroy(fw_scope_current());
    note("returned");
}

TEST(it_runs_once_when_a_member_destroys_its_own_scope) {
    fw_scope scope = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope_defer(scope, note_cleanup, "deferred");
    fw_scope_start(scope, destroys_its_scope());
    update(2);
    CHECK_LOG("member deferred returned");
}
