// Pausing a scope for a while: stuns and hit-stop.
#include "cast.h"

#include <math.h>

static fw_scope new_scope(void) {
    return fw_scope_create(FW_ROOT_SCOPE);
}

/// Waits one second, and logs the time of the root.
static FW_COROUTINE(notes_when_free) {
    fw_wait_seconds(1);
    note("free@%g", info_of(FW_ROOT_SCOPE).time);
}

static FW_COROUTINE(stuns_after, (double, seconds), (fw_scope, scope), (double, length)) {
    fw_wait_seconds(seconds);
    CHECK(fw_scope_pause_for(scope, length));
}

static void overlaps_stuns(double dt) {
    fw_scope enemy = new_scope();
    fw_scope_start(enemy, notes_when_free());
    fw_scope_pause_for(enemy, 3);
    fw_start(stuns_after(0.5, enemy, 1));
    fw_start(stuns_after(2, enemy, 1.25));
    play(6, dt);
    CHECK_LOG("free@4.25");
}

TEST(stuns_that_overlap_hold_until_the_latest_end_at_any_frame_rate) {
    at_each_frame_rate(overlaps_stuns);
}

TEST(it_runs_on_the_clock_around_the_scope_whatever_the_scopes_own_scale) {
    fw_scope level = new_scope(), enemy = fw_scope_create(level);
    fw_scope_set_time_scale(level, 0.5);
    fw_scope_set_time_scale(enemy, 4);
    fw_scope_start(enemy, notes_when_free());
    fw_scope_pause_for(enemy, 1);
    fw_scope_pause_for(level, 3);
    update_by(1, 10);
    CHECK_LOG("free@5.5");
}

TEST(for_the_root_it_runs_on_the_hosts_dt) {
    fw_set_time_scale(0);
    fw_start(unscaled_sleeper("on", 1));
    CHECK(fw_scope_pause_for(FW_ROOT_SCOPE, 2));
    update_by(4, 1);
    CHECK_LOG("on@3");
}

TEST(it_is_independent_of_pause_and_resume) {
    fw_scope resumed = new_scope(), paused = new_scope();
    fw_scope_pause_for(resumed, 2);
    fw_scope_resume(resumed);
    fw_scope_pause_for(paused, 2);
    fw_scope_pause(paused);
    update_by(1, 3);
    CHECK(info_of(resumed).time == 1 && info_of(paused).time == 0);
    CHECK(info_of(paused).paused && info_of(paused).paused_for == 0);
}

TEST(members_are_held_and_inspection_says_for_how_long) {
    fw_scope scope = new_scope();
    fw_handle handle = fw_scope_start(scope, chatter("a"));
    update_by(1, 1);
    take_log();
    fw_scope_pause_for(scope, 1.25);
    update_by(1, 1);
    CHECK_LOG("");
    CHECK(fw_is_paused(handle) && !info_of(scope).paused && info_of(scope).paused_for == 0.25);
    update_by(1, 1);
    CHECK_LOG("a");
    CHECK(info_of(scope).paused_for == 0 && info_of(scope).delta_time == 0.75);
}

TEST(a_tween_whose_stun_ends_in_mid_update_has_moved_by_the_updates_end) {
    float x = 0;
    fw_scope scope = new_scope();
    fw_scope_start(scope, fw_tween_task(&x, 8, 8, FW_EASE_LINEAR));
    fw_scope_pause_for(scope, 1.25);
    update_by(1, 1);
    CHECK(x == 0);
    update_by(1, 1);
    CHECK(x == 0.75F);
}

TEST(zero_or_less_does_nothing_and_a_length_that_is_not_finite_is_misuse) {
    fw_scope scope = new_scope();
    CHECK(fw_scope_pause_for(scope, 0) && fw_scope_pause_for(scope, -1));
    const double wrong[] = {NAN, HUGE_VAL, -HUGE_VAL};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        CHECK(!fw_scope_pause_for(scope, wrong[i]));
        CHECK_MISUSE("fw_scope_pause_for", "finite");
    }
    fw_scope_start(scope, says_after("runs", 0));
    fw_runner_flush(runner);
    CHECK_LOG("runs@0");
}

TEST(it_ends_with_its_scope_and_does_not_reach_the_next_with_that_record) {
    fw_scope scope = new_scope();
    fw_scope_pause_for(scope, 2);
    fw_scope_destroy(scope);
    CHECK(!fw_scope_pause_for(scope, 1));
    fw_scope_start(new_scope(), notes_when_free());
    update_by(1, 5);
    CHECK_LOG("free@1");
}

TEST(a_skip_plays_through_its_own_scopes_stun) {
    fw_scope scene = new_scope();
    fw_scope_start(scene, fw_delay(100));
    fw_scope_pause_for(scene, 1);
    fw_scope_fast_forward(scene, 0.25);
    CHECK_NEAR(info_of(scene).paused_for, 0.75, 1e-9);
    fw_scope_fast_forward(scene, 2);
    CHECK_NEAR(info_of(scene).time, 1.25, 1e-9);
}

TEST(a_skip_that_a_hit_stop_around_it_holds_up_goes_on_when_that_is_over) {
    fw_scope scene = new_scope();
    fw_scope_start(scene, stuns_after(1, FW_ROOT_SCOPE, 0.5));
    fw_scope_start(scene, says_after("end", 10));
    fw_scope_fast_forward(scene, 600);
    update_by(1, 0.25);
    CHECK_NEAR(info_of(scene).time, 1, 1e-9);
    CHECK_LOG("");
    update_by(1, 0.25);
    CHECK_LOG("end@10");
}

static FW_COROUTINE(skips_a_stunned_part, (fw_scope, stunned), (fw_scope, part)) {
    fw_scope_pause_for(stunned, 0.5);
    fw_scope_fast_forward(part, 600);
    fw_wait_seconds(1);
    note("outer");
}

TEST(a_held_up_skip_goes_on_within_a_skip_around_it_whichever_was_asked_for_first) {
    for (int watched = 0; watched < 2; watched++) {
        renew_runner((fw_runner_options){0});
        fw_scope scene = new_scope(), stunned = fw_scope_create(scene);
        fw_scope part = fw_scope_create(stunned);
        fw_scope_start(part, says_after("inner", 10));
        fw_scope_start(scene, skips_a_stunned_part(stunned, part));
        update(watched);
        fw_scope_fast_forward(scene, 600);
        CHECK_LOG("inner@10 outer");
    }
}
