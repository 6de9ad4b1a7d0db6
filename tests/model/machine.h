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
    int place;        ///< A scope, a channel or a value.
    int number; ///< An item, a result, an error code, a count, a tag, a new scope or an end value.
    double amount; ///< Seconds, or a scale.
    /// An eager start, a wake before the park, a failing future, a join that wants no result, or a
    /// delay that lives inside its race.
    bool early;
} request;

typedef struct outcome {
    fw_status status;
    int value; ///< The result or the item; for FW_FAILED, the error code.
    int winner;
} outcome;

/// The code of the failure that stands for an outcome other than FW_OK.
static inline int error_code_of(outcome got) {
    switch (got.status) {
    case FW_TIMEOUT: return FW_ERROR_TIMEOUT;
    case FW_STOPPED: return FW_ERROR_STOPPED;
    case FW_CLOSED: return FW_ERROR_CLOSED;
    default: return got.value;
    }
}

/// What the caller can see of time.
typedef struct reading {
    double time, delta;
    float values[VALUES];
} reading;

typedef struct machine {
    void (*create)(const program *source);
    /// Destroys the runner, and then tells of what is left in the signals.
    void (*destroy)(void);
    /// Carries out an action or a host's operation, and gives what it returns as a number.
    int (*act)(request action);
    /// Gives the calling actor a cleanup.
    void (*defer)(int actor, int tag);
    bool (*is_running)(int actor);
    /// After a combinator has succeeded: the result of one of the branches that it is made of.
    int (*result_of)(int branch);
    reading (*read)(void);
    bool drops_results;
} machine;

extern const machine library_machine, reference_machine;

// What a machine calls

const script *script_of(int self);

/// The one wait of an actor that is a task form. Its code is NOTHING for one that runs a script.
request form_of(int self);

/// Whether it is a delay that lives inside its race. The reference runs it like any other, so the
/// two logs agree only if that changes no order. But no hook or count may see it.
static inline bool is_inside_its_race(int self) {
    return form_of(self).code == SECONDS && form_of(self).early;
}

/// Whether a FORK started it. A combinator's branch is no fork.
bool is_fork(int self);

/// The real clock. Only the piece of work before each wait on the budget moves it, by a second.
double real_time(void);

/// Runs an actor up to its next wait or its end. `previous` is how its last wait went.
request advance(int self, outcome previous);

/// For a step: it has set up its wait or its end, and is about to return.
void end_step(int self);

bool on_predicate(int self);
void on_cleanup(int self, int tag);
void on_started(int self, int parent);
void on_finished(int self, fw_status status, int error_code);
void on_report(int self, int code);
void on_before_update(void);
void perform_as_host(operation drawn);
void on_get(int self);
void on_destroy(int self);
void on_drop(int result);
void on_item_left(int item);
void on_permit_left(void);

/// In a program that rewinds: has this memory go back with the library's runner.
void keep_in_state(void *memory, size_t size);
#define KEEP_IN_STATE(variable) keep_in_state((void *)&(variable), sizeof(variable))

/// Records that an invariant does not hold.
void require(bool holds, const char *invariant);

#endif
