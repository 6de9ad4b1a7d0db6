/// A runner's table of scopes, which turns ids into records. It is made when it is first needed, so
/// a runner that never waits for time has none.
#ifndef FRAMEWISE_SCOPE_TABLE_H
#define FRAMEWISE_SCOPE_TABLE_H

#include "scope_record.h"

#define FW_DEFAULT_FIXED_SECONDS 0.02

/// The runner's table, made now if need be. NULL if there is no memory.
fw_scope_table *fw__scope_table(fw_runner *runner);

/// The record of a scope, or NULL if it is stale. The root has none until it is first obtained.
fw_scope_record *fw__scope_find(const fw_runner *runner, fw_scope scope);

/// As `fw__scope_find`, but gives the root its record if there is memory for that.
fw_scope_record *fw__scope_obtain(fw_runner *runner, fw_scope scope);

/// The record of the scope that a group's members are in, or NULL for the root.
fw_scope_record *fw__scope_around(const fw_group *group);

/// Makes a scope, or returns NULL if there is no memory. Destroying its group ends it.
fw_scope_record *fw__scope_add(fw_scope_record *parent);

/// The record of the calling coroutine's scope. NULL for a root that has none, and so has never
/// been scaled or paused.
fw_scope_record *fw__current_scope(fw_runner *runner);

/// The same, but gives the root its record. NULL if there is no memory for that.
fw_scope_record *fw__obtain_current_scope(fw_runner *runner);

/// A clock of the calling coroutine's scope, or NULL if there is no memory.
static inline fw_clock *fw__current_clock(fw_runner *runner, fw_clock_kind kind) {
    fw_scope_record *record = fw__obtain_current_scope(runner);
    return record ? &record->clocks[kind] : NULL;
}

/// What a clock of the calling coroutine's scope shows. It needs no memory.
fw_sum fw__current_time(fw_runner *runner, fw_clock_kind kind);

/// The delta time of a scope's scaled or unscaled clock.
double fw__scope_delta(fw_scope_record *record, fw_clock_kind kind);

#endif
