/// What a runner keeps of its scopes and its time. Each scope is a group of the core's, three
/// clocks, and the tweens that run on them. scope_table.h turns ids into these records.
#ifndef FRAMEWISE_SCOPE_RECORD_H
#define FRAMEWISE_SCOPE_RECORD_H

#include "../support/service.h"
#include "../support/words.h"
#include "timers.h"

#include <framewise/standard/scope.h>

typedef enum fw_clock_kind {
    FW_CLOCK_SCALED,
    FW_CLOCK_UNSCALED,
    FW_CLOCK_FRAMES,
    FW_CLOCK_KINDS,
} fw_clock_kind;

typedef struct fw_scope_table fw_scope_table;

/// The running tweens of one clock of seconds: see motion.h.
typedef struct fw_motions {
    list_node written, unwritten;
    /// The frame in which the written ones were last written, and for what reading of the clock.
    uint64_t written_in;
    fw_sum written_for;
    double ahead; ///< In a pass: how far the rest of the frame will move the clock.
} fw_motions;

/// A record keeps its address and its index, and is reused once its scope is destroyed.
typedef struct fw_scope_record {
    fw_scope_table *table;
    uint32_t index, generation;
    struct fw_scope_record *next_free;

    fw_group *group;                ///< NULL while the record is free.
    struct fw_scope_record *parent; ///< NULL for the root.
    fw_label name;
    bool paused;
    double time_scale;
    /// It runs for as long as `fw_scope_pause_for` holds the scope. It has no wait, and has been
    /// promised a cell beside the proxy of the scaled clock.
    fw_timer hold;
    fw_sum latest_step; ///< The latest fixed step that any member has taken.

    fw_motions motions[FW_CLOCK_FRAMES];
    list_node moving_scopes; ///< The scopes directly inside it that may have tweens in them.
    list_node moving;        ///< In its parent's list of those, or linked to itself.
    struct fw_scope_record *next_in_pass;

    fw_clock clocks[FW_CLOCK_KINDS];
} fw_scope_record;

enum { FW_INLINE_TARGETS = 8 };

/// A hash table of the values that tweens are moving: see targets.h.
typedef struct fw_targets {
    struct fw_target **buckets;
    size_t count, capacity;
    struct fw_target *inline_buckets[FW_INLINE_TARGETS];
} fw_targets;

struct fw_scope_table {
    fw_service service;
    fw_clock_tree clocks;
    fw_scope_record root;
    fw_scope_record **records; ///< Of the other scopes: the one with index 1 comes first.
    size_t count, capacity;
    fw_scope_record *first_free;

    fw_targets targets;
    size_t motion_count;
    list_node *next_motion; ///< In a pass: the tween that is to be written next.
    bool motions_changed;   ///< A tween has begun, or a clock has changed, since the latest pass.

    double fixed_seconds; ///< The step or, if the host runs the phase, its latest length.
    bool is_fixed_by_host;
    bool fixed_phase_awaited; ///< Somebody has waited for it, so who runs it cannot change.
    bool is_in_fixed_step;

    bool is_skipping;
    bool has_phase_dt; ///< `fw_run_phase_for` is running, with `phase_dt`.
    double phase_dt;
};

static inline fw_scope fw__scope_id(const fw_scope_record *record) {
    return (fw_scope){(uint64_t)record->generation << 32 | record->index};
}

static inline bool fw__scope_is_held(const fw_scope_record *record) {
    return record->hold.state == FW_TIMER_QUEUED || record->hold.state == FW_TIMER_DUE;
}

/// Whether the scope itself is paused, in either way.
static inline bool fw__scope_stands_still(const fw_scope_record *record) {
    return record->paused || fw__scope_is_held(record);
}

/// How long `fw_scope_pause_for` will go on holding the scope, or 0.
static inline double fw__scope_held_for(const fw_scope_record *record) {
    double left = fw__scope_is_held(record) ? fw__timer_remaining(&record->hold) : 0;
    return left > 0 ? left : 0;
}

/// Holds the scope for that long on the clock around it. `fw__scope_apply` must follow.
void fw__scope_set_hold(fw_scope_record *record, double seconds);

/// Makes the scope's clocks and its group follow its scale, its pause and its hold.
void fw__scope_apply(fw_scope_record *record);

/// Makes sure that the next pass over the tweens comes to this scope.
void fw__scope_note_motion(fw_scope_record *record);

#endif
