// Waits from many calls deep: deep <calls> <stack bytes, or 0 for the default>.
#include <framewise/core.h>

#include <stdio.h>
#include <stdlib.h>

static long descend(long calls);

// Through a pointer, so that no optimiser turns the recursion into a loop.
static long (*volatile next_call)(long calls) = descend;

static long descend(long calls) {
    volatile long mine = calls;
    if (calls == 0) {
        fw_yield();
        fw_yield();
        return 0;
    }
    long below = next_call(calls - 1);
    return below + (mine == calls);
}

static FW_COROUTINE(diver, (long, calls)) {
    printf("came back from %ld calls\n", descend(calls));
}

int main(int argc, char **argv) {
    if (argc != 3) return EXIT_FAILURE;
    fw_install_overflow_handler();
    fw_runner *runner = fw_runner_create(NULL);
    fw_task task = fw_with_stack(diver(strtol(argv[1], NULL, 10)), strtoul(argv[2], NULL, 10));
    // A neighbour would show the damage of an overflow that went unnoticed.
    fw_start(task);
    fw_start(task);
    while (fw_runner_count(runner) > 0) fw_runner_update(runner, 1);
    fw_runner_destroy(runner);
    exit(EXIT_SUCCESS);
}
