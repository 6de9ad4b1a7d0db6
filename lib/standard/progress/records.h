/// What a progress holds: a tree with one record for each part that has been reached, and a hash
/// table that finds a record by its parent and its name. It knows nothing of runners.
///
/// Coroutines hold references to records. A record that is dropped while it has any leaves the
/// tree, and becomes the top of a tree of its own, which no save sees. So a script can run on after
/// its part has been forgotten, or its whole progress destroyed.
#ifndef FRAMEWISE_RECORDS_H
#define FRAMEWISE_RECORDS_H

#include "../../base/list.h"
#include "../../base/memory.h"

#include <framewise/detail/progress.h>
#include <framewise/detail/standard.h>

struct fw_part {
    fw_progress *progress;
    fw_part *parent;    ///< NULL at the top of a tree.
    list_node children; ///< Oldest first.
    list_node sibling;
    fw_part *next_in_bucket;
    uint32_t hash;
    uint8_t depth; ///< 0 for the root.
    size_t references;

    // What is saved
    uint8_t state; ///< An fw_part_state.
    uint8_t result_kind;
    fw_countdown countdown;
    unsigned char *bytes; ///< Of the result, or of a tween's start value.
    size_t size;

    /// Names the run of its parent that reached it last. 0 if that was stopped before its outcome.
    uint64_t reached_in;
    // While a coroutine is running it
    bool is_running, is_once;
    bool is_only_a_wait; ///< A delay or a tween: its end has no work to do, and no result.
    void (*on_return)(void *user, fw_handle child);
    void *user;

    size_t name_size;
    char name[];
};

struct fw_progress {
    fw_allocator allocator;
    const void *home; ///< What `fw_state_home` gave as it was made.
    /// The parent of the outermost parts. The program's own reference to the progress is to this.
    fw_part *root;
    fw_array buckets;
    size_t count;    ///< Of records, in any tree. The progress is freed with the last one.
    size_t weight;   ///< What they count towards FW_PROGRESS_MAX_SIZE.
    uint64_t runs;   ///< The source of the numbers that name runs.
    double next_age; ///< Above the age of every countdown.
};

/// More than any record takes in a save, besides its name and its bytes.
enum { FW_RECORD_WEIGHT = 48 };

static inline bool fw__record_is_finished(const fw_part *record) {
    return record->state >= FW_PART_FINISHED;
}

/// Whether the progress may grow by a record with that name and that many bytes.
static inline bool fw__record_fits(const fw_progress *progress, size_t name_size, size_t size) {
    size_t room = FW_PROGRESS_MAX_SIZE - progress->weight;
    return name_size <= room && size <= room && FW_RECORD_WEIGHT + name_size + size <= room;
}

fw_part *fw__record_find(const fw_part *parent, fw_part_name name);

/// Adds an open record with `size` zeroed bytes, or returns NULL if there is no memory.
fw_part *fw__record_add(fw_part *parent, fw_part_name name, size_t size);

/// Gives the record `size` zeroed bytes in place of its own. With no memory, it changes nothing
/// and returns false.
bool fw__record_replace_bytes(fw_part *record, size_t size);

/// Takes a record out of its tree, with all that is inside it.
void fw__record_drop(fw_part *record);
void fw__record_drop_children(fw_part *record);

/// Gives up a reference.
void fw__record_release(fw_part *record);

/// The record after this one in a walk over all that is saved, parents first; or NULL.
const fw_part *fw__record_next(const fw_part *record);

#endif
