/// With -DFW_WAIT_LINES, makes each wait of the standard layer note its file and line, as
/// <framewise/core/lines.h> does for the core's. Nothing here is for programs.
#ifndef FRAMEWISE_STANDARD_LINES_H
#define FRAMEWISE_STANDARD_LINES_H

#include <framewise/standard/combinators.h>
#include <framewise/standard/future.h>
#include <framewise/standard/loop.h>
#include <framewise/standard/signals.h>
#include <framewise/standard/time.h>
#include <framewise/standard/tween.h>

#ifdef FW_NOTED_

// clang-format off
typedef bool fw_test_(void *context);
#define FW_CURVE_ (double, seconds), (fw_easing, easing)
#define FW_OPTIONS_ (double, seconds), (fw_tween_options, options)

FW_NOTED_(fw_wait_seconds, (double, seconds), ~)
FW_NOTED_(fw_wait_seconds_unscaled, (double, seconds), ~)
FW_NOTED_(fw_wait_frames, (int64_t, count), ~)
FW_NOTED_(fw_wait_until, (fw_test_ *, test), (void *, context), ~)
FW_NOTED_(fw_wait_while, (fw_test_ *, test), (void *, context), ~)
FW_NOTED_(fw_wait_for, (fw_handle, handle), ~)
FW_NOTED_(fw_wait_phase, (int, phase), ~)
FW_NOTED_(fw_budget_wait, (fw_budget *, budget), ~)
FW_NOTED_(fw_tween_float, (float *, value), (float, to), FW_CURVE_, ~)
FW_NOTED_(fw_tween_double, (double *, value), (double, to), FW_CURVE_, ~)
FW_NOTED_(fw_tween_float_unscaled, (float *, value), (float, to), FW_CURVE_, ~)
FW_NOTED_(fw_tween_double_unscaled, (double *, value), (double, to), FW_CURVE_, ~)
FW_NOTED_(fw_tween_float_with, (float *, value), (float, to), FW_OPTIONS_, ~)
FW_NOTED_(fw_tween_double_with, (double *, value), (double, to), FW_OPTIONS_, ~)
FW_NOTED_(fw_tween_each, (const fw_tween *, tween), (fw_tween_writer *, write), (void *, user), ~)
FW_NOTED_(fw_all_or_pass_on_, (const fw_task *, tasks), (size_t, count), ~)
FW_NOTED_OF_(int, fw_race_or_pass_on_, (const fw_task *, tasks), (size_t, count), ~)
FW_NOTED_OF_(int, fw_ticker_wait, (fw_ticker *, ticker), ~)
FW_NOTED_OF_(fw_status, fw_all, (const fw_branch *, branches), (size_t, count),
             (fw_error *, error), ~)
FW_NOTED_OF_(fw_status, fw_race, (const fw_branch *, branches), (size_t, count),
             (size_t *, winner), (fw_error *, error), ~)
FW_NOTED_OF_(fw_status, fw_timeout, (double, seconds), (fw_task, task), FW_OUTCOME_, ~)
FW_NOTED_OF_(fw_status, fw_join_any, (const fw_handle *, handles), (size_t, count),
             (size_t *, winner), FW_OUTCOME_, ~)
FW_NOTED_OF_(fw_status, fw_event_wait, (fw_event *, event), ~)
FW_NOTED_OF_(fw_status, fw_channel_send, (fw_channel *, channel), (const void *, item), ~)
FW_NOTED_OF_(fw_status, fw_channel_receive, (fw_channel *, channel), (void *, item), ~)
FW_NOTED_OF_(fw_status, fw_semaphore_acquire, (fw_semaphore *, semaphore), ~)
FW_NOTED_OF_(fw_status, fw_semaphore_hold, (fw_semaphore *, semaphore), ~)
FW_NOTED_OF_(fw_status, fw_future_wait, (fw_future *, future), FW_OUTCOME_, ~)
FW_NOTED_OF_(fw_status, fw_future_take, (fw_future *, future), FW_OUTCOME_, ~)

#define fw_wait_seconds(...)          fw_noted_fw_wait_seconds(FW_HERE_, __VA_ARGS__)
#define fw_wait_seconds_unscaled(...) fw_noted_fw_wait_seconds_unscaled(FW_HERE_, __VA_ARGS__)
#define fw_wait_frames(...)           fw_noted_fw_wait_frames(FW_HERE_, __VA_ARGS__)
#define fw_wait_until(...)            fw_noted_fw_wait_until(FW_HERE_, __VA_ARGS__)
#define fw_wait_while(...)            fw_noted_fw_wait_while(FW_HERE_, __VA_ARGS__)
#define fw_wait_for(...)              fw_noted_fw_wait_for(FW_HERE_, __VA_ARGS__)
#define fw_wait_phase(...)            fw_noted_fw_wait_phase(FW_HERE_, __VA_ARGS__)
#define fw_budget_wait(...)           fw_noted_fw_budget_wait(FW_HERE_, __VA_ARGS__)
#define fw_tween_float(...)           fw_noted_fw_tween_float(FW_HERE_, __VA_ARGS__)
#define fw_tween_double(...)          fw_noted_fw_tween_double(FW_HERE_, __VA_ARGS__)
#define fw_tween_float_unscaled(...)  fw_noted_fw_tween_float_unscaled(FW_HERE_, __VA_ARGS__)
#define fw_tween_double_unscaled(...) fw_noted_fw_tween_double_unscaled(FW_HERE_, __VA_ARGS__)
#define fw_tween_float_with(...)      fw_noted_fw_tween_float_with(FW_HERE_, __VA_ARGS__)
#define fw_tween_double_with(...)     fw_noted_fw_tween_double_with(FW_HERE_, __VA_ARGS__)
#define fw_tween_each(...)            fw_noted_fw_tween_each(FW_HERE_, __VA_ARGS__)
#define fw_all_or_pass_on_(...)       fw_noted_fw_all_or_pass_on_(FW_HERE_, __VA_ARGS__)
#define fw_race_or_pass_on_(...)      fw_noted_fw_race_or_pass_on_(FW_HERE_, __VA_ARGS__)
#define fw_ticker_wait(...)           fw_noted_fw_ticker_wait(FW_HERE_, __VA_ARGS__)
#define fw_all(...)                   fw_noted_fw_all(FW_HERE_, __VA_ARGS__)
#define fw_race(...)                  fw_noted_fw_race(FW_HERE_, __VA_ARGS__)
#define fw_timeout(...)               fw_noted_fw_timeout(FW_HERE_, __VA_ARGS__)
#define fw_join_any(...)              fw_noted_fw_join_any(FW_HERE_, __VA_ARGS__)
#define fw_event_wait(...)            fw_noted_fw_event_wait(FW_HERE_, __VA_ARGS__)
#define fw_channel_send(...)          fw_noted_fw_channel_send(FW_HERE_, __VA_ARGS__)
#define fw_channel_receive(...)       fw_noted_fw_channel_receive(FW_HERE_, __VA_ARGS__)
#define fw_semaphore_acquire(...)     fw_noted_fw_semaphore_acquire(FW_HERE_, __VA_ARGS__)
#define fw_semaphore_hold(...)        fw_noted_fw_semaphore_hold(FW_HERE_, __VA_ARGS__)
#define fw_future_wait(...)           fw_noted_fw_future_wait(FW_HERE_, __VA_ARGS__)
#define fw_future_take(...)           fw_noted_fw_future_take(FW_HERE_, __VA_ARGS__)

#define fw_step_all(...)               FW_NOTED_STEP_(fw_step_all(__VA_ARGS__))
#define fw_step_race(...)              FW_NOTED_STEP_(fw_step_race(__VA_ARGS__))
#define fw_step_timeout(...)           FW_NOTED_STEP_(fw_step_timeout(__VA_ARGS__))
#define fw_step_join_any(...)          FW_NOTED_STEP_(fw_step_join_any(__VA_ARGS__))
#define fw_step_future_wait(...)       FW_NOTED_STEP_(fw_step_future_wait(__VA_ARGS__))
#define fw_step_phase(...)             FW_NOTED_STEP_(fw_step_phase(__VA_ARGS__))
#define fw_step_budget(...)            FW_NOTED_STEP_(fw_step_budget(__VA_ARGS__))
#define fw_step_event_wait(...)        FW_NOTED_STEP_(fw_step_event_wait(__VA_ARGS__))
#define fw_step_channel_send(...)      FW_NOTED_STEP_(fw_step_channel_send(__VA_ARGS__))
#define fw_step_channel_receive(...)   FW_NOTED_STEP_(fw_step_channel_receive(__VA_ARGS__))
#define fw_step_semaphore_acquire(...) FW_NOTED_STEP_(fw_step_semaphore_acquire(__VA_ARGS__))
#define fw_step_seconds(...)           FW_NOTED_STEP_(fw_step_seconds(__VA_ARGS__))
#define fw_step_seconds_unscaled(...)  FW_NOTED_STEP_(fw_step_seconds_unscaled(__VA_ARGS__))
#define fw_step_frames(...)            FW_NOTED_STEP_(fw_step_frames(__VA_ARGS__))
#define fw_step_ticker(...)            FW_NOTED_STEP_(fw_step_ticker(__VA_ARGS__))
#define fw_step_tween(...)             FW_NOTED_STEP_(fw_step_tween(__VA_ARGS__))
#define fw_step_tween_each(...)        FW_NOTED_STEP_(fw_step_tween_each(__VA_ARGS__))
// clang-format on

#endif

#endif
