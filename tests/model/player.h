/// Plays a program on a machine, logs all that can be observed, and checks the invariants.
#ifndef FRAMEWISE_MODEL_PLAYER_H
#define FRAMEWISE_MODEL_PLAYER_H

#include "machine.h"

typedef struct transcript {
    char log[1 << 16]; ///< Entries end with a semicolon.
    size_t length;
    const char *broken; ///< The first invariant that did not hold, or NULL.
} transcript;

void play(const program *source, const machine *target, transcript *into);

#endif
