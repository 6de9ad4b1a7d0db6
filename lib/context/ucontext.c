/// The portable back end: swapcontext throughout.
#include "native.h"

#ifdef BACK_END_UCONTEXT

#include <ucontext.h>

context fw__context_begin(stack *taken, void (*entry)(void), const char *name) {
    (void)name;
    ucontext_t *start = (ucontext_t *)(void *)taken - 1;
    (void)VALGRIND_MAKE_MEM_UNDEFINED(taken->low, (size_t)((char *)taken - taken->low));
    getcontext(start);
    start->uc_link = NULL;
    start->uc_stack.ss_sp = taken->low;
    start->uc_stack.ss_size = (size_t)((char *)start - taken->low);
    makecontext(start, entry, 0);
    return start;
}

void fw__context_switch(context *save, context to) {
    ucontext_t here;
    // ASan clears its record of whatever stack this names as it switches back.
    here.uc_stack = (stack_t){0};
    *save =
        &here; // NOLINT(clang-analyzer-core.StackAddressEscape): this call is what is suspended.
    swapcontext(&here, to);
}

#endif
