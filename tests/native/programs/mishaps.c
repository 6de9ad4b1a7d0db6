// What can only be seen from outside the process: mishaps <name> ends it or writes to stderr.
#include "portable.h"
#include "testing.h"

#include <framewise/core.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static fw_runner *runner;

static void run(fw_task task) {
    fw_start(task);
    for (int i = 0; i < 3; i++) fw_runner_update(runner, 1);
}

static FW_COROUTINE(idles) {
    for (;;) fw_yield();
}

static void start_idlers(int count) {
    for (int i = 0; i < count; i++) fw_start(idles());
}

static size_t burn(size_t bytes);
static size_t (*volatile burn_more)(size_t bytes) = burn;

static size_t burn(size_t bytes) {
    // Unlike an array, this stays on the real stack under ASan.
    volatile char *block = ON_THE_STACK(256);
    for (int i = 0; i < 256; i++) block[i] = 1;
    return bytes > 256 ? burn_more(bytes - 256) + (size_t)block[0] : 0;
}

static FW_COROUTINE(burns, (size_t, bytes)) {
    fw_yield();
    burn(bytes);
    fw_yield();
    puts("went on");
}

static fw_task glutton(size_t bytes) {
    return fw_named(fw_with_stack(burns(bytes), 32768), "glutton");
}

static void overflow_unasked(void) {
    start_idlers(3);
    run(glutton(SIZE_MAX));
}

static void overflow(void) {
    fw_install_overflow_handler();
    overflow_unasked();
}

/// Meanwhile its stack has served another coroutine.
static void overflow_after_a_restore(void) {
    fw_install_overflow_handler();
    runner = fw_runner_create_rewindable(NULL);
    fw_handle first = fw_start(glutton(SIZE_MAX));
    fw_runner_update(runner, 1);
    fw_checkpoint *saved = fw_checkpoint_create(runner);
    if (!fw_checkpoint_save(saved, runner)) return;
    fw_stop(first);
    run(fw_with_stack(idles(), 32768));
    fw_checkpoint_restore(saved, runner);
    fw_runner_update(runner, 1);
}

static void burns_in_a_cleanup(void *unused) {
    (void)unused;
    burn(SIZE_MAX);
}

static FW_COROUTINE(stopper) {
    fw_handle victim = fw_start(idles());
    fw_defer_on(victim, burns_in_a_cleanup, NULL);
    fw_stop(victim);
}

static void overflow_in_a_cleanup(void) {
    fw_install_overflow_handler();
    run(stopper());
}

/// A little more than fits, so that where there is no guard it stays inside the gap.
enum { SLIGHTLY_TOO_MUCH = 37 * 1024 };

static void overflow_among_40000(void) {
    fw_install_overflow_handler();
    start_idlers(40000);
    run(glutton(SLIGHTLY_TOO_MUCH));
}

static void overflow_on_an_old_kernel(void) {
    pretend_old_kernel(runner, 1000);
    overflow();
}

static void overflow_with_no_guard(void) {
    pretend_old_kernel(runner, 0);
    start_idlers(3);
    run(glutton(SLIGHTLY_TOO_MUCH));
}

static FW_COROUTINE(writes_to, (volatile char *, address)) {
    *address = 1;
}

static void leave_from_own_handler(int number) {
    (void)number;
    _Exit(7);
}

static void other_fault(void) {
    signal(SIGSEGV, leave_from_own_handler);
    fw_install_overflow_handler();
    fw_install_overflow_handler();
    run(writes_to((char *)"read-only"));
}

static void fill_a_huge_local(void) {
    volatile char huge[1536 * 1024];
    for (size_t i = 0; i < 64; i++) huge[i] = 1;
    printf("wrote %d\n", huge[0]);
}

static FW_COROUTINE(has_a_huge_local) {
    void (*volatile call)(void) = fill_a_huge_local;
    call();
    puts("went on");
}

/// Its local is wider than any gap, and it writes only to the far end.
static void huge_local(void) {
    fw_install_overflow_handler();
    start_idlers(20);
    run(fw_named(has_a_huge_local(), "glutton"));
}

static void *allocate_stack(void *user, size_t size) {
    // Room below, so that the overflow damages nothing before it is found.
    char *block = malloc(2 * size);
    return block ? block + size : user;
}

static void deallocate_stack(void *user, void *block, size_t size) {
    (void)user;
    free((char *)block - size);
}

static void overflow_of_a_supplied_stack(void) {
    fw_runner_set_stack_allocator(runner, (fw_allocator){allocate_stack, deallocate_stack, NULL});
    run(glutton(SLIGHTLY_TOO_MUCH));
}

static void misuse(void) {
    fw_yield();
}

static void print_misuse(const char *message) {
    fprintf(stderr, "handled %s\n", message);
}

static void misuse_with_the_default_restored(void) {
    fw_set_misuse_handler(print_misuse);
    fw_set_misuse_handler(NULL);
    misuse();
}

static void misused_fail(void) {
    fw_set_misuse_handler(print_misuse);
    fw_fail(1, "nobody to fail");
}

static FW_COROUTINE(load) {
    fw_fail(404, "no map");
}

static FW_COROUTINE(level) {
    fw_await(load());
}

static void unhandled_error(void) {
    run(level());
}

static FW_COROUTINE(spins) {
    for (;;) {
        fw_waker waker = fw_waker_make();
        fw_wake(waker);
        fw_park(waker, "itself");
    }
}

static void warning(void) {
    fw_runner_destroy(runner);
    runner = fw_runner_create(&(fw_runner_options){.max_wakes = 5});
    run(spins());
}

#define RUDE_NAME        \
    "a\x1b[2J\n\xc2\x9b" \
    "b"

static FW_COROUTINE(fails_rudely) {
    fw_fail_at("file\r.c", 3, 404, "no\x1b[2J m\xc3\xa4p\x7f");
}

static void control_characters_in_an_error(void) {
    run(fw_named(fails_rudely(), RUDE_NAME));
}

static void control_characters_in_a_warning(void) {
    fw_runner_destroy(runner);
    runner = fw_runner_create(&(fw_runner_options){.max_wakes = 5});
    run(fw_named(spins(), RUDE_NAME));
}

static void control_characters_in_a_misuse(void) {
    fw_misuse("call", "%s", RUDE_NAME);
}

static void control_characters_in_an_overflow(void) {
    fw_install_overflow_handler();
    run(fw_named(glutton(SIZE_MAX), RUDE_NAME));
}

static FW_COROUTINE(overruns, (bool, in_alloc)) {
    char local[16] = {0};
    volatile char *volatile buffer = in_alloc ? fw_alloc(sizeof local) : local;
    fw_yield();
    buffer[sizeof local] = 1;
}

static void overrun_after_reuse(bool in_alloc) {
    for (int i = 0; i < 10000; i++) fw_stop(fw_start(fw_eager(overruns(in_alloc))));
    fputs("reused 10000 stacks\n", stderr);
    run(overruns(in_alloc));
}

static FW_COROUTINE(fills_a_local) {
    volatile char local[2048];
    for (size_t i = 0; i < sizeof local; i++) local[i] = 1;
    (void)local[0];
}

/// The second coroutine's local covers the red zones that the first has left behind.
static void reuse_by_another(void) {
    fw_stop(fw_start(fw_eager(overruns(false))));
    run(fills_a_local());
}

static void stack_overrun(void) {
    overrun_after_reuse(false);
}

static void alloc_overrun(void) {
    overrun_after_reuse(true);
}

static volatile int breaks;

/// For a debugger to stop at. A signal would stop in libc, where musl has nothing to unwind by.
static FW_NOINLINE_ void reach_breakpoint(void) {
    breaks++;
}

static FW_COROUTINE(traps) {
    fw_yield();
    reach_breakpoint();
    fw_yield();
}

static void breakpoint(void) {
    // The second coroutine gets a pooled stack, which is entered another way.
    run(traps());
    run(traps());
}

#define MISHAP(name) \
    { #name, name }

static const struct {
    const char *name;
    void (*cause)(void);
} mishaps[] = {
    MISHAP(overflow),
    MISHAP(overflow_unasked),
    MISHAP(overflow_after_a_restore),
    MISHAP(overflow_in_a_cleanup),
    MISHAP(overflow_among_40000),
    MISHAP(overflow_on_an_old_kernel),
    MISHAP(overflow_with_no_guard),
    MISHAP(overflow_of_a_supplied_stack),
    MISHAP(huge_local),
    MISHAP(other_fault),
    MISHAP(misuse),
    MISHAP(misuse_with_the_default_restored),
    MISHAP(misused_fail),
    MISHAP(unhandled_error),
    MISHAP(warning),
    MISHAP(control_characters_in_an_error),
    MISHAP(control_characters_in_a_warning),
    MISHAP(control_characters_in_a_misuse),
    MISHAP(control_characters_in_an_overflow),
    MISHAP(reuse_by_another),
    MISHAP(stack_overrun),
    MISHAP(alloc_overrun),
    MISHAP(breakpoint),
};

int main(int argc, char **argv) {
    runner = fw_runner_create(NULL);
    for (size_t i = 0; argc == 2 && i < sizeof mishaps / sizeof mishaps[0]; i++) {
        if (strcmp(argv[1], mishaps[i].name) != 0) continue;
        mishaps[i].cause();
        fw_runner_destroy(runner);
        exit(EXIT_SUCCESS);
    }
    fputs("Usage: mishaps <name>\n", stderr);
    return EXIT_FAILURE;
}
