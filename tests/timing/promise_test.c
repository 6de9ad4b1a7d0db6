// The two promises about time, on random programs: the same log at any frame rate, and the same log
// skipped as watched. TIMING_SEEDS sets how many are played.
#include "harness.h"
#include "troupe.h"

#include <math.h>
#include <stdlib.h>

enum { SECONDS = 10, USUAL_SEEDS = 500 };

static timed_log expected, actual;

static uint32_t seed_count(void) {
    const char *wanted = getenv("TIMING_SEEDS");
    return wanted ? (uint32_t)strtoul(wanted, NULL, 10) : USUAL_SEEDS;
}

static bool are_alike(const log_entry *a, const log_entry *b) {
    return a->actor == b->actor && a->event == b->event && a->number == b->number &&
           fabs(a->time - b->time) <= 1e-6 && fabs(a->unscaled_time - b->unscaled_time) <= 1e-6 &&
           fabs(a->value - b->value) <= 1e-4;
}

/// The index at which the logs part, or -1.
static long first_difference(void) {
    size_t at = 0;
    while (at < expected.count && at < actual.count &&
           are_alike(expected.entries + at, actual.entries + at))
        at++;
    return at == expected.count && at == actual.count ? -1 : (long)at;
}

static bool check_logs_agree(uint32_t seed, const char *way) {
    long at = first_difference();
    const log_entry *a = &expected.entries[at < 0 ? 0 : at], *b = &actual.entries[at < 0 ? 0 : at];
    set_context("seed %u, %s: %d did %d (%d, %g) at %.7f, but %d did %d (%d, %g) at %.7f",
                (unsigned)seed, way, a->actor, a->event, a->number, a->value, a->time, b->actor,
                b->event, b->number, b->value, b->time);
    return CHECK_INT(at, -1);
}

/// With no `frames`, the steps are uneven, and some take no time.
static void play_at(uint32_t seed, int frames, bool uses_frames, timed_log *log) {
    static const double uneven[] = {0.016, 0.4, 0, 0.0003, 0.1, 1.0 / 30, 0.07, 1.3, 0.1 - 2e-7};
    renew_runner((fw_runner_options){0});
    troupe_start(seed, uses_frames, log);
    update_by(frames, (double)SECONDS / (frames ? frames : 1));
    for (uint32_t i = seed; frames == 0 && fw_time() < SECONDS - 2; i = i * 5 + 3) {
        update_by(1, uneven[i / 8 % COUNT_OF(uneven)]);
    }
    if (frames == 0)
        update_by(1,
                  SECONDS - fw_runner_elapsed(runner).whole - fw_runner_elapsed(runner).fraction);
    troupe_finish();
}

TEST(a_program_gives_the_same_log_at_any_frame_rate) {
    for (uint32_t seed = 0; seed < seed_count(); seed++) {
        play_at(seed, 1, false, &expected);
        play_at(seed, 144 * SECONDS, false, &actual);
        if (!check_logs_agree(seed, "144 frames a second")) return;
        play_at(seed, 0, false, &actual);
        if (!check_logs_agree(seed, "uneven frames")) return;
    }
}

TEST(the_comparison_tells_frame_rates_apart_if_the_program_waits_for_frames) {
    play_at(1, 30 * SECONDS, true, &expected);
    play_at(1, 144 * SECONDS, true, &actual);
    CHECK(expected.count > 50);
    CHECK(first_difference() >= 0);
}

static fw_step count_turn(void *turns) {
    ++**(int **)turns;
    return FW_STEP_YIELD;
}

/// Watches for some frames, and then watches or skips the rest.
static void play_cutscene(uint32_t seed, bool skips, timed_log *log) {
    int watched = (int)(seed % 40), rest = 60 * SECONDS - watched;
    int turns = 0, *counter = &turns;
    renew_runner((fw_runner_options){0});
    fw_start(fw_task_step(count_turn, (void *)&counter, sizeof(int *)));
    fw_scope cutscene = troupe_start(seed, true, log);
    update(watched);
    if (skips) {
        // This must make no difference.
        fw_set_time_scale(seed % 3);
        fw_scope_fast_forward(cutscene, rest / 60.0);
        CHECK_INT(fw_runner_frame(runner), watched);
        // One that has yet to begin counts as woken, and so runs once the skip is over.
        CHECK_INT(turns, watched > 0 ? watched : 1);
    } else {
        update(rest);
    }
    troupe_finish();
}

TEST(skipping_gives_the_same_log_as_watching) {
    for (uint32_t seed = 0; seed < seed_count(); seed++) {
        play_cutscene(seed, false, &expected);
        play_cutscene(seed, true, &actual);
        if (!check_logs_agree(seed, "skipped")) return;
    }
}
