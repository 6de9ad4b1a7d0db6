/// The WebAssembly back end: Emscripten fibers. To leave one, Asyncify unwinds its calls into a
/// buffer. That buffer and the C stack grow towards each other in one block, so one size covers
/// both:
///
///     low addresses [ struct stack | Asyncify data -> ... <- C stack ] high addresses
///
/// Asyncify notices a full buffer only after it has written past the end. What it overwrites is
/// then the fiber's own C stack, and the name at the bottom survives for the message.
#include "context.h"

#ifdef BACK_END_FIBERS

#include "../base/pool.h"
#include "asyncify.h"
#include "idle.h"

#include <emscripten/fiber.h>
#include <emscripten/stack.h>

enum {
    SMALLEST_STACK = 8 * 1024,
    COOKIE_SIZE = 16, ///< Emscripten keeps a marker at the low end of every C stack.
    RED_ZONE = 128,   ///< A leaf function may use this much below the stack pointer, unchecked.
    LENDER_SHARE = 32,
    IDLE_SEARCH = 64, ///< How many idle stacks of other sizes are passed over before allocating.
};

struct stack {
    emscripten_fiber_t fiber; ///< First, so that a context is a stack.
    void (*entry)(void);
    stack *next_idle;
    size_t size;
    char name[64];
};

struct stack_pool {
    fw_allocator allocator;
    fw_allocator supplier; ///< Of the stacks themselves.
    size_t usual_size;
    size_t in_use;
    stack *first_idle;
    idle_stacks idle;
};

/// The thread's own stack, whose unused part serves as its buffer in the same way.
static _Thread_local stack host;

/// NULL for `host`. It changes on arrival, so a fiber that fails to unwind is still the one named.
static _Thread_local stack *running;

static _Thread_local bool is_prepared, can_catch;

static double address_for_js(const void *address) {
    return (double)(uintptr_t)address;
}

bool fw__catch_overflows(overflow_finder *find) {
    (void)find;
    fw__explain_aborts(address_for_js((void *)&running), address_for_js(&host),
                       offsetof(stack, fiber.asyncify_data), offsetof(stack, size),
                       offsetof(stack, name));
    return true;
}

/// The size that serves a request, or 0 if none can.
static size_t served_size(size_t size) {
    if (size > SIZE_MAX / 4) return 0;
    return size < SMALLEST_STACK ? SMALLEST_STACK : pool_round(size);
}

static size_t block_size(size_t size) {
    return sizeof(stack) + RED_ZONE + POOL_ALIGNMENT + size;
}

static char *low_end(const stack *taken) {
    char *after = (char *)(taken + 1) + RED_ZONE;
    return after + (POOL_ALIGNMENT - (uintptr_t)after % POOL_ALIGNMENT);
}

stack_pool *fw__stacks_create(const fw_runner_options *options) {
    stack_pool *stacks = allocate(options->allocator, sizeof *stacks);
    if (!stacks) return NULL;
    *stacks = (stack_pool){
        .allocator = options->allocator,
        .supplier = options->allocator,
        .usual_size = served_size(options->stack_size),
        .idle = {.bound = options->pooled_stacks},
    };
    // An abort is no signal, and a bare "unreachable" would help nobody.
    fw__catch_overflows(NULL);
    return stacks;
}

static void release_idle(stack_pool *stacks, size_t count) {
    for (; count > 0; count--) {
        stack *idle = stacks->first_idle;
        stacks->first_idle = idle->next_idle;
        deallocate(stacks->supplier, idle, block_size(idle->size));
    }
}

void fw__stacks_destroy(stack_pool *stacks) {
    fw_allocator allocator = stacks->allocator;
    release_idle(stacks, stacks->idle.count);
    deallocate(allocator, stacks, sizeof *stacks);
}

void fw__stacks_trim(stack_pool *stacks) {
    release_idle(stacks, idle_trim(&stacks->idle));
}

stack_counts fw__stacks_count(const stack_pool *stacks) {
    return (stack_counts){.in_use = stacks->in_use, .pooled = stacks->idle.count};
}

bool fw__stacks_supply(stack_pool *stacks, const fw_allocator *supplier) {
    stacks->supplier = *supplier;
    return true;
}

void fw__stacks_limit_guards(stack_pool *stacks, size_t guards) {
    (void)stacks, (void)guards;
}

stack *fw__stack_take(stack_pool *stacks, size_t size) {
    size = size ? served_size(size) : stacks->usual_size;
    stack **link = &stacks->first_idle;
    for (int tries = 0; *link && (*link)->size != size && tries < IDLE_SEARCH; tries++) {
        link = &(*link)->next_idle;
    }
    stack *taken = *link;
    if (taken && taken->size == size) {
        *link = taken->next_idle;
        idle_take(&stacks->idle);
    } else {
        taken = size ? allocate(stacks->supplier, block_size(size)) : NULL;
        if (!taken) return NULL;
        taken->size = size;
    }
    stacks->in_use++;
    return taken;
}

void fw__stack_give_back(stack_pool *stacks, stack *taken) {
    taken->next_idle = stacks->first_idle;
    stacks->first_idle = taken;
    stacks->idle.count++;
    stacks->in_use--;
}

size_t fw__stack_size(const stack *taken) {
    return taken->size;
}

bool fw__stack_contains(const stack *taken, const void *address) {
    return (uintptr_t)address - (uintptr_t)taken < block_size(taken->size);
}

size_t fw__stack_used(const stack *taken, context suspended) {
    (void)suspended;
    const emscripten_fiber_t *fiber = &taken->fiber;
    return taken->size -
           (size_t)((char *)fiber->stack_ptr - (char *)fiber->asyncify_data.stack_ptr);
}

bool fw__stack_is_guarded(const stack *taken) {
    (void)taken;
    return true;
}

bool fw__stack_overflows_to(const stack *taken, uintptr_t address, size_t reach) {
    (void)taken, (void)address, (void)reach;
    return false;
}

void fw__stack_check(const stack *taken, const char *name) {
    (void)taken, (void)name;
}

static void enter_fiber(void *taken) {
    running = taken;
    fw__note_new_fiber();
    running->entry();
}

static context begin_fiber(stack *taken, char *low, void (*entry)(void), const char *name) {
    emscripten_fiber_init(&taken->fiber, enter_fiber, taken, low, taken->size, low + COOKIE_SIZE,
                          0);
    taken->entry = entry;
    size_t length = 0;
    for (; name[length] && length < sizeof taken->name - 1; length++) {
        taken->name[length] = name[length];
    }
    taken->name[length] = '\0';
    return taken;
}

context fw__context_begin(stack *taken, void (*entry)(void), const char *name) {
    return begin_fiber(taken, low_end(taken), entry, name);
}

/// For asyncify.h.
EMSCRIPTEN_KEEPALIVE void fw__swap(emscripten_fiber_t *from, emscripten_fiber_t *to) {
    emscripten_fiber_swap(from, to);
}

static ALWAYS_INLINE void switch_fibers(context *save, emscripten_fiber_t *target, bool apart) {
    stack *own = running;
    emscripten_fiber_t *from = own ? &own->fiber : &host.fiber;
    // The buffer given here is a placeholder: the real one is whatever the C stack leaves free now.
    if (!own) emscripten_fiber_init_from_current_context(from, from, 0);
    from->asyncify_data.stack_ptr = (char *)from->stack_limit + COOKIE_SIZE;
    from->asyncify_data.stack_limit = (char *)from->stack_limit + emscripten_stack_get_free();
    *save = from;
    bool has_exceptions = can_catch && fw__put_exceptions_aside(from);
    fw__before_swap(target->stack_base, target->stack_limit);
    if (apart) {
        __asyncjs__fw_swap_apart(from, target, address_for_js(&from->asyncify_data));
    } else {
        emscripten_fiber_swap(from, target);
    }
    running = own;
    if (has_exceptions) fw__bring_exceptions_back(from);
}

void fw__context_switch(context *save, context to) {
    switch_fibers(save, to, false);
}

void fw__context_resume(context *save, context to) {
    if (!is_prepared) can_catch = fw__prepare_asyncify();
    is_prepared = true;
    // A fiber swaps plainly if it can, or nested eager starts would fill the engine's own stack.
    switch_fibers(save, to, !running || !fw__is_called_directly());
}

/// A fiber that runs one call on another's C stack.
typedef struct borrower {
    stack common; ///< First, so that a stack is a borrower.
    void (*function)(void *argument);
    void *argument;
    context caller;
} borrower;

static void run_borrower(void) {
    borrower *own = (borrower *)running;
    own->function(own->argument);
    context abandoned;
    fw__context_switch(&abandoned, own->caller);
}

void fw__context_borrow(context lender, void (*function)(void *), void *argument) {
    emscripten_fiber_t *suspended = lender;
    asyncify_data_t *buffer = &suspended->asyncify_data;
    size_t unused = (size_t)((char *)suspended->stack_ptr - (char *)buffer->stack_ptr);
    // The lender's buffer keeps some room, which it needs if the call goes to sleep.
    char *low = (char *)pool_round((uintptr_t)buffer->stack_ptr + unused / LENDER_SHARE);
    borrower call = {.function = function, .argument = argument};
    call.common.size = (size_t)((char *)suspended->stack_ptr - low);
    void *limit = buffer->stack_limit;
    buffer->stack_limit = low;
    fw__context_resume(&call.caller, begin_fiber(&call.common, low, run_borrower, ""));
    buffer->stack_limit = limit;
}

#endif
