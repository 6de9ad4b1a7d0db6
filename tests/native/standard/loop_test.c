// The main loop, phases and budgets.
#include "cast.h"

#include <math.h>

#ifdef __EMSCRIPTEN__
#include <emscripten.h>
#endif

static double real_seconds;

static double read_virtual_clock(void *user) {
    return *(double *)user;
}

static void sleep_virtually(void *user, double seconds) {
    note("sleep%g", seconds);
    *(double *)user += seconds;
}

static void use_virtual_clock(double frame_seconds, double max_dt) {
    real_seconds = 1000;
    fw_loop_options options = {.frame_seconds = frame_seconds,
                               .max_dt = max_dt,
                               .now = read_virtual_clock,
                               .sleep = sleep_virtually,
                               .user = &real_seconds};
    CHECK(fw_loop_configure(runner, &options));
}

static FW_COROUTINE(works, (const double *, costs), (size_t, count)) {
    for (size_t i = 0; i < count; i++) {
        if (i > 0) fw_yield();
        note("dt%g", fw_delta_time());
        real_seconds += costs[i];
    }
}

TEST(run_sleeps_out_each_frame_caps_a_stall_and_does_not_rush_afterwards) {
    use_virtual_clock(1, 2);
    const double costs[] = {0.25, 0, 10, 0.5, 0};
    fw_start(works(costs, COUNT_OF(costs)));
    fw_run(runner);
    CHECK_LOG("dt0 sleep0.75 dt1 sleep1 dt1 dt2 sleep0.5 dt1");
    fw_run(runner);
    CHECK_INT(fw_runner_frame(runner), 5);
}

TEST(run_makes_sixty_updates_a_second_unless_told_otherwise) {
    use_virtual_clock(0, 0);
    fw_start(fw_delay(0.5));
    fw_run(runner);
    CHECK_INT(fw_runner_frame(runner), 31);
}

TEST(run_blocks_on_the_real_clock_until_nothing_runs) {
    double before = fw_real_time(runner);
    fw_start(sleeper("woke", 0.05));
    fw_run(runner);
    CHECK_CONTAINS(take_log(), "woke");
    CHECK(fw_real_time(runner) - before > 0.0499);
}

#ifdef __EMSCRIPTEN__
TEST(run_takes_dt_from_the_timestamps_of_animation_frames_where_there_are_any) {
    emscripten_run_script(
        "const stamps = [500, 520, 530, 9000];"
        "globalThis.requestAnimationFrame = f => setTimeout(f, 0, stamps.shift())");
    const double costs[4] = {0};
    fw_start(works(costs, COUNT_OF(costs)));
    fw_run(runner);
    emscripten_run_script("delete globalThis.requestAnimationFrame");
    CHECK_LOG("dt0 dt0.02 dt0.01 dt0.1");
}
#endif

TEST(run_frame_measures_dt_and_says_whether_anything_is_left) {
    use_virtual_clock(0, 0);
    const double costs[] = {0.03125, 5, -1, 0};
    fw_start(works(costs, COUNT_OF(costs)));
    while (fw_run_frame(runner)) continue;
    CHECK_LOG("dt0 dt0.03125 dt0.1 dt0");
}

static FW_COROUTINE(runs_its_own_runner) {
    fw_run(runner);
    fw_run_frame(runner);
    fw_run_phase(runner, FW_PHASE_LATE);
    fw_wait_phase(FW_PHASE_COUNT);
}

TEST(the_loop_refuses_to_nest_and_refuses_senseless_numbers) {
    fw_start(runs_its_own_runner());
    update(1);
    CHECK_MISUSE("fw_run", "inside");
    CHECK_MISUSE("fw_run_frame", "inside");
    CHECK_MISUSE("fw_run_phase", "inside");
    CHECK_MISUSE("fw_wait_phase", "from 0 to 15");
    fw_run_phase(runner, -1);
    CHECK_MISUSE("fw_run_phase", "from 0 to 15");
    CHECK(!fw_loop_configure(runner, &(fw_loop_options){.frame_seconds = NAN}));
    CHECK_MISUSE("fw_loop_configure", "frame_seconds");
    CHECK(!fw_loop_configure(runner, &(fw_loop_options){.max_dt = -1}));
    CHECK_MISUSE("fw_loop_configure", "max_dt");
    fw_budget_make(NAN);
    CHECK_MISUSE("fw_budget_make", "NaN");
}

static FW_COROUTINE(attends, (int, phase), (const char *, name)) {
    for (;;) {
        fw_wait_phase(phase);
        note("%s", name);
    }
}

TEST(a_phase_runs_its_waiters_once_each_in_order_without_a_frame) {
    fw_handle late = fw_start(attends(FW_PHASE_LATE, "a"));
    fw_handle other = fw_start(attends(7, "other"));
    fw_handle stopped = fw_start(attends(FW_PHASE_LATE, "stopped"));
    fw_start(attends(FW_PHASE_LATE, "b"));
    update(2);
    fw_stop(stopped);
    fw_run_phase(runner, FW_PHASE_LATE);
    fw_run_phase(runner, FW_PHASE_LATE);
    CHECK_LOG("a b a b");
    CHECK_INT(fw_runner_frame(runner), 2);
    CHECK_TEXT(wait_words(late), "late phase");
    CHECK_TEXT(wait_words(other), "phase 7, which has never been run");
}

static fw_step step_late(void *unused) {
    (void)unused;
    note("late");
    return fw_step_phase(FW_PHASE_LATE);
}

TEST(a_frame_of_the_loop_is_fixed_steps_then_frame_waiters_then_late) {
    fw_start(fw_task_step(step_late, NULL, 0));
    fw_start(attends(FW_PHASE_FIXED, "fixed"));
    fw_start(chatter("update"));
    use_virtual_clock(0, 0);
    fw_run_frame(runner);
    take_log();
    real_seconds += 0.05;
    fw_run_frame(runner);
    CHECK_LOG("fixed fixed update late");
}

TEST(a_paused_waiter_stays_for_the_first_run_of_its_phase_after_it_is_resumed) {
    fw_handle handle = fw_start(attends(FW_PHASE_LATE, "late"));
    update(1);
    for (int updates_between = 0; updates_between <= 1; updates_between++) {
        fw_pause(handle);
        fw_run_phase(runner, FW_PHASE_LATE);
        fw_resume(handle);
        update(updates_between);
        CHECK_LOG("");
        fw_run_phase(runner, FW_PHASE_LATE);
        CHECK_LOG("late");
    }
}

static FW_COROUTINE(grinds, (fw_budget *, budget), (const char *, name), (int, pieces)) {
    for (int i = 0; i < pieces; i++) {
        fw_budget_wait(budget);
        note_frame(name);
        real_seconds += 0.25;
    }
}

TEST(a_budget_spreads_work_evenly_over_frames) {
    use_virtual_clock(0, 0);
    fw_budget budget = fw_budget_make(0.5);
    fw_handle handle = fw_start(grinds(&budget, "a", 5));
    update(1);
    CHECK(fw_budget_spent(&budget));
    CHECK_TEXT(wait_words(handle), "next frame: budget of 500 ms spent");
    update(2);
    CHECK_LOG("a@1 a@1 a@2 a@2 a@3");
}

TEST(coroutines_share_a_budget_and_none_of_them_starves) {
    use_virtual_clock(0, 0);
    fw_budget budget = fw_budget_make(0.5);
    fw_start(grinds(&budget, "a", 9));
    fw_start(grinds(&budget, "b", 9));
    update(2);
    CHECK_LOG("a@1 a@1 a@2 a@2 b@2");
}

static fw_step step_grind(void *budget) {
    note_frame("step");
    real_seconds += 0.25;
    return fw_step_budget(budget);
}

TEST(a_step_repeats_until_its_budget_is_spent) {
    use_virtual_clock(0, 0);
    fw_budget budget = fw_budget_make(0.5);
    fw_start(fw_task_step(step_grind, &budget, sizeof budget));
    update(1);
    take_log();
    update(1);
    CHECK_LOG("step@2 step@2");
}
