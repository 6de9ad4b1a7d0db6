// A native program, built with -DFW_WAIT_LINES, that is stuck in each of the usual ways. Its
// arguments are the file, and how many extras to start. fixtures/version-2.json came from it.
#include <framewise/framewise.h>

#include <stdlib.h>

static fw_handle left, right;

static double read_clock(void *user) {
    (void)user;
    return 0;
}

static bool is_open(void *door) {
    return door != NULL;
}

static FW_COROUTINE(guard) {
    fw_wait_frames(2);
    fw_wait_until(is_open, NULL); // The guard's wait.
}

static FW_COROUTINE(captain) {
    fw_await(guard());
}

static FW_COROUTINE(polite, (const fw_handle *, other)) {
    fw_join(*other, FW_DISCARD, NULL);
}

static FW_COROUTINE(loader) {
    FW_ALL(fw_delay(100), fw_delay(200)); // The loader's wait.
}

static FW_COROUTINE(extra) {
    for (;;) fw_yield();
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    fw_runner *runner = fw_runner_create(NULL);
    fw_loop_configure(runner, &(fw_loop_options){.now = read_clock});
    fw_trace *trace = fw_trace_open(runner, argv[1], NULL, NULL);

    fw_handle leader = fw_start(captain());
    left = fw_start(fw_named(polite(&right), "alice"));
    right = fw_start(fw_named(polite(&left), "bob"));
    fw_handle loading = fw_start(loader());
    for (int frame = 1; frame <= 20; frame++) {
        if (frame == 4) {
            for (long i = strtol(argv[2], NULL, 10); i > 0; i--) fw_start(extra());
        }
        if (frame == 15) fw_pause(leader);
        if (frame == 18) fw_stop(loading);
        fw_runner_update(runner, 0.25);
    }
    fw_runner_destroy(runner);
    return !trace || fw_trace_close(trace, NULL) != FW_OK;
}
