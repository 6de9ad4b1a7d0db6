/// Being safe among C++ exceptions without linking a C++ runtime. The public headers lend one when
/// they are compiled as C++. It serves to stop an exception from unwinding the runner, and to give
/// each stack its own record of the exceptions that are being thrown or handled on it.
#ifndef FW_EXCEPTIONS_H
#define FW_EXCEPTIONS_H

#include "../base/hints.h"

#include <framewise/core/cpp.h>

#include <stdbool.h>

typedef const fw_cpp_runtime_ *lent_runtime;

/// NULL in a program with no C++.
extern FW_ATOMIC_(lent_runtime) fw__cpp_runtime;

/// Calls a function of the program's, or one that leads to some. An exception that leaves it calls
/// std::terminate there and then.
static inline void call_noexcept(void (*function)(void *argument), void *argument) {
    lent_runtime runtime = fw__cpp_runtime;
    if (runtime) {
        runtime->call_noexcept_(function, argument);
    } else {
        function(argument);
    }
}

/// A thread's record, as the Itanium C++ ABI lays it out.
typedef struct thread_exceptions {
    void *caught;
    unsigned uncaught;
} thread_exceptions;

typedef void *(*exceptions_finder)(void);

/// NULL if there are no such records.
extern FW_ATOMIC_(exceptions_finder) fw__find_exceptions;

/// Until the thread's record has been looked up, this points at one that is not empty.
extern FW_THREAD_LOCAL_ const thread_exceptions *fw__exceptions;

static inline bool may_have_exceptions(void) {
    return fw__find_exceptions &&
           RARELY((uintptr_t)fw__exceptions->caught | fw__exceptions->uncaught);
}

/// Empties the thread's record, and returns what it held.
thread_exceptions fw__take_exceptions(void);
void fw__restore_exceptions(thread_exceptions taken);

#endif
