/// Small coroutines and checks that the tests of the standard layer share.
#ifndef FRAMEWISE_TESTS_CAST_H
#define FRAMEWISE_TESTS_CAST_H

#include "harness.h"

#include <framewise/framewise.h>

/// Logs "<name>@<frame>".
void note_frame(const char *name);

/// Logs "<name>@<time>", by the caller's clock.
void note_time(const char *name);

/// Waits `seconds`, or not at all for 0, and then calls `note_time`.
fw_task says_after(const char *name, double seconds);

/// Such as `fw_stop` or `fw_pause`.
typedef bool handle_action(fw_handle handle);

/// Waits `seconds`, and then calls `action(*target)`.
fw_task acts_after(double seconds, handle_action *action, const fw_handle *target);

/// A step that logs each sample of a tween.
fw_task sampler(fw_tween *tween);

/// Runs `scenario(dt)` with a fresh runner at each of some frame rates. Two seconds are a whole
/// number of updates at each.
void at_each_frame_rate(void (*scenario)(double dt));

/// Updates by `dt` for that long.
void play(double seconds, double dt);

/// What inspection says of a scope, which must not be stale.
fw_scope_info info_of(fw_scope scope);

/// Waits, then calls `note_frame`.
fw_task sleeper(const char *name, double seconds);
fw_task unscaled_sleeper(const char *name, double seconds);
fw_task frame_sleeper(const char *name, int64_t frames);

/// Logs its name in every update, and "~<name>" when it is cleaned up.
fw_task chatter(const char *name);

/// Gives `value` after `frames` updates.
fw_task gives_after(int frames, int value);

/// Fails with `code` after `frames` updates.
fw_task fails_after(int frames, int code);

/// Updates by `dt` until the coroutine has ended, or 100,000 times. Returns how often.
int updates_until_end(fw_handle handle, double dt);

/// What inspection says that the coroutine waits for. The text lasts until the next call.
const char *wait_words(fw_handle handle);

#endif
