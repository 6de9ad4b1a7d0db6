/// The WebAssembly back end: Emscripten fibers. To leave one, Asyncify unwinds its calls into a
/// buffer. The buffer and the C stack grow towards each other in one block, so they share one size:
///
///     low addresses [ struct stack | Asyncify data -> ... <- C stack ] high addresses
///
/// Asyncify notices a full buffer only after it has written past the end. What it overwrites is
/// then the fiber's own C stack, and the name at the bottom survives for the message.
#include "source.h"

#ifdef BACK_END_FIBERS

#include "../base/pool.h"
#include "asyncify.h"

#include <emscripten/stack.h>

enum {
    COOKIE_SIZE = 16, ///< Emscripten keeps a marker at the low end of every C stack.
    RED_ZONE = 128,   ///< A leaf function may use this much below the stack pointer, unchecked.
    LENDER_SHARE = 32,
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

static size_t block_size(size_t size) {
    return sizeof(stack) + RED_ZONE + POOL_ALIGNMENT + size;
}

void fw__source_init(stack_source *source, const fw_allocator *allocator) {
    *source = (stack_source){*allocator, .supplier = *allocator, .page_size = POOL_ALIGNMENT};
    // An abort is no signal, and a bare "unreachable" would help nobody.
    fw__catch_overflows(NULL);
}

stack *fw__source_take(stack_source *source, stack_class *class_of) {
    stack *taken = allocate(source->supplier, block_size(class_of->size));
    if (!taken) return NULL;
    char *low = (char *)pool_round((uintptr_t)(taken + 1) + RED_ZONE);
    *taken = (stack){.size = class_of->size, .class_of = class_of, .guarded = true, .low = low};
    return taken;
}

void fw__source_release(stack_source *source, stack *idle) {
    deallocate(source->supplier, idle, block_size(idle->size));
}

size_t fw__stack_used(const stack *taken, context suspended) {
    (void)suspended;
    const emscripten_fiber_t *fiber = &taken->fiber;
    return taken->size -
           (size_t)((char *)fiber->stack_ptr - (char *)fiber->asyncify_data.stack_ptr);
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

context fw__context_begin(stack *taken, void (*entry)(void), const char *name) {
    char *low = taken->low;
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
    borrower call = {.common.low = low, .function = function, .argument = argument};
    call.common.size = (size_t)((char *)suspended->stack_ptr - low);
    void *limit = buffer->stack_limit;
    buffer->stack_limit = low;
    fw__context_resume(&call.caller, fw__context_begin(&call.common, run_borrower, ""));
    buffer->stack_limit = limit;
}

#endif
