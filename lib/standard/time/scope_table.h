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

typedef struct fw_reading {
    fw_sum now;
    double delta;
} fw_reading;

/// What the scaled or unscaled clock of the calling coroutine's scope shows. It needs no memory.
fw_reading fw__current_reading(fw_runner *runner, fw_clock_kind kind);

#endif
