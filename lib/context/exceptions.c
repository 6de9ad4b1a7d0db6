/// Keeps the list of C++ runtimes that the public headers have lent, and uses the oldest, which is
/// the least likely to be unloaded. The loader adds and removes them one at a time.
#include "exceptions.h"

// This finds the runtime even if no C++ file of the program includes our headers.
#ifdef __ELF__
__attribute__((weak)) void *__cxa_get_globals(void);
#define LINKED_FINDER __cxa_get_globals
#else
#define LINKED_FINDER NULL
#endif

static fw_cpp_runtime_ *newest_runtime;
static const thread_exceptions not_looked_up = {.uncaught = 1};

FW_ATOMIC_(lent_runtime) fw__cpp_runtime;
FW_ATOMIC_(exceptions_finder) fw__find_exceptions = LINKED_FINDER;
FW_THREAD_LOCAL_ const thread_exceptions *fw__exceptions = &not_looked_up;

static void use_runtime(lent_runtime runtime) {
    fw__cpp_runtime = runtime;
    fw__find_exceptions = runtime ? runtime->find_exceptions_ : LINKED_FINDER;
    fw__exceptions = &not_looked_up;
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

/// Replaces the thread's record, and returns what it held.
static thread_exceptions exchange_exceptions(thread_exceptions wanted) {
    exceptions_finder find = fw__find_exceptions;
    if (!find) return wanted;
    thread_exceptions *record = find();
    thread_exceptions held = {record->caught, record->uncaught};
    // Field by field, since some runtimes keep more after these.
    record->caught = wanted.caught;
    record->uncaught = wanted.uncaught;
    fw__exceptions = record;
    return held;
}

thread_exceptions fw__take_exceptions(void) {
    return exchange_exceptions((thread_exceptions){0});
}

void fw__restore_exceptions(thread_exceptions taken) {
    exchange_exceptions(taken);
}
