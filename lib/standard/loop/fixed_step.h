/// Fixed steps. The wait for one is a timer, set for the next multiple of the step on the clock of
/// the waiter's scope. Its rank makes it ring before the other timers of that moment.
#ifndef FRAMEWISE_FIXED_STEP_H
#define FRAMEWISE_FIXED_STEP_H

#include "../time/scope_record.h"

/// Puts the calling coroutine, of that scope, in the wait for its next fixed step.
fw_step fw__fixed_step_arm(fw_scope_record *scope, const char *call);

/// Takes `fixed_seconds` from the options of a loop. Returns false after misuse, or if there is no
/// memory.
bool fw__fixed_step_configure(fw_runner *runner, double seconds, const char *call);

#endif
