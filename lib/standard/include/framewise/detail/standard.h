/// What the trace, the C++ headers and the npm package's binding need of the standard layer.
/// Nothing here is for programs, and <framewise/framewise.h> does not include it.
#ifndef FRAMEWISE_DETAIL_STANDARD_H
#define FRAMEWISE_DETAIL_STANDARD_H

#include <framewise/detail/core.h>
#include <framewise/standard/future.h>
#include <framewise/standard/scope.h>
#include <framewise/standard/tween.h>

FW_BEGIN_API_

typedef struct fw_skip_info {
    fw_scope scope;  ///< It may be stale by the end.
    uint64_t frames; ///< Played so far.
    double seconds;  ///< Likewise, before the scope's own scale.
    bool has_ended;
} fw_skip_info;

/// At FW_AT_FOCUS: the skip that has just begun or ended. NULL if there has been none.
const fw_skip_info *fw_latest_skip(const fw_runner *runner);

/// The phase that the host is running, or -1.
int fw_running_phase(const fw_runner *runner);

/// Gives the present value of the tween that a coroutine is waiting for with a writer or a target.
/// Returns false if it is in no such wait.
bool fw_inspect_tween(fw_handle handle, double *value);

/// `fw_tween_float_with` or `fw_tween_double_with` for a step. `size` says which.
fw_step fw_step_tween_number(void *value, size_t size, double to, double seconds,
                             fw_tween_options options);

/// What a save keeps of one timed wait: seconds, frames, a tick, a timeout or a tween. All zero is
/// one that has never run. Its numbers are doubles, so that JavaScript can read them as one
/// array.
typedef struct fw_countdown {
    double has_begun; ///< 0 or 1. If it is 1, the next wait goes on from the fields below.
    double left;      ///< On the wait's own clock. Written as the wait ends, however it ends.
    /// Timers that are due at one moment ring in this order. Before it has begun, this is the least
    /// that it may be given.
    double age;
    double from, length; ///< A tween's start value and its whole duration.
    void *timer_;        ///< While the wait lasts.
    /// A newer tween has taken this one's value. So it goes on without it, and takes nothing back.
    bool has_lost_target;
} fw_countdown;

/// Has the next timed wait that is set up in the active runner use `countdown`, which must outlast
/// that wait. Call it just before setting the wait up, and with NULL just after, since some waits
/// need no timer. Returns false if there is no memory.
bool fw_countdown_offer(fw_countdown *countdown);

/// For a step whose wait has not taken the countdown on offer, since it only waits for the next
/// update. This replaces that wait with a timer of one frame, which does take the countdown.
fw_step fw_countdown_step_frame(void);

/// The time that is left now, which is 0 only if the timer has rung. The runner may be gone.
double fw_countdown_left(const fw_countdown *countdown);

/// For a future that has been waited for: has its runner call `function`, which may destroy it,
/// once it is complete. Returns false, and calls nothing, if it is complete already.
bool fw_future_defer(fw_future *future, void (*function)(void *argument), void *argument);

FW_END_API_

#endif
