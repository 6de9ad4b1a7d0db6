/// The Windows back end. Each stack is a Win32 fiber, so the system maps it, guards it and keeps
/// exceptions, debuggers and crash reporters working on it. Making a fiber is slow, so fibers are
/// pooled like any other stacks: a new coroutine switches in where the last one left off, and jumps
/// from there to the fiber's base without unwinding. If that jump would leave something of the last
/// coroutine behind, the fiber is replaced with a new one instead.
#include "source.h"

#ifdef BACK_END_WINDOWS

#include "../base/pool.h"

#include <fenv.h>
#include <setjmp.h>
#include <stdlib.h>
#include <windows.h>
#include <xmmintrin.h>

// gcc 12 takes the thread's block, at the start of its segment, for an array at address 0.
FW_IGNORE_WARNING_("-Warray-bounds")

enum {
    WINDOWS_PAGE = 4096,
    HANDLER_ROOM = 16 * 1024, ///< Left for the handlers of an overflow, which run on that stack.
    SYSTEM_ROOM = HANDLER_ROOM + 16 * 1024, ///< That, the guard pages and the first frames.
    FLOAT_FLAGS = 0x3F,                     ///< The sticky bits of MXCSR, which are not controls.
};

/// A stack with what the fiber adds to it.
typedef struct fiber_stack {
    stack common; ///< First, so that a stack is a fiber_stack.
    suspension start;
    unsigned first_controls;
    bool has_shadow_stack; ///< The processor keeps a second copy of its return addresses.
    void *replaced_fiber;  ///< For the new fiber to delete, since a fiber cannot delete itself.
    jmp_buf base;
} fiber_stack;

/// The stack whose new coroutine is being switched to, or NULL.
static FW_THREAD_LOCAL_ fiber_stack *beginning;

/// Whether a fiber switch keeps the floating-point controls depends on the system.
static void restore_float_controls(unsigned controls) {
    static const int modes[] = {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
    if (USUALLY(((_mm_getcsr() ^ controls) & ~(unsigned)FLOAT_FLAGS) == 0)) return;
    // MinGW's runtime has a second copy of the mode, in the x87 unit.
    fesetround(modes[(controls & _MM_ROUND_MASK) / _MM_ROUND_DOWN]);
    _mm_setcsr(controls);
}

static bool process_has_shadow_stacks(void) {
    // ProcessUserShadowStackPolicy and its first flag, which older headers lack.
    enum { SHADOW_STACK_POLICY = 15, ENABLED = 1 };
    DWORD flags = 0;
    GetProcessMitigationPolicy(GetCurrentProcess(), (PROCESS_MITIGATION_POLICY)SHADOW_STACK_POLICY,
                               &flags, sizeof flags);
    return flags & ENABLED;
}

static void WINAPI fiber_base(void *parameter) {
    fiber_stack *volatile own = parameter;
    if (own->replaced_fiber) DeleteFiber(own->replaced_fiber);
    ULONG room = HANDLER_ROOM;
    SetThreadStackGuarantee(&room);
    ULONG_PTR low, high;
    GetCurrentThreadStackLimits(&low, &high);
    own->common.low = (char *)low;
    own->common.high = (char *)high;

    (void)setjmp(own->base);
    beginning = NULL;
    restore_float_controls(own->first_controls);
    own->common.entry();
    abort();
}

void fw__source_init(stack_source *source, const fw_allocator *allocator) {
    *source = (stack_source){.allocator = *allocator, .page_size = WINDOWS_PAGE};
}

static void *create_fiber(fiber_stack *own, size_t size) {
    return CreateFiberEx(WINDOWS_PAGE, size + SYSTEM_ROOM, FIBER_FLAG_FLOAT_SWITCH, fiber_base,
                         own);
}

// A jmp_buf must be aligned to 16, as malloc's blocks are on x64.
stack *fw__source_take(stack_source *source, stack_class *class_of) {
    fiber_stack *made = allocate(source->allocator, sizeof *made);
    void *handle = made ? create_fiber(made, class_of->size) : NULL;
    if (!handle) {
        deallocate(source->allocator, made, sizeof *made);
        return NULL;
    }
    made->common = (stack){.class_of = class_of, .guarded = true};
    made->start = (suspension){.fiber = handle, .begins = &made->common};
    made->has_shadow_stack = process_has_shadow_stacks();
    made->replaced_fiber = NULL;
    return &made->common;
}

void fw__source_release(stack_source *source, stack *idle) {
    DeleteFiber(((fiber_stack *)idle)->start.fiber);
    deallocate(source->allocator, idle, sizeof(fiber_stack));
}

context fw__context_begin(stack *taken, void (*entry)(void), const char *name) {
    (void)name;
    fiber_stack *own = (fiber_stack *)taken;
    taken->entry = entry;
    own->first_controls = _mm_getcsr();
    return &own->start;
}

// Reusing a fiber

// The tests define the second name, and bring a stand-in for that runtime.
#if defined(_MSC_VER) || defined(FW_MICROSOFT_RUNTIME_)
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the runtime's names
void **__current_exception(void);
int *__processing_throw(void);
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

/// Whether the running fiber is inside a `catch` block, or a destructor that a throw has called.
/// Microsoft's runtime keeps that for each fiber, with pointers into its stack, and has no call
/// that clears it.
static bool is_handling_an_exception(void) {
    return *__current_exception() || *__processing_throw();
}
#else
/// MinGW's runtime keeps that for each thread, and exceptions.c moves it aside at a switch.
static bool is_handling_an_exception(void) {
    return false;
}
#endif

/// The last step of a longjmp. A whole one would run the last coroutine's destructors, and under
/// /guard:cf one that is told to skip them ends the process.
static void jump_to_base(fiber_stack *own) {
    EXCEPTION_RECORD jump = {
        .ExceptionCode = STATUS_LONGJUMP,
        .NumberParameters = 1,
        .ExceptionInformation = {(ULONG_PTR)own->base},
    };
    CONTEXT registers;
    RtlCaptureContext(&registers);
    registers.Rax = 1; // What setjmp returns.
    RtlRestoreContext(&registers, &jump);
}

static void replace_fiber(fiber_stack *own) {
    own->replaced_fiber = own->start.fiber;
    own->start.fiber = create_fiber(own, own->common.class_of->size);
    if (!own->start.fiber) {
        fw__print_raw("framewise: out of memory in CreateFiberEx\n");
        abort();
    }
    SwitchToFiber(own->start.fiber);
}

/// Runs where the fiber's last coroutine left off, and never returns.
static OUT_OF_LINE void begin_again(fiber_stack *own) {
    // The jump does not shorten a shadow stack, which would grow with each coroutine.
    if (own->has_shadow_stack || is_handling_an_exception()) {
        replace_fiber(own);
    } else {
        jump_to_base(own);
    }
}

// Switching

/// The program may have made the thread a fiber already, and may undo that between updates.
static void *running_fiber(void) {
    if (USUALLY(IsThreadAFiber())) return GetCurrentFiber();
    void *converted = ConvertThreadToFiberEx(NULL, FIBER_FLAG_FLOAT_SWITCH);
    if (converted) return converted;
    fw__print_raw("framewise: out of memory in ConvertThreadToFiberEx\n");
    abort();
}

void fw__context_switch(context *save, context to) {
    const suspension *target = to;
    suspension left = {.fiber = running_fiber()};
    unsigned controls = _mm_getcsr();
    *save = &left;
    beginning = (fiber_stack *)target->begins;
    SwitchToFiber(target->fiber);
    if (beginning) begin_again(beginning);
    restore_float_controls(controls);
}

// Overflows

static overflow_finder *find_full_fiber;

bool fw__stack_overflows_to(const stack *taken, uintptr_t address, size_t reach) {
    (void)reach;
    return address >= (uintptr_t)taken->low && address < (uintptr_t)taken->high;
}

/// It runs on the stack that is full, so any local of its own says which that is.
static LONG WINAPI on_exception(EXCEPTION_POINTERS *raised) {
    if (raised->ExceptionRecord->ExceptionCode == EXCEPTION_STACK_OVERFLOW) {
        const char *name = NULL;
        size_t full_size = find_full_fiber((uintptr_t)&name, 0, &name);
        if (full_size) fw__print_overflow(name, full_size);
    }
    return EXCEPTION_CONTINUE_SEARCH;
}

bool fw__catch_overflows(overflow_finder *find) {
    static SRWLOCK installing = SRWLOCK_INIT;
    static void *handler;
    AcquireSRWLockExclusive(&installing);
    find_full_fiber = find;
    if (!handler) handler = AddVectoredExceptionHandler(1, on_exception);
    bool installed = handler != NULL;
    ReleaseSRWLockExclusive(&installing);
    return installed;
}

#endif
