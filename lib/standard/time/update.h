/// The part of an update, or of a skip's frame, in which time passes. The core has run what the
/// host started, and goes on afterwards to those that wait for a frame. In between:
///
/// 1. Every tween writes its value for the end of the frame.
/// 2. The clocks move from one deadline to the next, and at each all that it wakes is run.
/// 3. The clocks move to the end. Tweens that are new, or whose clocks have changed, catch up, and
///    the timers that count frames ring.
#ifndef FRAMEWISE_UPDATE_H
#define FRAMEWISE_UPDATE_H

#include "scope_record.h"

/// From a driver: takes the sources that `top` hangs from to the end of the frame that they have
/// begun. `after_turns(user)`, unless it is NULL, is called whenever coroutines have run, and may
/// bring that end forward.
void fw__pass_time(fw_scope_record *top, fw_sources *sources, fw_driver *after_turns, void *user);

#endif
