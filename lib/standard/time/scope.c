/// The public calls on scopes. Each finds the scope's record in scope_table.c, and passes the call
/// on to its group, to its clocks or to both.
#include "../support/arm.h"
#include "scope_table.h"

#include <framewise/standard/time.h>

#include <math.h>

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
    const fw_scope_record *record = fw__scope_around(group);
    return record ? fw__scope_id(record) : FW_ROOT_SCOPE;
}

fw_scope fw_scope_create(fw_scope parent) {
    fw_scope_record *around = record_of(parent, __func__);
    const fw_scope_record *record = around ? fw__scope_add(around) : NULL;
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
        fw_warn_once(record->table->service.runner, FW_WARNING_NEGATIVE_SCALE,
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
    if (record) record->name = fw__label_of(name);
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
