/// Rewinding the stacks of bodies. They stay where the back end has mapped them, guards and all,
/// and a rewindable runner never gives one back to the system. A checkpoint holds the live bytes of
/// those that are in use, and the order of those that are idle.
#ifndef FW_BODIES_H
#define FW_BODIES_H

#include "../core/state.h"

/// A stretch of memory that a checkpoint copies.
typedef struct piece {
    void *address;
    size_t size;
} piece;

enum { MOST_PIECES_OF_A_STACK = 3 };

/// Writes the live pieces of a coroutine's stack, and returns how many there are: 0 if it has none.
size_t fw__list_live_pieces(fw_coroutine *coro, piece *list);

/// Writes the idle stacks, of which `fw__stacks_count` gives the number.
void fw__list_idle_stacks(const stack_pool *stacks, stack **list);

/// Before a restore's bytes are copied: makes the pool what it was, when it had so many stacks in
/// use and those in the list idle. Any that it has made since are idle too.
void fw__rewind_stacks(stack_pool *stacks, size_t in_use, stack *const *idle, size_t idle_count);

/// In WebAssembly, JavaScript keeps notes on a body that waits inside a C++ `try`. These save them
/// for a checkpoint, put them back, and forget them. Elsewhere they do nothing.
void fw__save_stack_notes(const void *checkpoint);
void fw__restore_stack_notes(const void *checkpoint, const stack_pool *stacks);
void fw__forget_stack_notes(const void *checkpoint);

/// ASan may keep locals on a *fake stack* on the heap, where no checkpoint would find them. So that
/// is turned off while any rewindable runner exists. `change` is 1 or -1.
void fw__count_rewindable_runners(int change);

/// Clears the unused bytes next to each stack's live ones, and below the caller's. What they hold
/// finds its way into locals that are never set, which would then differ between two plays.
void fw__clear_unused_stack(fw_runner *runner);

#endif
