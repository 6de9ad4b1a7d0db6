/// The default back end on x86-64 and AArch64. Each stack is entered once through makecontext, or
/// where that is of no use, by writing its first context by hand. From then on a switch saves only
/// what a call must preserve, where swapcontext would also ask the kernel for the signal mask.
#include "source.h"

#ifdef BACK_END_REGISTERS

#include <stdlib.h>

// clang-format off
#ifdef __APPLE__
#define BEGIN_FUNCTION(name) \
    ".text\n.private_extern _" #name "\n.p2align 4\n_" #name ":\n.cfi_startproc\n"
#define END_FUNCTION(name) ".cfi_endproc\n"
#else
#define BEGIN_FUNCTION(name) \
    ".pushsection .text\n.globl " #name "\n.hidden " #name "\n.type " #name ", %function\n" \
    ".p2align 4\n" #name ":\n.cfi_startproc\n"
#define END_FUNCTION(name) ".cfi_endproc\n.size " #name ", . - " #name "\n.popsection\n"
#endif

#ifdef __x86_64__

// With -fcf-protection the object claims that each indirect jump lands on a mark, or is exempt.
#ifdef __CET__
#define LANDING_PAD "endbr64\n"
#define UNTRACKED "notrack "
#else
#define LANDING_PAD
#define UNTRACKED
#endif

// A context points at: MXCSR and the x87 control word, r15, r14, r13, r12, rbx, rbp, return address.

// It is written into the red zone, which no signal handler touches. The slow instructions go first.
#define SAVE \
    "stmxcsr -56(%rsp)\n" \
    "fnstcw -52(%rsp)\n" \
    "mov %r15, -48(%rsp)\n" "mov %r14, -40(%rsp)\n" "mov %r13, -32(%rsp)\n" \
    "mov %r12, -24(%rsp)\n" "mov %rbx, -16(%rsp)\n" "mov %rbp, -8(%rsp)\n" \
    "lea -56(%rsp), %r8\n" \
    "mov %r8, (%rdi)\n"

__asm__(
    BEGIN_FUNCTION(fw__context_switch)
    LANDING_PAD
    SAVE
    ".cfi_offset %rbp, -16\n.cfi_offset %rbx, -24\n.cfi_offset %r12, -32\n"
    ".cfi_offset %r13, -40\n.cfi_offset %r14, -48\n.cfi_offset %r15, -56\n"
    "mov 8(%rsi), %r15\n"  "mov 16(%rsi), %r14\n" "mov 24(%rsi), %r13\n"
    "mov 32(%rsi), %r12\n" "mov 40(%rsi), %rbx\n" "mov 48(%rsi), %rbp\n"
    // Loading the control words is slow, so it is done only if they differ beyond the sticky flags.
    "mov (%rsi), %eax\n"
    "movzwl 4(%rsi), %ecx\n"
    "cmp -52(%rsp), %cx\n"
    "jne 3f\n"
    "cmp -56(%rsp), %eax\n"
    "jne 2f\n"
    "1:\n"
    // A `ret` would be predicted to go back to the stack just left.
    "mov 56(%rsi), %rdx\n"
    "lea 64(%rsi), %rsp\n"
    ".cfi_remember_state\n.cfi_def_cfa_offset 0\n.cfi_register %rip, %rdx\n"
    ".cfi_restore %rbp\n.cfi_restore %rbx\n.cfi_restore %r12\n"
    ".cfi_restore %r13\n.cfi_restore %r14\n.cfi_restore %r15\n"
    UNTRACKED "jmp *%rdx\n"
    ".cfi_restore_state\n"
    "2: xor -56(%rsp), %eax\n"
    "test $0xffc0, %eax\n"
    "jz 1b\n"
    "3: ldmxcsr (%rsi)\n"
    "fldcw 4(%rsi)\n"
    "jmp 1b\n"
    END_FUNCTION(fw__context_switch)

    BEGIN_FUNCTION(fw__save_and_call)
    SAVE
    "mov %r8, %rsp\n.cfi_adjust_cfa_offset 56\n"
    "mov %rdx, %rdi\n"
    "call *%rsi\n"
    "ud2\n"
    END_FUNCTION(fw__save_and_call)

    BEGIN_FUNCTION(fw__first_call)
    ".cfi_undefined %rip\n"
    "mov %r12, %rdi\n"
    "call *%rbx\n"
    "ud2\n"
    END_FUNCTION(fw__first_call));

/// Words of a context: the two registers that `fw__first_call` uses, and the return address.
enum { FUNCTION_WORD = 5, ARGUMENT_WORD = 4, RETURN_WORD = 7 };

static void store_float_controls(uint64_t *word) {
    __asm__ volatile("stmxcsr (%0)\nfnstcw 4(%0)" : : "r"(word) : "memory");
}

#define FLAG_FOR_NO_SHADOW_STACK "-fcf-protection=none"

static bool thread_has_shadow_stack(void) {
    uint64_t pointer = 0;
    // RDSSPQ into rax, which does nothing where there is no shadow stack.
    __asm__ volatile(".byte 0xf3, 0x48, 0x0f, 0x1e, 0xc8" : "+a"(pointer));
    return pointer != 0;
}

#else

// A context points at: FPCR, a spare word, d8 to d15, x19 to x28, frame pointer, return address.
#define EACH_PAIR(op) \
    op " d8, d9, [sp, #16]\n"    op " d10, d11, [sp, #32]\n"  op " d12, d13, [sp, #48]\n" \
    op " d14, d15, [sp, #64]\n"  op " x19, x20, [sp, #80]\n"  op " x21, x22, [sp, #96]\n" \
    op " x23, x24, [sp, #112]\n" op " x25, x26, [sp, #128]\n" op " x27, x28, [sp, #144]\n" \
    op " x29, x30, [sp, #160]\n"
#define SAVE \
    "sub sp, sp, #176\n.cfi_adjust_cfa_offset 176\n" \
    EACH_PAIR("stp") \
    ".cfi_rel_offset x29, 160\n.cfi_rel_offset x30, 168\n" \
    "mrs x9, fpcr\n" \
    "str x9, [sp]\n" \
    "mov x10, sp\n" \
    "str x10, [x0]\n"

__asm__(
    BEGIN_FUNCTION(fw__context_switch)
    "hint #34\n" // A landing pad, for processors that check branch targets.
    SAVE
    "mov sp, x1\n"
    "ldr x10, [sp]\n"
    "cmp x9, x10\n"
    "b.eq 1f\n"
    "msr fpcr, x10\n"
    "1:\n"
    EACH_PAIR("ldp")
    "add sp, sp, #176\n.cfi_adjust_cfa_offset -176\n.cfi_restore x29\n.cfi_restore x30\n"
    "ret\n"
    END_FUNCTION(fw__context_switch)

    BEGIN_FUNCTION(fw__save_and_call)
    "hint #34\n"
    SAVE
    "mov x0, x2\n"
    "blr x1\n"
    "brk #0\n"
    END_FUNCTION(fw__save_and_call)

    BEGIN_FUNCTION(fw__first_call)
    ".cfi_undefined x30\n"
    "mov x0, x20\n"
    "blr x19\n"
    "brk #0\n"
    END_FUNCTION(fw__first_call));

enum { FUNCTION_WORD = 10, ARGUMENT_WORD = 11, RETURN_WORD = 21 };

static void store_float_controls(uint64_t *word) {
    __asm__ volatile("mrs %0, fpcr" : "=r"(*word));
}

#define FLAG_FOR_NO_SHADOW_STACK "-mbranch-protection=pac-ret+bti"

static bool thread_has_shadow_stack(void) {
    uint64_t is_off;
    // CHKFEAT, which clears this bit if the guarded control stack is on, and else does nothing.
    __asm__ volatile("mov x16, #1\nhint #40\nmov %0, x16" : "=r"(is_off) : : "x16");
    return !is_off;
}

#endif
// clang-format on

/// The switch does not keep a shadow stack in step, so a later return would crash. Some compilers
/// claim by default that every object does, and only a flag can withdraw the claim.
static void refuse_shadow_stack(void) {
    if (!thread_has_shadow_stack()) return;
    fw__print_raw("framewise: coroutines with stacks cannot run under a hardware shadow stack; "
                  "compile Framewise with " FLAG_FOR_NO_SHADOW_STACK
                  ", so that the system leaves it off\n");
    abort();
}

#ifdef ENTERS_DIRECTLY

/// The bottom frame of every stack, which a switch returns into.
void fw__first_call(void);

UNSANITIZED static void stack_base(const stack *own) {
    own->entry();
    __builtin_trap();
}

UNSANITIZED static OUT_OF_LINE void make_home(stack *taken) {
    // An unwinder may look for a return address above the first frame.
    enum { HEADROOM = 16 };
    uintptr_t words[CONTEXT_SIZE / sizeof(uintptr_t)] = {
        [FUNCTION_WORD] = (uintptr_t)stack_base,
        [ARGUMENT_WORD] = (uintptr_t)taken,
        [RETURN_WORD] = (uintptr_t)fw__first_call,
    };
    memcpy(taken->home_registers, words, CONTEXT_SIZE);
    memset(stack_top(taken) - HEADROOM, 0, HEADROOM);
    taken->home = stack_top(taken) - HEADROOM - CONTEXT_SIZE;
}

#else

#include <ucontext.h>

/// Stores the running context in `*save`, then calls `enter(target)`, which must not return.
void fw__save_and_call(context *save, int (*enter)(const ucontext_t *), const ucontext_t *target);

/// makecontext cannot portably pass a pointer.
static _Thread_local struct {
    stack *entered;
    context maker;
} first_entry;

/// The bottom frame of every stack. It switches straight back to the code that made the stack. Each
/// coroutine that uses the stack then starts from a copy of the registers that this switch saved.
UNSANITIZED static void stack_base(void) {
    END_BACKTRACES_HERE();
    stack *own = first_entry.entered;
    fw__context_switch(&own->home, first_entry.maker);
    own->entry();
    __builtin_trap();
}

UNSANITIZED static OUT_OF_LINE void make_home(stack *taken) {
    ucontext_t start;
    getcontext(&start);
    start.uc_link = NULL;
    start.uc_stack.ss_sp = taken->low;
    start.uc_stack.ss_size = (size_t)((char *)taken - taken->low);
    makecontext(&start, stack_base, 0);
    first_entry.entered = taken;
    fw__save_and_call(&first_entry.maker, setcontext, &start);
    memcpy(taken->home_registers, taken->home, CONTEXT_SIZE);
}

#endif

UNSANITIZED static context restart_from_home(stack *taken) {
    context home = taken->home;
    memcpy(home, taken->home_registers, CONTEXT_SIZE);
    // A coroutine begins with its starter's rounding mode.
    store_float_controls(home);
    return home;
}

static OUT_OF_LINE context prepare_and_restart(stack *taken) {
    enum { RED_ZONE = 128 };
    fw__stack_forget_past_use(taken);
    if (!taken->home) {
        refuse_shadow_stack();
        make_home(taken);
    }
    (void)VALGRIND_MAKE_MEM_UNDEFINED((char *)taken->home - RED_ZONE, RED_ZONE + CONTEXT_SIZE);
    return restart_from_home(taken);
}

context fw__context_begin(stack *taken, void (*entry)(void), const char *name) {
    (void)name;
    taken->entry = entry;
    return USUALLY(taken->home && !taken->watched) ? restart_from_home(taken)
                                                   : prepare_and_restart(taken);
}

#endif
