// Skipping a scope, rule by rule. tests/timing compares skipping with watching.
#include "cast.h"

#include <framewise/detail/standard.h>

#include <math.h>

static fw_scope new_scope(void) {
    return fw_scope_create(FW_ROOT_SCOPE);
}

static FW_COROUTINE(walks_on, (float *, x)) {
    fw_tween_float(x, 300, 2, FW_EASE_IN_OUT_QUAD);
    fw_wait_frames(30);
    note(fw_is_fast_forwarding() ? "muted" : "fanfare");
}

static void note_update(void *unused, double dt) {
    (void)unused;
    (void)dt;
    note("hook");
}

TEST(a_skip_plays_its_members_to_their_end_while_nothing_outside_runs) {
    float x = 0;
    fw_scope scene = new_scope();
    fw_scope_start(fw_scope_create(scene), walks_on(&x));
    fw_start(chatter("outsider"));
    fw_start(sleeper("sleeper", 1));
    update(1);
    take_log();
    uint32_t hooks = fw_runner_add_hooks(runner, &(fw_hooks){.before_update = note_update}, NULL);
    CHECK(fw_scope_fast_forward(scene, 600));
    CHECK_LOG("muted");
    CHECK(x == 300 && !fw_is_fast_forwarding());
    CHECK_INT(fw_runner_frame(runner), 1);
    CHECK_NEAR(fw_time(), 1.0 / 60, 1e-12);
    fw_runner_remove_hooks(runner, hooks);
    update(1);
    CHECK_LOG("outsider");
    CHECK_NEAR(info_of(scene).time, 2.5 + 1.0 / 60, 1e-9);
}

TEST(its_own_scale_applies_and_those_around_it_do_not) {
    fw_scope scene = new_scope();
    fw_set_time_scale(0);
    fw_scope_set_time_scale(scene, 2);
    fw_scope_start(scene, fw_delay(100));
    fw_scope_fast_forward(scene, 0.99);
    CHECK_NEAR(info_of(scene).time, 2, 1e-9);
    fw_scope_fast_forward(scene, 0);
    update(5);
    CHECK_NEAR(info_of(scene).time, 2, 1e-9);
}

static bool never(void *context) {
    (void)context;
    return false;
}

static FW_COROUTINE(prompts_for, (double, seconds), (fw_event *, key)) {
    note("%s", fw_status_name(fw_timeout(seconds, fw_event_task(key), FW_DISCARD, NULL)));
}

static FW_COROUTINE(waits_for_the_host) {
    fw_wait_phase(FW_PHASE_LATE);
}

TEST(a_polled_prompt_uses_all_the_time_a_timed_one_expires_and_other_waits_stay) {
    fw_scope polled = new_scope(), timed = new_scope();
    fw_event *key = fw_event_create();
    fw_scope_start(polled, fw_until_task(never, NULL));
    fw_scope_start(timed, prompts_for(3, key));
    fw_handle input = fw_scope_start(timed, fw_event_task(key));
    fw_handle late = fw_scope_start(timed, waits_for_the_host());
    update_by(1, 0);
    fw_scope_fast_forward(polled, 20);
    fw_scope_fast_forward(timed, 20);
    CHECK_LOG("FW_TIMEOUT");
    CHECK_NEAR(info_of(polled).time, 20, 1e-9);
    CHECK_NEAR(info_of(timed).time, 3, 1e-9);
    CHECK(fw_is_running(input) && fw_is_running(late));
    fw_event_destroy(key);
}

static FW_COROUTINE(rings, (fw_event *, bell)) {
    fw_wait_seconds(1);
    fw_event_fire(bell);
    fw_wait_seconds(1);
    note("over");
}

static FW_COROUTINE(hears, (fw_event *, bell)) {
    fw_event_wait(bell);
    note(fw_is_fast_forwarding() ? "during" : "heard");
}

TEST(an_outsider_that_it_wakes_runs_once_it_is_over) {
    fw_scope scene = new_scope();
    fw_event *bell = fw_event_create();
    fw_start(hears(bell));
    fw_scope_start(scene, rings(bell));
    update(1);
    fw_scope_fast_forward(scene, 600);
    CHECK_LOG("over heard");
    fw_event_destroy(bell);
}

static FW_COROUTINE(cuts_short, (fw_scope, scene), (bool, destroys)) {
    fw_wait_seconds(1);
    if (!destroys) {
        fw_scope_pause(scene);
        return;
    }
    fw_scope_destroy(scene);
    // This one has the record of the scope that is being skipped.
    fw_scope_start(new_scope(), sleeper("tenant", 1));
}

TEST(a_skip_ends_if_its_scope_is_paused_or_destroyed) {
    fw_scope paused = new_scope(), destroyed = new_scope();
    fw_scope_start(paused, cuts_short(paused, false));
    fw_scope_start(paused, sleeper("paused", 2));
    fw_scope_start(destroyed, cuts_short(destroyed, true));
    update_by(1, 0);
    fw_scope_fast_forward(paused, 600);
    CHECK(fw_scope_fast_forward(paused, 600));
    CHECK_NEAR(info_of(paused).time, 1, 1e-9);
    fw_scope_fast_forward(destroyed, 600);
    CHECK(!fw_scope_fast_forward(destroyed, 600));
    CHECK_LOG("");
    update_by(2, 1);
    CHECK_LOG("tenant@2");
}

static void note_skip(void *unused) {
    (void)unused;
    const fw_skip_info *skip = fw_latest_skip(runner);
    fw_scope_info scope = {.name = "?"};
    fw_inspect_scope(runner, skip->scope, &scope);
    if (skip->has_ended) {
        note("%s:%d]", scope.name, (int)skip->frames);
    } else {
        note("[%s", scope.name);
    }
}

static const fw_extension_type noting_skips = {sizeof(fw_extension), .at[FW_AT_FOCUS] = note_skip};

static fw_scope busy_scope(fw_scope parent, const char *name) {
    fw_scope scope = fw_scope_create(parent);
    fw_scope_set_name(scope, name);
    fw_scope_start(scope, fw_until_task(never, NULL));
    return scope;
}

static FW_COROUTINE(asks_for_skips, (fw_scope, first), (fw_scope, second), (fw_scope, third)) {
    fw_yield();
    fw_scope_fast_forward(first, 0.1);
    fw_scope_fast_forward(second, 0.1);
    fw_scope_fast_forward(third, 0.1);
    note("asked");
}

TEST(from_inside_the_runner_it_happens_as_the_update_ends) {
    fw_extension_obtain(runner, &noting_skips);
    fw_scope scene = busy_scope(FW_ROOT_SCOPE, "scene");
    fw_start(asks_for_skips(scene, FW_NO_SCOPE, FW_NO_SCOPE));
    fw_start(frame_sleeper("last", 1));
    update(1);
    fw_runner_add_hooks(runner, &(fw_hooks){.after_update = note_cleanup}, "hook");
    update(1);
    CHECK_LOG("asked last@2 [scene scene:6] hook");
}

TEST(during_a_skip_an_inner_scope_is_skipped_at_once_the_same_never_and_another_later) {
    fw_extension_obtain(runner, &noting_skips);
    fw_scope scene = busy_scope(FW_ROOT_SCOPE, "scene"), other = busy_scope(FW_ROOT_SCOPE, "other");
    fw_scope inner = busy_scope(scene, "inner");
    fw_scope_start(scene, asks_for_skips(other, scene, inner));
    update(1);
    fw_scope_fast_forward(scene, 1);
    CHECK_LOG("[scene asked [inner inner:6] scene:60]");
    CHECK_NEAR(info_of(inner).time - info_of(scene).time, 0.1, 1e-9);
    fw_runner_flush(runner);
    CHECK_LOG("[other other:6]");
}

TEST(a_tween_that_outlasts_a_skip_shows_its_value_for_the_skips_end) {
    fw_scope scene = new_scope();
    float x = 0;
    fw_scope_start(scene, fw_tween_task(&x, 1, 0.105, FW_EASE_LINEAR));
    fw_scope_fast_forward(scene, 0.1);
    CHECK_NEAR(x, 0.1 / 0.105, 1e-6);
}

TEST(seconds_that_are_negative_or_not_finite_are_misuse) {
    const double wrong[] = {-1, NAN, HUGE_VAL};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        CHECK(!fw_scope_fast_forward(FW_ROOT_SCOPE, wrong[i]));
        CHECK_MISUSE("fw_scope_fast_forward", "finite and not negative");
    }
}

static void skips_a_scene(void) {
    fw_scope scene = new_scope();
    if (!served(scene.id != 0)) return;
    float x = 0;
    fw_scope_start(scene, walks_on(&x));
    served(fw_scope_defer(scene, note_cleanup, "deferred"));
    served(fw_scope_fast_forward(scene, 600));
    fw_scope_destroy(scene);
}

TEST(a_skip_without_memory_is_refused) {
    sweep_memory(skips_a_scene, NULL);
}
