/// A runner's scopes. Each is a group of the core's, three clocks, and a place in a table that
/// turns ids into records.
#ifndef FRAMEWISE_SCOPE_TABLE_H
#define FRAMEWISE_SCOPE_TABLE_H

#include "../support/service.h"
#include "../support/words.h"
#include "clock.h"

#include <framewise/standard/scope.h>

typedef enum fw_clock_kind {
    FW_CLOCK_SCALED,
    FW_CLOCK_UNSCALED,
    FW_CLOCK_FRAMES,
    FW_CLOCK_KINDS,
} fw_clock_kind;

typedef struct fw_scope_table fw_scope_table;

/// A record keeps its address and its index, and is reused once its scope is destroyed.
typedef struct fw_scope_record {
    fw_scope_table *table;
    uint32_t index, generation;
    struct fw_scope_record *next_free;

    fw_group *group; ///< NULL while the record is free.
    fw_scope parent;
    fw_label name;
    double time_scale;
    bool paused;
    fw_clock clocks[FW_CLOCK_KINDS];
} fw_scope_record;

/// Where an update, or a skip's frame, stands in exact time.
typedef enum fw_stage {
    FW_STAGE_FRAME = 0, ///< At its end, or between updates.
    FW_STAGE_OPENING,   ///< At its beginning.
    FW_STAGE_DEADLINE,
} fw_stage;

struct fw_scope_table {
    fw_service service;
    fw_clock_tree clocks;
    fw_scope_record root;
    fw_scope_record **records; ///< Of the other scopes: the one with index 1 comes first.
    size_t count, capacity;
    fw_scope_record *first_free;

    fw_stage stage;
    list_node to_poll; ///< Of `fw_poll_request`.
    bool is_skipping;
    bool has_phase_dt; ///< `fw_run_phase_for` is running, with `phase_dt`.
    double phase_dt;
};

/// A polled wait that began before the end of a frame of exact time, and is to be polled at that
/// end.
typedef struct fw_poll_request {
    list_node node;        ///< First, so that a node is its request.
    const fw_timer *timer; ///< The wait's own.
} fw_poll_request;

/// The runner's table, made now if need be. NULL if there is no memory.
fw_scope_table *fw__scope_table(fw_runner *runner);

static inline fw_scope_table *fw__table_of(const fw_clock *clock) {
    return CONTAINER_OF(clock->tree, fw_scope_table, clocks);
}

static inline fw_scope fw__scope_id(const fw_scope_record *record) {
    return (fw_scope){(uint64_t)record->generation << 32 | record->index};
}

/// The record of a scope, or NULL if it is stale. The root has none until it is first obtained.
fw_scope_record *fw__scope_find(const fw_runner *runner, fw_scope scope);

/// As `fw__scope_find`, but gives the root its record if there is memory for that.
fw_scope_record *fw__scope_obtain(fw_runner *runner, fw_scope scope);

/// The record of the scope that a group's members are in, or NULL for the root.
fw_scope_record *fw__scope_around(const fw_group *group);

/// Makes a scope, or returns NULL if there is no memory. Destroying its group ends it.
fw_scope_record *fw__scope_add(fw_scope_record *parent);

/// A clock of the calling coroutine's scope, or NULL if there is no memory.
fw_clock *fw__current_clock(fw_runner *runner, fw_clock_kind kind);

/// The record of the calling coroutine's scope. NULL for a root that has none, and so has never
/// been scaled or paused.
fw_scope_record *fw__current_scope(fw_runner *runner);

/// What a clock of the calling coroutine's scope shows. It needs no memory.
fw_sum fw__current_time(fw_runner *runner, fw_clock_kind kind);

/// The delta time of a scope's scaled or unscaled clock.
double fw__scope_delta(fw_scope_record *record, fw_clock_kind kind);

#endif
