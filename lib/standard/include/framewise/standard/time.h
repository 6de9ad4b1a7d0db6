/// Time, and waiting for it. Time is the sum of `dt`, times the scales of the caller's scope and
/// those around it. Unscaled time ignores the scales, but stands still while the scope is paused.
#ifndef FRAMEWISE_STANDARD_TIME_H
#define FRAMEWISE_STANDARD_TIME_H

#include <framewise/standard/scope.h>

FW_BEGIN_API_

/// In exact time each timed wait ends at its own deadline, with the clocks reading that deadline,
/// and a start does not wait for a frame. So a program does the same at any frame rate. It is off
/// by default. Call this before the first start. Returns false if there is no memory.
bool fw_set_exact_time(fw_runner *runner, bool exact);

double fw_time(void);
double fw_time_unscaled(void);

/// How far the latest update moves the clock, or within `fw_run_phase_for` how long that phase is.
double fw_delta_time(void);
double fw_delta_time_unscaled(void);

/// `fw_scope_set_time_scale` for the root scope, and so for everything.
bool fw_set_time_scale(double scale);

/// Waits for the first later update whose time has reached the deadline, to within a microsecond;
/// in exact time, for the deadline itself. Zero or less waits one update, and infinity for ever.
void fw_wait_seconds(double seconds);
void fw_wait_seconds_unscaled(double seconds);
fw_step fw_step_seconds(double seconds);
fw_step fw_step_seconds_unscaled(double seconds);

/// A stackless task that waits `seconds`, for races and the like.
fw_task fw_delay(double seconds);

/// Waits exactly `count` updates, and not at all for 0.
void fw_wait_frames(int64_t count);
fw_step fw_step_frames(int64_t count);

/// Waits until, or while, `test(context)` holds. It is tested once per update, from the next one.
void fw_wait_until(bool (*test)(void *context), void *context);
void fw_wait_while(bool (*test)(void *context), void *context);

/// `fw_wait_until` as a stackless task, for races and timeouts.
fw_task fw_until_task(bool (*test)(void *context), void *context);

/// Waits until a coroutine ends, however it ends.
void fw_wait_for(fw_handle handle);

/// A beat that never drifts, as a loop of timed waits does. Its fields are private.
typedef struct fw_ticker {
    fw_sum next_;
    double period_;
    fw_scope scope_;
} fw_ticker;

/// A ticker whose first tick is one `period` from now. The period is finite and more than zero.
fw_ticker fw_ticker_make(double period);

/// Waits for the next tick, in a later update, and returns how many periods have passed: more than
/// 1 after a long frame. The step form writes that to `periods`, which may be NULL. In exact time
/// every beat is given singly, and one that was missed at once, unless over 100,000 have been.
int fw_ticker_wait(fw_ticker *ticker);
fw_step fw_step_ticker(fw_ticker *ticker, int *periods);

FW_END_API_

#endif
