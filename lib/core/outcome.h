/// Handing a coroutine's outcome to a receiver, and giving up a claim on one. Awaits and joins
/// (await.c) are built on this, and so are the `fw_watch_` calls that the combinators use.
#ifndef FW_OUTCOME_H
#define FW_OUTCOME_H

#include "watch.h"

/// Gives up the claim, if the watch still has one. The frame may be gone afterwards.
void fw__watch_detach(fw_watch *watch);

/// Hands a collectable outcome to one receiver. The frame may be gone afterwards.
fw_status fw__collect(fw_frame *frame, void *out, size_t size, fw_error *error);

/// As `fw_result_fits`.
bool fw__frame_result_fits(const fw_frame *frame, const void *out, size_t size, const char *call);

#endif
