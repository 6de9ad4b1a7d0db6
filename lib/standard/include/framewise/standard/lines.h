/// With -DFW_WAIT_LINES, makes each wait of the standard layer note its file and line, as
/// <framewise/core/lines.h> does for the core's. Nothing here is for programs.
#ifndef FRAMEWISE_STANDARD_LINES_H
#define FRAMEWISE_STANDARD_LINES_H

#include <framewise/standard/combinators.h>
#include <framewise/standard/future.h>
#include <framewise/standard/loop.h>
#include <framewise/standard/progress.h>
#include <framewise/standard/signals.h>
#include <framewise/standard/time.h>
#include <framewise/standard/tween.h>

#ifdef FW_NOTED_

#define FW_NOTED_INT_(call) (fw_enter_wait_(__FILE__, __LINE__), fw_leave_with_int_(call))

static inline int fw_leave_with_int_(int value) {
    fw_leave_wait_();
    return value;
}

// clang-format off
#define fw_wait_seconds(...)           FW_NOTED_(fw_wait_seconds(__VA_ARGS__))
#define fw_step_seconds(...)           FW_NOTED_STEP_(fw_step_seconds(__VA_ARGS__))
#define fw_wait_seconds_unscaled(...)  FW_NOTED_(fw_wait_seconds_unscaled(__VA_ARGS__))
#define fw_step_seconds_unscaled(...)  FW_NOTED_STEP_(fw_step_seconds_unscaled(__VA_ARGS__))
#define fw_wait_frames(...)            FW_NOTED_(fw_wait_frames(__VA_ARGS__))
#define fw_step_frames(...)            FW_NOTED_STEP_(fw_step_frames(__VA_ARGS__))
#define fw_wait_until(...)             FW_NOTED_(fw_wait_until(__VA_ARGS__))
#define fw_wait_while(...)             FW_NOTED_(fw_wait_while(__VA_ARGS__))
#define fw_wait_for(...)               FW_NOTED_(fw_wait_for(__VA_ARGS__))
#define fw_ticker_wait(...)            FW_NOTED_INT_(fw_ticker_wait(__VA_ARGS__))
#define fw_step_ticker(...)            FW_NOTED_STEP_(fw_step_ticker(__VA_ARGS__))
#define fw_wait_phase(...)             FW_NOTED_(fw_wait_phase(__VA_ARGS__))
#define fw_step_phase(...)             FW_NOTED_STEP_(fw_step_phase(__VA_ARGS__))
#define fw_budget_wait(...)            FW_NOTED_(fw_budget_wait(__VA_ARGS__))
#define fw_step_budget(...)            FW_NOTED_STEP_(fw_step_budget(__VA_ARGS__))
#define fw_tween_float(...)            FW_NOTED_(fw_tween_float(__VA_ARGS__))
#define fw_tween_double(...)           FW_NOTED_(fw_tween_double(__VA_ARGS__))
#define fw_tween_float_unscaled(...)   FW_NOTED_(fw_tween_float_unscaled(__VA_ARGS__))
#define fw_tween_double_unscaled(...)  FW_NOTED_(fw_tween_double_unscaled(__VA_ARGS__))
#define fw_tween_float_with(...)       FW_NOTED_(fw_tween_float_with(__VA_ARGS__))
#define fw_tween_double_with(...)      FW_NOTED_(fw_tween_double_with(__VA_ARGS__))
#define fw_tween_each(...)             FW_NOTED_(fw_tween_each(__VA_ARGS__))
#define fw_step_tween_each(...)        FW_NOTED_STEP_(fw_step_tween_each(__VA_ARGS__))
#define fw_step_tween(...)             FW_NOTED_STEP_(fw_step_tween(__VA_ARGS__))
#define fw_all_or_pass_on_(...)        FW_NOTED_(fw_all_or_pass_on_(__VA_ARGS__))
#define fw_race_or_pass_on_(...)       FW_NOTED_INT_(fw_race_or_pass_on_(__VA_ARGS__))
#define fw_all(...)                    FW_NOTED_STATUS_(fw_all(__VA_ARGS__))
#define fw_step_all(...)               FW_NOTED_STEP_(fw_step_all(__VA_ARGS__))
#define fw_race(...)                   FW_NOTED_STATUS_(fw_race(__VA_ARGS__))
#define fw_step_race(...)              FW_NOTED_STEP_(fw_step_race(__VA_ARGS__))
#define fw_timeout(...)                FW_NOTED_STATUS_(fw_timeout(__VA_ARGS__))
#define fw_step_timeout(...)           FW_NOTED_STEP_(fw_step_timeout(__VA_ARGS__))
#define fw_join_any(...)               FW_NOTED_STATUS_(fw_join_any(__VA_ARGS__))
#define fw_step_join_any(...)          FW_NOTED_STEP_(fw_step_join_any(__VA_ARGS__))
#define fw_event_wait(...)             FW_NOTED_STATUS_(fw_event_wait(__VA_ARGS__))
#define fw_step_event_wait(...)        FW_NOTED_STEP_(fw_step_event_wait(__VA_ARGS__))
#define fw_channel_send(...)           FW_NOTED_STATUS_(fw_channel_send(__VA_ARGS__))
#define fw_step_channel_send(...)      FW_NOTED_STEP_(fw_step_channel_send(__VA_ARGS__))
#define fw_channel_receive(...)        FW_NOTED_STATUS_(fw_channel_receive(__VA_ARGS__))
#define fw_step_channel_receive(...)   FW_NOTED_STEP_(fw_step_channel_receive(__VA_ARGS__))
#define fw_semaphore_acquire(...)      FW_NOTED_STATUS_(fw_semaphore_acquire(__VA_ARGS__))
#define fw_step_semaphore_acquire(...) FW_NOTED_STEP_(fw_step_semaphore_acquire(__VA_ARGS__))
#define fw_future_wait(...)            FW_NOTED_STATUS_(fw_future_wait(__VA_ARGS__))
#define fw_step_future_wait(...)       FW_NOTED_STEP_(fw_step_future_wait(__VA_ARGS__))
#define fw_semaphore_hold(...)         FW_NOTED_STATUS_(fw_semaphore_hold(__VA_ARGS__))
#define fw_future_take(...)            FW_NOTED_STATUS_(fw_future_take(__VA_ARGS__))
#define fw_once(...)                   FW_NOTED_(fw_once(__VA_ARGS__))
#define fw_step_once(...)              FW_NOTED_STEP_(fw_step_once(__VA_ARGS__))
#define fw_resumable(...)              FW_NOTED_(fw_resumable(__VA_ARGS__))
#define fw_step_resumable(...)         FW_NOTED_STEP_(fw_step_resumable(__VA_ARGS__))
// clang-format on

#endif

#endif
