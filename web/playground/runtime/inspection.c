// Follows the newest runner that the program has made, and the line on which each of its
// coroutines waits. The compiler has the program call `playground_mark_line` before every wait.
#include "worker.h"

#include <emscripten.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct mark {
    fw_handle handle;
    int line;
} mark;

static fw_runner *followed;
static mark *marks; ///< By slot index.
static size_t mark_count;

static void forget(void *runner) {
    if (runner != followed) return;
    followed = NULL;
    mark_count = 0;
}

static void print_warning(void *user, fw_handle handle, fw_warning kind, const char *message) {
    (void)user, (void)handle, (void)kind;
    fprintf(stderr, "%s\n", message);
}

/// The program's calls to `fw_runner_create` are linked to this.
EMSCRIPTEN_KEEPALIVE fw_runner *playground_runner_create(const fw_runner_options *options) {
    fw_runner *runner = fw_runner_create(options);
    if (!runner || !fw_runner_add_extension(runner, &followed, runner, forget)) return runner;
    // The inspector's own hook would otherwise keep warnings off the console.
    fw_runner_add_hooks(runner, &(fw_hooks){.warning = print_warning}, NULL);
    forget(followed);
    followed = runner;
    worker_inspect(runner);
    return runner;
}

static bool make_room(size_t index) {
    if (index < mark_count) return true;
    size_t count = 2 * index + 64;
    mark *grown = realloc(marks, count * sizeof *marks);
    if (!grown) return false;
    memset(grown + mark_count, 0, (count - mark_count) * sizeof *marks);
    marks = grown;
    mark_count = count;
    return true;
}

EMSCRIPTEN_KEEPALIVE void playground_mark_line(int line) {
    fw_handle self = fw_self();
    if (!self.id || fw_runner_active() != followed) return;
    if (make_room(fw_handle_index(self))) marks[fw_handle_index(self)] = (mark){self, line};
}

EMSCRIPTEN_KEEPALIVE void playground_count_waits(void) {
    for (size_t index = 0; index < mark_count; index++) {
        fw_handle handle = marks[index].handle;
        if (fw_runner_is_running(followed, handle))
            worker_count_wait(marks[index].line, index, fw_handle_generation(handle));
    }
}

/// The name of the coroutine that is executing, or NULL.
EMSCRIPTEN_KEEPALIVE const char *playground_current_name(void) {
    fw_slot_info info;
    fw_handle self = fw_self();
    return self.id && fw_inspect(fw_runner_active(), self, &info) ? info.name : NULL;
}
