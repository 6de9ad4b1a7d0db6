// Tickers.
#include "cast.h"

#include <math.h>

static FW_COROUTINE(counts_ticks, (fw_ticker, ticker), (int *, ticks)) {
    for (;;) *ticks += fw_ticker_wait(&ticker);
}

static FW_COROUTINE(works_between_ticks, (int *, ticks)) {
    fw_ticker ticker = fw_ticker_make(0.1);
    for (;; fw_wait_seconds(0.03)) *ticks += fw_ticker_wait(&ticker);
}

TEST(a_ticker_keeps_its_beat_however_long_the_work_between_two_waits_takes) {
    int ticks = 0;
    fw_start(works_between_ticks(&ticks));
    update_by(625, 0.016);
    CHECK_INT(ticks, 100);
}

TEST(a_ticker_is_never_a_frame_late_in_a_minute_of_uneven_frames) {
    int ticks = 0;
    fw_start(counts_ticks(fw_ticker_make(0.25), &ticks));
    uint32_t seed = 7;
    for (int frame = 0, elapsed_ms = 0; elapsed_ms < 60000; frame++) {
        seed = seed * 1664525 + 1013904223;
        int ms = frame == 1000 ? 2000 : 5 + (int)((seed >> 16) % 30);
        if (ms > 60000 - elapsed_ms) ms = 60000 - elapsed_ms;
        elapsed_ms += ms;
        update_by(1, ms / 1000.0);
        if (!CHECK_INT(ticks, elapsed_ms / 250)) return;
    }
    CHECK_INT(ticks, 240);
}

static FW_COROUTINE(beats_then_dawdles) {
    fw_ticker ticker = fw_ticker_make(1);
    for (int wait = 0; wait < 4; wait++) {
        int periods = fw_ticker_wait(&ticker);
        note("%d@%g", periods, fw_time());
        if (wait == 0) fw_wait_seconds(2.5);
    }
}

TEST(beats_come_singly_but_those_that_nobody_waited_for_come_as_one_wait) {
    fw_start(beats_then_dawdles());
    update_by(1, 10);
    CHECK_LOG("1@1 2@3.5 1@4 1@5");
}

static FW_COROUTINE(ticks_once, (fw_ticker, ticker)) {
    note("%d", fw_ticker_wait(&ticker));
}

TEST(an_overdue_ticker_still_suspends_but_needs_no_frame) {
    fw_ticker ticker = fw_ticker_make(0.1);
    update(3600);
    fw_start(fw_eager(ticks_once(ticker)));
    CHECK_LOG("");
    fw_runner_flush(runner);
    CHECK_LOG("600");
}

TEST(more_periods_than_an_int_holds_are_capped) {
    fw_ticker ticker = fw_ticker_make(1e-3);
    update_by(1, 1e9);
    fw_start(ticks_once(ticker));
    update_by(1, 0);
    CHECK_LOG("2147483647");
}

static FW_COROUTINE(notes_ticks, (fw_ticker, ticker)) {
    fw_wait_seconds(1e6);
    for (;;) note("%d", fw_ticker_wait(&ticker));
}

TEST(a_ticker_goes_on_beating_singly_after_a_long_backlog) {
    fw_start(notes_ticks(fw_ticker_make(1)));
    update_by(1, 1e6);
    update_by(4, 0.5);
    CHECK_LOG("1000000 1 1");
}

TEST(a_ticker_from_another_scope_keeps_its_beat_on_the_waiters_clock) {
    fw_scope fast = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope_set_time_scale(fast, 2);
    update_by(1, 100);
    int ticks = 0;
    fw_scope_start(fast, counts_ticks(fw_ticker_make(1), &ticks));
    update_by(1, 0.25);
    CHECK_INT(ticks, 0);
    update_by(1, 0.25);
    CHECK_INT(ticks, 1);
    update_by(4, 0.25);
    CHECK_INT(ticks, 3);
}

typedef struct metronome {
    fw_ticker ticker;
    int periods;
} metronome;

static fw_step step_metronome(void *state) {
    metronome *self = state;
    note("%d", self->periods);
    return fw_step_ticker(&self->ticker, &self->periods);
}

TEST(a_step_can_tick_and_says_how_far_the_period_has_come) {
    metronome state = {.ticker = fw_ticker_make(0.5)};
    fw_handle handle = fw_start(fw_task_step(step_metronome, &state, sizeof state));
    update_by(2, 0.25);
    update_by(1, 1.2);
    CHECK_LOG("0 1 1 1");
    CHECK_TEXT(wait_words(handle), "tick: 0.2 s of 0.5 s");
}

TEST(a_period_of_zero_or_less_beats_once_an_update_and_warns_once) {
    int zero = 0, negative = 0;
    fw_start(fw_eager(counts_ticks(fw_ticker_make(0), &zero)));
    fw_start(fw_eager(counts_ticks(fw_ticker_make(-1), &negative)));
    CHECK_WARNING(FW_WARNING_NO_PERIOD, "once an update");
    update_by(2, 0);
    update_by(3, 10);
    CHECK(zero == 5 && negative == 5);
}

TEST(a_period_must_be_finite) {
    const double periods[] = {-HUGE_VAL, NAN, HUGE_VAL};
    for (size_t i = 0; i < COUNT_OF(periods); i++) {
        fw_start(ticks_once(fw_ticker_make(periods[i])));
        update(1);
        CHECK_MISUSE("fw_ticker_make", "finite");
        CHECK_MISUSE("fw_ticker_wait", "fw_ticker_make");
        CHECK_LOG("0");
    }
}
