// The overflow handler beside a collector's, which protects a page and recovers from faults on it:
// faults <case>. This file is compiled without stack probes.
#include <framewise/core.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static char *page;

static void say(const char *text) {
    if (write(STDERR_FILENO, text, strlen(text)) < 0) _Exit(2);
}

static void collector(int number, siginfo_t *info, void *interrupted) {
    (void)number, (void)interrupted;
    if (info->si_addr != page) {
        say("not ours\n");
        _Exit(7);
    }
    mprotect(page, 1, PROT_READ | PROT_WRITE);
    say("recovered\n");
}

static void install_collector(void) {
    struct sigaction action = {.sa_sigaction = collector, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
}

static void fill_a_large_local(void) {
    volatile char large[100 * 1024];
    for (size_t i = 0; i < 64; i++) large[i] = 1;
    printf("went on with %d\n", large[0]);
}

static FW_COROUTINE(glutton, (int, harmless_faults)) {
    for (int i = 0; i < harmless_faults; i++) {
        mprotect(page, 1, PROT_NONE);
        *(volatile char *)page = 1;
    }
    void (*volatile call)(void) = fill_a_large_local;
    call();
}

static FW_COROUTINE(neighbour) {
    fw_yield();
}

int main(int argc, char **argv) {
    if (argc != 2) return EXIT_FAILURE;
    bool has_collector = strcmp(argv[1], "large_local") != 0;
    if (has_collector) install_collector();
    fw_install_overflow_handler();
    if (strcmp(argv[1], "displaced") == 0) install_collector();
    fw_install_overflow_handler();

    fw_runner *runner = fw_runner_create(NULL);
    fw_start(neighbour());
    fw_start(glutton(has_collector ? 2 : 0));
    // Mapped last, so that it is likely to lie just below the stacks.
    page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
    fw_runner_update(runner, 1);
    fw_runner_destroy(runner);
}
