#include "update.h"

#include "motion.h"

static void ring(fw_timer *timer) {
    fw__timer_silence(timer);
    if (timer->wait) {
        fw_wait_wake(timer->wait);
    } else {
        fw__scope_apply(CONTAINER_OF(timer, fw_scope_record, hold));
    }
}

/// Rings the due timers of the first rank that has any, and runs all that follows from them.
static void run_first_rank(fw_scope_table *table) {
    fw_rank rank = fw__timer_rank(fw__first_due(&table->clocks));
    for (fw_timer *timer; (timer = fw__first_due(&table->clocks)) && fw__timer_rank(timer) == rank;)
        ring(timer);
    table->is_in_fixed_step = rank == FW_RANK_FIXED_STEP;
    fw_drive_woken(table->service.runner);
    table->is_in_fixed_step = false;
}

void fw__pass_time(fw_scope_record *top, fw_sources *sources, fw_driver *after_turns, void *user) {
    fw_scope_table *table = top->table;
    // The top of a skip may be destroyed, and its record given to another scope.
    uint32_t generation = top->generation;
    if (table->motion_count > 0) {
        fw__motions_write_ahead(top, sources);
        fw_drive_woken(table->service.runner);
    }
    for (;;) {
        if (after_turns) after_turns(user);
        if (!fw__find_next_moment(sources)) break;
        run_first_rank(table);
    }
    fw__sources_end_frame(sources);
    if (table->motions_changed && top->generation == generation) fw__motions_catch_up(top, sources);
    fw__find_due_frames(sources);
    for (fw_timer *timer; (timer = fw__first_due(&table->clocks));) ring(timer);
}
