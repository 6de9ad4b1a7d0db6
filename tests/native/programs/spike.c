// After a spike, the memory of idle stacks goes back to the system, though one coroutine in every
// few lives on and keeps the mapping that they share.
#include <framewise/core.h>

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { COROUTINES = 400, SURVIVOR_EVERY = 4, POOLED = 2 };

/// Stands in for `madvise` on macOS, where MADV_DONTNEED succeeds and frees nothing.
int ignore_advice(void *address, size_t size, int advice) {
    (void)address, (void)size, (void)advice;
    return 0;
}

static FW_COROUTINE(keeps_a_local, (volatile int **, place), (int, value)) {
    volatile int local = value;
    *place = &local;
    for (;;) fw_yield();
}

static fw_runner *runner;
static fw_handle handles[COROUTINES];
static volatile int *locals[COROUTINES];

static int count_resident(void) {
    uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
    int count = 0;
    for (int i = 0; i < COROUTINES; i++) {
        unsigned char state = 0;
        mincore((void *)((uintptr_t)locals[i] / page * page), page, (void *)&state);
        count += state & 1;
    }
    return count;
}

/// Starts each coroutine that is not running. Returns whether every local then holds its value.
static bool start_the_rest(bool has_survivors) {
    for (int i = 0; i < COROUTINES; i++) {
        if (has_survivors && i % SURVIVOR_EVERY == 0) continue;
        handles[i] = fw_start(keeps_a_local(&locals[i], i + 1));
    }
    fw_runner_update(runner, 1);
    for (int i = 0; i < COROUTINES; i++) {
        if (*locals[i] != i + 1) return false;
    }
    return true;
}

static const char *run(void) {
    if (!start_the_rest(false) || count_resident() != COROUTINES) return "there was no spike";
    for (int i = 0; i < COROUTINES; i++) {
        if (i % SURVIVOR_EVERY != 0) fw_stop(handles[i]);
    }
    for (int i = 0; i < 3; i++) fw_runner_update(runner, 1);
    if (count_resident() > COROUTINES / SURVIVOR_EVERY + POOLED) return "idle stacks are resident";
    return start_the_rest(true) ? "all is well" : "a local has been lost";
}

int main(void) {
    runner = fw_runner_create(&(fw_runner_options){.pooled_stacks = POOLED});
    puts(run());
    fw_runner_destroy(runner);
}
