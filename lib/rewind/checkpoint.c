/// Saving and restoring. A save lists the *pieces* of memory that hold the runner's state, and
/// copies them to a spare block. Only when that has succeeded does the block become the
/// checkpoint's. A restore copies each piece back to where it came from, so every pointer in them
/// is right again.
#include "../core/drive.h"
#include "../core/site.h"
#include "packing.h"
#include "rewinder.h"

/// How many pieces, or slots, ahead of the present one are fetched.
enum { PIECES_AHEAD = 8 };

// Making and destroying

fw_checkpoint *fw_checkpoint_create(fw_runner *runner) {
    rewinder *owner = fw__require_rewinder(runner, __func__);
    fw_checkpoint *made = owner ? allocate(runner->host_allocator, sizeof *made) : NULL;
    if (!made) return NULL;
    *made = (fw_checkpoint){.owner = owner, .allocator = runner->host_allocator};
    // Packing tests every byte, which a memory checker forbids.
    made->is_packed = !owner->memory->is_checked;
    list_append(&owner->checkpoints, &made->node);
    return made;
}

void fw_checkpoint_destroy(fw_checkpoint *checkpoint) {
    if (!checkpoint) return;
    list_remove(&checkpoint->node);
    fw__empty_checkpoint(checkpoint);
    deallocate(checkpoint->allocator, checkpoint, sizeof *checkpoint);
}

size_t fw_checkpoint_size(const fw_checkpoint *checkpoint) {
    return checkpoint ? checkpoint->size : 0;
}

/// `runner` may dangle, if it was the checkpoint's.
static bool may_use_checkpoint(const fw_checkpoint *checkpoint, fw_runner *runner,
                               const char *call) {
    if (!checkpoint || !checkpoint->owner) {
        fw_misuse(call, checkpoint ? "the checkpoint's runner has been destroyed"
                                   : "the checkpoint is NULL");
        return false;
    }
    const rewinder *owner = fw__require_rewinder(runner, call);
    if (!owner) return false;
    if (owner != checkpoint->owner) {
        fw_misuse(call, "the checkpoint belongs to another runner");
        return false;
    }
    if (!fw_runner_is_busy(runner)) return true;
    fw__misplaced(call, "a runner can be saved or restored only between its updates");
    return false;
}

// Saving

static piece *plan_stacks(const fw_runner *runner, piece *next) {
    const slot_map *slots = &runner->slots;
    uint32_t count = fw__stacks_count(runner->stacks).in_use > 0 ? slots->count : 0;
    for (uint32_t index = 0; index < count; index++) {
        if (index + PIECES_AHEAD < count)
            fetch_lines(slots_at(slots, index + PIECES_AHEAD)->coro, 2, 3);
        fw_coroutine *coro = slots_at(slots, index)->coro;
        if (coro) next += fw__list_live_pieces(coro, next);
    }
    return next;
}

/// Lists the pieces in `plan`, and returns how many they are; or 0 if there is no memory.
static size_t plan_save(rewinder *self) {
    fw_runner *runner = self->extension.runner;
    const piece own[] = {
        {runner, offsetof(fw_runner, first_hooks)},
        {&self->memory->state, sizeof self->memory->state},
        {&self->tickets.table, sizeof self->tickets.table},
    };
    size_t most = sizeof own / sizeof *own + self->included_count +
                  fw__stacks_count(runner->stacks).in_use * MOST_PIECES_OF_A_STACK;
    for (const arena_chunk *each = self->memory->first; each; each = each->next) most++;
    if (!array_cover(&self->plan, sizeof(piece), most, runner->host_allocator)) return 0;

    piece *first = self->plan.items, *next = first;
    for (size_t i = 0; i < sizeof own / sizeof *own; i++) *next++ = own[i];
    for (size_t i = 0; i < self->included_count; i++) *next++ = ((piece *)self->included.items)[i];
    for (arena_chunk *each = self->memory->first; each; each = each->next) {
        if (each->used) *next++ = (piece){&each->used, sizeof each->used + (size_t)each->used};
    }
    return (size_t)(plan_stacks(runner, next) - first);
}

/// Each stack is on a page of its own, which the processor cannot foresee.
static inline void fetch_piece_ahead(const piece *pieces, size_t index, size_t count) {
    if (index + PIECES_AHEAD >= count) return;
    const piece *ahead = &pieces[index + PIECES_AHEAD];
    fetch_lines(ahead->address, 0, ahead->size < 1024 ? (int)(ahead->size / 64) : 16);
}

/// As `fw__pack`, for a checkpoint that is not packed.
static unsigned char *copy_whole(const arena *memory, piece from, unsigned char *to,
                                 const unsigned char *end) {
    if ((size_t)(end - to) < pool_round(from.size)) return NULL;
    if (memory->is_checked) {
        fw__copy_unchecked(to, from.address, from.size);
    } else {
        memcpy(to, from.address, from.size);
    }
    return to + pool_round(from.size);
}

/// Copies the planned pieces to the spare block, from `offset` on. Returns the offset of their end,
/// or 0 if they do not fit.
static size_t copy_to_spare(const rewinder *self, size_t count, size_t offset, bool packs) {
    if (self->spare.capacity <= offset) return 0;
    const piece *plan = self->plan.items;
    unsigned char *to = self->spare.start + offset, *end = self->spare.start + self->spare.capacity;
    for (size_t i = 0; i < count && to; i++) {
        fetch_piece_ahead(plan, i, count);
        to = packs ? fw__pack(plan[i], to, end) : copy_whole(self->memory, plan[i], to, end);
    }
    return to ? (size_t)(to - self->spare.start) : 0;
}

/// Makes the spare block large enough for that copy. Returns false if there is no memory.
static bool enlarge_spare(rewinder *self, size_t count, size_t offset, bool packs) {
    const piece *plan = self->plan.items;
    size_t size = offset + PACKING_ROOM;
    for (size_t i = 0; i < count; i++) {
        size += packs ? fw__packed_size(plan[i]) : pool_round(plan[i].size);
    }
    fw_allocator allocator = self->extension.runner->host_allocator;
    deallocate(allocator, self->spare.start, self->spare.capacity);
    // With room to spare, a game that grows slowly seldom needs a new block.
    size_t capacity = size + size / 4;
    unsigned char *start = capacity > size ? allocate(allocator, capacity) : NULL;
    if (!start) start = allocate(allocator, capacity = size);
    self->spare = (checkpoint_block){start, start ? capacity : 0};
    return start != NULL;
}

bool fw_checkpoint_save(fw_checkpoint *checkpoint, fw_runner *runner) {
    if (!may_use_checkpoint(checkpoint, runner, __func__)) return false;
    rewinder *self = checkpoint->owner;
    size_t count = plan_save(self), outsiders = self->tickets.table.outsiders;
    if (count == 0) return false;
    stack_counts stacks = fw__stacks_count(runner->stacks);
    size_t lists = pool_round(outsiders * sizeof(ticket_entry) + count * sizeof(piece) +
                              stacks.pooled * sizeof(stack *));
    size_t size;
    while ((size = copy_to_spare(self, count, lists, checkpoint->is_packed)) == 0) {
        if (!enlarge_spare(self, count, lists, checkpoint->is_packed)) return false;
    }

    fw_checkpoint old = *checkpoint;
    checkpoint->contents = self->spare;
    self->spare = old.contents;
    checkpoint->size = size;
    checkpoint->outsider_count = outsiders;
    checkpoint->piece_count = count;
    checkpoint->idle_count = stacks.pooled;
    checkpoint->stacks_in_use = stacks.in_use;
    checkpoint->outsiders = (ticket_entry *)(void *)checkpoint->contents.start;
    checkpoint->pieces = (piece *)(checkpoint->outsiders + outsiders);
    checkpoint->idle = (stack **)(checkpoint->pieces + count);
    checkpoint->bytes = checkpoint->contents.start + lists;

    fw__tickets_list_outsiders(&self->tickets, checkpoint->outsiders);
    fw__hold_outsiders(checkpoint->outsiders, outsiders);
    memcpy(checkpoint->pieces, self->plan.items, count * sizeof(piece));
    fw__list_idle_stacks(runner->stacks, checkpoint->idle);
    fw__save_stack_notes(checkpoint);
    fw__drop_outsiders(old.outsiders, old.outsider_count);
    return true;
}

// Restoring

static void copy_pieces_out(const fw_checkpoint *checkpoint) {
    const unsigned char *from = checkpoint->bytes;
    for (size_t i = 0; i < checkpoint->piece_count; i++) {
        piece to = checkpoint->pieces[i];
        fetch_piece_ahead(checkpoint->pieces, i, checkpoint->piece_count);
        if (checkpoint->is_packed) {
            from = fw__unpack(to, from);
        } else {
            memcpy(to.address, from, to.size);
            from += pool_round(to.size);
        }
    }
}

void fw_checkpoint_restore(const fw_checkpoint *checkpoint, fw_runner *runner) {
    if (!may_use_checkpoint(checkpoint, runner, __func__)) return;
    if (checkpoint->size == 0) {
        fw_misuse(__func__, "nothing has been saved in the checkpoint");
        return;
    }
    rewinder *self = checkpoint->owner;
    fw__tell_extensions(runner, FW_BEFORE_RESTORE);
    fw__hold_outsiders(checkpoint->outsiders, checkpoint->outsider_count);
    fw__tickets_give_back_outsiders(&self->tickets);

    fw__arena_begin_restore(self->memory);
    fw__rewind_stacks(runner->stacks, checkpoint->stacks_in_use, checkpoint->idle,
                      checkpoint->idle_count);
    copy_pieces_out(checkpoint);
    fw__restore_stack_notes(checkpoint, runner->stacks);
    fw__arena_finish_restore(self->memory);

    // The hooks may have changed since the save.
    fw__review_short_ways(runner);
    fw__tell_extensions(runner, FW_AFTER_RESTORE);
}
