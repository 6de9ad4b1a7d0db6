/// How a layer takes part in a runner: its extensions, the calls by which it runs (*drives*)
/// coroutines, and the *focus* by which it runs one group alone, as a skip does.
///
/// A focus must cost nothing for the coroutines outside it. So it marks the groups inside, and
/// moves their members to the top of the run queue's `next` array, above a *floor*. Each driven
/// frame then takes only what lies above the floor. A woken coroutine outside the focus is set
/// aside (*sidelined*) until the focus ends. Focuses nest, and going back to an outer one costs
/// nothing for its members.
#ifndef FW_DRIVE_H
#define FW_DRIVE_H

#include "state.h"

void fw__tell_extensions(fw_runner *runner, fw_moment moment);
void fw__destroy_extensions(fw_runner *runner);

#endif
