/// How time passes for scopes, in an update or in a skip's frame. The core has run what the host
/// started, and goes on afterwards to the coroutines that wait for a frame. In between:
///
/// 1. Every tween writes its value for the end of the frame.
/// 2. The clocks move from one deadline to the next, and at each all that it wakes is run.
/// 3. The clocks move to the end. Tweens that are new, or whose clocks have changed, catch up, and
///    the timers that count frames ring.
#include "motion.h"

void fw__scope_set_hold(fw_scope_record *record, double seconds) {
    fw_timer *hold = &record->hold;
    fw__timer_silence(hold);
    hold->clock = record->clocks[FW_CLOCK_SCALED].parent;
    hold->queued.entry.age = fw__timer_age(hold->clock, FW_RANK_TIMER);
    hold->deadline = fw__moment_after(fw__clock_now(hold->clock), seconds);
    fw__timer_set(hold);
}

void fw__scope_apply(fw_scope_record *record) {
    bool stands_still = fw__scope_stands_still(record);
    double rate = stands_still ? 0 : 1;
    fw__clock_set_rate(&record->clocks[FW_CLOCK_SCALED], rate * record->time_scale);
    fw__clock_set_rate(&record->clocks[FW_CLOCK_UNSCALED], rate);
    fw__clock_set_rate(&record->clocks[FW_CLOCK_FRAMES], rate);
    if (!stands_still) fw__scope_note(record, FW_NEWS_OF_ALL);
    fw_group_set_paused(record->group, stands_still);
}

/// A fixed step has one length on every scaled clock, and so a scale changes its unscaled length.
static double delta_in_fixed_step(const fw_scope_record *record, fw_clock_kind kind) {
    double step = record->table->fixed_seconds;
    if (kind == FW_CLOCK_SCALED) return step;
    double pace = fw__clock_pace(&record->clocks[FW_CLOCK_SCALED]);
    return pace > 0 ? bounded(step / pace, FARTHEST_READING) : step;
}

double fw__scope_delta(fw_scope_record *record, fw_clock_kind kind) {
    const fw_scope_table *table = record->table;
    if (table->is_in_fixed_step) return delta_in_fixed_step(record, kind);
    fw_clock *clock = &record->clocks[kind];
    bool is_in_phase = table->has_phase_dt && !table->is_skipping;
    return is_in_phase ? table->phase_dt * fw__clock_pace(clock) : fw__clock_delta(clock);
}

static void ring(fw_timer *timer) {
    fw__timer_silence(timer);
    if (timer->wait) {
        fw_wait_wake(timer->wait);
    } else {
        fw__scope_apply(CONTAINER_OF(timer, fw_scope_record, hold));
    }
}

/// Rings the due timers of the first kind (see `fw_rank`) that has any, and runs what they wake.
static void run_first_rank(fw_scope_table *table) {
    fw_rank rank = fw__timer_rank(fw__first_due(&table->clocks));
    for (fw_timer *timer; (timer = fw__first_due(&table->clocks)) && fw__timer_rank(timer) == rank;)
        ring(timer);
    table->is_in_fixed_step = rank == FW_RANK_FIXED_STEP;
    fw_drive_woken(table->extension.runner);
    table->is_in_fixed_step = false;
}

void fw__ring_late_timers(void *extension) {
    fw_scope_table *table = extension;
    uint64_t frame = fw_runner_frame(table->extension.runner);
    while (table->frame_ended != frame && fw__first_due(&table->clocks)) run_first_rank(table);
    table->frame_ended = frame;
}

void fw__pass_time(fw_scope_record *top, fw_sources *sources, fw_driver *after_turns, void *user) {
    fw_scope_table *table = top->table;
    // The top of a skip may be destroyed, and its record given to another scope.
    uint32_t generation = top->generation;
    fw_sum foreseen_end = sources->until;
    if (table->motion_count > 0) {
        fw__motions_write(top, sources, true);
        fw_drive_woken(table->extension.runner);
    }
    for (;;) {
        if (after_turns) after_turns(user);
        if (!fw__find_next_moment(sources)) break;
        run_first_rank(table);
    }
    fw__sources_end_frame(sources);
    if (table->motion_count > 0 && top->generation == generation) {
        fw__motions_write(top, sources, fw_sum_difference(sources->until, foreseen_end) != 0);
    }
    fw__find_due_frames(sources);
    for (fw_timer *timer; (timer = fw__first_due(&table->clocks));) ring(timer);
}
