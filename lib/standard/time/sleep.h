/// Sleeping: a wait that is only a timer, on one of the clocks of the caller's scope.
#ifndef FRAMEWISE_SLEEP_H
#define FRAMEWISE_SLEEP_H

#include "scope_record.h"

/// Is called when a sleep's time is up, just before its coroutine goes on.
typedef void fw_sleep_ending(const fw_frame *sleeper);

/// Puts the calling coroutine to sleep for a positive `span`. `ending` may be NULL.
fw_step fw__sleep_arm(fw_sleep_ending *ending, fw_clock_kind kind, double span, const char *call);

/// The same for seconds that a user has given, which may be 0, negative or NaN.
fw_step fw__sleep_seconds(fw_sleep_ending *ending, fw_clock_kind kind, double seconds,
                          const char *call);

#endif
