/// What a program is played on: the library, or the reference model. Coroutines are called actors
/// here and, like scopes, go by number.
#ifndef FRAMEWISE_MODEL_MACHINE_H
#define FRAMEWISE_MODEL_MACHINE_H

#include "program.h"

#include <framewise/core/base.h>

/// An operation whose operands are settled. Those that a code does not use are zero.
typedef struct request {
    operation_code code;
    int actor, other; ///< The new actors, or the targets.
    int place;        ///< A scope or a channel.
    int number;    ///< An item, a result, an error code, a count, a cleanup's tag or a new scope.
    double amount; ///< Seconds, or a scale.
    bool early;    ///< An eager start, or a wake before the park.
} request;

typedef struct outcome {
    fw_status status;
    int value; ///< The result or the item; for FW_FAILED, the error code.
    int winner;
} outcome;

typedef struct machine {
    void (*create)(const program *source);
    void (*destroy)(void);
    /// Carries out an action or a host's operation, and gives what it returns as a number.
    int (*act)(request action);
    /// Gives the calling actor a cleanup.
    void (*defer)(int actor, int tag);
    bool (*is_running)(int actor);
} machine;

extern const machine library_machine, reference_machine;

// What a machine calls

bool is_stackless(int self);

/// The real clock. Only the piece of work before each wait on the budget moves it, by a second.
double real_time(void);

/// Runs an actor up to its next wait or its end. `previous` is how its last wait went.
request advance(int self, outcome previous);

/// For a step: it has set up its wait or its end, and is about to return.
void end_step(int self);

bool on_predicate(int self);
void on_cleanup(int self, int tag);
void on_started(int self, int parent);
void on_finished(int self, fw_status status);
void on_report(int self, int code);
void on_before_update(void);

/// Records that an invariant does not hold.
void require(bool holds, const char *invariant);

#endif
