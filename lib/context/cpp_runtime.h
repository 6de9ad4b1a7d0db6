/// Being safe among C++ exceptions without linking a C++ runtime. The public headers lend one when
/// they are compiled as C++. It serves to stop an exception from unwinding the runner, and to give
/// each stack its own record of the exceptions that are being thrown or handled on it.
#ifndef FW_CPP_RUNTIME_H
#define FW_CPP_RUNTIME_H

#include "../base/hints.h"

#include <framewise/core/cpp.h>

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

#endif
