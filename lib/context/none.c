/// The back end of a build with FW_STACKLESS, such as the npm package's own module: it has no
/// stacks, so it needs no Asyncify. A task with a body cannot be started.
#include "context.h"

#ifdef BACK_END_NONE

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

void fw__stacks_limit_guards(stack_pool *stacks, size_t guards) {
    (void)stacks, (void)guards;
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
#pragma GCC diagnostic ignored "-Wunused-parameter"
// clang-format off
void fw__stack_give_back(stack_pool *stacks, stack *taken) { __builtin_trap(); }
size_t fw__stack_size(const stack *taken) { __builtin_trap(); }
size_t fw__stack_used(const stack *taken, context suspended) { __builtin_trap(); }
bool fw__stack_is_guarded(const stack *taken) { __builtin_trap(); }
bool fw__stack_overflows_to(const stack *taken, uintptr_t address, size_t reach) { __builtin_trap(); }
void fw__stack_check(const stack *taken, const char *name) { __builtin_trap(); }
context fw__context_begin(stack *taken, void (*entry)(void), const char *name) { __builtin_trap(); }
void fw__context_switch(context *save, context to) { __builtin_trap(); }
// clang-format on
// NOLINTEND(misc-unused-parameters)

#endif
