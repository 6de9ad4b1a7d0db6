// What a progress costs. `node bench/saves-c.mjs` builds and runs it. A script has a number of
// parts, each with an int for its result. It is played, saved, loaded and played again, and the
// median processor times are printed. The last line is what a running script adds to others'
// awaits.
#include "timing.h"

#include <framewise/framewise.h>

#include <math.h>
#include <stdio.h>

enum { ROUNDS = 21, AWAITS = 50000 };
typedef enum timed { PLAY, SAVE, LOAD, PASS, TIMED } timed;

static FW_COROUTINE_OF(int, open_chest, (int, number)) {
    return number;
}

static FW_COROUTINE(loot, (int, count)) {
    for (int i = 0; i < count; i++) {
        char name[24];
        snprintf(name, sizeof name, "chest %d", i);
        if (FW_ONCE(int, name, open_chest(i)) != i) exit(1);
    }
}

static double time_script(fw_runner *runner, fw_progress *progress, int count) {
    double began = cpu_microseconds();
    if (!fw_progress_attach(progress, fw_start(loot(count)))) exit(1);
    while (fw_runner_count(runner) > 0) fw_runner_update(runner, 0);
    return cpu_microseconds() - began;
}

static void measure_parts(int count) {
    static char bytes[FW_PROGRESS_MAX_SIZE];
    double times[TIMED][ROUNDS];
    size_t size = 0;
    fw_runner *runner = fw_runner_create(&(fw_runner_options){.max_wakes = 1000000});
    for (int round = 0; round < ROUNDS; round++) {
        fw_progress *progress = fw_progress_create();
        times[PLAY][round] = time_script(runner, progress, count);
        double began = cpu_microseconds();
        size = fw_progress_save(progress, bytes, sizeof bytes);
        times[SAVE][round] = cpu_microseconds() - began;
        fw_progress_destroy(progress);

        began = cpu_microseconds();
        progress = fw_progress_load(bytes, size, NULL);
        times[LOAD][round] = cpu_microseconds() - began;
        times[PASS][round] = time_script(runner, progress, count);
        fw_progress_destroy(progress);
    }
    fw_runner_destroy(runner);
    printf("| %d | %zu |", count, size);
    for (timed each = PLAY; each < TIMED; each++) {
        printf(" %.0f |", median_of(times[each], ROUNDS) * 1000 / count);
    }
    puts("");
}

static FW_COROUTINE(awaits) {
    for (int i = 0; i < AWAITS; i++) fw_await(open_chest(i));
}

static double nanoseconds_of_await(bool has_script) {
    double times[ROUNDS];
    fw_runner *runner = fw_runner_create(NULL);
    fw_progress *progress = fw_progress_create();
    if (has_script) fw_progress_attach(progress, fw_start(fw_delay(HUGE_VAL)));
    for (int round = 0; round < ROUNDS; round++) {
        fw_start(awaits());
        double began = cpu_microseconds();
        fw_runner_update(runner, 0);
        times[round] = cpu_microseconds() - began;
    }
    fw_runner_destroy(runner);
    fw_progress_destroy(progress);
    return median_of(times, ROUNDS) * 1000 / AWAITS;
}

int main(void) {
    puts("Nanoseconds for each part:\n");
    puts("| Parts | Bytes | First run | Save | Load | Run after the load |");
    puts("|---:|---:|---:|---:|---:|---:|");
    for (int count = 1000; count <= 100000; count *= 10) measure_parts(count);
    printf(
        "\nAn await elsewhere in the runner: %.0f ns, or %.0f ns while a script has a progress.\n",
        nanoseconds_of_await(false), nanoseconds_of_await(true));
    return 0;
}
