// What only native stacks have: guards, signals and threads.
#include "actors.h"
#include "checkers.h"
#include "testing.h"

#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

enum { BEYOND_MPROTECT = 40000 };

static bool kernel_has_guard_pages(void) {
    const int guard_install = 102;
    size_t size = (size_t)sysconf(_SC_PAGESIZE);
    void *page = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    // An emulator may accept any advice, so see that nonsense is refused.
    bool has = madvise(page, size, -1) != 0 && madvise(page, size, guard_install) == 0;
    munmap(page, size);
    return has;
}

/// Runs more coroutines than mprotect can guard, and returns how many had no guard.
static size_t run_a_multitude(void) {
    for (int i = 0; i < BEYOND_MPROTECT; i++) fw_start(gives(i, 1));
    update(1);
    CHECK_INT(fw_runner_count(runner), BEYOND_MPROTECT);
    size_t unguarded = fw_inspect_runner(runner).stacks_unguarded;
    update(1);
    CHECK_INT(fw_runner_count(runner), 0);
    return unguarded;
}

static bool is_under_a_checker(void) {
    return RUNNING_ON_VALGRIND || WITH_ASAN || WITH_TSAN; // NOLINT(misc-redundant-expression)
}

TEST(every_one_of_40000_stacks_is_guarded_where_the_kernel_allows) {
    if (is_under_a_checker())
        skip("too many stacks for this checker");
    else if (!kernel_has_guard_pages())
        skip("this kernel has no MADV_GUARD_INSTALL");
    else
        CHECK_INT(run_a_multitude(), 0);
}

TEST(on_an_old_kernel_40000_coroutines_still_run_and_most_are_guarded) {
    if (is_under_a_checker()) {
        skip("too many stacks for this checker");
        return;
    }
    // Twice, since guards that were not given back would be missing the second time.
    for (int round = 0; round < 2; round++) {
        renew_runner((fw_runner_options){0});
        pretend_old_kernel(runner, SIZE_MAX / 2);
        size_t unguarded = run_a_multitude();
        CHECK(unguarded > 0 && unguarded < BEYOND_MPROTECT / 2);
    }
}

TEST(stacks_with_and_without_guards_keep_one_order) {
    pretend_old_kernel(runner, 4);
    const char *labels[] = {"a", "b", "c", "d", "e", "f"};
    for (size_t i = 0; i < COUNT_OF(labels); i++) fw_start(repeats(labels[i]));
    update(2);
    CHECK_INT(fw_inspect_runner(runner).stacks_unguarded, 2);
    CHECK_LOG("a b c d e f a b c d e f");
}

#ifdef __linux__
static FW_COROUTINE(leaves_its_address, (uintptr_t *, address)) {
    *address = (uintptr_t)ON_THE_STACK(16);
    yield_for_ever();
}

/// One page at a time, since an emulator refuses to speak of a range with a protected page in it.
static size_t count_resident(uintptr_t high, size_t span) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE), count = 0;
    for (size_t below = 0; below < span; below += page) {
        unsigned char state = 0;
        count += mincore((void *)(high / page * page - below), page, &state) == 0 && (state & 1);
    }
    return count;
}

TEST(neither_the_gap_nor_the_unused_part_of_a_stack_is_resident) {
    enum { STACK = 1024 * 1024, MOST_OF_THE_GAP = 192 * 1024 };
    uintptr_t address = 0;
    fw_start(fw_eager(fw_with_stack(leaves_its_address(&address), STACK)));
    size_t resident = count_resident(address, STACK + MOST_OF_THE_GAP);
    // Resolving a symbol or reporting to a checker may take a few pages.
    CHECK(resident >= 1 && resident <= 5);
}
#endif

TEST(no_signal_handler_is_installed_unasked) {
    struct sigaction before, after;
    sigaction(SIGSEGV, NULL, &before);
    renew_runner((fw_runner_options){0});
    fw_start(gives(1, 1));
    update(2);
    sigaction(SIGSEGV, NULL, &after);
    CHECK(after.sa_handler == before.sa_handler);
    CHECK(after.sa_handler == SIG_DFL || WITH_ASAN || WITH_TSAN);
}

static FW_COROUTINE(adds_up, (int *, sum)) {
    for (int i = 1; i <= 20; i++) *sum += FW_AWAIT(int, gives(i, 1));
    fw_try_await(fails(1, 0), FW_DISCARD, NULL);
}

static void *run_a_runner(void *sum) {
    if (fw_runner_active()) return NULL;
    fw_runner *own = fw_runner_create(NULL);
    for (int i = 0; i < 50; i++) fw_start(adds_up(sum));
    while (fw_runner_count(own) > 0) fw_runner_update(own, 1);
    fw_runner_destroy(own);
    return NULL;
}

TEST(each_thread_has_an_active_runner_of_its_own) {
    pthread_t threads[4];
    int sums[4] = {0};
    for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, run_a_runner, &sums[i]);
    for (int i = 0; i < 4; i++) {
        pthread_join(threads[i], NULL);
        CHECK_INT(sums[i], 50 * 210);
    }
    CHECK(fw_runner_active() == runner);
}
