/// Native stacks in memory that the program supplies. Each is one block, whose pages the library
/// cannot protect, so the gap below the stack is cleared and then checked after each resume:
///
///     low addresses [ gap | stack ... <- top | struct stack ] high addresses
#include "source.h"

#ifdef POSIX_STACKS

#include "../base/pool.h"

static size_t supplied_size(const stack_class *class_of) {
    return CHECKED_GAP + class_of->size + POOL_ALIGNMENT + sizeof(stack);
}

stack *fw__supplied_take(stack_source *source, stack_class *class_of) {
    char *block = allocate(source->supplier, supplied_size(class_of));
    if (!block) return NULL;
    memset(block, 0, CHECKED_GAP);
    char *low = block + CHECKED_GAP;
    stack *taken = (stack *)pool_round((uintptr_t)low + class_of->size);
    *taken = (stack){.class_of = class_of, .low = low};
    return taken;
}

void fw__supplied_release(stack_source *source, stack *idle) {
    char *block = idle->low - CHECKED_GAP;
    size_t size = supplied_size(idle->class_of);
    // Valgrind forbids what a stack has shrunk from, and the program may use the block again.
    (void)VALGRIND_MAKE_MEM_UNDEFINED(block, size);
    deallocate(source->supplier, block, size);
}

#endif
