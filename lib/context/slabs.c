/// Where native stacks come from. They are mapped several at a time, in slabs, with a gap below
/// each that is guarded in the best way that the kernel offers. source.h has the layout.
#include "source.h"

#ifdef POSIX_STACKS

#include "../base/pool.h"

#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

#ifndef MAP_NORESERVE
#define MAP_NORESERVE 0
#endif

enum {
    MAP_FLAGS = MAP_PRIVATE | MAP_ANON | MAP_NORESERVE,
    COLOURS = 32,
    COLOUR_SIZE = 64,
    FIRST_SLAB_LENGTH = 4,
    LONGEST_SLAB = 64,
    LARGEST_SLAB = 32 * 1024 * 1024,
    GUARD_INSTALL = 102, ///< MADV_GUARD_INSTALL, which older headers lack.
    /// Each mprotect guard costs two of the 65,530 mappings that Linux allows a process by default.
    /// The rest are left to the program.
    MOST_PROTECTIONS = 28000,
};

typedef enum guard_kind { GUARD_NONE, GUARD_PAGES, GUARD_PROTECTION } guard_kind;

typedef struct slab {
    list_node node; ///< In its class's `slabs_with_room`, if it has any.
    char *memory;
    size_t stride;
    unsigned length;
    uint64_t vacant; ///< A bit for each stack.
    guard_kind guard;
} slab;

static atomic_size_t protections;

void fw__source_init(stack_source *source, const fw_allocator *allocator) {
    *source = (stack_source){
        .allocator = *allocator,
        .page_size = (size_t)sysconf(_SC_PAGESIZE),
        .protections_left = SIZE_MAX,
    };
}

static uint64_t all_vacant(const slab *mapped) {
    return UINT64_MAX >> (LONGEST_SLAB - mapped->length);
}

static bool install_guard_pages(stack_source *source, const slab *mapped) {
#ifdef __linux__
    // An emulator may say yes to any advice, even to one that does not exist.
    if (source->lacks_guard_pages || madvise(mapped->memory, 0, -1) == 0) return false;
    for (unsigned i = 0; i < mapped->length; i++) {
        if (madvise(mapped->memory + i * mapped->stride, STACK_GAP, GUARD_INSTALL) == 0) {
            continue;
        }
        source->lacks_guard_pages = i == 0;
        return false;
    }
    return true;
#else
    (void)source, (void)mapped;
    return false;
#endif
}

static void give_back_protections(stack_source *source, const slab *mapped) {
    atomic_fetch_sub(&protections, mapped->length);
    source->protections_left += mapped->length;
}

static bool install_protections(stack_source *source, const slab *mapped) {
    if (source->protections_left < mapped->length) return false;
    source->protections_left -= mapped->length;
    bool installed = atomic_fetch_add(&protections, mapped->length) < MOST_PROTECTIONS;
    for (unsigned i = 0; installed && i < mapped->length; i++) {
        installed = mprotect(mapped->memory + i * mapped->stride, STACK_GAP, PROT_NONE) == 0;
        // The gaps of an unguarded slab are read, so none may stay protected.
        if (!installed) mprotect(mapped->memory, i * mapped->stride, PROT_READ | PROT_WRITE);
    }
    if (!installed) give_back_protections(source, mapped);
    return installed;
}

static guard_kind install_guards(stack_source *source, const slab *mapped) {
    if (install_guard_pages(source, mapped)) return GUARD_PAGES;
    return install_protections(source, mapped) ? GUARD_PROTECTION : GUARD_NONE;
}

static char *map_slab(size_t size) {
    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_FLAGS, -1, 0);
    if (memory == MAP_FAILED) return NULL;
#ifdef MADV_NOHUGEPAGE
    // A huge page would make every untouched part of these stacks resident.
    madvise(memory, size, MADV_NOHUGEPAGE);
#endif
    return memory;
}

static bool add_slab(stack_source *source, stack_class *class_of) {
    // One more page holds the stack's own struct and its colour.
    size_t stride = STACK_GAP + class_of->size + source->page_size;
    unsigned length = class_of->next_slab_length ? class_of->next_slab_length : FIRST_SLAB_LENGTH;
    while (length > 1 && stride > LARGEST_SLAB / length) length /= 2;

    slab *added = allocate(source->allocator, sizeof *added);
    char *memory = added ? map_slab(stride * length) : NULL;
    if (!memory) {
        deallocate(source->allocator, added, sizeof *added);
        return false;
    }
    *added = (slab){.memory = memory, .stride = stride, .length = length};
    added->vacant = all_vacant(added);
    added->guard = install_guards(source, added);
    list_append(&class_of->slabs_with_room, &added->node);
    class_of->next_slab_length = length < LONGEST_SLAB ? length * 2 : length;
    return true;
}

static stack *take_from_slab(stack_source *source, stack_class *class_of) {
    if (list_is_empty(&class_of->slabs_with_room) && !add_slab(source, class_of)) return NULL;
    slab *mapped = CONTAINER_OF(class_of->slabs_with_room.next, slab, node);
    char *place = mapped->memory + (size_t)__builtin_ctzll(mapped->vacant) * mapped->stride;
    mapped->vacant &= mapped->vacant - 1;
    if (!mapped->vacant) list_remove(&mapped->node);

    size_t colour = (size_t)(source->next_colour++ % COLOURS) * COLOUR_SIZE;
    stack *taken = (stack *)(void *)(place + mapped->stride - colour) - 1;
    *taken = (stack){
        .class_of = class_of,
        .guarded = mapped->guard != GUARD_NONE,
        .low = place + STACK_GAP,
        .slab = mapped,
    };
    return taken;
}

static void remove_slab(stack_source *source, slab *mapped) {
    list_remove(&mapped->node);
    munmap(mapped->memory, mapped->stride * mapped->length);
    if (mapped->guard == GUARD_PROTECTION) give_back_protections(source, mapped);
    deallocate(source->allocator, mapped, sizeof *mapped);
}

/// Returns the memory of these pages to the system, and keeps their addresses.
static void discard_pages(char *low, size_t size) {
#ifdef __linux__
    madvise(low, size, MADV_DONTNEED);
#else
    // On macOS and the BSDs that advice frees nothing. New pages are mapped over the old instead.
    (void)mmap(low, size, PROT_READ | PROT_WRITE, MAP_FLAGS | MAP_FIXED, -1, 0);
#endif
}

static void release_to_slab(stack_source *source, stack *idle) {
    slab *mapped = idle->slab;
    char *low = idle->low;
    if (!mapped->vacant) list_append(&idle->class_of->slabs_with_room, &mapped->node);
    mapped->vacant |= UINT64_C(1) << ((size_t)(low - mapped->memory) / mapped->stride);
    if (mapped->vacant == all_vacant(mapped)) {
        remove_slab(source, mapped);
        return;
    }
    size_t size = mapped->stride - STACK_GAP;
    discard_pages(low, size);
    // With another colour, the next struct may lie where Valgrind has seen a stack shrink.
    (void)VALGRIND_MAKE_MEM_UNDEFINED(low, size);
}

static void (*const unpoison)(const volatile void *address, size_t size) = PROGRAM_UNPOISONS;

void fw__stack_forget_past_use(const stack *taken) {
    if (unpoison) unpoison(taken->low, (size_t)(stack_top(taken) - taken->low));
}

stack *fw__source_take(stack_source *source, stack_class *class_of) {
    stack *taken = source->supplier.allocate ? fw__supplied_take(source, class_of)
                                             : take_from_slab(source, class_of);
    if (!taken) return NULL;
    taken->valgrind_id = VALGRIND_STACK_REGISTER(taken->low, taken);
    taken->watched = taken->valgrind_id || unpoison;
    source->unguarded += !taken->guarded;
    return taken;
}

void fw__source_release(stack_source *source, stack *idle) {
    VALGRIND_STACK_DEREGISTER(idle->valgrind_id);
    fw__stack_forget_past_use(idle);
    source->unguarded -= !idle->guarded;
    if (idle->slab) {
        release_to_slab(source, idle);
    } else {
        fw__supplied_release(source, idle);
    }
}

#endif
