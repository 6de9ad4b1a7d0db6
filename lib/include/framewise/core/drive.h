/// Driving a runner from inside its update. A layer that has a notion of time can run what it has
/// woken at moments of its own, and can play extra frames for one group alone. Timers and
/// skipping are made from these. Most programs need none of them.
#ifndef FRAMEWISE_CORE_DRIVE_H
#define FRAMEWISE_CORE_DRIVE_H

#include <framewise/core/extend.h>

FW_BEGIN_API_

/// A *driver* is called as a hook is, and may also make the `fw_drive_` calls below.
typedef void fw_driver(void *user);

/// Each of these three has one driver or, with NULL, none; the standard layer uses them all. The
/// first is called as each update begins, and may only take note of that. The second is called once
/// what the host has started or woken has run, before the coroutines that wait for a frame. The
/// third is called in each update and flush once nothing is left to run, before the `after_update`
/// hooks.
void fw_runner_drive_before_hooks(fw_runner *runner, fw_driver *call, void *user);
void fw_runner_drive_before_due(fw_runner *runner, fw_driver *call, void *user);
void fw_runner_drive_after_woken(fw_runner *runner, fw_driver *call, void *user);

/// Calls a driver now. Like a flush, this is misuse while the runner is busy.
void fw_runner_drive_now(fw_runner *runner, fw_driver *call, void *user);

/// As a flush, but runs only the coroutines that `wake(user)` starts or wakes, and all that follows
/// from them. Those that were woken before keep their places. It is for an event that must be
/// answered before it has passed.
void fw_runner_run_alone(fw_runner *runner, fw_driver *wake, void *user);

/// Whether the caller is inside one of the runner's own calls.
bool fw_runner_is_busy(const fw_runner *runner);

/// The sum of `dt` that the runner has reached. That is without this update's `dt` until the driver
/// before the due coroutines is called, and otherwise `fw_runner_elapsed`.
fw_sum fw_drive_reached(const fw_runner *runner);

/// Runs what has been woken, until nothing is.
void fw_drive_woken(fw_runner *runner);

/// What `fw_drive_unfocus` goes back to. Its fields are private.
typedef struct fw_focus {
    uint32_t pass_, floor_, closings_;
} fw_focus;

/// From now on runs only the members of this group and of those inside it; any other that is woken
/// waits. A focus may be put on a group inside the one in focus, and each must be undone before the
/// driver returns. It is not for the driver that is called before the due coroutines.
fw_focus fw_drive_focus(fw_group *group);
void fw_drive_unfocus(fw_runner *runner, fw_focus outer);

/// Whether `group` is, or lies inside, a group on which a focus has been put and not yet undone.
/// With NULL, whether its members may run under the present focus, if there is one.
bool fw_drive_is_within(const fw_group *group, const fw_group *focus);

/// Whether any member of the group in focus has been woken, or waits for a frame or on a condition.
bool fw_drive_has_work(const fw_runner *runner);

/// The two halves of a frame for the group in focus. The first makes due those that wait for a
/// frame now, and the second runs them and then the woken. No hook is called, and the runner's own
/// frame count and sum of `dt` stand still.
void fw_drive_begin_frame(fw_runner *runner);
void fw_drive_finish_frame(fw_runner *runner);

FW_END_API_

#endif
