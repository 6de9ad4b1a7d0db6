/// The signal handler for a native stack that has run into its guard. It runs on a spare stack,
/// asks the core whose stack that is, and prints the name.
#include "native.h"

#ifdef NATIVE_STACKS

#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HANDLER_STACK_SIZE = 64 * 1024 };

static overflow_finder *find_overflow;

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

bool fw__stack_overflows_to(const stack *taken, uintptr_t address, size_t reach) {
    uintptr_t low = (uintptr_t)taken->low;
    return address < low && low - address <= reach;
}

static void on_fault(int number, siginfo_t *info, void *interrupted) {
    (void)interrupted;
    const char *name = NULL;
    size_t size = find_overflow((uintptr_t)info->si_addr, &name);
    if (size > 0) fw__print_overflow(name, size);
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

bool fw__catch_overflows(overflow_finder *find) {
    static atomic_flag installed = ATOMIC_FLAG_INIT;
    if (!provide_handler_stack()) return false;
    if (atomic_flag_test_and_set(&installed)) return true;
    find_overflow = find;
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigemptyset(&action.sa_mask);
    return sigaction(SIGSEGV, &action, &former_segv_action) == 0 &&
           sigaction(SIGBUS, &action, &former_bus_action) == 0;
}

#endif
