// Enters the visitor's program, and turns each way in which it can end badly into a message.
// The compiler sends its calls of `assert`, `abort` and `exit` here.
#include "worker.h"

#include <dlfcn.h>
#include <emscripten.h>
#include <stdio.h>

enum { STEPS_BETWEEN_CHECKS = 4096 };

static _Noreturn void fail(const char *what, const char *detail, int line) {
    fflush(NULL);
    worker_fail(what, detail, line);
}

static void fail_for_misuse(const char *message) {
    fail("Misuse", message, 0);
}

EMSCRIPTEN_KEEPALIVE void playground_assert_fail(const char *condition, const char *file, int line,
                                                 const char *function) {
    (void)file, (void)function;
    char text[600];
    snprintf(text, sizeof text, "assert(%s) failed", condition);
    fail(text, NULL, line);
}

EMSCRIPTEN_KEEPALIVE void playground_abort(void) {
    fail("abort() was called", NULL, 0);
}

/// Address zero is ordinary memory in WebAssembly, so programs are built with -fsanitize=null.
EMSCRIPTEN_KEEPALIVE void __ubsan_handle_type_mismatch_minimal_abort(void) {
    fail("A null pointer was dereferenced", NULL, 0);
}

/// Plain `exit` would take the suspended fibers for a reason to keep running.
EMSCRIPTEN_KEEPALIVE void playground_exit(int status) {
    emscripten_force_exit(status);
}

/// Binaryen's log-execution pass has the program call this in every function and loop.
EMSCRIPTEN_KEEPALIVE void log_execution(int place) {
    (void)place;
    static unsigned steps;
    if (++steps % STEPS_BETWEEN_CHECKS == 0) worker_check_busy();
}

EMSCRIPTEN_KEEPALIVE void playground_run(void) {
    typedef int main_function(int count, char **arguments);
    static char *arguments[] = {"main", NULL};

    // Clang renames a `main` that takes arguments.
    main_function *entry = (main_function *)dlsym(RTLD_DEFAULT, "__main_argc_argv");
    if (!entry) entry = (main_function *)dlsym(RTLD_DEFAULT, "main");
    fw_install_overflow_handler();
    fw_set_misuse_handler(fail_for_misuse);
    emscripten_force_exit(entry(1, arguments));
}
