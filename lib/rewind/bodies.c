#include "../context/source.h"

#include "../base/lock.h"
#include "../core/site.h"
#include "bodies.h"

#ifdef __EMSCRIPTEN__
#include <emscripten.h>
#include <emscripten/stack.h>
#endif

enum { CLEARED_OF_A_BODY = 4096, CLEARED_OF_THE_HOST = 16 * 1024 };

#define PIECE_BETWEEN(low, high) ((piece){low, (size_t)((char *)(high) - (char *)(low))})

// What is live

#if defined(BACK_END_FIBERS)

/// The stack's own struct, Asyncify's data at its bottom, and the C stack at its top.
static size_t pieces_of_stack(stack *own, context suspended, piece *list) {
    (void)suspended;
    list[0] = PIECE_BETWEEN(own, &own->next_idle);
    list[1] = PIECE_BETWEEN(own->low, own->fiber.asyncify_data.stack_ptr);
    list[2] = PIECE_BETWEEN(own->fiber.stack_ptr, stack_top(own));
    return 3;
}

#elif defined(POSIX_STACKS)

/// The portable switch's context is a local, and the compiler may have put other locals below it.
#ifdef BACK_END_UCONTEXT
enum { BELOW_CONTEXT = 128 };
#else
enum { BELOW_CONTEXT = 0 };
#endif

static size_t pieces_of_stack(stack *own, context suspended, piece *list) {
#ifdef ANNOTATED_SWITCH
    *list++ = PIECE_BETWEEN(&own->start, &own->start + 1);
    *list = PIECE_BETWEEN((char *)((annotation *)suspended)->inner - BELOW_CONTEXT, stack_top(own));
    return 2;
#else
    *list = PIECE_BETWEEN((char *)suspended - BELOW_CONTEXT, stack_top(own));
    return 1;
#endif
}

#endif

#if defined(BACK_END_FIBERS) || defined(POSIX_STACKS)

size_t fw__list_live_pieces(fw_coroutine *coro, piece *list) {
    stack *own = coro->stackless ? NULL : coro_fiber(coro)->stack;
    return own ? pieces_of_stack(own, coro->suspended, list) : 0;
}

// The pool

void fw__list_idle_stacks(const stack_pool *stacks, stack **list) {
    for (const stack_class *class_of = &stacks->usual; class_of; class_of = class_of->next) {
        for (stack *idle = class_of->first_idle; idle; idle = idle->next_idle) *list++ = idle;
    }
}

static void forget_for_checkers(stack *own) {
#ifdef POSIX_STACKS
    fw__stack_forget_past_use(own);
    // The register back end's first frame lasts from one coroutine to the next.
    char *kept = own->home ? (char *)own->home + CONTEXT_SIZE : stack_top(own);
    (void)VALGRIND_MAKE_MEM_UNDEFINED(own->low, (size_t)(kept - own->low));
#else
    (void)own;
#endif
}

/// The new stacks go last, oldest first, so that a replay takes them as the first play did.
void fw__rewind_stacks(stack_pool *stacks, size_t in_use, stack *const *idle, size_t idle_count) {
    size_t all = stacks->in_use + stacks->idle;
    stacks->in_use = all;
    stacks->idle = stacks->fewest_idle = 0;
    for (stack_class *class_of = &stacks->usual; class_of; class_of = class_of->next) {
        class_of->first_idle = NULL;
    }
    stack *each = stacks->newest;
    for (; all > in_use + idle_count; all--, each = each->older) fw__stack_give_back(stacks, each);
    while (idle_count > 0) fw__stack_give_back(stacks, idle[--idle_count]);
    for (each = HEAP_IS_CHECKED ? stacks->newest : NULL; each; each = each->older) {
        forget_for_checkers(each);
    }
}

// Clearing

/// Clears a stack from its live bytes downwards, but not below `lowest`.
static void clear_stack(const char *lowest, char *live) {
    size_t size = live - lowest > CLEARED_OF_A_BODY ? CLEARED_OF_A_BODY : (size_t)(live - lowest);
    (void)VALGRIND_MAKE_MEM_UNDEFINED(live - size, size);
    memset(live - size, 0, size);
}

static void clear_stacks_of_bodies(fw_runner *runner) {
    for (uint32_t index = 0; index < runner->slots.count; index++) {
        fw_coroutine *coro = slots_at(&runner->slots, index)->coro;
        piece live[MOST_PIECES_OF_A_STACK];
        size_t count = coro ? fw__list_live_pieces(coro, live) : 0;
        if (count == 0) continue;
#ifdef BACK_END_FIBERS
        clear_stack((char *)live[1].address + live[1].size, live[2].address);
#else
        clear_stack(coro_fiber(coro)->stack->low, live[count - 1].address);
#endif
    }
    for (const stack_class *class_of = &runner->stacks->usual; class_of;
         class_of = class_of->next) {
        for (const stack *idle = class_of->first_idle; idle; idle = idle->next_idle) {
            clear_stack(idle->low, idle->home ? idle->home : stack_top(idle));
        }
    }
}

#else

// There are no stacks, or a rewindable runner refuses to start a body.
// NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter)
FW_IGNORE_WARNING_("-Wunused-parameter")
// clang-format off
size_t fw__list_live_pieces(fw_coroutine *coro, piece *list) { return 0; }
void fw__list_idle_stacks(const stack_pool *stacks, stack **list) {}
void fw__rewind_stacks(stack_pool *stacks, size_t in_use, stack *const *idle, size_t idle_count) {}
static void clear_stacks_of_bodies(fw_runner *runner) {}
// clang-format on
// NOLINTEND(misc-unused-parameters,readability-non-const-parameter)

#endif

UNCHECKED_BY_ASAN static OUT_OF_LINE void clear_callers_stack(void) {
    volatile uint64_t below[CLEARED_OF_THE_HOST / sizeof(uint64_t)];
    for (size_t i = 0; i < sizeof below / sizeof *below; i++) below[i] = 0;
}

void fw__clear_unused_stack(fw_runner *runner) {
    clear_stacks_of_bodies(runner);
    // A coroutine of another runner may have too small a stack.
    bool has_room = here()->kind == SITE_HOST;
#ifdef __EMSCRIPTEN__
    has_room = emscripten_stack_get_free() > 2 * CLEARED_OF_THE_HOST;
#endif
    if (has_room) clear_callers_stack();
}

// What others keep of a stack

#ifdef BACK_END_FIBERS

// The notes are `suspended` in asyncify.h, which has each stack's by the address of its data.
// clang-format off
EM_JS(void, fw__save_stack_notes, (const void *checkpoint), {
    const state = Fibers.framewise;
    state?.saved?.delete(checkpoint);
    if (!state?.suspended.size) return;
    state.saved = (state.saved ?? new Map()).set(checkpoint, new Map(state.suspended));
})

EM_JS(void, fw__forget_stack_notes, (const void *checkpoint), {
    Fibers.framewise?.saved?.delete(checkpoint);
})

EM_JS(bool, fw__has_stack_notes, (const void *checkpoint), {
    return !!(Fibers.framewise?.suspended.size || Fibers.framewise?.saved?.has(checkpoint));
})

EM_JS(void, fw__restore_stack_note, (const void *checkpoint, double data), {
    const { saved, suspended } = Fibers.framewise;
    const note = saved?.get(checkpoint)?.get(data);
    if (note) suspended.set(data, note);
    else suspended.delete(data);
})
// clang-format on

void fw__restore_stack_notes(const void *checkpoint, const stack_pool *stacks) {
    if (!fw__has_stack_notes(checkpoint)) return;
    for (const stack *each = stacks->newest; each; each = each->older) {
        fw__restore_stack_note(checkpoint, (double)(uintptr_t)&each->fiber.asyncify_data);
    }
}

#else

void fw__save_stack_notes(const void *checkpoint) {
    (void)checkpoint;
}

void fw__restore_stack_notes(const void *checkpoint, const stack_pool *stacks) {
    (void)checkpoint, (void)stacks;
}

void fw__forget_stack_notes(const void *checkpoint) {
    (void)checkpoint;
}

#endif

#if defined(POSIX_STACKS) && (defined(__ELF__) || WITH_ASAN)

// Instrumented code reads this at the start of each function.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): ASan's name
extern __attribute__((weak, visibility("default"))) int __asan_option_detect_stack_use_after_return;

void fw__count_rewindable_runners(int change) {
    static spin_lock lock;
    static int runners, usual;
    int *option = &__asan_option_detect_stack_use_after_return;
    if (!PROGRAM_HAS_ASAN) return;
    take_lock(&lock);
    if (runners == 0) usual = *option;
    runners += change;
    *option = runners > 0 ? 0 : usual;
    drop_lock(&lock);
}

#else

void fw__count_rewindable_runners(int change) {
    (void)change;
}

#endif
