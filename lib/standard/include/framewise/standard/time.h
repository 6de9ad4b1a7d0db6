/// Time, and waiting for it. Time is the sum of `dt`, times the scales of the caller's scope and
/// those around it. Unscaled time ignores the scales, but stands still while the scope is paused.
#ifndef FRAMEWISE_STANDARD_TIME_H
#define FRAMEWISE_STANDARD_TIME_H

#include <framewise/standard/scope.h>

FW_BEGIN_API_

/// What the caller's clock shows. At a deadline, that is the deadline.
double fw_time(void);
double fw_time_unscaled(void);

/// The time to move things by. In a fixed step it is that step, and at any other deadline it is
/// what is left of the update. Otherwise it is how far the update moves the caller's clock.
double fw_delta_time(void);
double fw_delta_time_unscaled(void);

/// `fw_scope_set_time_scale` for the root scope, and so for everything.
bool fw_set_time_scale(double scale);

/// Waits exactly that long, whatever the frame rate. Zero or less waits for the next update, and
/// infinity for ever.
void fw_wait_seconds(double seconds);
void fw_wait_seconds_unscaled(double seconds);
fw_step fw_step_seconds(double seconds);
fw_step fw_step_seconds_unscaled(double seconds);
FW_MUST_USE_ fw_task fw_delay(double seconds);
FW_MUST_USE_ fw_task fw_delay_unscaled(double seconds);

/// Waits exactly `count` updates in which the caller's scope is not paused, and not at all for 0. A
/// wait of two frames or more ends after the yields and conditions of its last update.
void fw_wait_frames(int64_t count);
fw_step fw_step_frames(int64_t count);
FW_MUST_USE_ fw_task fw_frames_task(int64_t count);

/// Waits until, or while, `test(context)` holds. It is tested once per update, from the next one.
void fw_wait_until(bool (*test)(void *context), void *context);
void fw_wait_while(bool (*test)(void *context), void *context);
FW_MUST_USE_ fw_task fw_until_task(bool (*test)(void *context), void *context);
FW_MUST_USE_ fw_task fw_while_task(bool (*test)(void *context), void *context);

/// Waits until a coroutine ends, however it ends, and leaves its outcome alone.
void fw_wait_for(fw_handle handle);
FW_MUST_USE_ fw_task fw_wait_for_task(fw_handle handle);

/// Ticks at a steady rate, however long the work between two waits takes. Its fields are private.
typedef struct fw_ticker {
    fw_sum next_;
    double period_;
    fw_scope scope_;
} fw_ticker;

/// A ticker whose first tick is one `period` from now. The period is finite. One of zero or less
/// ticks once an update, with a warning.
fw_ticker fw_ticker_make(double period);

/// Waits for the next tick, and returns 1. If ticks have passed while nobody waited, it returns
/// their number immediately. The step form writes the number to `periods`, which may be NULL, and
/// the task has it as its result. The ticker must outlast the wait. If the task is stopped before
/// its tick, that tick is still to come.
int fw_ticker_wait(fw_ticker *ticker);
fw_step fw_step_ticker(fw_ticker *ticker, int *periods);
FW_MUST_USE_ fw_task fw_ticker_task(fw_ticker *ticker);

FW_END_API_

#endif
