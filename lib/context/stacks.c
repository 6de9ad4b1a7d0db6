/// The pool of stacks. It keeps idle ones by size, takes new ones from the back end's source, and
/// returns the surplus there once per update. What else is the same on every system is here too.
#include "source.h"

#ifndef BACK_END_NONE

#include "../base/memory.h"

#include <stdlib.h>

enum {
    /// Sanitizers make calls several times larger, and report from the stack that they are on.
    SANITIZER_ROOM = WITH_ASAN || WITH_TSAN ? 64 * 1024 : 0,
    /// A program that ends many coroutines in one update and starts as many in the next should not
    /// pay for new stacks each time. So a stack is surplus only once it has lain idle through an
    /// update, or if the pool has grown to this many times its bound.
    IDLE_HARD_FACTOR = 16,
};

/// The size that serves a request, or 0 if none can.
static size_t served_size(const stack_pool *stacks, size_t size) {
    if (size > SIZE_MAX / 4) return 0;
    if (size < SMALLEST_STACK) size = SMALLEST_STACK;
    size_t page_size = stacks->source.page_size;
    return (size + page_size - 1) / page_size * page_size + SANITIZER_ROOM;
}

static void init_class(stack_class *class_of, size_t size, stack_class *next) {
    *class_of = (stack_class){.next = next, .size = size};
    list_init(&class_of->slabs_with_room);
}

stack_pool *fw__stacks_create(const fw_runner_options *options) {
    stack_pool *stacks = allocate(options->allocator, sizeof *stacks);
    if (!stacks) return NULL;
    *stacks = (stack_pool){.bound = options->pooled_stacks};
    fw__choose_switch();
    fw__source_init(&stacks->source, &options->allocator);
    init_class(&stacks->usual, served_size(stacks, options->stack_size), NULL);
    return stacks;
}

static void release_idle(stack_pool *stacks, size_t count) {
    for (stack_class *class_of = &stacks->usual; class_of; class_of = class_of->next) {
        for (; count > 0 && class_of->first_idle; count--) {
            stack *idle = class_of->first_idle;
            class_of->first_idle = idle->next_idle;
            stacks->idle--;
            fw__source_release(&stacks->source, idle);
        }
    }
}

void fw__stacks_destroy(stack_pool *stacks) {
    fw_allocator allocator = stacks->source.allocator;
    release_idle(stacks, stacks->idle);
    while (stacks->usual.next) {
        stack_class *other = stacks->usual.next;
        stacks->usual.next = other->next;
        deallocate(allocator, other, sizeof *other);
    }
    deallocate(allocator, stacks, sizeof *stacks);
}

void fw__stacks_trim(stack_pool *stacks) {
    size_t bound = stacks->bound;
    size_t kept = stacks->idle - (stacks->fewest_idle > bound ? stacks->fewest_idle - bound : 0);
    if (kept / IDLE_HARD_FACTOR > bound) kept = bound * IDLE_HARD_FACTOR;
    release_idle(stacks, stacks->idle - kept);
    stacks->fewest_idle = kept;
}

stack_counts fw__stacks_count(const stack_pool *stacks) {
    return (stack_counts){stacks->in_use, stacks->idle, stacks->source.unguarded};
}

bool fw__stacks_supply(stack_pool *stacks, const fw_allocator *supplier) {
    stacks->source.supplier = *supplier;
#ifdef BACK_END_WINDOWS
    return false;
#else
    return true;
#endif
}

static stack_class *class_for(stack_pool *stacks, size_t size) {
    size = served_size(stacks, size);
    if (size == stacks->usual.size) return &stacks->usual;
    stack_class *found = stacks->usual.next;
    while (found && found->size != size) found = found->next;
    if (found) return found;
    found = allocate(stacks->source.allocator, sizeof *found);
    if (!found) return NULL;
    init_class(found, size, stacks->usual.next);
    return stacks->usual.next = found;
}

static stack *take_idle(stack_pool *stacks, stack_class *class_of) {
    stack *taken = class_of->first_idle;
    class_of->first_idle = taken->next_idle;
    // The next start will read that stack's struct, and write just below it.
    if (taken->next_idle) fetch_lines(taken->next_idle, -1, 1);
    if (--stacks->idle < stacks->fewest_idle) stacks->fewest_idle = stacks->idle;
    stacks->in_use++;
    return taken;
}

static OUT_OF_LINE stack *take_any(stack_pool *stacks, size_t size) {
    stack_class *class_of = size ? class_for(stacks, size) : &stacks->usual;
    if (!class_of || class_of->size == 0) return NULL;
    if (class_of->first_idle) return take_idle(stacks, class_of);
    stack *taken = fw__source_take(&stacks->source, class_of);
    if (!taken) return NULL;
    stacks->in_use++;
    taken->older = stacks->newest;
    return stacks->newest = taken;
}

stack *fw__stack_take(stack_pool *stacks, size_t size) {
    if (USUALLY(size == 0 && stacks->usual.first_idle)) return take_idle(stacks, &stacks->usual);
    return take_any(stacks, size);
}

void fw__stack_give_back(stack_pool *stacks, stack *taken) {
    taken->next_idle = taken->class_of->first_idle;
    taken->class_of->first_idle = taken;
    stacks->idle++;
    stacks->in_use--;
}

size_t fw__stack_size(const stack *taken) {
    return taken->class_of->size - SANITIZER_ROOM;
}

bool fw__stack_contains(const stack *taken, const void *address) {
    return (uintptr_t)address - (uintptr_t)taken->low < (uintptr_t)(stack_top(taken) - taken->low);
}

bool fw__stack_is_guarded(const stack *taken) {
    return taken->guarded;
}

#endif

#ifdef NATIVE_STACKS

size_t fw__stack_used(const stack *taken, context suspended) {
    return fw__stack_contains(taken, suspended) ? (size_t)(stack_top(taken) - (char *)suspended)
                                                : 0;
}

void fw__stack_check(const stack *taken, const char *name) {
    // Where the guard would be lies a gap that nothing writes to, and that costs nothing to read.
    static const char untouched[CHECKED_GAP] = {0};
    if (taken->guarded || memcmp(taken->low - CHECKED_GAP, untouched, CHECKED_GAP) == 0) return;
    fw__print_overflow(name, fw__stack_size(taken));
    abort();
}

#endif
