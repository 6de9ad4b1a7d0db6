// What a recording adds to an update, and how much of that is its flush. `node bench/recording.mjs`
// builds and runs it. The three ways take turns, and each one's median round is printed.
#include <framewise/framewise.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 15, UPDATES = 1000 };
typedef enum way { UNRECORDED, BUFFERED, FLUSHED, WAYS } way;

static FW_COROUTINE(spinner) {
    for (;;) fw_yield();
}

/// The process's own time, with that of its system calls.
static double cpu_microseconds(void) {
    return (double)clock() * 1e6 / CLOCKS_PER_SEC;
}

static double time_an_update(const char *path, int coroutines, way chosen) {
    fw_runner *runner = fw_runner_create(NULL);
    fw_trace *trace = chosen == UNRECORDED ? NULL : fw_trace_open(runner, path, NULL, NULL);
    if (chosen != UNRECORDED && !trace) exit(1);
    fw_trace_set_flushing(trace, chosen == FLUSHED);
    for (int i = 0; i < coroutines; i++) fw_start(spinner());
    fw_runner_update(runner, 1.0 / 60);

    double began = cpu_microseconds();
    for (int i = 0; i < UPDATES; i++) fw_runner_update(runner, 1.0 / 60);
    double each = (cpu_microseconds() - began) / UPDATES;
    if (fw_trace_close(trace, NULL) != FW_OK) exit(1);
    fw_runner_destroy(runner);
    return each;
}

static int compare(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    puts("| Coroutines | Not recorded, µs | Flushing off, µs | Flushing on, µs |");
    puts("|---:|---:|---:|---:|");
    for (int coroutines = 1; coroutines <= 100; coroutines *= 10) {
        double times[WAYS][ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            for (way each = UNRECORDED; each < WAYS; each++) {
                times[each][round] = time_an_update(argv[1], coroutines, each);
            }
        }
        printf("| %d |", coroutines);
        for (way each = UNRECORDED; each < WAYS; each++) {
            qsort(times[each], ROUNDS, sizeof(double), compare);
            printf(" %.2f |", times[each][ROUNDS / 2]);
        }
        puts("");
    }
    return 0;
}
