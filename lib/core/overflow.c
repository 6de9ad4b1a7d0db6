/// Finding the coroutine whose stack has overflowed. The back end catches the fault and knows only
/// its address; this file looks among the coroutines that may have been running. It runs in a
/// signal handler, so it only reads.
#include "site.h"

static bool overflows_to(fw_coroutine *coro, uintptr_t address, size_t reach) {
    if (!coro || coro->stackless || !coro_fiber(coro)->stack) return false;
    return fw__stack_overflows_to(coro_fiber(coro)->stack, address, reach);
}

/// `here()` does not always say whose stack is in use: a cleanup may run on the stack of the
/// coroutine that called the stop, and a yield or an await names the next one before the switch.
static fw_coroutine *find_culprit(uintptr_t address, size_t reach) {
    for (const site *caller = here(); caller && caller->runner; caller = caller->outer) {
        if (overflows_to(caller->coro, address, STACK_GAP)) return caller->coro;
    }
    const run_queue *queue = &here()->runner->queue;
    fw_coroutine *yielder = queue->next_count > 0 ? queue->next[queue->next_count - 1] : NULL;
    if (overflows_to(yielder, address, STACK_GAP)) return yielder;
    fw_coroutine *awaiter = here()->coro ? here()->coro->owner : NULL;
    if (overflows_to(awaiter, address, STACK_GAP)) return awaiter;
    return overflows_to(here()->coro, address, reach) ? here()->coro : NULL;
}

static size_t find_full_stack(uintptr_t address, size_t reach, const char **name) {
    fw_coroutine *culprit = here()->runner ? find_culprit(address, reach) : NULL;
    if (!culprit) return 0;
    *name = culprit->name;
    return fw__stack_size(coro_fiber(culprit)->stack);
}

bool fw_install_overflow_handler(void) {
    return fw__catch_overflows(find_full_stack);
}
