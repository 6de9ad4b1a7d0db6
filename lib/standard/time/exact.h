/// Exact time. Ordinarily the clocks jump to the end of an update as it begins, and every timer
/// that is due wakes then. Here a driver moves them from one deadline to the next instead, and at
/// each runs all that it wakes, before the core goes on to those that wait for a frame.
#ifndef FRAMEWISE_EXACT_H
#define FRAMEWISE_EXACT_H

#include "scope_table.h"

/// From a driver: takes the sources to the end of the frame that they have begun, in either kind of
/// time, and wakes what is due there.
void fw__pass_time(fw_scope_table *table, fw_sources *sources);

#endif
