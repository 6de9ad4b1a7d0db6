/// What many coroutines cost at once: resident memory, and the time of operations on them all.
#include "contender.h"

#include <framewise/framewise.h>

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static FW_COROUTINE(counter, (size_t *, count)) {
    for (;;) {
        ++*count;
        fw_yield();
    }
}

static fw_step count_one(void *state) {
    ++**(size_t **)state;
    return FW_STEP_YIELD;
}

/// Linux only.
static double resident_bytes(void) {
    char line[128];
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || !fgets(line, sizeof line, file)) abort();
    (void)fclose(file);
    return strtod(strchr(line, ' '), NULL) * (double)sysconf(_SC_PAGESIZE);
}

int measure_memory(const char *kind, size_t n) {
    enum { FRAMES = 3 };
    size_t count = 0;
    size_t *state = &count;
    bool stackless = strcmp(kind, "stackless") == 0;
    fw_task task = stackless ? fw_task_step(count_one, &state, sizeof state) : counter(&count);

    double before = resident_bytes();
    fw_runner *runner = fw_runner_create(NULL);
    for (size_t i = 0; i < n; i++) fw_start(task);
    for (int i = 0; i < FRAMES; i++) fw_runner_update(runner, 1.0 / 60);
    printf("%s %.1f\n", kind, (resident_bytes() - before) / (double)n);
    bool guarded = fw_inspect_runner(runner).stacks_unguarded == 0;
    fw_runner_destroy(runner);
    if (!guarded) (void)fprintf(stderr, "This kernel could not guard every stack.\n");
    return count == n * FRAMES ? EXIT_SUCCESS : EXIT_FAILURE;
}

static void start_sleepers(fw_scope scope, fw_handle *handles, size_t n) {
    for (size_t i = 0; i < n; i++) handles[i] = fw_scope_start(scope, fw_delay(1e6 + (double)i));
}

static size_t inspect_all(const fw_runner *runner) {
    size_t described = 0;
    fw_slot_info info;
    for (uint32_t index = 0; fw_inspect_slot(runner, index, &info); index++) {
        char wait[64];
        fw_inspect_wait(runner, info.handle, wait, sizeof wait);
        described += wait[0] != '\0';
    }
    return described;
}

static void report(const char *operation, double began, size_t n) {
    printf("%s %.1f\n", operation, (now_ns() - began) / (double)n);
}

int measure_scaling(size_t n) {
    fw_handle *handles = calloc(n, sizeof *handles);
    if (!handles) return EXIT_FAILURE;
    fw_runner *runner = fw_runner_create(NULL);
    fw_scope scope = fw_scope_create(FW_ROOT_SCOPE);

    double began = now_ns();
    start_sleepers(scope, handles, n);
    report("start", began, n);
    fw_runner_update(runner, 1.0 / 60);

    began = now_ns();
    size_t described = inspect_all(runner);
    report("snapshot", began, n);

    began = now_ns();
    for (size_t i = 0; i < n; i++) fw_stop(handles[i]);
    report("stop", began, n);

    start_sleepers(scope, handles, n);
    fw_runner_update(runner, 1.0 / 60);
    began = now_ns();
    fw_scope_stop(scope);
    report("scope-stop", began, n);

    bool complete = described == n && fw_runner_count(runner) == 0;
    fw_runner_destroy(runner);
    free(handles);
    return complete ? EXIT_SUCCESS : EXIT_FAILURE;
}
