/// Rewinding in the model test. Between the host's operations, the library's runner is saved at
/// random. It then takes a *detour*: it plays another program's operations, saves, and goes to
/// earlier and later checkpoints. Then it is put back. The reference takes no detour and the log
/// leaves them out, so the two logs agree only if a restore leaves no trace of one.
#ifndef FRAMEWISE_MODEL_DETOURS_H
#define FRAMEWISE_MODEL_DETOURS_H

#include "machine.h"

#include <framewise/core.h>

/// Makes a program one that rewinds, and takes out what a rewindable runner would refuse.
void make_rewinding(program *source);

void begin_detours(fw_runner *rewindable, const program *source);
void end_detours(void);

/// Between those two calls, this takes a detour now and then. Otherwise it does nothing.
void consider_a_detour(void);

bool is_on_a_detour(void);

#endif
