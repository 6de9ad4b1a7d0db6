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
#include "idle.h"

#include <emscripten.h>
#include <emscripten/fiber.h>
#include <emscripten/stack.h>

enum {
    SMALLEST_STACK = 8 * 1024,
    COOKIE_SIZE = 16, ///< Emscripten keeps a marker at the low end of every C stack.
    RED_ZONE = 128,   ///< A leaf function may use this much below the stack pointer, unchecked.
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
    size_t usual_size;
    size_t in_use;
    stack *first_idle;
    idle_stacks idle;
};

/// The thread's own stack, whose unused part serves as its buffer in the same way.
static _Thread_local stack host;

/// NULL for `host`. It changes on arrival, so a fiber that fails to unwind is still the one named.
static _Thread_local stack *running;

EM_JS_DEPS(fw__fibers, "$UTF8ToString,$Fibers")

// clang-format off
/// Gives the module `framewiseExplain(reason)`, which describes an overflow or returns undefined,
/// and prints that when the program aborts. Wasm may be unfit to run by then, so it reads memory.
EM_JS(void, fw__explain_aborts, (stack **running_at, stack *host_at, int data, int size, int name), {
    if (Module["framewiseExplain"]) return;
    const word = (address) => HEAPU32[address >>> 2];
    const isTooDeep = (reason) => /call stack size|too much recursion/.test(reason);
    const explain = (reason) => {
        const own = word(running_at);
        if (own && isTooDeep(reason)) {
            return 'stack overflow in coroutine "' + UTF8ToString(own + name) + '": its calls ' +
                "nest deeper than the JavaScript engine allows; optimise the build, or in Node " +
                "raise --stack-size";
        }
        const buffer = (own || host_at) + data;
        const full = word(buffer) > word(buffer + 4);
        if (!full && !/stack overflow/i.test(reason)) return undefined;
        const cause = full ? " (the Asyncify buffer in it is full)" : "";
        if (!own) return "stack overflow outside any coroutine" + cause + "; raise -sSTACK_SIZE";
        return 'stack overflow in coroutine "' + UTF8ToString(own + name) + '", whose stack is ' +
            word(own + size) + " bytes" + cause +
            "; raise it with fw_with_stack or the stack_size option";
    };
    const former = Module["onAbort"];
    Module["framewiseExplain"] = explain;
    Module["onAbort"] = (reason) => {
        const message = explain(reason);
        if (message) err("framewise: " + message);
        if (former) former(reason);
    };
    // The engine's own limit is an ordinary exception, which would leave the program half alive.
    const trampoline = Fibers.trampoline;
    Fibers.trampoline = () => {
        try {
            trampoline();
        } catch (error) {
            if (!ABORT && isTooDeep(error)) abort(error);
            throw error;
        }
    };
})

#ifdef FW_SWAP_CALLBACK
/// Lets a host keep the stack limits of its side modules in step.
EM_JS(void, fw__before_swap, (void *base, void *limit), {
    if (Module["framewiseBeforeSwap"]) Module["framewiseBeforeSwap"](base, limit);
})
#else
#define fw__before_swap(base, limit) ((void)0)
#endif
// clang-format on

bool fw__catch_overflows(overflow_finder *find) {
    (void)find;
    fw__explain_aborts(&running, &host, offsetof(stack, fiber.asyncify_data), offsetof(stack, size),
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
    stack_pool *stacks = allocate(&options->allocator, sizeof *stacks);
    if (!stacks) return NULL;
    *stacks = (stack_pool){
        .allocator = options->allocator,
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
        deallocate(&stacks->allocator, idle, block_size(idle->size));
    }
}

void fw__stacks_destroy(stack_pool *stacks) {
    fw_allocator allocator = stacks->allocator;
    release_idle(stacks, stacks->idle.count);
    deallocate(&allocator, stacks, sizeof *stacks);
}

void fw__stacks_trim(stack_pool *stacks) {
    release_idle(stacks, idle_trim(&stacks->idle));
}

stack_counts fw__stacks_count(const stack_pool *stacks) {
    return (stack_counts){.in_use = stacks->in_use, .pooled = stacks->idle.count};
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
        taken = size ? allocate(&stacks->allocator, block_size(size)) : NULL;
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

static void enter(void *taken) {
    running = taken;
    running->entry();
}

context fw__context_begin(stack *taken, void (*entry)(void), const char *name) {
    char *low = low_end(taken);
    emscripten_fiber_init(&taken->fiber, enter, taken, low, taken->size, low + COOKIE_SIZE, 0);
    taken->entry = entry;
    size_t length = 0;
    for (; name[length] && length < sizeof taken->name - 1; length++) {
        taken->name[length] = name[length];
    }
    taken->name[length] = '\0';
    return taken;
}

void fw__context_switch(context *save, context to) {
    stack *own = running;
    emscripten_fiber_t *from = own ? &own->fiber : &host.fiber;
    emscripten_fiber_t *target = to;
    // The buffer given here is a placeholder: the real one is whatever the C stack leaves free now.
    if (!own) emscripten_fiber_init_from_current_context(from, from, 0);
    from->asyncify_data.stack_ptr = (char *)from->stack_limit + COOKIE_SIZE;
    from->asyncify_data.stack_limit = (char *)from->stack_limit + emscripten_stack_get_free();
    *save = from;
    fw__before_swap(target->stack_base, target->stack_limit);
    emscripten_fiber_swap(from, target);
    running = own;
}

#endif
