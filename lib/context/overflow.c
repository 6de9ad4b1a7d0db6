/// Naming the coroutine whose native stack has overflowed.
#include "native.h"

#ifdef NATIVE_STACKS

#include "../runner.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    HANDLER_STACK_SIZE = 64 * 1024,
    GUARD_REACH = 64 * 1024,
    STRAY_REACH = 1024 * 1024, ///< How far a huge local might have stepped past its guard.
};

// macOS raises SIGBUS for a guard.
static struct sigaction former_segv_action, former_bus_action;

static void print(const char *text) {
    ssize_t written = write(STDERR_FILENO, text, strlen(text));
    (void)written;
}

void fw__print_overflow(const char *name, size_t stack_size) {
    char digits[24] = {0};
    char *first = digits + sizeof digits - 1;
    for (; stack_size > 0; stack_size /= 10) *--first = (char)('0' + stack_size % 10);
    print("framewise: stack overflow in coroutine \"");
    print(name);
    print("\", whose stack is ");
    print(first);
    print(" bytes; raise it with fw_with_stack or the stack_size option\n");
}

static bool lies_below(fw_frame *frame, uintptr_t address, size_t reach) {
    if (!frame || frame->stackless || !frame_fiber(frame)->stack) return false;
    uintptr_t low = (uintptr_t)frame_fiber(frame)->stack->low;
    return address < low && low - address <= reach;
}

/// The site does not always say whose stack is in use: a cleanup may run on its stopper's, and a
/// yield names its successor just before the switch.
static fw_frame *find_culprit(uintptr_t address) {
    for (const site *caller = &fw__here; caller && caller->runner; caller = caller->outer) {
        if (lies_below(caller->frame, address, GUARD_REACH)) return caller->frame;
    }
    const run_queue *queue = &fw__here.runner->queue;
    fw_frame *yielder = queue->next_count > 0 ? queue->next[queue->next_count - 1] : NULL;
    if (lies_below(yielder, address, GUARD_REACH)) return yielder;
    return lies_below(fw__here.frame, address, STRAY_REACH) ? fw__here.frame : NULL;
}

static void on_fault(int number, siginfo_t *info, void *interrupted) {
    (void)interrupted;
    fw_frame *culprit = fw__here.runner ? find_culprit((uintptr_t)info->si_addr) : NULL;
    if (culprit) fw__print_overflow(culprit->name, fw__stack_size(frame_fiber(culprit)->stack));
    // Returning repeats the fault, for whoever handled it before. A signal that was sent is resent.
    sigaction(number, number == SIGBUS ? &former_bus_action : &former_segv_action, NULL);
    if (info->si_code <= 0) (void)raise(number);
}

/// The handler cannot run on the stack that is full.
static bool provide_handler_stack(void) {
    stack_t spare;
    if (sigaltstack(NULL, &spare) != 0) return false;
    if (!(spare.ss_flags & SS_DISABLE)) return true;
    spare = (stack_t){.ss_size = HANDLER_STACK_SIZE};
    spare.ss_sp = mmap(NULL, spare.ss_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    return spare.ss_sp != MAP_FAILED && sigaltstack(&spare, NULL) == 0;
}

bool fw_install_overflow_handler(void) {
    static atomic_flag installed = ATOMIC_FLAG_INIT;
    if (!provide_handler_stack()) return false;
    if (atomic_flag_test_and_set(&installed)) return true;
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigemptyset(&action.sa_mask);
    return sigaction(SIGSEGV, &action, &former_segv_action) == 0 &&
           sigaction(SIGBUS, &action, &former_bus_action) == 0;
}

#endif
