/// The machine that is Framewise itself, as its stackless actors see it. Those are linked in:
/// steps.c makes them steps, and tests/cpp makes them C++ coroutines.
#ifndef FRAMEWISE_MODEL_LIBRARY_H
#define FRAMEWISE_MODEL_LIBRARY_H

#include "machine.h"

#include <framewise/detail/core.h>
#include <framewise/framewise.h>

/// One actor, and the destinations of its wait.
typedef struct record {
    fw_branch branches[2]; ///< Those of its latest combinator.
    fw_handle handle;
    fw_waker waker;
    fw_ticker ticker;
    float from, to, *moved; ///< Of the tween that a step waits for.
    int values[2];
    int result; ///< Where its result goes, if it is a branch.
    bool has_ticker;
    size_t winner;
    fw_error error;
} record;

typedef struct shared_signals {
    fw_channel *channels[CHANNELS];
    fw_event *event;
    fw_semaphore *semaphore;
} shared_signals;

extern record records[MOST_ACTORS];
extern float tweened[VALUES];

int actor_of(fw_handle handle);

/// Tells the player how an actor's wait has ended, and gives its next.
request carry_on(int actor, fw_status status);

/// Sets up a wait by the C calls, with the actor's record for its destinations.
fw_step wait_in_step(int actor, request wait);

/// Called as each step is about to return.
void leave_step(int actor);

/// An actor as C would make a branch of it.
fw_branch branch_of(int actor);

// What is linked in

/// Changes a program to one that these actors can play.
void adapt_program(program *source);

fw_task stackless_task(int actor);
shared_signals create_signals(void);
void destroy_signals(shared_signals signals);

#endif
