// Parts: what a progress records, what runs again after a load, and what is refused.
#include "internal.h"
#include "saving.h"

#include <math.h>
#include <stdio.h>

static FW_COROUTINE(does, (const char *, name), (const fw_task *, task)) {
    fw_once(name, *task);
    note_time(name);
}

static FW_COROUTINE_OF(int, rolls, (int, value)) {
    note("roll");
    return value;
}

static FW_COROUTINE(patrol) {
    fw_once("out", says_after("out", 1));
    fw_once("rest", fw_delay(2));
    note_time("back");
}

static FW_COROUTINE(quest, (int, luck)) {
    note("again");
    fw_once("intro", effect("intro"));
    note("prize:%d", FW_ONCE(int, "roll", rolls(luck)));
    fw_once("siege", fw_delay(300));
    for (;;) fw_resumable("patrol", patrol());
}

TEST(a_script_runs_again_past_its_finished_parts_with_their_results) {
    new_game();
    play_script(quest(7));
    update_by(100, 1);
    CHECK_LOG("again intro roll prize:7");
    restart();
    play_script(quest(8));
    update_by(202, 1);
    CHECK_LOG("again prize:7 out@201");
    restart();
    play_script(quest(9));
    update_by(4, 1);
    CHECK_LOG("again prize:7 back@1 out@2 back@4");
    end_game();
}

TEST(an_hour_of_a_resumable_loop_makes_neither_the_save_nor_the_progress_larger) {
    new_game();
    play_script(quest(7));
    update_by(305, 1);
    size_t size = fw_progress_save(progress, NULL, 0), bytes = memory.bytes;
    for (int patrols = 0; patrols < 1200; patrols++) {
        take_log();
        update_by(30, 0.1);
    }
    CHECK_LOG("back@3903 out@3904");
    CHECK_INT(fw_progress_save(progress, NULL, 0), size);
    CHECK_INT(memory.bytes, bytes);
    end_game();
}

static void note_text(void *unused, const char *text, size_t length) {
    (void)unused;
    note("%.*s", (int)length, text);
}

TEST(a_dump_shows_a_loaded_part_by_name_with_the_time_that_had_passed) {
    new_game();
    play_script(quest(7));
    update_by(100, 1);
    restart();
    play_script(quest(7));
    fw_dump_to(runner, note_text, NULL);
    const char *dump = take_log();
    CHECK_CONTAINS(dump, "child `siege`");
    CHECK_CONTAINS(dump, "100 s of 300 s");
    end_game();
}

static fw_step steps_through_parts(void *state) {
    int *self = state, *got = self + 1;
    if (self[0]++ == 0) return fw_step_once("roll", rolls(*got), FW_OUT(*got));
    if (self[0] == 2) return fw_step_resumable("wait", fw_delay(3), FW_DISCARD);
    note("%d@%g", *got, fw_time());
    return FW_STEP_DONE;
}

TEST(a_step_has_parts_too) {
    new_game();
    play_script(fw_task_step(steps_through_parts, (int[]){0, 5}, 2 * sizeof(int)));
    update_by(1, 1);
    restart();
    play_script(fw_task_step(steps_through_parts, (int[]){0, 6}, 2 * sizeof(int)));
    update_by(2, 1);
    CHECK_LOG("roll 5@2");
    end_game();
}

TEST(a_part_as_a_task_copies_its_name_and_its_task_at_the_start) {
    new_game();
    char name[] = "first", label[] = "label";
    fw_task task = fw_named(says_after("done", 1), label);
    fw_progress_attach(progress, fw_start(fw_named(fw_once_task(name, &task), "other")));
    memset(&task, 0, sizeof task);
    name[0] = label[0] = 'X';
    update_by(1, 1);
    play_script(FW_ONCE_TASK("first", effect("twice")));
    CHECK_LOG("done@1");
    end_game();
}

// Time

static float x;
static double y;

static bool writes_y(void *user, double value, bool has_ended) {
    (void)user, (void)has_ended;
    y = value;
    return true;
}

static FW_COROUTINE(waits_in_way, (int, way), (double, seconds)) {
    const fw_tween_options options = {.easing = FW_EASE_IN_QUAD};
    fw_ticker ticker = fw_ticker_make(seconds);
    fw_tween each = fw_tween_make_with(y, 16, seconds, options);
    const fw_task ways[] = {
        fw_tween_task(&x, 16, seconds, FW_EASE_IN_QUAD),
        fw_tween_task_unscaled(&x, 16, seconds, FW_EASE_IN_QUAD),
        fw_tween_task_with(&x, 16, seconds, options),
        fw_tween_double_task(&y, 16, seconds, FW_EASE_IN_QUAD),
        fw_tween_double_task_unscaled(&y, 16, seconds, FW_EASE_IN_QUAD),
        fw_tween_double_task_with(&y, 16, seconds, options),
        fw_tween_each_task(&each, writes_y, NULL),
        fw_delay(seconds),
        fw_named(fw_delay_unscaled(seconds), "named"),
        fw_frames_task((int64_t)seconds),
        fw_ticker_task(&ticker),
        FW_TIMEOUT_TASK(seconds, fw_delay(HUGE_VAL)),
    };
    fw_try_await(fw_once_task("wait", &ways[way]), FW_DISCARD, NULL);
    note_time("over");
}

TEST(each_timed_wait_goes_on_with_what_was_left_and_each_tween_along_its_curve) {
    for (int way = 0; way < 12; way++) {
        set_context("way %d", way);
        new_game();
        x = 0, y = 0;
        play_script(waits_in_way(way, 4));
        update_by(2, 1);
        restart();
        play_script(waits_in_way(way, 50));
        update_by(1, 1);
        CHECK_NEAR((double)x + y, way < 7 ? 9 : 0, 0);
        update_by(1, 1);
        CHECK_NEAR((double)x + y, way < 7 ? 16 : 0, 0);
        CHECK_LOG("over@2");
    }
    end_game();
}

TEST(a_tween_of_no_length_writes_once_and_then_waits_for_the_next_update) {
    fw_task snap = fw_tween_task(&x, 5, 0, FW_EASE_LINEAR);
    new_game();
    play_script(does("snap", &snap));
    CHECK_NEAR((double)x, 5, 0);
    x = 6;
    restart();
    play_script(does("snap", &snap));
    update_by(2, 1);
    CHECK_NEAR((double)x, 6, 0);
    CHECK_LOG("snap@1");
    end_game();
}

TEST(a_wait_for_ever_is_still_one_after_a_load) {
    new_game();
    fw_task for_ever = fw_delay(HUGE_VAL);
    play_script(does("never", &for_ever));
    restart();
    play_script(does("never", &for_ever));
    update_by(2, 1e9);
    CHECK_LOG("");
    end_game();
}

static FW_COROUTINE(one_and_two) {
    fw_once("one", fw_delay(1));
    fw_once("two", fw_delay(2));
}

static FW_COROUTINE(ties) {
    note("%d", FW_RACE(one_and_two(), FW_ONCE_TASK("three", fw_delay(3))));
}

TEST(a_tie_goes_to_the_older_timer_as_it_would_have_with_no_load) {
    new_game();
    play_script(ties());
    update_by(2, 1);
    restart();
    play_script(ties());
    update_by(1, 1);
    CHECK_LOG("1");
    end_game();
}

static FW_COROUTINE(counts_two_frames) {
    fw_once("count", fw_frames_task(2));
    note_time("counted");
}

static FW_COROUTINE(sets_scope_after, (fw_scope, scope), (bool, is_paused), (double, seconds)) {
    fw_wait_seconds(seconds);
    (is_paused ? fw_scope_pause : fw_scope_resume)(scope);
}

TEST(a_wait_for_frames_that_ended_under_a_pause_goes_on_as_soon_as_that_is_over) {
    for (int flushes = 0; flushes < 2; flushes++) {
        new_game();
        for (int is_loaded = 0; is_loaded < 2; is_loaded++) {
            fw_scope world = fw_scope_create(FW_ROOT_SCOPE);
            fw_progress_attach(progress, fw_scope_start(world, counts_two_frames()));
            if (flushes || !is_loaded) fw_runner_flush(runner);
            if (is_loaded) fw_scope_pause(world);
            fw_start(sets_scope_after(world, !is_loaded, 1.5));
            update_by(2, 1);
            CHECK_LOG(is_loaded ? "counted@0" : "");
            if (!is_loaded) restart();
        }
    }
    end_game();
}

TEST(a_tween_that_loses_a_race_to_a_delay_in_a_part_shows_that_moments_value) {
    new_game();
    x = 0;
    play_script(fw_race_task(
        FW_TASKS(fw_tween_task(&x, 4, 4, FW_EASE_LINEAR), FW_ONCE_TASK("limit", fw_delay(1)))));
    update_by(1, 3);
    CHECK_NEAR((double)x, 1, 0);
    end_game();
}

static FW_COROUTINE(tries_in_time, (bool, is_once), (double, work)) {
    for (int tries = is_once ? 1 : 2; tries > 0; tries--) {
        fw_task limited = FW_TIMEOUT_TASK(2, gives_after((int)work, 5));
        int got = 0;
        fw_error error = {0};
        fw_try_await((is_once ? fw_once_task : fw_resumable_task)("try", &limited), FW_OUT(got),
                     &error);
        note("%d%s@%g", got, error.code == FW_ERROR_TIMEOUT ? error.message : "", fw_time());
    }
}

TEST(running_out_is_one_way_for_a_timeout_to_finish) {
    new_game();
    play_script(tries_in_time(false, 9));
    update_by(4, 1);
    CHECK_LOG("0part \"try\" timed out@2 0part \"try\" timed out@4");
    play_script(tries_in_time(true, 9));
    update_by(2, 1);
    restart();
    play_script(tries_in_time(true, 0));
    CHECK_LOG("0part \"try\" timed out@6 0part \"try\" timed out@0");
    new_game();
    play_script(tries_in_time(true, 1));
    update_by(1, 1);
    restart();
    play_script(tries_in_time(true, 9));
    CHECK_LOG("5@1 5@0");
    end_game();
}

// Stops, failures and pauses

static FW_COROUTINE(stumbles, (bool, fails)) {
    fw_once("before", effect("before"));
    if (fails) fw_fail(3, "stumbled");
    fw_once("wait", fw_delay(3));
}

TEST(a_failure_or_a_stop_drops_nothing) {
    new_game();
    fw_task failing = stumbles(true), sound = stumbles(false);
    play_script(does("walk", &failing));
    CHECK_REPORT(3, "stumbles <- walk <- does");
    fw_handle stopped = play_script(does("walk", &sound));
    update_by(1, 1);
    fw_stop(stopped);
    update_by(5, 1);
    play_script(does("walk", &sound));
    update_by(2, 1);
    CHECK_LOG("before walk@8");
    end_game();
}

static void stop_script(void *script) {
    fw_stop(*(fw_handle *)script);
}

static FW_COROUTINE_OF(int, pays_and, (fw_handle *, script), (bool, stops)) {
    note("paid");
    if (stops) fw_defer(stop_script, script);
    if (!stops) fw_scope_pause(FW_ROOT_SCOPE);
    return 3;
}

static FW_COROUTINE(shops, (fw_handle *, script), (bool, stops), (bool, is_timed)) {
    *script = fw_self();
    fw_task pay = pays_and(script, stops);
    note("got:%d", FW_ONCE(int, "pay", is_timed ? fw_timeout_task(9, &pay) : pay));
}

TEST(a_part_has_finished_once_its_body_returns_though_its_awaiter_never_goes_on) {
    for (int way = 0; way < 4; way++) {
        set_context("way %d", way);
        fw_handle script;
        new_game();
        play_script(shops(&script, way & 1, way & 2));
        CHECK_LOG("paid");
        restart();
        play_script(shops(&script, way & 1, way & 2));
        CHECK_LOG("got:3");
    }
    end_game();
}

static FW_COROUTINE(retries_until_paid, (fw_handle *, attempt)) {
    fw_task pay = pays_and(attempt, true);
    *attempt = fw_spawn(fw_once_task("pay", &pay));
    fw_wait_for(*attempt);
    note("got:%d", FW_ONCE(int, "pay", pay));
}

TEST(a_finished_part_whose_outcome_was_never_given_may_be_reached_again) {
    fw_handle attempt;
    new_game();
    play_script(retries_until_paid(&attempt));
    CHECK_LOG("paid got:3");
    end_game();
}

TEST(an_item_that_a_stopped_part_never_got_stays_in_its_channel_and_is_not_recorded) {
    new_game();
    fw_channel *channel = fw_channel_create(sizeof(int), 1);
    fw_task receive = fw_channel_receive_task(channel);
    fw_handle script = play_script(does("item", &receive));
    fw_channel_try_send(channel, &(int){4});
    fw_stop(script);
    CHECK_INT(fw_channel_count(channel), 1);
    play_script(does("item", &receive));
    CHECK_INT(fw_channel_count(channel), 0);
    play_script(does("item", &receive));
    CHECK_LOG("item@0 item@0");
    fw_channel_destroy(channel);
    end_game();
}

static bool quits_in_writer(void *script, double value, bool has_ended) {
    (void)value;
    if (!has_ended) return true;
    end_game();
    fw_stop(*(fw_handle *)script);
    return true;
}

TEST(a_tweens_writer_may_destroy_the_progress_and_stop_the_script) {
    new_game();
    fw_handle script;
    fw_tween tween = fw_tween_make(0, 1, 1, FW_EASE_LINEAR);
    fw_task task = fw_tween_each_task(&tween, quits_in_writer, &script);
    script = play_script(does("tween", &task));
    update_by(2, 1);
    CHECK_LOG("");
    CHECK_INT(fw_runner_count(runner), 0);
}

// Whose part it is

static FW_COROUTINE(starts, (const fw_task *, task), (double, stays)) {
    fw_scope_start(fw_scope_create(FW_ROOT_SCOPE), *task);
    if (stays > 0) fw_wait_seconds(stays);
}

TEST(a_part_belongs_to_those_that_started_it_even_after_they_have_ended) {
    fw_task cutscene = patrol(), go_between = starts(&cutscene, 0);
    new_game();
    play_script(starts(&go_between, 0));
    update_by(2, 1);
    restart();
    play_script(starts(&go_between, 0));
    update_by(1, 1);
    CHECK_LOG("out@1 back@1");
    end_game();
}

TEST(what_outlives_a_finished_part_runs_on_and_adds_nothing_to_the_save) {
    fw_task cutscene = patrol(), act = starts(&cutscene, 0.5);
    new_game();
    play_script(does("act", &act));
    update_by(1, 0.5);
    size_t size = fw_progress_save(progress, NULL, 0);
    update_by(1, 1);
    CHECK_INT(fw_progress_save(progress, NULL, 0), size);
    update_by(2, 1);
    CHECK_LOG("act@0.5 out@1 back@3");
    restart();
    end_game();
}

static FW_COROUTINE(has_its_own, (fw_progress *, own)) {
    fw_progress_attach(own, fw_self());
    fw_once("intro", effect("inner"));
}

static FW_COROUTINE(has_two_progresses, (fw_progress *, inner)) {
    fw_await(has_its_own(inner));
    fw_once("intro", effect("outer"));
}

TEST(the_nearest_progress_records_a_part) {
    fw_progress *inner = fw_progress_create();
    for (int game = 0; game < 2; game++) {
        new_game();
        play_script(has_two_progresses(inner));
    }
    CHECK_LOG("inner outer outer");
    fw_progress_destroy(inner);
    end_game();
}

TEST(a_script_runs_on_after_its_progress_is_destroyed) {
    new_game();
    play_script(quest(1));
    end_game();
    update_by(304, 1);
    CHECK_LOG("again intro roll prize:1 out@301 back@303 out@304");
}

TEST(forgetting_starts_a_part_afresh_and_one_that_is_running_goes_on_unrecorded) {
    fw_task task = patrol();
    new_game();
    play_script(does("patrol", &task));
    update_by(2, 1);
    fw_progress_forget(progress, FW_PATH("patrol", "out"));
    fw_progress_forget(progress, FW_PATH("no", "such", "part"));
    restart();
    play_script(does("patrol", &task));
    update_by(3, 0.5);
    CHECK_LOG("out@1 out@1");
    fw_progress_forget(progress, FW_PATH("patrol"));
    update_by(1, 1);
    CHECK_LOG("back@2 patrol@2");
    play_script(does("patrol", &task));
    update_by(3, 1);
    fw_progress_forget(progress, NULL, 0);
    CHECK_INT(fw_progress_save(progress, NULL, 0), 16);
    CHECK_LOG("out@3.5 back@5.5 patrol@5.5");
    end_game();
}

// Patches

static FW_COROUTINE(has_parts, (const char *, names)) {
    for (const char *each = names; *each; each++) {
        char name[] = {*each, '\0'};
        fw_once(name, *each == 'w' ? fw_delay(4) : effect(name));
    }
    note_time("end");
}

TEST(a_patched_script_may_add_remove_and_reorder_parts) {
    new_game();
    play_script(has_parts("abcwd"));
    update_by(1, 1);
    CHECK_LOG("a b c");
    restart();
    play_script(has_parts("cxadw"));
    update_by(3, 1);
    CHECK_LOG("x d end@3");
    restart();
    play_script(has_parts("abcwd"));
    CHECK_LOG("end@0");
    end_game();
}

TEST(a_wait_of_another_kind_starts_afresh) {
    fw_task seconds = fw_delay(300), frames = fw_frames_task(2), body = effect("body");
    new_game();
    play_script(does("wait", &seconds));
    restart();
    play_script(does("wait", &frames));
    update_by(2, 1);
    new_game();
    play_script(does("wait", &seconds));
    restart();
    play_script(does("wait", &body));
    CHECK_LOG("wait@2 body wait@0");
    end_game();
}

TEST(a_finished_part_that_a_patch_makes_resumable_is_passed_once_more) {
    new_game();
    play_script(FW_ONCE_TASK("a", effect("first")));
    play_script(FW_RESUMABLE_TASK("a", effect("second")));
    play_script(FW_RESUMABLE_TASK("a", effect("third")));
    CHECK_LOG("first third");
    end_game();
}

static FW_COROUTINE_OF(float, measures) {
    return 1;
}

static FW_COROUTINE_OF(int64_t, counts_far) {
    return 1;
}

TEST(a_result_of_another_type_is_an_error_and_the_record_is_kept) {
    new_game();
    play_script(quest(7));
    restart();
    play_script(FW_ONCE_TASK("roll", measures()));
    CHECK_PART_ERROR("part \"roll\" was saved with another type of result");
    play_script(FW_ONCE_TASK("roll", counts_far()));
    CHECK_PART_ERROR("part \"roll\" was saved with another type of result");
    play_script(FW_ONCE_TASK("intro", rolls(1)));
    CHECK_PART_ERROR("part \"intro\" was saved with another type of result");
    play_script(FW_ONCE_TASK("roll", effect("wants no result")));
    play_script(quest(8));
    CHECK_LOG("again intro roll prize:7 again prize:7");
    end_game();
}

// Errors

TEST(a_part_outside_any_progress_is_an_error) {
    new_game();
    play_script(fw_delay(9));
    fw_start(quest(1));
    update(1);
    CHECK_PART_ERROR("part \"intro\" is outside any progress");
    CHECK_LOG("again");
    end_game();
}

TEST(one_name_cannot_run_twice_at_once) {
    fw_task twice = fw_all_task(FW_TASKS(one_and_two(), one_and_two()));
    new_game();
    play_script(does("both", &twice));
    CHECK_PART_ERROR("part \"both\" > \"one\" is running already");
    end_game();
}

TEST(a_finished_name_cannot_be_reached_twice_in_one_run_of_its_parent) {
    new_game();
    for (int run = 0; run < 2; run++) {
        play_script(has_parts("aba"));
        CHECK_PART_ERROR("part \"a\" has finished, and is reached again");
        restart();
    }
    CHECK_LOG("a b");
    end_game();
}

static void drop_nothing(void *result) {
    (void)result;
}

TEST(a_result_that_bytes_cannot_give_back_is_an_error_before_anything_runs) {
    new_game();
    int got;
    fw_task owns = fw_with_drop(rolls(1), drop_nothing);
    fw_branch branches[] = {{rolls(1), FW_OUT(got)}};
    play_script(FW_ONCE_TASK("owns", owns));
    CHECK_PART_ERROR("part \"owns\" has a result that needs a drop");
    play_script(FW_ONCE_TASK("late", fw_timeout_task(1, &owns)));
    CHECK_PART_ERROR("part \"late\" has a result that needs a drop");
    play_script(FW_ONCE_TASK("all", FW_TIMEOUT_TASK(1, fw_all_branches_task(branches, 1))));
    CHECK_PART_ERROR("part \"all\" writes to destinations");
    CHECK_LOG("");
    end_game();
}

static FW_COROUTINE(descends, (int, depth)) {
    char name[16];
    snprintf(name, sizeof name, "%d", depth);
    fw_once(name, descends(depth + 1));
}

TEST(parts_nest_only_as_deep_as_a_save_can) {
    new_game();
    play_script(descends(1));
    CHECK_PART_ERROR("part ... > \"63\" > \"64\" > \"65\" is nested more than 64 deep");
    restart();
    end_game();
}

static fw_step returns_zeroes(void *state) {
    (void)state;
    return FW_STEP_DONE;
}

TEST(a_progress_holds_only_as_much_as_a_save_can) {
    fw_task third = fw_with_result(fw_task_step(returns_zeroes, NULL, 0), FW_PROGRESS_MAX_SIZE / 3);
    new_game();
    play_script(fw_once_task("a", &third));
    play_script(fw_once_task("b", &third));
    play_script(fw_once_task("c", &third));
    CHECK_PART_ERROR("part \"c\" does not fit: a progress holds 16 MiB at most");
    fw_progress_forget(progress, FW_PATH("a"));
    play_script(fw_once_task("c", &third));
    end_game();
}

TEST(any_text_is_a_name) {
    static char long_name[5000];
    for (size_t i = 0; i + 3 < sizeof long_name; i += 3) memcpy(long_name + i, "\xE9\xBE\x8D", 4);
    const char *names[] = {"",          " ",      "__proto__", "%s%n",   "a/b",
                           "a\" > \"b", "\n\x1b", "\xFF",      long_name};
    new_game();
    for (int run = 0; run < 2; run++) {
        for (size_t i = 0; i < COUNT_OF(names); i++)
            play_script(FW_ONCE_TASK(names[i], effect("x")));
        restart();
    }
    CHECK_LOG("x x x x x x x x x");
    fw_start(FW_ONCE_TASK(names[3], effect("x")));
    fw_start(FW_ONCE_TASK(long_name, effect("x")));
    update(1);
    CHECK_PART_ERROR("part \"%s%n\" is outside");
    CHECK_PART_ERROR(
        "\xE9\xBE\x8D...\" is outside any progress: attach one to the script that starts it");
    end_game();
}

static FW_COROUTINE(misuses_parts) {
    fw_once(NULL, effect("x"));
    fw_resumable("empty", (fw_task){0});
    fw_try_await(FW_ONCE_TASK("wait", fw_delay((double)NAN)), FW_DISCARD, NULL);
    fw_once("wait", effect("unfinished"));
}

TEST(misuse_is_told_by_the_calls_name) {
    new_game();
    play_script(misuses_parts());
    CHECK_MISUSE("fw_once", "the name is NULL");
    CHECK_MISUSE("fw_resumable", "nothing to run");
    CHECK_MISUSE("fw_delay", "NaN");
    CHECK_LOG("unfinished");
    fw_once("host", effect("x"));
    CHECK_MISUSE("fw_once", "outside a coroutine");
    fw_progress_forget(progress, FW_PATH("wait", NULL));
    CHECK_MISUSE("fw_progress_forget", "a name is NULL");
    CHECK(!fw_progress_attach(progress, play_script(FW_ONCE_TASK("begun", fw_delay(1)))));
    CHECK_MISUSE("fw_progress_attach", "has begun");
    CHECK(!fw_progress_attach(NULL, FW_NO_HANDLE));
    CHECK_MISUSE("fw_progress_attach", "NULL");
    CHECK(!fw_progress_attach(progress, FW_NO_HANDLE));
    end_game();
}

// Out of memory

static int payments;

static FW_COROUTINE_OF(int, pays) {
    return ++payments;
}

static FW_COROUTINE(errand) {
    fw_once("pay", fw_named(pays(), "pays"));
    fw_once("walk",
            FW_TIMEOUT_TASK(9, FW_ONCE_TASK("move", fw_tween_task(&x, 1, 1, FW_EASE_LINEAR))));
    fw_once("tip", pays());
}

static FW_COROUTINE(errands, (bool *, is_done)) {
    fw_once("first", errand());
    // They take slots for which the table of lineages must grow.
    for (int i = 0; i < 16; i++) fw_spawn(fw_delay(9));
    FW_ALL(FW_ONCE_TASK("second", errand()), FW_ONCE_TASK("rest", fw_delay(1)));
    *is_done = true;
}

TEST(with_any_request_for_memory_refused_a_retry_does_each_part_exactly_once) {
    bool was_refused = true;
    for (size_t granted = 0; was_refused; granted++) {
        set_context("refusing from request %zu", granted / 2);
        new_game();
        renew_prepared_runner((fw_runner_options){0}, stop_pooling);
        payments = 0;
        bool is_done = false;
        size_t refused = memory.refused;
        refuse_memory(granted / 2, granted % 2 ? SIZE_MAX : 1);
        fw_handle script = fw_start(errands(&is_done));
        if (!fw_progress_attach(progress, script)) fw_stop(script);
        update_by(3, 1);
        refuse_memory(0, 0);
        was_refused = memory.refused > refused;
        for (fw_error error; take_report(&error, NULL);) CHECK_INT(error.code, FW_ERROR_NO_MEMORY);
        restart();
        play_script(errands(&is_done));
        update_by(3, 1);
        CHECK(is_done);
        CHECK_INT(payments, 4);
    }
    end_game();
}
