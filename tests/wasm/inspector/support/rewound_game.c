// Records a game that is saved and restored at random, backwards and forwards. After each update
// it prints who is in the slots, for the recording to be compared with.
#include <framewise/framewise.h>

#include <stdio.h>

static uint32_t dice = 1;

static int roll(int bound) {
    dice = dice * 1664525 + 1013904223;
    return (int)(dice >> 16) % bound;
}

static FW_COROUTINE_OF(int, spark, (int, frames)) {
    fw_wait_frames(frames);
    return frames;
}

static FW_COROUTINE(shell, (int, frames)) {
    fw_fork(spark(0));
    fw_await(spark(frames));
}

static void print_slots(const fw_runner *runner) {
    fw_slot_info slot;
    for (uint32_t index = 0; fw_inspect_slot(runner, index, &slot); index++) {
        if (!slot.handle.id) continue;
        const char *life = slot.state == FW_SLOT_KEPT ? "ended" : "alive";
        printf("%u.%u %s %s;", (unsigned)index, (unsigned)slot.generation, slot.name, life);
    }
    printf("first free %d\n", (int)fw_inspect_runner(runner).first_free);
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    fw_runner *runner = fw_runner_create_rewindable(NULL);
    fw_checkpoint *saved[3];
    for (int i = 0; i < 3; i++) {
        saved[i] = fw_checkpoint_create(runner);
        if (!fw_checkpoint_save(saved[i], runner)) return 1;
    }
    fw_trace *trace = fw_trace_open(runner, argv[1], NULL, NULL);
    for (int frame = 0; frame < 200; frame++) {
        for (int left = roll(4); left > 0; left--) fw_start((roll(2) ? spark : shell)(roll(9)));
        if (roll(3) == 0 && !fw_checkpoint_save(saved[roll(3)], runner)) return 1;
        while (roll(4) == 0) fw_checkpoint_restore(saved[roll(3)], runner);
        fw_runner_update(runner, 0.1);
        print_slots(runner);
    }
    for (int i = 0; i < 3; i++) fw_checkpoint_destroy(saved[i]);
    fw_runner_destroy(runner);
    return !trace || fw_trace_close(trace, NULL) != FW_OK;
}
