#include "scope_table.h"

static void init_table(void *service) {
    fw_scope_table *table = service;
    fw_runner *runner = table->service.runner;
    fw__clock_tree_init(&table->clocks, runner);
    fw_sources *sources = &table->clocks.main;
    list_init(&table->to_poll);

    fw_scope_record *root = &table->root;
    *root = (fw_scope_record){
        .table = table, .generation = 1, .group = fw_group_root(runner), .time_scale = 1};
    fw__clock_init(&root->clocks[FW_CLOCK_SCALED], &sources->seconds);
    fw__clock_init(&root->clocks[FW_CLOCK_UNSCALED], &sources->seconds);
    fw__clock_init(&root->clocks[FW_CLOCK_FRAMES], &sources->frames);
}

static void wake_due_timers(void *service, double dt) {
    (void)dt;
    fw_scope_table *table = service;
    if (!table->clocks.is_exact) fw__sources_wake_due(&table->clocks.main);
}

static void free_timers(fw_scope_record *record) {
    for (int kind = 0; kind < FW_CLOCK_KINDS; kind++) {
        fw__timers_free(&record->clocks[kind].timers, record->table->service.runner);
    }
}

static void release_table(void *service) {
    fw_scope_table *table = service;
    fw_allocator allocator = fw_runner_allocator(table->service.runner);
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
    .before_update = wake_due_timers,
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
    table->first_free = record;
    return true;
}

static void group_destroyed(void *user) {
    fw_scope_record *record = user;
    record->group = NULL;
    for (int kind = 0; kind < FW_CLOCK_KINDS; kind++) fw__clock_remove(&record->clocks[kind]);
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
        if (!fw__clock_reserve(&parent->clocks[kind])) return NULL;
    }
    fw_scope_record *record = table->first_free;
    record->group = fw_group_create(parent->group, record, group_destroyed);
    if (!record->group) return NULL;

    table->first_free = record->next_free;
    record->parent = fw__scope_id(parent);
    record->name = fw__label_of(NULL);
    record->time_scale = 1;
    record->paused = false;
    for (int kind = 0; kind < FW_CLOCK_KINDS; kind++) {
        fw__clock_init(&record->clocks[kind], &parent->clocks[kind]);
    }
    return record;
}

fw_scope_record *fw__scope_around(const fw_group *group) {
    return fw_group_find(group, group_destroyed);
}

fw_clock *fw__current_clock(fw_runner *runner, fw_clock_kind kind) {
    fw_scope_record *record = fw__scope_around(fw_group_current(runner));
    if (!record) record = fw__scope_obtain(runner, FW_ROOT_SCOPE);
    return record ? &record->clocks[kind] : NULL;
}

fw_scope_record *fw__current_scope(fw_runner *runner) {
    fw_scope_record *record = fw__scope_around(fw_group_current(runner));
    return record ? record : fw__scope_find(runner, FW_ROOT_SCOPE);
}

fw_sum fw__current_time(fw_runner *runner, fw_clock_kind kind) {
    fw_scope_record *record = fw__current_scope(runner);
    return record ? fw__clock_read(&record->clocks[kind])->now : fw_runner_elapsed(runner);
}

double fw__scope_delta(fw_scope_record *record, fw_clock_kind kind) {
    const fw_scope_table *table = record->table;
    fw_clock *clock = &record->clocks[kind];
    bool is_in_phase = table->has_phase_dt && !table->is_skipping;
    return is_in_phase ? table->phase_dt * fw__clock_pace(clock) : fw__clock_delta(clock);
}
