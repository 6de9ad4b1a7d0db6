/// Skipping a scope, such as a cutscene: it plays at once, and ends as if it had been watched.
#ifndef FRAMEWISE_STANDARD_SKIP_H
#define FRAMEWISE_STANDARD_SKIP_H

#include <framewise/standard/scope.h>

FW_BEGIN_API_

/// Plays the scope and those inside it in frames of 1/60 s, while nothing outside it runs. It ends
/// after `seconds`, which are finite and not negative; once no member waits for time, a frame or a
/// condition; as soon as one waits for a future under a timeout or in a race; or if the scope is
/// destroyed or paused. Called from inside the runner, it happens as that update or flush ends.
/// Returns false if the scope is stale or there is no memory.
bool fw_scope_fast_forward(fw_scope scope, double seconds);

/// Whether a scope is being skipped, so that a member can mute its sounds or pass over a prompt.
bool fw_is_fast_forwarding(void);

/// Ends the skip at this moment, with any around it, so that the player sees what comes next. If
/// nothing is being skipped it does nothing.
void fw_stop_fast_forward(void);

/// Says that the caller's next wait takes real time, as a future does, so that no skip makes it
/// lose a timeout or a race. Call it before you park for a load of your own. Returns false if there
/// is no memory, or outside a coroutine.
bool fw_note_load(void);

FW_END_API_

#endif
