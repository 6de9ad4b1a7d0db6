#include "scope_record.h"

void fw__scope_set_hold(fw_scope_record *record, double seconds) {
    fw_timer *hold = &record->hold;
    fw__timer_silence(hold);
    hold->clock = record->clocks[FW_CLOCK_SCALED].parent;
    hold->queued.entry.age = fw__timer_age(hold->clock, FW_RANK_TIMER);
    hold->deadline = fw__moment_after(fw__clock_now(hold->clock), seconds);
    fw__timer_set(hold);
}

void fw__scope_note_motion(fw_scope_record *record) {
    record->table->motions_changed = true;
    for (; record->parent && list_is_empty(&record->moving); record = record->parent) {
        list_append(&record->parent->moving_scopes, &record->moving);
    }
}

void fw__scope_apply(fw_scope_record *record) {
    bool stands_still = fw__scope_stands_still(record);
    double rate = stands_still ? 0 : 1;
    fw__clock_set_rate(&record->clocks[FW_CLOCK_SCALED], rate * record->time_scale);
    fw__clock_set_rate(&record->clocks[FW_CLOCK_UNSCALED], rate);
    fw__clock_set_rate(&record->clocks[FW_CLOCK_FRAMES], rate);
    if (!stands_still) fw__scope_note_motion(record);
    fw_group_set_paused(record->group, stands_still);
}
