/// The Windows back end. Each stack is a Win32 fiber, so the system maps it, guards it and keeps
/// exceptions, debuggers and crash reporters working on it. Making a fiber is slow, so fibers are
/// pooled like any other stacks: a new tenant switches in where the last one left off, and jumps
/// from there to the fiber's base without unwinding.
#include "native.h"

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
    jmp_buf base;
} fiber_stack;

/// The stack whose new tenant is being switched to, or NULL.
static FW_THREAD_LOCAL_ fiber_stack *beginning;

/// Whether a fiber switch keeps the floating-point controls depends on the system.
static void restore_float_controls(unsigned controls) {
    static const int modes[] = {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
    if (USUALLY(((_mm_getcsr() ^ controls) & ~(unsigned)FLOAT_FLAGS) == 0)) return;
    // MinGW's runtime has a second copy of the mode, in the x87 unit.
    fesetround(modes[(controls & _MM_ROUND_MASK) / _MM_ROUND_DOWN]);
    _mm_setcsr(controls);
}

static void WINAPI fiber_base(void *parameter) {
    fiber_stack *volatile own = parameter;
    ULONG room = HANDLER_ROOM;
    SetThreadStackGuarantee(&room);
    ULONG_PTR low, high;
    GetCurrentThreadStackLimits(&low, &high);
    own->common.low = (char *)low;
    own->common.high = (char *)high;

    // With no frame to unwind to, longjmp only restores the registers.
    if (setjmp(own->base) == 0) ((_JUMP_BUFFER *)(void *)own->base)->Frame = 0;
    beginning = NULL;
    restore_float_controls(own->first_controls);
    own->common.entry();
    abort();
}

void fw__source_init(stack_source *source, const fw_allocator *allocator) {
    *source = (stack_source){.allocator = *allocator, .page_size = WINDOWS_PAGE};
}

// A jmp_buf must be aligned to 16, as malloc's blocks are on x64.
stack *fw__source_take(stack_source *source, stack_class *class_of) {
    fiber_stack *made = allocate(&source->allocator, sizeof *made);
    void *handle = made ? CreateFiberEx(WINDOWS_PAGE, class_of->size + SYSTEM_ROOM,
                                        FIBER_FLAG_FLOAT_SWITCH, fiber_base, made)
                        : NULL;
    if (!handle) {
        deallocate(&source->allocator, made, sizeof *made);
        return NULL;
    }
    made->common = (stack){.class_of = class_of, .guarded = true};
    made->start = (suspension){.fiber = handle, .begins = &made->common};
    return &made->common;
}

void fw__source_release(stack_source *source, stack *idle) {
    DeleteFiber(((fiber_stack *)idle)->start.fiber);
    deallocate(&source->allocator, idle, sizeof(fiber_stack));
}

context fw__context_begin(stack *taken, void (*entry)(void), const char *name) {
    (void)name;
    fiber_stack *own = (fiber_stack *)taken;
    taken->entry = entry;
    own->first_controls = _mm_getcsr();
    return &own->start;
}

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
    if (beginning) longjmp(beginning->base, 1);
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
