// Enters the visitor's program, shows its stage, and gives it input.
#include "screen.h"
#include "worker.h"

#include <dlfcn.h>
#include <emscripten.h>
#include <stdio.h>

/// Plain `exit` would take the suspended fibers for a reason to keep running.
EMSCRIPTEN_KEEPALIVE void playground_exit(int status) {
    emscripten_force_exit(status);
}

/// Binaryen's log-execution pass has the program call this in every function and loop.
EMSCRIPTEN_KEEPALIVE void log_execution(int place) {
    (void)place;
    static int steps_to_check;
    if (--steps_to_check <= 0) steps_to_check = worker_check_busy();
}

/// While this is set, the program calls `playground_loop`.
EMSCRIPTEN_KEEPALIVE volatile bool playground_watches_loops;

EMSCRIPTEN_KEEPALIVE void playground_watch_loops(bool is_watching) {
    playground_watches_loops = is_watching;
}

/// `line` is zero as the loop is entered.
EMSCRIPTEN_KEEPALIVE void playground_loop(int id, int line) {
    if (line)
        worker_turn_loop(id, line);
    else
        worker_enter_loop(id);
}

static void paint(shape_kind kind, const stage_shape *shape, const char *text) {
    worker_draw(kind, shape->x, shape->y, shape->width, shape->height, shape->size, shape->alpha,
                shape->color, text);
}

EMSCRIPTEN_KEEPALIVE void playground_draw(bool is_last) {
    stage_paint_all(paint, is_last);
}

float stage_pointer_x(void) {
    return worker_pointer_x();
}

float stage_pointer_y(void) {
    return worker_pointer_y();
}

bool stage_pointer_down(void) {
    return worker_pointer_down();
}

bool stage_key_down(const char *code) {
    return worker_key_down(code);
}

EMSCRIPTEN_KEEPALIVE void playground_run(void) {
    typedef int main_function(int count, char **arguments);
    static char *arguments[] = {"main", NULL};

    // Clang renames a `main` that takes arguments.
    main_function *entry = (main_function *)dlsym(RTLD_DEFAULT, "__main_argc_argv");
    if (!entry) entry = (main_function *)dlsym(RTLD_DEFAULT, "main");
    // A `main` whose own locals overflow the stack has noted no line.
    playground_line = *(const int *)dlsym(RTLD_DEFAULT, "playground_main_line");
    // The worker gathers the lines, and still has an unfinished one after a crash.
    (void)setvbuf(stdout, NULL, _IONBF, 0);
    fw_install_overflow_handler();
    emscripten_force_exit(entry(1, arguments));
}
