/// Keeps the list of C++ runtimes that the public headers have lent, and uses the oldest, which is
/// the least likely to be unloaded. The loader adds and removes them one at a time.
///
/// A runtime has one record of exceptions for each thread. A native switch that finds it in use
/// keeps it on the stack that is left, until that carries on. asyncify.h does so for WebAssembly.
#include "context.h"

#ifdef NATIVE_STACKS

/// A thread's record, as the Itanium C++ ABI lays it out.
typedef struct thread_exceptions {
    void *caught;
    unsigned uncaught;
} thread_exceptions;

typedef void *(*exceptions_finder)(void);

// This finds the runtime even if no C++ file of the program includes our headers.
#ifdef __ELF__
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the runtime's name
__attribute__((weak)) void *__cxa_get_globals(void);
#define LINKED_FINDER __cxa_get_globals
#else
#define LINKED_FINDER NULL
#endif

/// NULL if there are no such records.
static FW_ATOMIC_(exceptions_finder) find_exceptions = LINKED_FINDER;

/// Until the thread's record has been looked up, `own_exceptions` points at one that is not empty.
static const thread_exceptions not_looked_up = {.uncaught = 1};
static FW_THREAD_LOCAL_ const thread_exceptions *own_exceptions = &not_looked_up;

/// Replaces the thread's record, and returns what it held.
static thread_exceptions exchange_exceptions(thread_exceptions wanted) {
    exceptions_finder find = find_exceptions;
    if (!find) return wanted;
    thread_exceptions *record = find();
    thread_exceptions held = {record->caught, record->uncaught};
    // Field by field, since some runtimes keep more after these.
    record->caught = wanted.caught;
    record->uncaught = wanted.uncaught;
    own_exceptions = record;
    return held;
}

static OUT_OF_LINE void switch_with_exceptions(context *save, context to) {
    thread_exceptions own = exchange_exceptions((thread_exceptions){0});
    bare_switch(save, to);
    exchange_exceptions(own);
}

static void switch_among_exceptions(context *save, context to) {
    // The record of a runtime that has been unloaded must not be read.
    if (USUALLY(find_exceptions) &&
        RARELY((uintptr_t)own_exceptions->caught | own_exceptions->uncaught)) {
        switch_with_exceptions(save, to);
    } else {
        bare_switch(save, to);
    }
}

FW_ATOMIC_(switch_function) fw__chosen_switch = bare_switch;

// It never goes back, so threads cannot undo each other's choice.
void fw__choose_switch(void) {
    if (find_exceptions) fw__chosen_switch = switch_among_exceptions;
}

static void use_records_of(lent_runtime runtime) {
    find_exceptions = runtime ? runtime->find_exceptions_ : LINKED_FINDER;
    own_exceptions = &not_looked_up;
    fw__choose_switch();
}

#else
#define use_records_of(runtime) ((void)0)
#endif

#ifdef __EMSCRIPTEN__
// Defined by the C++ headers, if the compiler has kept their `catch`: see error.hpp.
__attribute__((weak)) void fw_catch_is_compiled_(void);

bool fw_can_catch_(void) {
    return fw_catch_is_compiled_ != NULL;
}
#endif

static fw_cpp_runtime_ *newest_runtime;

FW_ATOMIC_(lent_runtime) fw__cpp_runtime;

static void use_runtime(lent_runtime runtime) {
    fw__cpp_runtime = runtime;
    use_records_of(runtime);
}

void fw_add_cpp_runtime_(fw_cpp_runtime_ *runtime) {
    runtime->older_ = newest_runtime;
    newest_runtime = runtime;
    if (!runtime->older_) use_runtime(runtime);
}

void fw_remove_cpp_runtime_(fw_cpp_runtime_ *runtime) {
    fw_cpp_runtime_ *newer = NULL, **link = &newest_runtime;
    for (; *link != runtime; link = &newer->older_) newer = *link;
    *link = runtime->older_;
    if (!runtime->older_) use_runtime(newer);
}
