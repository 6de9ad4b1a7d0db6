/// The trace recorder: what its files share. recorder.c opens and closes a trace.
///
/// A recording is a series of records: some events, then a "slots" event that closes them. Hooks
/// write what they see as it happens. No hook tells of a wake, a pause or a freed slot, so each
/// record ends with a sweep, which compares the slots with a note of what was last written.
#ifndef FRAMEWISE_TRACE_SHARED_H
#define FRAMEWISE_TRACE_SHARED_H

#include "../base/memory.h"
#include "json.h"

#include <framewise/detail/standard.h>
#include <framewise/trace.h>

/// A slot as a "slots" event gives it.
typedef struct fw_slot_row {
    uint32_t generation;
    uint32_t link; ///< One more than the next free slot or the awaited one; 0 for none.
    uint32_t state;
    uint32_t flags;
} fw_slot_row;

/// What is known of the coroutine in a slot.
typedef struct fw_coroutine_note {
    double spent;        ///< Seconds in its resumes.
    uint32_t generation; ///< Zero until a coroutine has been seen here.
    uint32_t digest;     ///< Of its latest sample, so that an equal one is not written again.
    uint32_t runs;       ///< Its resumes that no update's or phase's record has counted.
    uint32_t ran_in;     ///< The low bits of the frame of its latest resume.
    uint32_t sampled_in; ///< Likewise of its latest sample, plus one.
    bool announced;      ///< Its start is in the recording.
    bool ended;          ///< Its end is in the recording, or has been counted as dropped.
    bool focused;
    bool stack_warned;
    bool touched; ///< A hook has told of it since its slot was last swept.
} fw_coroutine_note;

typedef struct fw_slot_note {
    fw_slot_row row;
    fw_coroutine_note coroutine;
    bool changed;    ///< The sweep has found a new `row`, and has yet to write it.
    bool is_vacated; ///< A restore has taken its coroutine away, or the slot itself.
} fw_slot_note;

typedef struct fw_scope_note {
    fw_scope scope; ///< FW_NO_SCOPE if none is being followed at this index.
    uint32_t digest;
} fw_scope_note;

/// A skip in progress. Its scope may be gone by the end, so the name is copied.
typedef struct fw_skip_note {
    double began;
    char name[40];
} fw_skip_note;

/// The cycles that the latest search for deadlocks found.
typedef struct fw_deadlock_list {
    fw_array slots;  ///< Of uint32_t: the slot indices of each cycle, and then an end mark.
    uint32_t length; ///< How many of those are in use.
    bool is_current; ///< Nothing has run or changed since the search.
    bool is_written; ///< The recording has this list already.
} fw_deadlock_list;

/// Who was in a slot just before a restore.
typedef struct fw_tenant_note {
    fw_handle handle;
    uint32_t identity; ///< 0 if nobody was.
    uint32_t resumes;
    char name[136]; ///< Long enough to be cut as the whole name would be.
} fw_tenant_note;

typedef struct fw_restore_note {
    // As they were just before the latest restore.
    fw_array tenants; ///< Of fw_tenant_note, by slot index.
    uint32_t count;
    uint64_t frame;

    uint32_t most_slots;   ///< A recording never loses a slot, though a restore may take some away.
    uint64_t frames_ahead; ///< How far the recording's frame is ahead of the runner's.
} fw_restore_note;

/// What has happened since the latest record.
typedef struct fw_tally {
    uint32_t starts, resumes, warnings;
    uint32_t dropped; ///< Coroutines that came and went unlisted.
} fw_tally;

enum { FW_TRACE_TIMED_DEPTH = 16 };

struct fw_trace {
    fw_runner *runner; ///< NULL once it has been destroyed.
    fw_trace *next;    ///< Among the runner's traces.
    fw_allocator allocator;
    fw_trace_options options;
    uint32_t hooks, warning_hooks;
    /// If set, closes what `json` writes to, and fills `error` if any of that writing failed.
    void (*close_output)(void *user, fw_error *error);

    double origin; ///< The real time at which recording began. Other times count from it.
    double now;    ///< The latest reading of the clock.
    double update_began;
    bool updating;
    bool just_updated;  ///< The latest sweep came at the end of an update or of a phase.
    bool frame_is_open; ///< No record since the latest update's tells of anything after its frame.
    size_t depth;       ///< Resumes in progress: eager starts nest.
    double resume_began[FW_TRACE_TIMED_DEPTH];

    fw_array skips;       ///< Of fw_skip_note, outermost first.
    uint32_t skip_depth;  ///< How many of those are in progress.
    fw_array slots;       ///< Of fw_slot_note, by slot index.
    fw_array scopes;      ///< Of fw_scope_note, by scope index.
    uint32_t next_sample; ///< The slot at which the next update's sampling begins.
    fw_deadlock_list deadlocks;
    fw_restore_note restore;
    fw_tally tally;
    uint64_t record_end; ///< The length of the text up to the end of the latest record.
    uint64_t dropped_frames;
    bool begun;        ///< The first record has been written.
    bool flushing;     ///< Each record is handed over as it ends.
    bool limit_marked; ///< The text says that it has reached `max_bytes`.
    bool out_of_memory;
    fw_json json;
};

typedef enum fw_record_kind {
    FW_RECORD_UPDATE,  ///< An update has ended.
    FW_RECORD_PHASE,   ///< A phase has ended, which is a part of that update's frame.
    FW_RECORD_BETWEEN, ///< At any other moment. Nothing is written if nothing has changed.
    FW_RECORD_LAST,    ///< The runner is being destroyed, and its scopes may be gone already.
} fw_record_kind;

static inline bool fw__trace_recording(const fw_trace *trace) {
    return trace->runner && !trace->json.full && !trace->out_of_memory && !trace->json.failed;
}

/// The runner's frame, except that it never goes back.
static inline uint64_t fw__trace_frame(const fw_trace *trace) {
    return fw_runner_frame(trace->runner) + (FW_HAS_REWIND_ ? trace->restore.frames_ahead : 0);
}

/// The sum of every update's `dt`.
static inline double fw__trace_game_time(const fw_trace *trace) {
    fw_sum elapsed = fw_runner_elapsed(trace->runner);
    return elapsed.whole + elapsed.fraction;
}

/// The item at `index`, or NULL if there is no memory, which ends the recording.
static inline void *fw__trace_note(fw_trace *trace, fw_array *notes, size_t size, uint32_t index) {
    void *note = array_cover(notes, size, index, trace->allocator);
    if (!note) trace->out_of_memory = true;
    return note;
}

// coroutines.c

/// A hash of `number` and `text` that is never zero.
uint32_t fw__trace_digest(uint32_t number, const char *text);

void fw__trace_write_start(fw_trace *trace, const fw_slot_info *slot, fw_coroutine_note *coroutine);
void fw__trace_write_sample(fw_trace *trace, const fw_slot_info *slot,
                            fw_coroutine_note *coroutine);
void fw__trace_write_end(fw_trace *trace, const fw_slot_info *slot, fw_coroutine_note *coroutine);
void fw__trace_write_resume(fw_trace *trace, fw_handle handle, double began);
void fw__trace_write_warning(fw_trace *trace, fw_handle handle, const char *kind,
                             const char *message);

/// Warns, once, of a stack that is nearly full.
void fw__trace_check_stack(fw_trace *trace, const fw_slot_info *slot, fw_coroutine_note *coroutine);

// deadlocks.c

/// Searches if `is_time`, or if a known deadlock may have been broken. Writes a list that is new.
void fw__trace_sweep_deadlocks(fw_trace *trace, bool anything_changed, bool is_time);

// restores.c

void fw__trace_before_restore(fw_trace *trace);
void fw__trace_after_restore(fw_trace *trace);

// sweep.c

/// Closes a record in which each slot below `count` that `is_vacated` becomes free.
void fw__trace_record_vacated(fw_trace *trace, uint32_t count);

/// Sweeps, and closes a record.
void fw__trace_record(fw_trace *trace, fw_record_kind kind);

#endif
