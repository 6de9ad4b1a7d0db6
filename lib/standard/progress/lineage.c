#include "lineage.h"

#include "../support/arm.h"

typedef struct lineage_table {
    fw_extension extension;
    fw_array by_slot; ///< Of fw_lineage.
    size_t count;     ///< Of those that have a record.
    bool is_incomplete;
} lineage_table;

/// This is apart from the table because a restore takes that back, and leaves hooks attached.
typedef struct lineage_hooks {
    fw_extension extension;
    uint32_t id; ///< 0 if they are not attached.
} lineage_hooks;

static void free_lineages(void *extension) {
    lineage_table *table = extension;
    array_free(&table->by_slot, sizeof(fw_lineage), fw_runner_allocator(table->extension.runner));
}

static const fw_extension_type lineage_table_type = {.size = sizeof(lineage_table),
                                                     .at[FW_AT_DESTRUCTION] = free_lineages};
static const fw_extension_type lineage_hooks_type = {.size = sizeof(lineage_hooks),
                                                     .is_hosts = true};

static lineage_table *lineages_of(const fw_runner *runner) {
    return fw_extension_find(runner, &lineage_table_type);
}

static fw_lineage *find_lineage(const lineage_table *table, fw_handle handle) {
    if (!table || fw_handle_index(handle) >= table->by_slot.count) return NULL;
    fw_lineage *found = (fw_lineage *)table->by_slot.items + fw_handle_index(handle);
    return found->record && found->handle.id == handle.id ? found : NULL;
}

/// Gives a coroutine an entry, whose record the caller must set. NULL if there is no memory.
static fw_lineage *add_lineage(lineage_table *table, fw_handle handle) {
    fw_lineage *added = array_cover(&table->by_slot, sizeof *added, fw_handle_index(handle),
                                    fw_runner_allocator(table->extension.runner));
    table->is_incomplete |= !added;
    if (!added) return NULL;
    *added = (fw_lineage){.handle = handle};
    table->count++;
    return added;
}

static void inherit_lineage(void *hooks, fw_handle handle, fw_handle starter) {
    lineage_table *table = lineages_of(((lineage_hooks *)hooks)->extension.runner);
    const fw_lineage *found = find_lineage(table, starter);
    // An earlier hook may have attached a progress to it already.
    if (!found || find_lineage(table, handle)) return;
    fw_lineage inherited = *found;
    fw_lineage *added = add_lineage(table, handle);
    if (!added) return;
    // Field by field, since padding from the stack would differ between the plays of a sync check.
    added->record = inherited.record;
    added->run = inherited.run;
    added->starter = starter;
    added->record->references++;
}

static void end_lineage(void *user, fw_handle handle, fw_status status) {
    lineage_hooks *hooks = user;
    fw_runner *runner = hooks->extension.runner;
    lineage_table *table = lineages_of(runner);
    const fw_lineage *found = find_lineage(table, handle);
    if (!found) return;
    const fw_lineage *starter = status == FW_OK ? find_lineage(table, found->starter) : NULL;
    if (starter && starter->runs_part && starter->record->on_return) {
        starter->record->on_return(starter->record->user, handle);
    }
    fw_lineage *ended = find_lineage(table, handle);
    if (ended->runs_part) ended->record->is_running = false;
    if (ended->runs_part && status == FW_STOPPED) ended->record->reached_in = 0;
    fw__record_release(ended->record);
    ended->record = NULL;
    if (--table->count > 0 || fw_runner_is_rewindable(runner)) return;
    fw_runner_remove_hooks(runner, hooks->id);
    hooks->id = 0;
}

fw_lineage *fw__own_lineage(void) {
    return find_lineage(lineages_of(fw_runner_active()), fw_self());
}

bool fw__lineage_is_incomplete(void) {
    const lineage_table *table = lineages_of(fw_runner_active());
    return table && table->is_incomplete;
}

void fw__begin_run(fw_lineage *lineage, fw_part *record) {
    record->references++;
    if (lineage->record) fw__record_release(lineage->record);
    lineage->record = record;
    lineage->run = ++record->progress->runs;
}

/// The coroutine's entry, with the hooks that keep it. NULL if there is no memory.
static fw_lineage *obtain_lineage(fw_runner *runner, fw_handle handle) {
    static const fw_hooks calls = {.started = inherit_lineage, .finished = end_lineage};
    lineage_table *table = fw_extension_obtain(runner, &lineage_table_type);
    if (!table) return NULL;
    lineage_hooks *hooks = fw_extension_obtain(runner, &lineage_hooks_type);
    if (hooks && !hooks->id) hooks->id = fw_runner_add_hooks(runner, &calls, hooks);
    if (!hooks || !hooks->id) {
        table->is_incomplete = true;
        return NULL;
    }
    fw_lineage *found = find_lineage(table, handle);
    return found ? found : add_lineage(table, handle);
}

bool fw_progress_attach(fw_progress *progress, fw_handle script) {
    fw_runner *runner = fw_runner_require(__func__);
    if (!runner || !require(progress != NULL, __func__, "the progress is NULL") ||
        !require(progress->home == fw_state_home(), __func__,
                 "a shared progress cannot go back with a rewindable runner; make or load it while "
                 "the script's own runner is active")) {
        return false;
    }
    fw_lineage *lineage = fw_is_running(script) ? obtain_lineage(runner, script) : NULL;
    if (!lineage || !require(!lineage->runs_part, __func__, "that is a part which has begun")) {
        return false;
    }
    fw__begin_run(lineage, progress->root);
    return true;
}
