/// The invariant that nothing ends in silence: a coroutine ends as stopped only if a stop has
/// reached it, an owner or its scope, or if it has lost to a rival or to a timeout.
#ifndef FRAMEWISE_MODEL_STOPS_H
#define FRAMEWISE_MODEL_STOPS_H

#include "operands.h"

void forget_stops(void);

/// These bracket each action of `self`, which may be NOBODY.
void before_action(int self, request action);
void after_action(request action);

bool has_cause_to_stop(int self);

#endif
