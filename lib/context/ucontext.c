/// The portable back end: swapcontext throughout.
#include "source.h"

#ifdef BACK_END_UCONTEXT

#include <ucontext.h>

#ifdef __APPLE__
FW_IGNORE_WARNING_("-Wdeprecated-declarations")
#endif

/// The bottom frame of every stack. makecontext can pass only ints, so a pointer comes in halves.
UNSANITIZED static void stack_base(unsigned high, unsigned low) {
    END_BACKTRACES_HERE();
    const stack *own = (const stack *)(uintptr_t)((uint64_t)high << 32 | low);
    own->entry();
    __builtin_trap();
}

UNSANITIZED context fw__context_begin(stack *taken, void (*entry)(void), const char *name) {
    (void)name;
    if (taken->watched) fw__stack_forget_past_use(taken);
    ucontext_t *start = (ucontext_t *)(void *)taken - 1;
    (void)VALGRIND_MAKE_MEM_UNDEFINED(taken->low, (size_t)((char *)taken - taken->low));
    getcontext(start);
    start->uc_link = NULL;
    start->uc_stack.ss_sp = taken->low;
    start->uc_stack.ss_size = (size_t)((char *)start - taken->low);
    taken->entry = entry;
    uint64_t address = (uintptr_t)taken;
    makecontext(start, (void (*)(void))stack_base, 2, (unsigned)(address >> 32), (unsigned)address);
    return start;
}

UNSANITIZED void fw__context_switch(context *save, context to) {
    ucontext_t here;
    // ASan clears its record of whatever stack this names as it switches back.
    here.uc_stack = (stack_t){0};
    // NOLINTNEXTLINE(clang-analyzer-core.StackAddressEscape): this call is what is suspended.
    *save = &here;
    swapcontext(&here, to);
}

#endif
