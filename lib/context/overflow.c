/// The signal handler for a stack that has run into its guard. It runs on a spare stack, asks the
/// core whose stack that is, and prints the name. Then it hands every fault, overflow or not, to
/// the handler that was there before, and stays in place for the next.
#include "source.h"

#ifdef POSIX_STACKS

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    HANDLER_STACK_SIZE = 64 * 1024,
    STRAY_REACH = 8 * 1024 * 1024, ///< How far a huge local might have stepped past its guard.
};

static overflow_finder *_Atomic find_overflow;

// macOS raises SIGBUS for a guard.
static struct sigaction former_segv_action, former_bus_action;

static struct sigaction *former_action(int number) {
    return number == SIGBUS ? &former_bus_action : &former_segv_action;
}

static bool has_function(const struct sigaction *action) {
    return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

bool fw__stack_overflows_to(const stack *taken, uintptr_t address, size_t reach) {
    uintptr_t low = (uintptr_t)taken->low;
    return address < low && low - address <= reach;
}

/// Calls a handler as the kernel would have.
static void call_former(struct sigaction *former, int number, siginfo_t *info, void *interrupted) {
    struct sigaction called = *former;
    if (called.sa_flags & SA_RESETHAND) former->sa_handler = SIG_DFL;
    if (called.sa_flags & SA_SIGINFO) {
        called.sa_sigaction(number, info, interrupted);
    } else {
        called.sa_handler(number);
    }
}

static void on_fault(int number, siginfo_t *info, void *interrupted) {
    int saved_errno = errno;
    struct sigaction *former = former_action(number);
    // Beyond the gap lies other memory, where a fault may be one that the former handler expects.
    size_t reach = has_function(former) ? STACK_GAP : STRAY_REACH;
    const char *name = NULL;
    size_t full_size = find_overflow((uintptr_t)info->si_addr, reach, &name);
    if (full_size) fw__print_overflow(name, full_size);
    errno = saved_errno;
    if (has_function(former)) {
        call_former(former, number, info, interrupted);
        return;
    }
    // Returning repeats the fault, which now ends the process. A signal that was sent is resent.
    sigaction(number, former, NULL);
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

static bool install_handler(int number, bool is_first_time) {
    struct sigaction present, *former = former_action(number);
    if (sigaction(number, NULL, &present) != 0) return false;
    // This is ours, or a later one that may pass faults to ours, and would get them back for ever.
    bool is_later = has_function(&present) && present.sa_handler != former->sa_handler;
    if (!is_first_time && is_later) return true;
    *former = present;
    // The former handler runs inside ours, and expects the signals blocked that it asked for.
    struct sigaction action = {.sa_sigaction = on_fault, .sa_mask = present.sa_mask};
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | (present.sa_flags & (SA_NODEFER | SA_RESTART));
    return sigaction(number, &action, NULL) == 0;
}

bool fw__catch_overflows(overflow_finder *find) {
    static atomic_flag installing = ATOMIC_FLAG_INIT;
    if (!provide_handler_stack()) return false;
    while (atomic_flag_test_and_set(&installing)) continue;
    bool is_first_time = !atomic_exchange(&find_overflow, find);
    bool installed =
        install_handler(SIGSEGV, is_first_time) && install_handler(SIGBUS, is_first_time);
    atomic_flag_clear(&installing);
    return installed;
}

#endif
