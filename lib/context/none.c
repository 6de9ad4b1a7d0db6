/// The back end of a build with FW_STACKLESS, such as the npm package's own module: it has no
/// stacks, so it needs no Asyncify. A task with a body cannot be started.
#include "context.h"

#ifdef BACK_END_NONE

#include <stdlib.h>

struct stack_pool {
    char unused;
};

stack_pool *fw__stacks_create(const fw_runner_options *options) {
    (void)options;
    static stack_pool empty;
    return &empty;
}

void fw__stacks_destroy(stack_pool *stacks) {
    (void)stacks;
}

void fw__stacks_trim(stack_pool *stacks) {
    (void)stacks;
}

stack_counts fw__stacks_count(const stack_pool *stacks) {
    (void)stacks;
    return (stack_counts){0};
}

bool fw__stacks_supply(stack_pool *stacks, const fw_allocator *supplier) {
    (void)stacks, (void)supplier;
    return false;
}

stack *fw__stack_take(stack_pool *stacks, size_t size) {
    (void)stacks, (void)size;
    return NULL;
}

bool fw__catch_overflows(overflow_finder *find) {
    (void)find;
    return false;
}

// The rest need a stack, so nothing can reach them.
// NOLINTBEGIN(misc-unused-parameters)
FW_IGNORE_WARNING_("-Wunused-parameter")
// clang-format off
void fw__stack_give_back(stack_pool *stacks, stack *taken) { abort(); }
size_t fw__stack_size(const stack *taken) { abort(); }
size_t fw__stack_used(const stack *taken, context suspended) { abort(); }
bool fw__stack_contains(const stack *taken, const void *address) { abort(); }
bool fw__stack_is_guarded(const stack *taken) { abort(); }
bool fw__stack_overflows_to(const stack *taken, uintptr_t address, size_t reach) { abort(); }
void fw__stack_check(const stack *taken, const char *name) { abort(); }
context fw__context_begin(stack *taken, void (*entry)(void), const char *name) { abort(); }
void fw__context_switch(context *save, context to) { abort(); }
// clang-format on
// NOLINTEND(misc-unused-parameters)

#endif
