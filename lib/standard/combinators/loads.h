/// Loads: waits for something that takes real time, such as a future or a promise. A skip cannot
/// hurry one, so it must not play on while a timeout or a rival could beat one.
#ifndef FRAMEWISE_LOADS_H
#define FRAMEWISE_LOADS_H

#include <framewise/core.h>

/// Whether a member of `focus`, which is in focus, is in a timeout or a race that waits for a load,
/// however many coroutines lie between. With no memory to find out, the answer is yes.
bool fw__is_racing_a_load(fw_runner *runner, const fw_group *focus);

#endif
