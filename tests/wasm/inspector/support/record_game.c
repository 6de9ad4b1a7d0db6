// A small native program that records itself, with each of the inspector's warnings in it.
#include <framewise/framewise.h>

#include <stdio.h>

static double now;

static double read_clock(void *user) {
    (void)user;
    return now;
}

static FW_COROUTINE_OF(int, load_map) {
    now += 0.030;
    return 7;
}

static FW_COROUTINE(spark, (int, frames)) {
    fw_wait_frames(frames);
}

static FW_COROUTINE(fizzle) {
    fw_fail(3, "out of <b>fuel</b>");
}

static FW_COROUTINE(hasty) {
    fw_spawn(fw_named(spark(1), "too_late"));
}

static FW_COROUTINE(fountain) {
    fw_fork(load_map());
    fw_fork(fw_named(fizzle(), "dud"));
    fw_try_await(fizzle(), FW_DISCARD, NULL);
    for (int i = 0; i < 3; i++) fw_await(spark(2));
    fw_park(fw_waker_make(), "the end of the level");
}

static FW_COROUTINE(hoarder) {
    volatile char hoard[56 * 1024];
    hoard[0] = 1;
    while (hoard[0]) fw_park(fw_waker_make(), "nothing");
}

static fw_final_policy hold_back(fw_frame *frame) {
    (void)frame;
    return FW_RELEASE_LATER;
}

static FW_COROUTINE(patient) {
    static const fw_frame_type forgetful = {.name = "forgetful", .final_suspend = hold_back};
    fw_await(fw_named(fw_with_frame(spark(1), &forgetful), "caf\xc3\xa9 \"\xff\""));
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    fw_runner *runner = fw_runner_create(NULL);
    fw_loop_configure(runner, &(fw_loop_options){.now = read_clock});
    fw_error error;
    fw_trace *trace = fw_trace_open(runner, argv[1], NULL, &error);

    fw_scope level = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope_set_name(level, "level");
    fw_scope_start(level, fountain());
    fw_start(hoarder());
    fw_start(patient());
    fw_start(hasty());
    // Long enough for both patiences: 120 frames for a held outcome, and 10 s for a failed fork.
    for (int frame = 0; frame < 125; frame++) {
        now += 0.1;
        fw_runner_update(runner, 0.1);
    }

    bool written = trace && fw_trace_close(trace, &error) == FW_OK;
    if (!written) puts(error.message);
    fw_runner_destroy(runner);
    return !written;
}
