#include "rewinder.h"

// Finding an address in state memory

static uintptr_t end_of_piece(piece whole) {
    return (uintptr_t)whole.address + whole.size;
}

/// The place of the first included piece that has `address` in it, or lies above it.
static size_t first_included_past(const rewinder *self, uintptr_t address) {
    const piece *list = self->included.items;
    size_t low = 0, high = self->included_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (end_of_piece(list[middle]) <= address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/// Whether the address is in that piece. If not, the piece is cut off the gap around the address.
static bool is_in_piece(piece state, uintptr_t address, state_gap *gap) {
    uintptr_t start = (uintptr_t)state.address, end = end_of_piece(state);
    if (end <= address && end > gap->start) gap->start = end;
    if (start > address && start < gap->end) gap->end = start;
    return start <= address && address < end;
}

static bool is_state_of(const rewinder *self, uintptr_t address, state_gap *gap) {
    const piece *list = self->included.items;
    size_t place = first_included_past(self, address);
    for (size_t i = place - (place > 0); i <= place && i < self->included_count; i++) {
        if (is_in_piece(list[i], address, gap)) return true;
    }
    for (arena_chunk *each = self->memory->first; each; each = each->next) {
        if (is_in_piece((piece){each->bytes, each->capacity}, address, gap)) return true;
    }
    return false;
}

static fw_ticket_office *office_of_state_at(findable *entry, uintptr_t address, state_gap *gap) {
    rewinder *self = CONTAINER_OF(entry, rewinder, entry);
    return is_state_of(self, address, gap) ? &self->tickets.calls : NULL;
}

// The runner

void fw__empty_checkpoint(fw_checkpoint *checkpoint) {
    fw__drop_outsiders(checkpoint->outsiders, checkpoint->outsider_count);
    fw__forget_stack_notes(checkpoint);
    deallocate(checkpoint->allocator, checkpoint->contents.start, checkpoint->contents.capacity);
    checkpoint->contents = (checkpoint_block){0};
    checkpoint->size = checkpoint->outsider_count = 0;
}

static void release_rewinder(void *extension) {
    rewinder *self = extension;
    fw_runner *runner = self->extension.runner;
    fw__set_findable(&self->entry, false);
    fw__tickets_close(&self->tickets);
    runner->tickets = NULL;
    while (!list_is_empty(&self->checkpoints)) {
        fw_checkpoint *checkpoint = (fw_checkpoint *)self->checkpoints.next;
        list_detach(&checkpoint->node);
        checkpoint->owner = NULL;
        fw__empty_checkpoint(checkpoint);
    }
    array_free(&self->included, sizeof(piece), runner->host_allocator);
    array_free(&self->plan, sizeof(piece), runner->host_allocator);
    deallocate(runner->host_allocator, self->spare.start, self->spare.capacity);
    fw__count_rewindable_runners(-1);
    fw__arena_let_go(self->memory);
}

static const fw_extension_type rewinder_type = {
    .size = sizeof(rewinder),
    .at[FW_AT_DESTRUCTION] = release_rewinder,
    .is_hosts = true,
};

/// A new runner has yet to take anything from its pool, so the pool can still be moved.
static bool make_rewindable(fw_runner *runner) {
    arena *memory = fw__arena_create(runner->host_allocator);
    if (!memory) return false;
    runner->pool = (pool){.allocator = fw__arena_allocator(memory), .is_in_arena = true};
    rewinder *self = fw_extension_obtain(runner, &rewinder_type);
    if (!self) {
        fw__arena_let_go(memory);
        return false;
    }
    self->memory = memory;
    list_init(&self->checkpoints);
    fw__tickets_open(&self->tickets, runner);
    runner->tickets = &self->tickets.calls;
    self->entry.office_at = office_of_state_at;
    fw__set_findable(&self->entry, true);
    fw__count_rewindable_runners(1);
    return true;
}

fw_runner *fw_runner_create_rewindable(const fw_runner_options *options) {
    fw_runner_options settings = options ? *options : (fw_runner_options){0};
    // A checkpoint may need any stack that the runner has ever had.
    settings.pooled_stacks = SIZE_MAX;
    fw_runner *runner = fw_runner_create(&settings);
    if (!runner || make_rewindable(runner)) return runner;
    fw_runner_destroy(runner);
    return NULL;
}

rewinder *fw__require_rewinder(fw_runner *runner, const char *call) {
    if (runner && runner->tickets) return CONTAINER_OF(runner->tickets, rewinder, tickets.calls);
    fw_misuse(call, runner
                        ? "the runner is not rewindable; make it with fw_runner_create_rewindable"
                        : "the runner is NULL");
    return NULL;
}

// The program's state

void *fw_state_alloc(fw_runner *runner, size_t size) {
    const rewinder *self = fw__require_rewinder(runner, __func__);
    void *block = self ? fw__arena_take(self->memory, size, BLOCK_OF_PROGRAM) : NULL;
    return block ? memset(block, 0, size) : NULL;
}

static bool is_programs_block(const arena *memory, const void *block) {
    if ((uintptr_t)block % POOL_ALIGNMENT != 0 || !fw__arena_chunk_of(memory, block)) return false;
    block_header header;
    fw__copy_unchecked(&header, header_of_block(block), sizeof header);
    return header.kind == BLOCK_OF_PROGRAM;
}

void fw_state_free(fw_runner *runner, void *block) {
    const rewinder *self = fw__require_rewinder(runner, __func__);
    if (!self || !block) return;
    if (is_programs_block(self->memory, block)) {
        fw__arena_give_back(self->memory, block);
    } else {
        fw_misuse(__func__, "the block is not from this runner's fw_state_alloc, has been freed "
                            "already, or was taken back by a restore");
    }
}

/// Pieces that overlap become one. Returns false if there is no memory.
static bool include_piece(rewinder *self, uintptr_t start, uintptr_t end) {
    size_t count = self->included_count, first = first_included_past(self, start), last = first;
    piece *list = self->included.items;
    for (; last < count && (uintptr_t)list[last].address < end; last++) {
        if ((uintptr_t)list[last].address < start) start = (uintptr_t)list[last].address;
        if (end_of_piece(list[last]) > end) end = end_of_piece(list[last]);
    }
    // A coroutine that includes something does so again in each replay, and then needs no memory.
    fw_allocator allocator = self->extension.runner->host_allocator;
    if (first == last && !array_cover(&self->included, sizeof *list, count, allocator))
        return false;
    list = self->included.items;
    memmove(list + first + 1, list + last, (count - last) * sizeof *list);
    list[first] = (piece){(void *)start, end - start};
    self->included_count = count + 1 - (last - first);
    return true;
}

bool fw_state_include(fw_runner *runner, void *pointer, size_t size) {
    rewinder *self = fw__require_rewinder(runner, __func__);
    if (!self) return false;
    if (!pointer || size > PTRDIFF_MAX) {
        fw_misuse(__func__, pointer ? "the size is too large" : "the pointer is NULL");
        return false;
    }
    if (size == 0) return true;
    fw__lock_finder();
    bool is_included = include_piece(self, (uintptr_t)pointer, (uintptr_t)pointer + size);
    fw__unlock_finder();
    return is_included;
}
