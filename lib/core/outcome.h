/// Handing a coroutine's outcome to a receiver, and giving up a claim on one. Awaits and joins
/// (await.c) are built on this, and so are the `fw_watch_` calls that the combinators use.
///
/// Between collecting an outcome and resuming with it, a receiver may still be stopped: by a custom
/// frame's callback, by a report or by a hook. So collecting only fills a `handover`, and the
/// outcome counts as received when that is completed with the receiver still alive.
#ifndef FW_OUTCOME_H
#define FW_OUTCOME_H

#include "watch.h"

/// Gives up the claim, if the watch still has one. The frame may be gone afterwards.
void fw__watch_detach(fw_watch *watch);

/// Gives the caller a collectable outcome, and notes in `pending` what then depends on the caller's
/// resuming. The frame may be gone afterwards.
fw_status fw__collect(fw_frame *frame, void *out, size_t size, fw_error *error, handover *pending);

static inline bool handover_is_empty(const handover *pending) {
    return !pending->receipts && !pending->failed;
}

/// Empties a handover. `receiver` is about to resume with `status`, unless it has been stopped. It
/// is NULL for a receiver that is no coroutine, and so cannot be.
void fw__complete_handover(fw_runner *runner, handover *pending, fw_frame *receiver,
                           fw_status status);

/// Both of those, for a caller that gets the status as this returns.
fw_status fw__collect_now(fw_frame *frame, void *out, size_t size, fw_error *error);

/// As `fw_result_fits`.
bool fw__frame_result_fits(const fw_frame *frame, const void *out, size_t size, const char *call);

#endif
