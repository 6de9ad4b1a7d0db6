// Fibers leave Emscripten's own stack alone: web_host <case>. Each case ends by returning from
// main, and "at exit" shows that nothing has kept the runtime alive.
#include <framewise/core.h>

#include <emscripten.h>
#include <stdio.h>
#include <stdlib.h>

static fw_runner *runner;

static FW_COROUTINE(steps) {
    for (;; fw_yield()) printf("step ");
}

EMSCRIPTEN_KEEPALIVE int tick(fw_runner *updated) {
    fw_runner_update(updated, 1);
    return 40 + (int)fw_runner_frame(updated);
}

// clang-format off
EM_JS(int, tick_from_js, (fw_runner *updated), { return _tick(updated); })

EM_JS(int, __asyncjs__five_later, (void), {
    return Asyncify.handleSleep((wake) => setTimeout(() => callUserCallback(() => wake(5)), 0));
})
// clang-format on

static FW_COROUTINE(ticks_another, (fw_runner *, other)) {
    for (;; fw_yield()) printf("%d outer ", tick_from_js(other));
}

static void nested(void) {
    fw_runner *outer = fw_runner_create(NULL);
    fw_start(ticks_another(runner));
    tick(outer);
    tick(outer);
    fw_runner_destroy(outer);
}

static void sleep_inside(void *unused) {
    (void)unused;
    emscripten_sleep(0);
    printf("inner %d ", __asyncjs__five_later());
}

static FW_COROUTINE(sleeps) {
    for (;; fw_yield()) {
        fw_start(fw_eager(fw_task_call(sleep_inside, NULL)));
        printf("outer %d ", __asyncjs__five_later());
    }
}

static FW_COROUTINE(sleeps_on_the_host) {
    fw_call_on_host_stack(sleep_inside, NULL);
    printf("outer ");
}

static FW_COROUTINE(descends, (int, depth)) {
    if (depth < 3000) {
        fw_start(fw_eager(descends(depth + 1)));
    } else {
        printf("%d deep ", depth);
    }
}

static FW_COROUTINE(exits, (int, frames)) {
    for (int i = 0; i < frames; i++) fw_yield();
    puts("leaving");
    exit(3);
}

static FW_COROUTINE(exits_after_a_sleep) {
    fw_yield();
    emscripten_sleep(0);
    fw_await(exits(0));
}

static void run_beside_steps(fw_task task, int updates) {
    fw_start(task);
    fw_start(steps());
    for (int i = 0; i < updates; i++) printf(tick(runner) == 41 + i ? "host " : "lost ");
}

static void at_exit(void) {
    puts("at exit");
}

int main(int argc, char **argv) {
    if (argc != 2) return EXIT_FAILURE;
    atexit(at_exit);
    runner = fw_runner_create(NULL);
    const char *name = argv[1];
    if (strcmp(name, "sleep") == 0) {
        run_beside_steps(sleeps(), 2);
    } else if (strcmp(name, "sleep_on_host_stack") == 0) {
        run_beside_steps(sleeps_on_the_host(), 1);
    } else if (strcmp(name, "exit_at_once") == 0) {
        run_beside_steps(exits(0), 2);
    } else if (strcmp(name, "exit_when_resumed") == 0) {
        run_beside_steps(exits(1), 2);
    } else if (strcmp(name, "exit_after_a_sleep") == 0) {
        run_beside_steps(exits_after_a_sleep(), 2);
    } else if (strcmp(name, "eager_chain") == 0) {
        fw_start(fw_eager(descends(1)));
    } else {
        fw_start(steps());
    }
    if (strcmp(name, "nested") == 0) nested();
    for (int i = 0; i < 2; i++) {
        if (strcmp(name, "status") == 0) tick(runner);
        if (strcmp(name, "export") == 0) printf("%d ", tick_from_js(runner));
    }
    fw_runner_destroy(runner);
    puts("");
    return strcmp(name, "status") == 0 ? 7 : 0;
}
