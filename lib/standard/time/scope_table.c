#include "scope_table.h"

#include "targets.h"
#include "update.h"

/// How many cells a scope needs in the queue of the clock around each of its own.
static uint32_t cells_for(int kind) {
    return kind == FW_CLOCK_SCALED ? 2 : 1;
}

static void hang_clock(fw_scope_record *record, int kind, fw_clock *parent) {
    parent->timers.promised += cells_for(kind);
    fw__clock_init(&record->clocks[kind], parent);
}

/// Only once for each record: a tween that was stopped by its own writer outlasts its scope.
static void init_lists(fw_scope_record *record) {
    for (int kind = 0; kind < FW_CLOCK_FRAMES; kind++) {
        list_init(&record->motions[kind].written);
        list_init(&record->motions[kind].unwritten);
    }
    list_init(&record->moving_scopes);
    list_init(&record->moving);
}

static void pass_the_runners_time(void *service) {
    fw_scope_table *table = service;
    fw__pass_time(&table->root, &table->clocks.main, NULL, NULL);
}

static void init_table(void *service) {
    fw_scope_table *table = service;
    fw_runner *runner = table->service.runner;
    fw__clock_tree_init(&table->clocks, runner);
    fw__targets_init(&table->targets);
    table->fixed_seconds = FW_DEFAULT_FIXED_SECONDS;

    fw_sources *sources = &table->clocks.main;
    fw_scope_record *root = &table->root;
    *root = (fw_scope_record){
        .table = table, .generation = 1, .group = fw_group_root(runner), .time_scale = 1};
    init_lists(root);
    hang_clock(root, FW_CLOCK_SCALED, &sources->seconds.clock);
    hang_clock(root, FW_CLOCK_UNSCALED, &sources->seconds.clock);
    hang_clock(root, FW_CLOCK_FRAMES, &sources->frames.clock);
    fw_runner_drive_before_due(runner, pass_the_runners_time, table);
}

static void free_timers(fw_scope_record *record) {
    for (int kind = 0; kind < FW_CLOCK_KINDS; kind++) {
        fw__timers_free(&record->clocks[kind].timers, record->table->service.runner);
    }
}

static void release_table(void *service) {
    fw_scope_table *table = service;
    fw_allocator allocator = fw_runner_allocator(table->service.runner);
    fw__targets_free(&table->targets, allocator);
    free_timers(&table->root);
    for (size_t i = 0; i < table->count; i++) {
        free_timers(table->records[i]);
        fw__give_back(allocator, table->records[i], sizeof(fw_scope_record));
    }
    fw__give_back(allocator, (void *)table->records, table->capacity * sizeof(fw_scope_record *));
}

static const fw_service_type scope_table_type = {
    .size = sizeof(fw_scope_table),
    .init = init_table,
    .release = release_table,
};

fw_scope_table *fw__scope_table(fw_runner *runner) {
    return fw__service_obtain(runner, &scope_table_type);
}

fw_scope_record *fw__scope_find(const fw_runner *runner, fw_scope scope) {
    fw_scope_table *table = fw_runner_extension(runner, &scope_table_type);
    uint32_t index = scope.id & UINT32_MAX;
    if (!table || index > table->count) return NULL;
    fw_scope_record *record = index == 0 ? &table->root : table->records[index - 1];
    return record->group && fw__scope_id(record).id == scope.id ? record : NULL;
}

fw_scope_record *fw__scope_obtain(fw_runner *runner, fw_scope scope) {
    if (scope.id != FW_ROOT_SCOPE.id) return fw__scope_find(runner, scope);
    fw_scope_table *table = fw__scope_table(runner);
    return table ? &table->root : NULL;
}

static bool grow(fw_scope_table *table, fw_allocator allocator) {
    size_t capacity = table->capacity ? table->capacity * 2 : 16;
    fw_scope_record **records =
        (fw_scope_record **)fw__zeroed(allocator, capacity * sizeof(fw_scope_record *));
    if (!records) return false;
    for (size_t i = 0; i < table->count; i++) records[i] = table->records[i];
    fw__give_back(allocator, (void *)table->records, table->capacity * sizeof(fw_scope_record *));
    table->records = records;
    table->capacity = capacity;
    return true;
}

static bool add_free_record(fw_scope_table *table) {
    fw_allocator allocator = fw_runner_allocator(table->service.runner);
    if (table->count == UINT32_MAX) return false;
    if (table->count == table->capacity && !grow(table, allocator)) return false;
    fw_scope_record *record = fw__zeroed(allocator, sizeof *record);
    if (!record) return false;
    table->records[table->count++] = record;
    record->table = table;
    record->index = (uint32_t)table->count;
    record->generation = 1;
    init_lists(record);
    table->first_free = record;
    return true;
}

static void group_destroyed(void *user) {
    fw_scope_record *record = user;
    record->group = NULL;
    fw__timer_silence(&record->hold);
    list_remove(&record->moving);
    list_init(&record->moving);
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

fw_scope_record *fw__scope_add(fw_scope_record *parent) {
    fw_scope_table *table = parent->table;
    if (!table->first_free && !add_free_record(table)) return NULL;
    for (int kind = 0; kind < FW_CLOCK_KINDS; kind++) {
        fw_timer_queue *queue = &parent->clocks[kind].timers;
        if (!fw__timers_reserve(queue, cells_for(kind), table->service.runner)) return NULL;
    }
    fw_scope_record *record = table->first_free;
    record->group = fw_group_create(parent->group, record, group_destroyed);
    if (!record->group) return NULL;

    table->first_free = record->next_free;
    record->parent = parent;
    record->name = fw__label_of(NULL);
    record->time_scale = 1;
    record->paused = false;
    record->latest_step = (fw_sum){0, 0};
    for (int kind = 0; kind < FW_CLOCK_KINDS; kind++) {
        hang_clock(record, kind, &parent->clocks[kind]);
    }
    return record;
}

fw_scope_record *fw__scope_around(const fw_group *group) {
    return fw_group_find(group, group_destroyed);
}

fw_scope_record *fw__current_scope(fw_runner *runner) {
    fw_scope_record *record = fw__scope_around(fw_group_current(runner));
    return record ? record : fw__scope_find(runner, FW_ROOT_SCOPE);
}

fw_scope_record *fw__obtain_current_scope(fw_runner *runner) {
    fw_scope_record *record = fw__scope_around(fw_group_current(runner));
    return record ? record : fw__scope_obtain(runner, FW_ROOT_SCOPE);
}

fw_sum fw__current_time(fw_runner *runner, fw_clock_kind kind) {
    fw_scope_record *record = fw__current_scope(runner);
    return record ? fw__clock_now(&record->clocks[kind]) : fw_drive_reached(runner);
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
