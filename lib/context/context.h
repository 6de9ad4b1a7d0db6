/// Stacks, and switching between them. One back end is chosen here, and the rest of the library
/// does not know which.
#ifndef FW_CONTEXT_H
#define FW_CONTEXT_H

#include "../base/checkers.h"
#include "../base/hints.h"
#include "cpp_runtime.h"

#include <framewise/core/runner.h>

#if defined(FW_STACKLESS)
#define BACK_END_NONE 1
#elif defined(__EMSCRIPTEN__)
#define BACK_END_FIBERS 1
#elif defined(_WIN32)
#if !defined(_M_X64) && !defined(__x86_64__)
#error "On Windows, Framewise needs x64"
#endif
#define BACK_END_WINDOWS 1
#elif defined(__LP64__) && (defined(__x86_64__) || defined(__aarch64__)) && \
    !defined(FW_PORTABLE_SWITCH)
#define BACK_END_REGISTERS 1
#else
#define BACK_END_UCONTEXT 1
#endif

#ifdef BACK_END_NONE
enum { HAS_STACKS = false };
#else
enum { HAS_STACKS = true };
#endif

// Windows and TSan each keep a record of a suspended stack that nobody else can put back.
#if defined(BACK_END_WINDOWS)
#define WHERE_STACKS_CANNOT_REWIND "on Windows"
#elif WITH_TSAN
#define WHERE_STACKS_CANNOT_REWIND "under ThreadSanitizer"
#endif

#if defined(BACK_END_REGISTERS) || defined(BACK_END_UCONTEXT)
#define POSIX_STACKS 1
#endif

#if defined(POSIX_STACKS) || defined(BACK_END_WINDOWS)
#define NATIVE_STACKS 1
// One call of printf takes about half of the smallest.
enum { DEFAULT_STACK_SIZE = 64 * 1024, SMALLEST_STACK = 16 * 1024 };
#else
// Ten thousand of these must fit a WebAssembly memory comfortably.
enum { DEFAULT_STACK_SIZE = 48 * 1024, SMALLEST_STACK = 8 * 1024 };
#endif

/// The forbidden addresses below a mapped stack. They take no memory but their page-table entries.
enum { STACK_GAP = sizeof(void *) > 4 ? 256 * 1024 : 64 * 1024 };

/// Where a suspended stack carries on. It points into that stack.
typedef void *context;

typedef struct stack stack;
typedef struct stack_pool stack_pool;

typedef struct stack_counts {
    size_t in_use, pooled, unguarded;
} stack_counts;

/// NULL if there is no memory. `options` has its defaults filled in.
stack_pool *fw__stacks_create(const fw_runner_options *options);

/// Every stack must have been given back.
void fw__stacks_destroy(stack_pool *stacks);

/// Once per update: returns surplus stacks to the system.
void fw__stacks_trim(stack_pool *stacks);

stack_counts fw__stacks_count(const stack_pool *stacks);

/// Makes a pool that has no stacks yet take them from `supplier`, if this back end can.
bool fw__stacks_supply(stack_pool *stacks, const fw_allocator *supplier);

/// A stack of at least `size` bytes, or of the pool's default size for 0. NULL if there is none.
stack *fw__stack_take(stack_pool *stacks, size_t size);
void fw__stack_give_back(stack_pool *stacks, stack *taken);

size_t fw__stack_size(const stack *taken);
size_t fw__stack_used(const stack *taken, context suspended);
bool fw__stack_contains(const stack *taken, const void *address);

/// Whether an overflow is caught as it happens. If not, `fw__stack_check` is due after each resume.
bool fw__stack_is_guarded(const stack *taken);

/// Ends the process, naming the coroutine, if a stack with no guard has overflowed.
void fw__stack_check(const stack *taken, const char *name);

/// Given a faulting address, gives the size and the name of the stack that has overflowed to there,
/// or else 0. The running coroutine is blamed for an address up to `reach` bytes below its stack.
/// It is called in a signal handler.
typedef size_t overflow_finder(uintptr_t address, size_t reach, const char **name);

/// Makes an overflow print its coroutine's name. A back end that can tell by itself ignores `find`.
bool fw__catch_overflows(overflow_finder *find);

/// Whether `address` lies below the stack, by `reach` bytes at most.
bool fw__stack_overflows_to(const stack *taken, uintptr_t address, size_t reach);

/// A context that will call `entry`, which never returns, on the stack. `name` is for messages, and
/// outlasts the context.
context fw__context_begin(stack *taken, void (*entry)(void), const char *name);

/// Stores the running context in `*save` and carries on with `to`.
void fw__context_switch(context *save, context to);

#if defined(POSIX_STACKS) && (WITH_ASAN || WITH_TSAN)
#define ANNOTATED_SWITCH 1
#define CAN_DISCARD_OWN_CONTEXT false
context fw__annotated_begin(stack *taken, void (*entry)(void), const char *name);
void fw__annotated_switch(context *save, context to);
void fw__annotated_discard(stack *taken, context suspended);
#define context_begin fw__annotated_begin
#define bare_switch fw__annotated_switch
#define context_discard fw__annotated_discard
#else
#define CAN_DISCARD_OWN_CONTEXT true
#define context_begin fw__context_begin
#define bare_switch fw__context_switch
/// Says that a suspended context will never run again.
#define context_discard(taken, suspended) ((void)0)
#endif

#ifdef NATIVE_STACKS
typedef void (*switch_function)(context *save, context to);

/// `bare_switch`, or in a program with C++ one that keeps each stack's exceptions with it. A jump
/// through a pointer costs a plain yield nothing, where a test of a flag costs it a cycle.
extern FW_ATOMIC_(switch_function) fw__chosen_switch;
#define context_switch fw__chosen_switch

/// Takes account of a C++ runtime that is linked in, even if no header has lent it.
void fw__choose_switch(void);
#else
#define context_switch bare_switch
#define fw__choose_switch() ((void)0)
#endif

#ifdef BACK_END_FIBERS
/// The switch from a resumer to a body, which will switch back to `*save`.
void fw__context_resume(context *save, context to);
#define context_resume fw__context_resume

/// Calls `function(argument)` on the unused part of the stack that is suspended at `lender`.
void fw__context_borrow(context lender, void (*function)(void *), void *argument);
#else
#define context_resume context_switch
#endif

#endif
