// Nothing polls. The runner gets its memory from an arena that can be made unreadable, and a fault
// handler counts the pages that an action touches: a few, of the many thousands in use.
#include "cast.h"

#include "checkers.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

enum { WAITERS = 100000, FEW_PAGES = 40 };

static struct {
    unsigned char *bytes;
    size_t size, used, page;
    volatile sig_atomic_t pages_touched;
    struct sigaction segv_before, bus_before;
    fw_runner *runner;
} arena;

static void *allocate(void *user, size_t size) {
    (void)user;
    if (size > arena.size - arena.used) return NULL;
    void *block = arena.bytes + arena.used;
    arena.used += (size + 15) / 16 * 16;
    return block;
}

static void deallocate(void *user, void *block, size_t size) {
    (void)user, (void)block, (void)size;
}

static bool open_arena(void) {
    if (RUNNING_ON_VALGRIND) {
        skip("Valgrind does not carry on exactly after a fault");
        return false;
    }
    arena.size = (size_t)256 << 20;
    arena.used = 0;
    arena.page = (size_t)sysconf(_SC_PAGESIZE);
    arena.bytes = mmap(NULL, arena.size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    arena.runner =
        fw_runner_create(&(fw_runner_options){.allocator = {allocate, deallocate, NULL}});
    return true;
}

static void close_arena(void) {
    fw_runner_destroy(arena.runner);
    munmap(arena.bytes, arena.size);
}

static void count_page(int signal, siginfo_t *info, void *context) {
    (void)signal, (void)context;
    size_t offset = (uintptr_t)info->si_addr - (uintptr_t)arena.bytes;
    if (offset >= arena.size) _exit(1);
    mprotect(arena.bytes + offset / arena.page * arena.page, arena.page, PROT_READ | PROT_WRITE);
    arena.pages_touched++;
}

static void begin_counting(void) {
    struct sigaction action = {.sa_sigaction = count_page, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, &arena.segv_before);
    sigaction(SIGBUS, &action, &arena.bus_before);
    arena.pages_touched = 0;
    mprotect(arena.bytes, arena.size, PROT_NONE);
}

static int end_counting(void) {
    mprotect(arena.bytes, arena.size, PROT_READ | PROT_WRITE);
    sigaction(SIGSEGV, &arena.segv_before, NULL);
    sigaction(SIGBUS, &arena.bus_before, NULL);
    return arena.pages_touched;
}

static void advance(int updates) {
    for (int i = 0; i < updates; i++) {
        fw_runner_update(arena.runner, 0.01);
        fw_run_phase(arena.runner, 7);
    }
}

typedef struct idler {
    int kind;
    fw_ticker ticker;
} idler;

enum { KINDS = 11 };

static fw_event *event;
static fw_channel *empty, *unheard;
static fw_semaphore *semaphore;
static fw_future *future;

static fw_step step_idle(void *state) {
    idler *self = state;
    fw_branch branch = {fw_delay(1000), FW_DISCARD};
    switch (self->kind) {
    case 0: return fw_step_seconds(1000);
    case 1: return fw_step_seconds_unscaled(1000);
    case 2: return fw_step_frames(100000);
    case 3: return fw_step_ticker(&self->ticker, NULL);
    case 4: return fw_step_event_wait(event);
    case 5: return fw_step_channel_receive(empty, NULL);
    case 6: return fw_step_channel_send(unheard, NULL);
    case 7: return fw_step_semaphore_acquire(semaphore);
    case 8: return fw_step_future_wait(future, FW_DISCARD, NULL);
    case 9: return fw_step_phase(FW_PHASE_LATE);
    default: return fw_step_race(&branch, 1, NULL, NULL);
    }
}

static fw_task idles(int kind) {
    idler state = {kind, fw_ticker_make(1000)};
    return fw_task_step(step_idle, &state, sizeof state);
}

static fw_step step_poll(void *unused) {
    (void)unused;
    return FW_STEP_YIELD;
}

TEST(the_count_of_pages_shows_up_coroutines_that_do_poll) {
    if (!open_arena()) return;
    for (int i = 0; i < WAITERS; i++) fw_start(fw_task_step(step_poll, NULL, 0));
    advance(2);
    begin_counting();
    advance(1);
    CHECK(end_counting() > FEW_PAGES * 5);
    close_arena();
}

TEST(an_update_does_not_touch_waiters_of_any_kind_that_are_not_due) {
    if (!open_arena()) return;
    fw_completer *completer;
    event = fw_event_create();
    empty = fw_channel_create(0, 1);
    unheard = fw_channel_create(0, 0);
    semaphore = fw_semaphore_create(0);
    future = fw_future_create(0, NULL, &completer);
    for (int i = 0; i < WAITERS; i++) fw_start(idles(i % KINDS));
    advance(2);
    begin_counting();
    advance(100);
    CHECK(end_counting() <= FEW_PAGES);
    close_arena();
    fw_complete(completer, NULL);
    fw_future_destroy(future);
}

TEST(pausing_and_rescaling_a_scope_do_not_touch_its_timers) {
    if (!open_arena()) return;
    fw_scope outer = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope inner = fw_scope_create(outer);
    for (int i = 0; i < WAITERS; i++) fw_scope_start(inner, idles(i % 4));
    advance(2);
    begin_counting();
    for (int i = 0; i < 10; i++) {
        fw_scope scope = i % 2 ? inner : outer;
        fw_scope_pause(scope);
        advance(2);
        fw_scope_set_time_scale(scope, 1 + i / 10.0);
        fw_scope_resume(scope);
        advance(2);
    }
    CHECK(end_counting() <= FEW_PAGES);
    close_arena();
}

TEST(an_update_does_not_touch_scopes_in_which_nothing_is_due) {
    if (!open_arena()) return;
    for (int i = 0; i < WAITERS; i++) fw_scope_start(fw_scope_create(FW_ROOT_SCOPE), idles(0));
    advance(2);
    begin_counting();
    advance(100);
    CHECK(end_counting() <= FEW_PAGES);
    // A change of scale comes once to each scope whose timers have changed since the one before.
    fw_set_time_scale(3);
    advance(1);
    begin_counting();
    fw_set_time_scale(2);
    advance(100);
    CHECK(end_counting() <= FEW_PAGES);
    close_arena();
}
