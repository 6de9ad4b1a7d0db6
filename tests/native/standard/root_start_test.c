// `fw_runner_start` starts in the root scope, whoever calls. `fw_start` joins the caller's.
#include "cast.h"

static FW_COROUTINE(opens_the_menu) {
    fw_scope_pause(fw_scope_current());
    fw_handle menu = fw_runner_start(runner, says_after("menu", 1));
    fw_handle member = fw_start(says_after("member", 1));
    CHECK_INT(fw_inspect_scope_of(runner, menu).id, FW_ROOT_SCOPE.id);
    CHECK_INT(fw_inspect_scope_of(runner, member).id, fw_scope_current().id);
}

TEST(a_member_that_has_paused_its_scope_can_start_a_menu_that_runs) {
    fw_scope_start(fw_scope_create(FW_ROOT_SCOPE), opens_the_menu());
    play(2, 0.25);
    CHECK_LOG("menu@1");
}

static void start_a_fade(void *unused) {
    (void)unused;
    fw_runner_start(runner, sleeper("fade", 0.5));
    CHECK_INT(fw_start(sleeper("member", 0.5)).id, 0);
}

static FW_COROUTINE(fades_as_it_ends) {
    fw_defer(start_a_fade, NULL);
    fw_wait_seconds(9);
}

TEST(a_cleanup_can_start_a_fade_while_its_scope_is_destroyed) {
    fw_scope scene = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope_start(scene, fades_as_it_ends());
    update_by(1, 0.25);
    fw_scope_destroy(scene);
    update_by(4, 0.25);
    CHECK_LOG("fade@3");
}

TEST(a_cleanup_starts_nothing_while_the_runner_is_destroyed) {
    fw_scope_start(fw_scope_create(FW_ROOT_SCOPE), fades_as_it_ends());
    update(1);
    destroy_runner();
    CHECK_LOG("");
}

static FW_COROUTINE(starts_music) {
    fw_runner_start(runner, says_after("music", 1));
    fw_wait_seconds(5);
    note("scene over");
}

TEST(a_start_in_the_root_is_not_scaled_skipped_or_destroyed_with_the_callers_scope) {
    fw_scope scene = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope_set_time_scale(scene, 4);
    fw_scope_start(scene, starts_music());
    play(0.5, 0.25);
    fw_scope_fast_forward(scene, 10);
    CHECK_LOG("scene over");
    fw_scope_destroy(scene);
    play(0.5, 0.25);
    CHECK_LOG("music@1");
}

static void keep_parent(void *kept, fw_handle handle, fw_handle parent) {
    (void)handle;
    *(fw_handle *)kept = parent;
}

TEST(the_started_hook_gives_the_caller_as_the_parent) {
    static fw_handle parent;
    fw_handle caller = fw_scope_start(fw_scope_create(FW_ROOT_SCOPE), starts_music());
    fw_runner_add_hooks(runner, &(fw_hooks){.started = keep_parent}, &parent);
    update(1);
    CHECK_INT(parent.id, caller.id);
}

static FW_COROUTINE(loads_under_a_timeout) {
    fw_handle loader = fw_runner_start(runner, fw_delay(1));
    note("%s", fw_status_name(fw_timeout(2, fw_join_task(loader, 0), FW_DISCARD, NULL)));
}

TEST(a_skip_does_not_time_out_a_wait_for_a_coroutine_that_it_cannot_run) {
    fw_scope scene = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope_start(scene, loads_under_a_timeout());
    fw_scope_fast_forward(scene, 10);
    CHECK_LOG("");
    play(2, 0.25);
    CHECK_LOG("FW_OK");
}
