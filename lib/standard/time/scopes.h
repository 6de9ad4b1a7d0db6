/// What a runner keeps of its scopes and its time. Each scope has a *record*: a group of the
/// core's, three clocks, and the tweens that run on them. The runner's *table* holds the records.
/// It is made when it is first needed, so a runner that never waits for time has none.
#ifndef FRAMEWISE_SCOPES_H
#define FRAMEWISE_SCOPES_H

#include "../../base/memory.h"
#include "../../base/text.h"
#include "timers.h"

#include <framewise/standard/scope.h>

#define FW_DEFAULT_FIXED_SECONDS 0.02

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

/// What has happened in a scope since a pass over the tweens last came to it.
typedef enum fw_scope_news {
    FW_NO_NEWS,
    FW_NEWS_OF_SOME, ///< There is a tween to write, here or in a scope inside it.
    FW_NEWS_OF_ALL,  ///< Its clocks have changed, and so have those of every scope inside it.
} fw_scope_news;

/// A record keeps its address and its index, and is reused once its scope is destroyed.
typedef struct fw_scope_record {
    // What a pass over the tweens reads comes first.
    list_node moving; ///< In one of its parent's lists of scopes, or linked to itself.
    /// The scopes directly inside it that may have tweens in them, without news and with.
    list_node written_scopes, unwritten_scopes;
    struct fw_scope_record *next_in_pass;
    const struct fw_scope_record *later; ///< For fetching ahead. Any record will do.
    fw_scope_table *table;
    fw_group *group; ///< NULL while the record is free.
    uint8_t news;    ///< An fw_scope_news.
    bool paused;
    fw_motions motions[FW_CLOCK_FRAMES];

    uint32_t index, generation;
    struct fw_scope_record *next_free;
    struct fw_scope_record *parent; ///< NULL for the root.
    fw_label name;
    double time_scale;
    /// Runs for as long as `fw_scope_pause_for` holds the scope. It wakes no coroutine. Room for it
    /// is reserved on the parent's clock when the scope is made.
    fw_timer hold;
    fw_sum latest_step; ///< The latest fixed step that any member has taken.

    fw_clock clocks[FW_CLOCK_KINDS];
} fw_scope_record;

struct fw_scope_table {
    fw_extension extension;
    fw_clock_tree clocks;
    fw_scope_record root;
    fw_array records; ///< Pointers to the other scopes' records. Index 1 comes first.
    size_t count;
    fw_scope_record *first_free;

    fw_array targets; ///< The buckets of a hash table of tweens, by the value that they move.
    size_t motion_count;
    list_node *next_motion; ///< In a pass: the tween that is to be written next.

    double fixed_seconds; ///< The step or, if the host runs the phase, its latest length.
    bool is_fixed_by_host;
    bool fixed_phase_awaited; ///< Somebody has waited for it, so who runs it cannot change.
    bool is_in_fixed_step;

    uint64_t frame_ended; ///< The latest update that is over, which tells an update from a flush.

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

// scope.c

/// The record of a scope, or NULL if it is stale. The root has none until it is first obtained.
fw_scope_record *fw__scope_find(const fw_runner *runner, fw_scope scope);

/// As `fw__scope_find`, but makes the table and the root's record if there is memory for them.
fw_scope_record *fw__scope_obtain(fw_runner *runner, fw_scope scope);

/// The record of the calling coroutine's scope. NULL for a root that has none, and so has never
/// been scaled or paused.
fw_scope_record *fw__current_scope(fw_runner *runner);

/// The same for the active runner, but makes the root's record. NULL if there is no memory for it.
static inline fw_scope_record *fw__obtain_current_scope(void) {
    fw_scope_record *record = fw_group_current_scope();
    return USUALLY(record) ? record : fw__scope_obtain(fw_runner_active(), FW_ROOT_SCOPE);
}

/// What a clock of the calling coroutine's scope shows. It needs no memory.
fw_sum fw__current_time(fw_runner *runner, fw_clock_kind kind);

// update.c

/// Holds the scope for that long on the clock around it. `fw__scope_apply` must follow.
void fw__scope_set_hold(fw_scope_record *record, double seconds);

/// Makes the scope's clocks and its group follow its scale and both kinds of pause.
void fw__scope_apply(fw_scope_record *record);

/// The delta time of a scope's scaled or unscaled clock.
double fw__scope_delta(fw_scope_record *record, fw_clock_kind kind);

/// As an update ends: rings the timers of a save that had rung before, if a pause has let go of
/// them too late for `fw__pass_time`. A flush leaves them, since the host may yet set a pause
/// again.
void fw__ring_late_timers(void *extension);

/// From a driver: takes the sources that `top` hangs from to the end of the frame that they have
/// begun. `after_turns(user)`, unless it is NULL, is called whenever coroutines have run, and may
/// bring that end forward.
void fw__pass_time(fw_scope_record *top, fw_sources *sources, fw_driver *after_turns, void *user);

#endif
