/// Native stacks, which are mapped in slabs of up to 64:
///
///     low addresses [ guard | stack ... <- top | struct stack | colour ][ guard | ... high
///     addresses
///
/// The colour differs from stack to stack, so that their tops do not compete for the same cache
/// sets.
#ifndef FW_NATIVE_H
#define FW_NATIVE_H

// Before any system header: ucontext and anonymous mappings are beyond C11.
#ifdef __APPLE__
#define _XOPEN_SOURCE 700
#define _DARWIN_C_SOURCE
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#elif !defined(_GNU_SOURCE)
#define _GNU_SOURCE
#endif

#include "../base/list.h"
#include "context.h"

/// Tells debuggers that nothing called this function.
#if defined(__GCC_HAVE_DWARF2_CFI_ASM) && defined(__x86_64__)
#define END_BACKTRACES_HERE() __asm__ volatile(".cfi_undefined rip")
#elif defined(__GCC_HAVE_DWARF2_CFI_ASM) && defined(__aarch64__)
#define END_BACKTRACES_HERE() __asm__ volatile(".cfi_undefined x30")
#else
#define END_BACKTRACES_HERE() ((void)0)
#endif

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

struct stack {
    FW_ALIGNED_ stack *next_idle;
    struct stack_class *class_of;
    void (*entry)(void);
    context home; ///< The register back end starts each tenant from here. NULL until it has one.
    bool guarded;
    unsigned valgrind_id;
    char *low; ///< The lowest usable address. The highest is that of this struct.
    struct slab *slab;
#ifdef BACK_END_REGISTERS
    FW_ALIGNED_ unsigned char home_registers[CONTEXT_SIZE];
#endif
#ifdef ANNOTATED_SWITCH
    annotation start;
#endif
};

/// The stacks of one size.
typedef struct stack_class {
    struct stack_class *next;
    size_t size;
    stack *first_idle;
    list_node slabs_with_room;
    unsigned next_slab_length;
} stack_class;

/// Where stacks come from, and how they are guarded.
typedef struct slab_source {
    fw_allocator allocator;
    size_t page_size, guard_size;
    bool lacks_guard_pages;  ///< The kernel has no MADV_GUARD_INSTALL.
    size_t protections_left; ///< Lowered by tests only; the real limit is for the whole process.
    size_t unguarded;
    unsigned next_colour;
} slab_source;

void fw__slabs_init(slab_source *source, const fw_allocator *allocator);

/// A stack that takes no memory until it is touched, or NULL.
stack *fw__slabs_take(slab_source *source, stack_class *class_of);

/// Returns a stack's memory to the system.
void fw__slabs_release(slab_source *source, stack *idle);

/// Prints that a coroutine has overflowed its stack. It is safe in a signal handler.
void fw__print_overflow(const char *name, size_t stack_size);

#endif
