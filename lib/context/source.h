/// What the back ends share: a stack, and the *source* that the pool in stacks.c takes new ones
/// from. That source is windows.c, emscripten.c, or else slabs.c, which maps up to 64 stacks at a
/// time:
///
///     low [ gap | stack ... <- top | struct stack | colour ][ gap | ... high addresses
///
/// The *colour* is padding that varies by stack, so that their tops use different cache sets.
#ifndef FW_SOURCE_H
#define FW_SOURCE_H

#include "../base/system.h"

#include "../base/list.h"
#include "context.h"

#ifndef BACK_END_NONE

/// Tells debuggers that nothing called this function.
#if defined(__GCC_HAVE_DWARF2_CFI_ASM) && defined(__x86_64__)
#define END_BACKTRACES_HERE() __asm__ volatile(".cfi_undefined rip")
#elif defined(__GCC_HAVE_DWARF2_CFI_ASM) && defined(__aarch64__)
#define END_BACKTRACES_HERE() __asm__ volatile(".cfi_undefined x30")
#else
#define END_BACKTRACES_HERE() ((void)0)
#endif

// musl and Android have no makecontext, and Apple's commits the whole stack.
#if defined(__APPLE__) || (defined(__linux__) && !defined(__GLIBC__)) || defined(FW_DIRECT_ENTRY)
#define ENTERS_DIRECTLY 1
#endif

/// A function that changes stacks, or whose locals must lie on the real one.
#if defined(POSIX_STACKS) && (WITH_ASAN || WITH_TSAN)
#define UNSANITIZED __attribute__((no_sanitize("address", "thread")))
#else
#define UNSANITIZED
#endif

/// How much of the gap below a stack with no guard is checked.
enum { CHECKED_GAP = 4096 };

/// The bytes that the register back end saves at a switch.
#ifdef __x86_64__
enum { CONTEXT_SIZE = 64 };
#else
enum { CONTEXT_SIZE = 176 };
#endif

/// What the sanitizers need to know of a suspended stack.
typedef struct annotation {
    context inner;
    const void *low;
    size_t size;
    void *fake_stack, *thread_fiber;
    void (*entry)(void); ///< Of a stack that has yet to begin.
} annotation;

/// What a context points at on Windows.
typedef struct suspension {
    void *fiber;
    stack *begins; ///< The fiber's stack, if this is the context of a coroutine yet to run.
} suspension;

#ifdef BACK_END_FIBERS
#include <emscripten/fiber.h>
#endif

struct stack {
#ifdef BACK_END_FIBERS
    emscripten_fiber_t fiber; ///< First, so that a context is a stack.
    size_t size;
    char name[64];
#else
    FW_ALIGNED_
#endif
    stack *next_idle;
    stack *older; ///< See `newest` in the pool.
    struct stack_class *class_of;
    void (*entry)(void);
    context home; ///< The register back end starts each coroutine from here. NULL at first.
    bool guarded;
    bool watched; ///< By a memory checker, which must be told each time that it is reused.
    unsigned valgrind_id;
    char *low; ///< The lowest usable address.
#ifdef BACK_END_WINDOWS
    char *high;
#else
    struct slab *slab; ///< NULL if the program supplied the memory.
#endif
#ifdef BACK_END_REGISTERS
    FW_ALIGNED_ unsigned char home_registers[CONTEXT_SIZE];
#endif
#ifdef ANNOTATED_SWITCH
    annotation start;
#endif
};

static inline char *stack_top(const stack *taken) {
#ifdef BACK_END_WINDOWS
    return taken->high;
#elif defined(BACK_END_FIBERS)
    return taken->low + taken->size;
#else
    return (char *)taken;
#endif
}

/// The stacks of one size.
typedef struct stack_class {
    struct stack_class *next;
    size_t size;
    stack *first_idle;
    list_node slabs_with_room;
    unsigned next_slab_length;
} stack_class;

/// Where stacks come from, and how they are guarded.
typedef struct stack_source {
    fw_allocator allocator;
    fw_allocator supplier; ///< All zero unless the program supplies the stacks' memory.
    size_t page_size;
    bool lacks_guard_pages;  ///< The kernel has no MADV_GUARD_INSTALL.
    size_t protections_left; ///< Lowered by tests only; the real limit is for the whole process.
    size_t unguarded;
    unsigned next_colour;
} stack_source;

struct stack_pool {
    stack_class usual; ///< Of the default size, and first in the list of classes.
    size_t in_use, idle, bound;
    size_t fewest_idle; ///< Since the last trim.
    stack *newest;      ///< Leads to every stack, as long as the pool has never been trimmed.
    stack_source source;
};

void fw__source_init(stack_source *source, const fw_allocator *allocator);

/// A stack that takes no memory until it is touched, or NULL.
stack *fw__source_take(stack_source *source, stack_class *class_of);

/// Returns a stack's memory to the system.
void fw__source_release(stack_source *source, stack *idle);

/// The same two for a source that has a `supplier`.
stack *fw__supplied_take(stack_source *source, stack_class *class_of);
void fw__supplied_release(stack_source *source, stack *idle);

/// Tells the memory checkers to forget what earlier coroutines did to a `watched` stack.
void fw__stack_forget_past_use(const stack *taken);

/// Writes to stderr, without stdio.
void fw__print_raw(const char *text);

/// Prints that a coroutine has overflowed its stack. It is safe in a signal handler.
void fw__print_overflow(const char *name, size_t stack_size);

#endif
#endif
