// On Windows, each program has a crash reporter's filter. Without one a crash may open a dialogue,
// and under Wine may end with any status.
#include "portable.h"

#include <stddef.h>

#ifdef _WIN32

#include <windows.h>

static LONG WINAPI leave_at_once(EXCEPTION_POINTERS *raised) {
    (void)raised;
    TerminateProcess(GetCurrentProcess(), 7);
    return EXCEPTION_EXECUTE_HANDLER;
}

BEFORE_MAIN(install_crash_filter) {
    SetUnhandledExceptionFilter(leave_at_once);
}

#endif
