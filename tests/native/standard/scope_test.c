// Scopes as lifetimes.
#include "../../../lib/standard/time/scopes.h"

#include "cast.h"

#include <stdlib.h>

static bool is_live(fw_scope scope) {
    return fw_inspect_scope(runner, scope, NULL);
}

static FW_COROUTINE(expects_scope, (fw_scope, scope)) {
    CHECK(fw_scope_current().id == scope.id);
    CHECK(fw_inspect_scope_of(runner, fw_self()).id == scope.id);
    note("ok");
}

static FW_COROUTINE(starts_in_every_way, (fw_scope, scope)) {
    fw_start(expects_scope(scope));
    fw_spawn(expects_scope(scope));
    fw_fork(expects_scope(scope));
    fw_await(expects_scope(scope));
    FW_ALL(expects_scope(scope));
    fw_scope_start(FW_ROOT_SCOPE, expects_scope(FW_ROOT_SCOPE));
}

TEST(whatever_a_member_starts_joins_its_scope_and_the_root_is_the_way_out) {
    CHECK(fw_scope_current().id == FW_ROOT_SCOPE.id);
    fw_scope scope = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope_start(scope, starts_in_every_way(scope));
    update(2);
    CHECK_LOG("ok ok ok ok ok ok");
}

TEST(a_stop_reaches_nested_scopes_spares_others_and_leaves_the_scope_usable) {
    fw_scope level = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope enemy = fw_scope_create(level);
    fw_scope_start(enemy, chatter("enemy"));
    fw_scope_start(level, chatter("first"));
    fw_scope_start(level, chatter("second"));
    fw_scope_start(fw_scope_create(FW_ROOT_SCOPE), chatter("menu"));
    update(1);
    take_log();
    fw_scope_stop(level);
    CHECK_LOG("~enemy ~second ~first");
    fw_scope_start(enemy, chatter("again"));
    update(1);
    CHECK_LOG("again menu");
}

TEST(a_destroyed_scope_and_those_inside_it_are_stale_and_harmless) {
    fw_scope level = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope enemy = fw_scope_create(level);
    fw_scope_start(enemy, sleeper("never", 1));
    update(1);
    fw_scope_destroy(level);
    fw_scope_start(fw_scope_create(FW_ROOT_SCOPE), sleeper("tenant", 1));
    fw_scope_start(fw_scope_create(FW_ROOT_SCOPE), sleeper("tenant", 1));

    const fw_scope stale[] = {level, enemy, FW_NO_SCOPE, {UINT64_MAX}, {UINT64_C(2) << 32}};
    for (size_t i = 0; i < COUNT_OF(stale); i++) {
        CHECK(!is_live(stale[i]));
        CHECK_INT(fw_scope_start(stale[i], chatter("stale")).id, 0);
        CHECK_INT(fw_scope_create(stale[i]).id, 0);
        CHECK(!fw_scope_pause(stale[i]) && !fw_scope_set_time_scale(stale[i], 0));
        fw_scope_set_name(stale[i], "stale");
        fw_scope_stop(stale[i]);
        fw_scope_destroy(stale[i]);
    }
    update_by(2, 1);
    CHECK_LOG("tenant@2 tenant@2");
}

TEST(destroying_the_root_ends_everything_but_the_root) {
    fw_scope level = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope_start(level, fw_delay(1));
    fw_start(fw_delay(1));
    fw_scope_destroy(FW_ROOT_SCOPE);
    CHECK_INT(fw_runner_count(runner), 0);
    CHECK(!is_live(level) && is_live(FW_ROOT_SCOPE));
    CHECK(is_live(fw_scope_create(FW_ROOT_SCOPE)));
}

TEST(a_scope_out_of_generations_is_retired) {
    fw_scope_record *record = fw__scope_find(runner, fw_scope_create(FW_ROOT_SCOPE));
    record->generation = UINT32_MAX;
    fw_scope last = fw__scope_id(record);
    fw_scope_destroy(last);
    CHECK(!is_live(last));
    CHECK((uint32_t)fw_scope_create(FW_ROOT_SCOPE).id != (uint32_t)last.id);
}

typedef struct entity {
    fw_scope scope;
    int health;
} entity;

static void note_health(void *self) {
    note("health=%d", ((entity *)self)->health);
}

static FW_COROUTINE(watches_entity, (entity *, self)) {
    fw_defer(note_health, self);
    fw_wait_seconds(100);
}

static FW_COROUTINE(destroys_its_entity, (entity *, self)) {
    fw_defer(note_health, self);
    fw_spawn(watches_entity(self));
    fw_yield();
    fw_scope_destroy(self->scope);
    free(self);
    note("freed");
    CHECK(fw_time() > 0);
    fw_wait_seconds(1);
    note("never");
}

TEST(an_entitys_own_coroutine_can_destroy_its_scope_and_then_free_it) {
    entity *self = malloc(sizeof *self);
    *self = (entity){fw_scope_create(FW_ROOT_SCOPE), 3};
    fw_scope_start(self->scope, destroys_its_entity(self));
    update_by(5, 1);
    CHECK_LOG("health=3 health=3 freed");
    CHECK_INT(fw_runner_count(runner), 0);
}

static void meddle(void *scope) {
    fw_scope ending = *(fw_scope *)scope;
    CHECK_INT(fw_scope_start(ending, chatter("refused")).id, 0);
    CHECK_INT(fw_scope_start(fw_scope_create(ending), chatter("refused")).id, 0);
    fw_scope_start(FW_ROOT_SCOPE, sleeper("outside", 0));
    fw_scope_destroy(ending);
}

TEST(a_cleanup_can_start_outside_a_scope_that_is_ending_but_not_inside) {
    fw_scope scope = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope_start(scope, fw_delay(1));
    fw_defer_on(fw_scope_start(scope, fw_delay(1)), meddle, &scope);
    update(1);
    fw_scope_stop(scope);
    CHECK(!is_live(scope));
    update(2);
    CHECK_LOG("outside@3");
}

static FW_COROUTINE(replaces_its_scope) {
    fw_scope_destroy(fw_scope_current());
    fw_scope_start(fw_scope_create(FW_ROOT_SCOPE), sleeper("successor", 1));
}

static FW_COROUTINE(times_an_eager_wrecker) {
    fw_timeout(1, fw_eager(replaces_its_scope()), FW_DISCARD, NULL);
    note("never");
}

TEST(a_scope_can_be_destroyed_and_reused_while_a_member_sets_up_a_timer) {
    fw_scope_start(fw_scope_create(FW_ROOT_SCOPE), times_an_eager_wrecker());
    update_by(5, 1);
    CHECK_LOG("successor@1");
}

TEST(inspection_gives_a_scopes_parent_name_clock_and_settings) {
    fw_scope_info info;
    update_by(1, 2);
    CHECK(fw_inspect_scope(runner, FW_ROOT_SCOPE, &info));
    CHECK(info.parent.id == 0 && info.time == 2 && info.time_scale == 1 && !*info.name);

    fw_scope scope = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope_set_name(scope, "thirty bytes of a longer name:\xC3\xA9");
    fw_scope_set_time_scale(scope, 3);
    update_by(1, 1);
    fw_scope_pause(scope);
    CHECK(fw_inspect_scope(runner, scope, &info));
    CHECK_TEXT(info.name, "thirty bytes of a longer name:\xE2\x80\xA6");
    CHECK(info.parent.id == FW_ROOT_SCOPE.id && info.paused);
    CHECK(info.time == 5 && info.delta_time == 3 && info.time_scale == 3);
    CHECK_INT(fw_inspect_scope_of(runner, FW_NO_HANDLE).id, 0);
}

TEST(a_new_scope_inherits_nothing_from_the_one_whose_place_it_takes) {
    fw_scope old = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope_set_name(old, "old");
    fw_scope_set_time_scale(old, 5);
    fw_scope_pause(old);
    fw_scope_destroy(old);
    fw_scope scope = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope_info info;
    CHECK((uint32_t)scope.id == (uint32_t)old.id);
    CHECK(fw_inspect_scope(runner, scope, &info));
    CHECK(!*info.name && !info.paused && info.time_scale == 1);
}

TEST(scopes_nest_a_hundred_thousand_deep) {
    fw_scope outermost = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope innermost = outermost;
    for (int i = 0; i < 100000; i++) innermost = fw_scope_create(innermost);
    fw_scope_start(innermost, sleeper("deep", 1));
    fw_scope_set_time_scale(outermost, 0.5);
    update_by(3, 1);
    CHECK_LOG("deep@2");
    fw_scope_destroy(outermost);
    CHECK(!is_live(innermost));
}
