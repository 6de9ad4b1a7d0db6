// The task form of each wait that takes nothing from a signal. Each must end when the same wait in
// a body does: as a started task, and as a branch of a race, of an all and of a timeout.
#include "cast.h"

typedef enum wait_kind {
    SECONDS,
    UNSCALED,
    FRAMES,
    UNTIL,
    WHILE,
    END,
    TICK,
    FIXED_PHASE,
    OWN_PHASE,
    BUDGET,
    JOIN_ANY,
    FLOAT_TWEEN,
    FLOAT_UNSCALED,
    FLOAT_WITH,
    DOUBLE_TWEEN,
    DOUBLE_UNSCALED,
    DOUBLE_WITH,
    EACH,
    KINDS,
} wait_kind;

typedef enum use { IN_A_BODY, STARTED, IN_A_RACE, IN_AN_ALL, IN_A_TIMEOUT, USES } use;

enum { PHASE = 7 };
#define DT 0.125

static struct {
    fw_handle others[2];
    fw_ticker ticker;
    fw_budget budget;
    fw_tween tween;
    float single;
    double twice;
} props;

static bool is_late(void *unused) {
    (void)unused;
    return fw_runner_frame(runner) >= 3;
}

static bool is_early(void *unused) {
    return !is_late(unused);
}

static bool write_double(void *target, double value, bool has_ended) {
    (void)has_ended;
    *(double *)target = value;
    return true;
}

static double squared(double progress) {
    return progress * progress;
}

static const fw_tween_options curved = {.curve = squared};

static void wait_in_a_body(wait_kind kind) {
    switch (kind) {
    case SECONDS: fw_wait_seconds(0.3); break;
    case UNSCALED: fw_wait_seconds_unscaled(0.3); break;
    case FRAMES: fw_wait_frames(3); break;
    case UNTIL: fw_wait_until(is_late, NULL); break;
    case WHILE: fw_wait_while(is_early, NULL); break;
    case END: fw_wait_for(props.others[0]); break;
    case TICK: fw_ticker_wait(&props.ticker); break;
    case FIXED_PHASE: fw_wait_phase(FW_PHASE_FIXED); break;
    case OWN_PHASE: fw_wait_phase(PHASE); break;
    case BUDGET: fw_budget_wait(&props.budget); break;
    case JOIN_ANY: fw_join_any(props.others, 2, NULL, FW_DISCARD, NULL); break;
    case FLOAT_TWEEN: fw_tween_float(&props.single, 8, 0.3, FW_EASE_IN_CUBIC); break;
    case FLOAT_UNSCALED: fw_tween_float_unscaled(&props.single, 8, 0.3, FW_EASE_IN_CUBIC); break;
    case FLOAT_WITH: fw_tween_float_with(&props.single, 8, 0.3, curved); break;
    case DOUBLE_TWEEN: fw_tween_double(&props.twice, 8, 0.3, FW_EASE_IN_CUBIC); break;
    case DOUBLE_UNSCALED: fw_tween_double_unscaled(&props.twice, 8, 0.3, FW_EASE_IN_CUBIC); break;
    case DOUBLE_WITH: fw_tween_double_with(&props.twice, 8, 0.3, curved); break;
    default: fw_tween_each(&props.tween, write_double, &props.twice);
    }
}

static fw_task task_of(wait_kind kind) {
    switch (kind) {
    case SECONDS: return fw_delay(0.3);
    case UNSCALED: return fw_delay_unscaled(0.3);
    case FRAMES: return fw_frames_task(3);
    case UNTIL: return fw_until_task(is_late, NULL);
    case WHILE: return fw_while_task(is_early, NULL);
    case END: return fw_wait_for_task(props.others[0]);
    case TICK: return fw_ticker_task(&props.ticker);
    case FIXED_PHASE: return fw_phase_task(FW_PHASE_FIXED);
    case OWN_PHASE: return fw_phase_task(PHASE);
    case BUDGET: return fw_budget_task(&props.budget);
    case JOIN_ANY: return fw_join_any_task(props.others, 2, FW_DISCARD);
    case FLOAT_TWEEN: return fw_tween_task(&props.single, 8, 0.3, FW_EASE_IN_CUBIC);
    case FLOAT_UNSCALED: return fw_tween_task_unscaled(&props.single, 8, 0.3, FW_EASE_IN_CUBIC);
    case FLOAT_WITH: return fw_tween_task_with(&props.single, 8, 0.3, curved);
    case DOUBLE_TWEEN: return fw_tween_double_task(&props.twice, 8, 0.3, FW_EASE_IN_CUBIC);
    case DOUBLE_UNSCALED:
        return fw_tween_double_task_unscaled(&props.twice, 8, 0.3, FW_EASE_IN_CUBIC);
    case DOUBLE_WITH: return fw_tween_double_task_with(&props.twice, 8, 0.3, curved);
    default: return fw_tween_each_task(&props.tween, write_double, &props.twice);
    }
}

/// Time runs at half speed, so that scaled and unscaled waits differ.
static void set_the_stage(void) {
    renew_runner((fw_runner_options){0});
    fw_set_time_scale(0.5);
    fw_loop_configure(runner, &(fw_loop_options){.fixed_seconds = 0.2});
    props.others[0] = fw_start(fw_delay(0.35));
    props.others[1] = fw_start(fw_delay(0.15));
    props.ticker = fw_ticker_make(0.4);
    props.budget = fw_budget_make(0);
    props.tween = fw_tween_make(0, 8, 0.3, FW_EASE_LINEAR);
    props.single = 0;
    props.twice = 0;
}

/// Logs the values in the middle of the tweens.
static void play_a_second(void) {
    for (int frame = 1; frame <= 8; frame++) {
        update_by(1, DT);
        if (frame == 2) note("moved %.4f", (double)props.single + props.twice);
        if (frame == 4) fw_run_phase(runner, PHASE);
    }
}

static FW_COROUTINE(uses, (wait_kind, kind), (use, how)) {
    switch (how) {
    case IN_A_BODY: wait_in_a_body(kind); break;
    case STARTED: fw_wait_for(fw_start(task_of(kind))); break;
    case IN_A_RACE: CHECK_INT(FW_RACE(fw_delay(9), task_of(kind)), 1); break;
    case IN_AN_ALL: FW_ALL(fw_frames_task(0), task_of(kind)); break;
    default: CHECK_STATUS(fw_timeout(9, task_of(kind), FW_DISCARD, NULL), FW_OK);
    }
    note("ended in %d at %g, dt %g, with %g", (int)fw_runner_frame(runner), fw_time(),
         fw_delta_time(), (double)props.single + props.twice);
}

TEST(each_task_ends_when_and_as_its_wait_does) {
    for (int kind = 0; kind < KINDS; kind++) {
        char expected[200];
        for (int how = 0; how < USES; how++) {
            set_context("wait %d, use %d", kind, how);
            set_the_stage();
            fw_start(uses((wait_kind)kind, (use)how));
            play_a_second();
            if (how == IN_A_BODY) {
                (void)snprintf(expected, sizeof expected, "%s", take_log());
                CHECK_CONTAINS(expected, "ended in");
            } else {
                CHECK_LOG(expected);
            }
        }
    }
}

static FW_COROUTINE(loses, (wait_kind, kind), (bool, to_a_timeout)) {
    if (to_a_timeout) {
        CHECK_STATUS(fw_timeout(0.01, task_of(kind), FW_DISCARD, NULL), FW_TIMEOUT);
    } else {
        CHECK_INT(FW_RACE(task_of(kind), fw_delay(0.01)), 1);
    }
    CHECK_INT(fw_runner_count(runner), 3);
    note("moved %.4f", (double)props.single + props.twice);
}

TEST(each_task_that_loses_is_stopped_and_moves_nothing_more) {
    for (int run = 0; run < 2 * KINDS; run++) {
        set_context("wait %d, use %d", run / 2, run % 2);
        set_the_stage();
        fw_start(loses((wait_kind)(run / 2), run % 2));
        update_by(1, DT);
        char at_the_loss[40];
        (void)snprintf(at_the_loss, sizeof at_the_loss, "%s", take_log());
        play_a_second();
        CHECK_LOG(at_the_loss);
        CHECK_INT(fw_runner_count(runner), 0);
    }
}

static FW_COROUTINE(counts_ticks) {
    fw_ticker ticker = fw_ticker_make(1);
    CHECK_INT(FW_RACE(fw_ticker_task(&ticker), fw_delay(0.5)), 1);
    int first = FW_AWAIT(int, fw_ticker_task(&ticker));
    note("%d@%g", first, fw_time());
    fw_wait_seconds(3.5);
    int missed = FW_AWAIT(int, fw_ticker_task(&ticker));
    note("%d@%g", missed, fw_time());
}

TEST(ticker_task_gives_its_ticks_and_uses_up_none_if_it_loses) {
    fw_start(counts_ticks());
    play(5, 0.25);
    CHECK_LOG("1@1 3@4.5");
}

static FW_COROUTINE(outlasts_a_failure_and_a_stop) {
    fw_handle fails = fw_fork(fails_after(1, 7)), stopped = fw_fork(fw_delay(9));
    fw_spawn(acts_after(1, fw_stop, &stopped));
    FW_ALL(fw_wait_for_task(fails), fw_wait_for_task(stopped), fw_wait_for_task(FW_NO_HANDLE));
    note_time("over");
    CHECK_STATUS(fw_join(fails, FW_DISCARD, &(fw_error){0}), FW_FAILED);
}

TEST(task_for_an_end_returns_however_that_comes_and_leaves_the_outcome) {
    fw_start(outlasts_a_failure_and_a_stop());
    play(2, 0.25);
    CHECK_LOG("over@1");
}

static FW_COROUTINE(joins_any) {
    fw_handle both[] = {fw_fork(gives_after(9, 1)), fw_fork(gives_after(2, 2))};
    int value = 0;
    int winner = FW_AWAIT(int, fw_join_any_task(both, 2, FW_OUT(value)));
    note("%d gave %d", winner, value);

    fw_error error;
    CHECK_STATUS(fw_try_await(fw_join_any_task(both, 2, FW_OUT(value)), FW_DISCARD, &error),
                 FW_FAILED);
    CHECK_INT(error.code, FW_ERROR_STALE);
    note("%d is stale", FW_AWAIT(int, fw_join_any_task(both, 2, FW_DISCARD)));

    fw_spawn(acts_after(0, fw_stop, &both[0]));
    CHECK_STATUS(fw_try_await(fw_join_any_task(both, 1, FW_OUT(value)), FW_DISCARD, NULL),
                 FW_STOPPED);
    both[0] = fw_spawn(fw_delay(9));
    fw_spawn(acts_after(0.1, fw_stop, &both[0]));
    note("%d was stopped", FW_AWAIT(int, fw_join_any_task(both, 1, FW_DISCARD)));
}

TEST(join_any_task_gives_its_winner_and_fails_only_for_a_result_that_is_missing) {
    fw_start(joins_any());
    update(20);
    CHECK_LOG("1 gave 2 1 is stale 0 was stopped");
}

static FW_COROUTINE(joins_any_in_a_failing_all) {
    fw_handle fork = fw_fork(gives_after(1, 5));
    int value = 0;
    fw_branch branches[] = {{fw_join_any_task(&fork, 1, FW_OUT(value)), FW_DISCARD},
                            {fails_after(3, 7), FW_DISCARD}};
    CHECK_STATUS(fw_all(branches, 2, &(fw_error){0}), FW_FAILED);
    note("%d", value);
    CHECK_STATUS(fw_join(fork, FW_OUT(value), NULL), FW_OK);
    note("%d", value);
}

TEST(fork_stays_joinable_if_the_result_of_a_join_any_task_reaches_nobody) {
    fw_start(joins_any_in_a_failing_all());
    update(5);
    CHECK_LOG("0 5");
}

TEST(misused_task_names_its_own_call) {
    fw_start(fw_frames_task(-1));
    fw_start(fw_phase_task(FW_PHASE_COUNT));
    fw_start(fw_while_task(NULL, NULL));
    fw_start(fw_ticker_task(NULL));
    fw_start(fw_budget_task(NULL));
    update(2);
    CHECK_MISUSE("fw_frames_task", "negative");
    CHECK_MISUSE("fw_phase_task", "the phase must be");
    CHECK_MISUSE("fw_while_task", "NULL");
    CHECK_MISUSE("fw_ticker_task", "fw_ticker_make");
    CHECK_MISUSE("fw_budget_task", "NULL");
    CHECK_INT(fw_runner_count(runner), 0);
}
