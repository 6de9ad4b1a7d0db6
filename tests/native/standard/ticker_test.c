// Tickers.
#include "cast.h"

#include <limits.h>
#include <math.h>

static FW_COROUTINE(counts_ticks, (fw_ticker, ticker), (int *, ticks)) {
    for (;;) *ticks += fw_ticker_wait(&ticker);
}

static FW_COROUTINE(counts_waits, (double, period), (int *, waits)) {
    for (;; ++*waits) fw_wait_seconds(period);
}

TEST(a_ticker_counts_every_period_where_a_loop_of_waits_drifts) {
    int ticks = 0;
    int waits = 0;
    fw_start(counts_ticks(fw_ticker_make(0.1), &ticks));
    fw_start(counts_waits(0.1, &waits));
    update_by(625, 0.016);
    CHECK_INT(ticks, 100);
    CHECK_INT(waits, 89);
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

static FW_COROUTINE(dawdles_between_ticks) {
    fw_ticker ticker = fw_ticker_make(1);
    fw_wait_seconds(3);
    note("%d", fw_ticker_wait(&ticker));
    note_frame("tick");
}

TEST(an_overdue_ticker_still_suspends_and_counts_what_was_missed) {
    fw_start(dawdles_between_ticks());
    update_by(5, 1);
    CHECK_LOG("4 tick@5");
}

TEST(more_periods_than_an_int_holds_are_capped) {
    int ticks = 0;
    fw_start(counts_ticks(fw_ticker_make(1e-3), &ticks));
    update_by(1, 0);
    update_by(1, 1e9);
    CHECK_INT(ticks, INT_MAX);
}

static FW_COROUTINE(notes_ticks, (fw_ticker, ticker)) {
    fw_wait_seconds(1e6);
    for (;;) note("%d", fw_ticker_wait(&ticker));
}

TEST(in_exact_time_a_backlog_too_long_to_replay_comes_in_one_wait) {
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
    update_by(1, 0.5);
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
    CHECK_LOG("0 1 2");
    CHECK_TEXT(wait_words(handle), "tick: 0.2 s of 0.5 s");
}

static FW_COROUTINE(ticks_once, (fw_ticker, ticker)) {
    note("%d", fw_ticker_wait(&ticker));
}

TEST(a_period_must_be_finite_and_more_than_zero) {
    const double periods[] = {0, -1, NAN, HUGE_VAL};
    for (size_t i = 0; i < COUNT_OF(periods); i++) {
        fw_start(ticks_once(fw_ticker_make(periods[i])));
        update(1);
        CHECK_MISUSE("fw_ticker_make", "more than zero");
        CHECK_MISUSE("fw_ticker_wait", "fw_ticker_make");
        CHECK_LOG("0");
    }
}
