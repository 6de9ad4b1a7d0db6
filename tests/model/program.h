/// Random programs. One is a few scripts for coroutines, and one more for the host.
#ifndef FRAMEWISE_MODEL_PROGRAM_H
#define FRAMEWISE_MODEL_PROGRAM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum {
    SCRIPTS = 8,
    LONGEST_SCRIPT = 10,
    HOST_LENGTH = 40,
    MOST_ACTORS = 60, ///< Coroutines in one run. Further starts are left out.
    MOST_SCOPES = 6,  ///< Likewise. Scope 0 is the root.
    CHANNELS = 2,     ///< Channel 0 is a rendezvous, and channel 1 holds two items.
    VALUES = 2,       ///< Floats for the tweens to fight over.
    BUDGET_SECONDS = 2,
    OPERANDS = 240, ///< Each operand is below this.
    DEEPEST_COMBINATOR = 3,
    /// Callbacks take no action deeper than this, which keeps stops short of being postponed.
    DEEPEST_ACTION = 24,
    DEEPEST_ACTION_IN_JS = 7, ///< The package prints a report that is nested in eight others.
    NOBODY = -1,
};

#define FIXED_SECONDS 0.25

/// Each operation, how often it is drawn, and what its operands `a` and `b` mean. A target is the
/// caller, its parent, the newest coroutine or any other. A time counts eighths of a second.
/// A branch is a script or, as the program's `branch_kinds` say, a wait as a task form.
// clang-format off
#define OPERATIONS(X)                                                                      \
    X(NOTHING, 0)                                                                          \
    /* Actions, which anything may take */                                                 \
    X(START, 10)        /* script; eager */                                                \
    X(START_IN, 8)      /* script; scope */                                                \
    X(STOP, 8)          /* target, as for the next four */                                 \
    X(PAUSE, 4) X(RESUME, 8) X(WAKE, 5) X(DEFER_ON, 2)                                     \
    X(SCOPE_CREATE, 2)  /* scope, as for the next six */                                   \
    X(SCOPE_STOP, 2) X(SCOPE_DESTROY, 1) X(SCOPE_PAUSE, 2) X(SCOPE_RESUME, 5)              \
    X(SCOPE_SCALE, 2)   /* and the scale in halves */                                      \
    X(SCOPE_PAUSE_FOR, 3) /* and how long */                                               \
    X(SET, 2)           /* value; what to */                                               \
    X(TRY_SEND, 4)      /* channel, as for the next two */                                 \
    X(TRY_RECEIVE, 3) X(CLOSE, 1)                                                          \
    X(FIRE, 3) X(RELEASE, 3)                                                               \
    X(COMPLETE, 2)      /* whether with an error */                                        \
    X(PROBE, 3)         /* target */                                                       \
    /* Only in a body or a step */                                                         \
    X(SPAWN, 14)        /* script; eager, as for the next */                               \
    X(FORK, 14)                                                                            \
    /* Waits */                                                                            \
    X(YIELD, 14)                                                                           \
    X(FRAMES, 4)        /* how long, as for the next two */                                \
    X(SECONDS, 8) X(UNSCALED, 3)                                                           \
    X(TWEEN, 8)         /* how long; the value, and what to */                             \
    X(FIXED, 6)                                                                            \
    X(UNTIL, 6)         /* how many tests come out false */                                \
    X(PARK, 5)          /* whether it is woken beforehand */                               \
    X(TICK, 6)          /* the period, if this makes the caller's ticker */                \
    X(BUDGET, 5) X(PHASE, 2) X(EVENT, 3) X(ACQUIRE, 4) X(FUTURE, 4)                        \
    X(SEND, 7)          /* channel, as for the next */                                     \
    X(RECEIVE, 7)                                                                          \
    X(WAIT_FOR, 4)      /* target, as for the next */                                      \
    X(JOIN, 10)                                                                            \
    X(JOIN_ANY, 4)      /* target; target */                                               \
    X(AWAIT, 8)         /* script, as for the next */                                      \
    X(TRY_AWAIT, 6)                                                                        \
    X(TIMEOUT, 6)       /* branch; how long */                                             \
    X(ALL, 5)           /* branch; branch, as for the next */                              \
    X(RACE, 6)                                                                             \
    /* Ends */                                                                             \
    X(FAIL, 10) X(RETURN, 0) X(QUIT, 0)                                                    \
    /* Only for the host */                                                                \
    X(UPDATE, 60)       /* how long */                                                     \
    X(FLUSH, 6) X(RUN_PHASE, 6)
// clang-format on

#define OPERATION_CODE(name, weight) name,
typedef enum operation_code { OPERATIONS(OPERATION_CODE) OPERATION_COUNT } operation_code;

typedef struct operation {
    operation_code code;
    int a, b;
} operation;

typedef struct script {
    bool stackless;
    bool has_custom_frame, has_drop;
    int length;
    operation body[LONGEST_SCRIPT];
    int cleanups; ///< How many it defers as it begins.
    /// The actions that its callbacks take.
    operation in_cleanup, in_predicate, on_started, on_finished, on_report, in_get, in_destroy;
} script;

typedef struct program {
    uint32_t seed;
    /// It keeps to what JavaScript can say, and is played with the habits of generators.
    bool generators;
    /// Which hooks are attached. The runner takes short cuts where they are not.
    bool hooks_lifetimes, hooks_resumes;
    /// The library plays it in a rewindable runner, with detours: see detours.h.
    bool rewinds;
    script scripts[SCRIPTS];
    /// The wait that each range of operands makes a branch of, or NOTHING for a script.
    operation_code branch_kinds[OPERANDS / SCRIPTS];
    operation host[HOST_LENGTH];
    operation before_update;
} program;

static inline bool is_combinator(operation_code code) {
    return code >= TIMEOUT && code <= RACE;
}

program make_program(uint32_t seed);
const char *operation_name(operation_code code);

/// Writes the fields of a JSON object, without its braces.
void print_program(const program *source, FILE *to);

#endif
