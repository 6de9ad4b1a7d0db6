/// Scopes: the table that turns their ids into records, and the public calls. Each call finds the
/// scope's record, and passes the work on to its group, to its clocks or to both.
#include "../support/arm.h"
#include "scopes.h"

#include <framewise/standard/time.h>

#include <math.h>

// The table

/// The room that a scope needs among the timers of its parent's clock: one cell for its own
/// earliest timer and, on the scaled clock, one for `fw_scope_pause_for`.
static uint32_t cells_for(int kind) {
    return kind == FW_CLOCK_SCALED ? 2 : 1;
}

static void hang_clock(fw_scope_record *record, int kind, fw_clock *parent) {
    parent->timers.promised += cells_for(kind);
    fw__clock_init(&record->clocks[kind], parent);
}

/// A reused record keeps its lists, because a tween that its own writer has stopped may still be in
/// one after its scope is destroyed.
static void init_lists(fw_scope_record *record) {
    for (int kind = 0; kind < FW_CLOCK_FRAMES; kind++) {
        list_init(&record->motions[kind].written);
        list_init(&record->motions[kind].unwritten);
    }
    list_init(&record->written_scopes);
    list_init(&record->unwritten_scopes);
    list_init(&record->moving);
    record->later = record;
}

/// This comes before every hook, since any of them may read a clock.
static void begin_the_runners_frame(void *table) {
    fw__follow_the_runner(&((fw_scope_table *)table)->clocks);
}

static void pass_the_runners_time(void *extension) {
    fw_scope_table *table = extension;
    fw__pass_time(&table->root, &table->clocks.main, NULL, NULL);
}

static void init_table(void *extension) {
    fw_scope_table *table = extension;
    fw_runner *runner = table->extension.runner;
    fw__clock_tree_init(&table->clocks, runner);
    table->fixed_seconds = FW_DEFAULT_FIXED_SECONDS;

    fw_sources *sources = &table->clocks.main;
    fw_scope_record *root = &table->root;
    *root = (fw_scope_record){
        .table = table, .generation = 1, .group = fw_group_root(runner), .time_scale = 1};
    init_lists(root);
    fw_group_set_root_scope(runner, root);
    hang_clock(root, FW_CLOCK_SCALED, &sources->seconds.clock);
    hang_clock(root, FW_CLOCK_UNSCALED, &sources->seconds.clock);
    hang_clock(root, FW_CLOCK_FRAMES, &sources->frames.clock);
}

static fw_scope_record *record_at(fw_scope_table *table, size_t index) {
    return index == 0 ? &table->root : ((void **)table->records.items)[index - 1];
}

static void free_timers(fw_scope_record *record) {
    for (int kind = 0; kind < FW_CLOCK_KINDS; kind++) {
        fw__timers_free(&record->clocks[kind].timers, record->table->extension.runner);
    }
}

static void release_table(void *extension) {
    fw_scope_table *table = extension;
    fw_allocator allocator = fw_runner_allocator(table->extension.runner);
    fw_group_set_root_scope(table->extension.runner, NULL);
    array_free(&table->targets, sizeof(void *), allocator);
    free_timers(&table->root);
    for (size_t i = 1; i <= table->count; i++) {
        free_timers(record_at(table, i));
        deallocate(allocator, record_at(table, i), sizeof(fw_scope_record));
    }
    array_free(&table->records, sizeof(void *), allocator);
}

static const fw_extension_type scope_table_type = {
    .size = sizeof(fw_scope_table),
    .at[FW_AT_CREATION] = init_table,
    .at[FW_BEFORE_HOOKS] = begin_the_runners_frame,
    .at[FW_BEFORE_DUE] = pass_the_runners_time,
    .at[FW_AFTER_WOKEN] = fw__ring_late_timers,
    .at[FW_AT_DESTRUCTION] = release_table,
};

fw_scope_record *fw__scope_find(const fw_runner *runner, fw_scope scope) {
    fw_scope_table *table = fw_extension_find(runner, &scope_table_type);
    uint32_t index = scope.id & UINT32_MAX;
    if (!table || index > table->count) return NULL;
    fw_scope_record *record = record_at(table, index);
    return record->group && fw__scope_id(record).id == scope.id ? record : NULL;
}

fw_scope_record *fw__scope_obtain(fw_runner *runner, fw_scope scope) {
    if (scope.id != FW_ROOT_SCOPE.id) return fw__scope_find(runner, scope);
    fw_scope_table *table = fw_extension_obtain(runner, &scope_table_type);
    return table ? &table->root : NULL;
}

static bool add_free_record(fw_scope_table *table) {
    fw_allocator allocator = fw_runner_allocator(table->extension.runner);
    if (table->count == UINT32_MAX) return false;
    void **entry = (void **)array_cover(&table->records, sizeof(void *), table->count, allocator);
    fw_scope_record *record = entry ? allocate_zeroed(allocator, sizeof *record) : NULL;
    if (!record) return false;
    *entry = record;
    record->table = table;
    record->index = (uint32_t)++table->count;
    record->generation = 1;
    init_lists(record);
    table->first_free = record;
    return true;
}

static void group_destroyed(void *user) {
    fw_scope_record *record = user;
    record->group = NULL;
    fw__timer_silence(&record->hold);
    list_detach(&record->moving);
    record->news = FW_NO_NEWS;
    for (int kind = 0; kind < FW_CLOCK_KINDS; kind++) {
        fw__clock_remove(&record->clocks[kind]);
        record->clocks[kind].home->timers.promised -= cells_for(kind);
    }
    // Retire the record: a wrapped generation would revive old ids.
    if (record->generation == UINT32_MAX) return;
    record->generation++;
    record->next_free = record->table->first_free;
    record->table->first_free = record;
}

/// Returns NULL if there is no memory. The scope ends when its group is destroyed.
static fw_scope_record *add_scope(fw_scope_record *parent) {
    fw_scope_table *table = parent->table;
    if (!table->first_free && !add_free_record(table)) return NULL;
    for (int kind = 0; kind < FW_CLOCK_KINDS; kind++) {
        fw_timer_queue *queue = &parent->clocks[kind].timers;
        if (!fw__timers_reserve(queue, cells_for(kind), table->extension.runner)) return NULL;
    }
    fw_scope_record *record = table->first_free;
    record->group = fw_group_create(parent->group, record, group_destroyed);
    if (!record->group) return NULL;

    table->first_free = record->next_free;
    record->parent = parent;
    record->name = label_of(NULL);
    record->time_scale = 1;
    record->paused = false;
    record->latest_step = (fw_sum){0, 0};
    for (int kind = 0; kind < FW_CLOCK_KINDS; kind++) {
        hang_clock(record, kind, &parent->clocks[kind]);
    }
    return record;
}

fw_scope_record *fw__current_scope(fw_runner *runner) {
    return fw_group_scope(fw_group_current(runner));
}

fw_sum fw__current_time(fw_runner *runner, fw_clock_kind kind) {
    fw_scope_record *record = fw__current_scope(runner);
    return record ? fw__clock_now(&record->clocks[kind]) : fw_drive_reached(runner);
}

bool fw_countdown_offer(fw_countdown *countdown) {
    fw_scope_record *root = fw__scope_obtain(fw_runner_active(), FW_ROOT_SCOPE);
    if (root) root->table->clocks.offered = countdown;
    return root != NULL;
}

// The public calls

static fw_scope_record *record_of(fw_scope scope, const char *call) {
    fw_runner *runner = fw_runner_require(call);
    return runner ? fw__scope_obtain(runner, scope) : NULL;
}

static fw_group *group_of(fw_scope scope, const char *call) {
    fw_runner *runner = fw_runner_require(call);
    if (!runner) return NULL;
    if (scope.id == FW_ROOT_SCOPE.id) return fw_group_root(runner);
    const fw_scope_record *record = fw__scope_find(runner, scope);
    return record ? record->group : NULL;
}

static fw_scope scope_of(const fw_group *group) {
    const fw_scope_record *record = fw_group_scope(group);
    return record ? fw__scope_id(record) : FW_ROOT_SCOPE;
}

fw_scope fw_scope_create(fw_scope parent) {
    fw_scope_record *around = record_of(parent, __func__);
    const fw_scope_record *record = around ? add_scope(around) : NULL;
    return record ? fw__scope_id(record) : FW_NO_SCOPE;
}

fw_scope fw_scope_current(void) {
    fw_runner *runner = fw_runner_require(__func__);
    return runner ? scope_of(fw_group_current(runner)) : FW_NO_SCOPE;
}

fw_handle fw_scope_start(fw_scope scope, fw_task task) {
    fw_group *group = group_of(scope, __func__);
    return group ? fw_group_start(group, task) : FW_NO_HANDLE;
}

void fw_scope_stop(fw_scope scope) {
    fw_group *group = group_of(scope, __func__);
    if (group) fw_group_stop(group);
}

void fw_scope_destroy(fw_scope scope) {
    fw_group *group = group_of(scope, __func__);
    if (group) fw_group_destroy(group);
}

bool fw_scope_defer(fw_scope scope, void (*function)(void *argument), void *argument) {
    if (!require(function != NULL, __func__, "the function is NULL")) return false;
    fw_group *group = group_of(scope, __func__);
    return group && fw_group_defer(group, function, argument);
}

static bool set_paused(fw_scope scope, bool paused, const char *call) {
    fw_scope_record *record = record_of(scope, call);
    if (!record) return false;
    record->paused = paused;
    fw__scope_apply(record);
    return true;
}

bool fw_scope_pause(fw_scope scope) {
    return set_paused(scope, true, __func__);
}

bool fw_scope_resume(fw_scope scope) {
    return set_paused(scope, false, __func__);
}

bool fw_scope_pause_for(fw_scope scope, double seconds) {
    if (!isfinite(seconds)) {
        fw_misuse(__func__, "seconds is %g; it must be finite", seconds);
        return false;
    }
    fw_scope_record *record = record_of(scope, __func__);
    if (!record) return false;
    if (seconds > fw__scope_held_for(record)) {
        fw__scope_set_hold(record, seconds);
        fw__scope_apply(record);
    }
    return true;
}

static bool set_time_scale(fw_scope scope, double scale, const char *call) {
    if (!isfinite(scale)) {
        fw_misuse(call, "the scale must be finite, but is %g", scale);
        return false;
    }
    fw_scope_record *record = record_of(scope, call);
    if (!record) return false;
    record->time_scale = scale > 0 ? scale : 0;
    fw__scope_apply(record);
    if (scale < 0) {
        fw_warn_once(record->table->extension.runner, FW_WARNING_NEGATIVE_SCALE,
                     "a negative time scale counts as 0");
    }
    return true;
}

bool fw_scope_set_time_scale(fw_scope scope, double scale) {
    return set_time_scale(scope, scale, __func__);
}

bool fw_set_time_scale(double scale) {
    return set_time_scale(FW_ROOT_SCOPE, scale, __func__);
}

void fw_scope_set_name(fw_scope scope, const char *name) {
    fw_scope_record *record = record_of(scope, __func__);
    if (record) record->name = label_of(name);
}

static fw_scope_info describe(fw_scope_record *record) {
    fw_sum now = fw__clock_now(&record->clocks[FW_CLOCK_SCALED]);
    return (fw_scope_info){.parent = record->parent ? fw__scope_id(record->parent) : FW_NO_SCOPE,
                           .name = record->name.text,
                           .time = now.whole + now.fraction,
                           .delta_time = fw__scope_delta(record, FW_CLOCK_SCALED),
                           .time_scale = record->time_scale,
                           .paused = record->paused,
                           .paused_for = fw__scope_held_for(record)};
}

static fw_scope_info describe_untouched_root(const fw_runner *runner) {
    fw_sum now = fw_drive_reached(runner);
    return (fw_scope_info){.name = "",
                           .time = now.whole + now.fraction,
                           .delta_time = fw_runner_dt(runner),
                           .time_scale = 1};
}

bool fw_inspect_scope(const fw_runner *runner, fw_scope scope, fw_scope_info *info) {
    fw_scope_record *record = fw__scope_find(runner, scope);
    if (!record && scope.id != FW_ROOT_SCOPE.id) return false;
    if (info) *info = record ? describe(record) : describe_untouched_root(runner);
    return true;
}

fw_scope fw_inspect_scope_of(const fw_runner *runner, fw_handle handle) {
    fw_slot_info slot;
    return fw_inspect(runner, handle, &slot) && slot.group ? scope_of(slot.group) : FW_NO_SCOPE;
}
