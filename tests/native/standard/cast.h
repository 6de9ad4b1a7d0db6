/// Small coroutines and checks that the tests of the standard layer share.
#ifndef FRAMEWISE_TESTS_CAST_H
#define FRAMEWISE_TESTS_CAST_H

#include "harness.h"

#include <framewise/framewise.h>

/// Logs "<name>@<frame>".
void note_frame(const char *name);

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
