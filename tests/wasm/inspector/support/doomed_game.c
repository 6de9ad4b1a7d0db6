// A native program that records itself and never closes the recording. It runs one frame for each
// character of its input. In that frame "s" is a segfault, "a" an abort and "k" a kill, and "w"
// leads to a warning. Its arguments are the file, the hero's name and perhaps max_bytes.
#include <framewise/framewise.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static int order;

static FW_COROUTINE(brief) {}

static FW_COROUTINE(restless) {
    while (order == 'w') fw_await(brief());
}

static FW_COROUTINE(saboteur) {
    static int *volatile nowhere;
    for (;;) {
        if (order == 's') *nowhere = 1;
        if (order == 'a') abort();
        if (order == 'k') (void)raise(SIGKILL);
        if (order == 'w') fw_start(restless());
        fw_yield();
    }
}

static FW_COROUTINE(hero) {
    fw_wait_seconds(1000);
}

int main(int argc, char **argv) {
    if (argc < 3) return 2;
    fw_runner *runner = fw_runner_create(NULL);
    fw_trace_options options = {.max_bytes = argc > 3 ? strtoull(argv[3], NULL, 10) : 0};
    if (!fw_trace_open(runner, argv[1], &options, NULL)) return 1;
    fw_start(fw_named(hero(), argv[2]));
    fw_start(saboteur());
    while ((order = getchar()) != EOF) fw_runner_update(runner, 1.0 / 60);
    return 0;
}
