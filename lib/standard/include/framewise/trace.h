/// Records what a runner does as Chrome trace-event JSON, for Perfetto and for the inspector.
/// A runner with no trace open pays nothing for this.
#ifndef FRAMEWISE_TRACE_H
#define FRAMEWISE_TRACE_H

#include <framewise/core.h>

FW_BEGIN_API_

/// A recording in progress. It holds a 16 KiB buffer and a few words for each slot and scope,
/// however long it runs. A runner may have several.
typedef struct fw_trace fw_trace;

/// What a recording accepts. A field left at zero takes the default in its comment.
typedef struct fw_trace_options {
    /// The most that is written. Updates that do not fit are only counted, as dropped: 100 MiB.
    uint64_t max_bytes;
    /// How many resumes are listed, and how many coroutines' waits are sampled, per update: 128.
    /// Of the coroutines that start and end within one update, eight times as many are listed.
    uint32_t detail;
    /// A resume that takes longer than this is a warning: 1/60.
    double frame_seconds;
} fw_trace_options;

/// Starts recording to a new file, beginning with the coroutines that exist already. `options` and
/// `error` may be NULL. Returns NULL, and fills `error`, if it cannot.
fw_trace *fw_trace_open(fw_runner *runner, const char *path, const fw_trace_options *options,
                        fw_error *error);

/// As `fw_trace_open`, but hands the text to `write`, which returns whether it took it and must
/// not change the runner. Returns NULL if there is no memory.
fw_trace *fw_trace_stream(fw_runner *runner,
                          bool (*write)(void *user, const char *text, size_t size), void *user,
                          const fw_trace_options *options);

/// Sets whether each update is written out as it ends, so that the recording survives a crash and
/// can be followed. It is on at first, and costs one write for each update. NULL is ignored.
void fw_trace_set_flushing(fw_trace *trace, bool flushing);

/// Records what has changed since the latest update, and writes out the buffer. Gives FW_OK,
/// FW_CLOSED once the runner is destroyed, or FW_FAILED once a write or an allocation has failed.
fw_status fw_trace_flush(fw_trace *trace);

/// Sets whether a coroutine's wait is sampled in every update, however many others there are.
void fw_trace_focus(fw_trace *trace, fw_handle handle, bool focused);

/// Completes the recording and frees the trace, before or after its runner is destroyed. Gives
/// FW_FAILED, and fills `error`, if any of it could not be written. NULL is ignored.
fw_status fw_trace_close(fw_trace *trace, fw_error *error);

FW_END_API_

#endif
