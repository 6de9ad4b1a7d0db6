/// The sync check. It plays one frame twice from a checkpoint, saves both outcomes, and compares
/// them byte by byte. Each play finds the same addresses, and the same bytes in unused memory, so
/// they can differ only through something outside state memory. Then it looks for a name to give:
/// that of a coroutine, of a block, or of both.
#include "../base/checkers.h"
#include "../base/text.h"
#include "../core/errors.h"
#include "rewinder.h"

#include <inttypes.h>

typedef struct sync_check {
    rewinder *owner;
    fw_runner *runner;
    void (*play)(void *user);
    void *user;
    fw_checkpoint *start, *first, *second;
    uint64_t first_serial, last_serial; ///< Of the tickets.
    char coroutine[200], block[120];    ///< What differs, in words.
    fw_array exceptions; ///< The addresses of those that any play has thrown to a coroutine.
    size_t exception_count;
} sync_check;

// Exceptions. Each play makes its own on the heap, and a `catch` leaves the address in a local.

static void excuse_exception(fw_ticket_office *office, const void *exception) {
    sync_check *check = CONTAINER_OF(office, rewinder, tickets.calls)->check;
    uintptr_t *added = array_cover(&check->exceptions, sizeof *added, check->exception_count,
                                   check->runner->host_allocator);
    if (!added) return;
    *added = (uintptr_t)exception;
    check->exception_count++;
}

static void set_check(rewinder *owner, sync_check *check) {
    owner->check = check;
    owner->tickets.calls.excuse = check ? excuse_exception : NULL;
}

static bool is_excused(const sync_check *check, uintptr_t word) {
    const uintptr_t *list = check->exceptions.items;
    size_t left = check->exception_count;
    while (left > 0 && list[left - 1] != word) left--;
    return left > 0;
}

/// Where both plays have left the address of an exception, gives the second that of the first.
static void level_exceptions(const sync_check *check) {
    const fw_checkpoint *first = check->first, *second = check->second;
    const unsigned char *from = first->bytes, *from_end = first->contents.start + first->size;
    unsigned char *to = second->bytes, *to_end = second->contents.start + second->size;
    for (uintptr_t a, b; from < from_end && to < to_end; from += sizeof a, to += sizeof b) {
        memcpy(&a, from, sizeof a);
        memcpy(&b, to, sizeof b);
        if (a != b && is_excused(check, a) && is_excused(check, b)) memcpy(to, &a, sizeof a);
    }
}

// Comparing bytes

/// The checkpoint's copy of these bytes, or NULL if it lacks any of them.
static const unsigned char *copy_in(const fw_checkpoint *checkpoint, const void *address,
                                    size_t size) {
    const unsigned char *bytes = checkpoint->bytes;
    for (size_t i = 0; i < checkpoint->piece_count; i++) {
        piece each = checkpoint->pieces[i];
        size_t offset = (uintptr_t)address - (uintptr_t)each.address;
        if (offset < each.size && size <= each.size - offset) return bytes + offset;
        bytes += pool_round(each.size);
    }
    return NULL;
}

/// The offset of the first of these bytes that differs, or `size` if none does.
static size_t first_difference(const sync_check *check, const void *address, size_t size) {
    const unsigned char *first = copy_in(check->first, address, size);
    const unsigned char *second = copy_in(check->second, address, size);
    if (!first || !second) return 0;
    size_t offset = 0;
    while (offset < size && first[offset] == second[offset]) offset++;
    return offset;
}

static bool bytes_differ(const sync_check *check, const void *address, size_t size) {
    return first_difference(check, address, size) < size;
}

static bool are_plays_identical(const sync_check *check) {
    const fw_checkpoint *first = check->first, *second = check->second;
    if (first->piece_count != second->piece_count) return false;
    for (size_t i = 0, offset = 0; i < first->piece_count; i++) {
        piece each = first->pieces[i];
        if (each.address != second->pieces[i].address || each.size != second->pieces[i].size ||
            memcmp(first->bytes + offset, second->bytes + offset, each.size) != 0) {
            return false;
        }
        offset += pool_round(each.size);
    }
    return true;
}

// Coroutines, as a program can see them

typedef struct slot_view {
    fw_handle handle;
    uint32_t resumes;
    char name[48], doing[56];
} slot_view;

static slot_view view_of_slot(const fw_runner *runner, uint32_t index) {
    slot_view view = {.doing = "not there"};
    fw_slot_info info;
    if (!fw_inspect_slot(runner, index, &info) || !info.handle.id) return view;
    view.handle = info.handle;
    view.resumes = info.resumes;
    memcpy(view.name, info.name, whole_characters(info.name, sizeof view.name - 1));
    char doing[2 * sizeof view.doing];
    fw_inspect_wait(runner, info.handle, doing, sizeof doing);
    const char *words = doing[0] ? doing : fw_status_name(info.status);
    size_t length = whole_characters(words, sizeof view.doing - 1);
    memcpy(view.doing, words, length);
    view.doing[length] = '\0';
    return view;
}

static void blame_coroutine(sync_check *check, const slot_view *view, const char *how) {
    (void)snprintf(check->coroutine, sizeof check->coroutine,
                   "coroutine \"%s\" #%" PRIu32 ".%" PRIu32 " (%.116s)", view->name,
                   fw_handle_index(view->handle), fw_handle_generation(view->handle), how);
}

static void compare_views(sync_check *check, const slot_view *first, const slot_view *second) {
    char how[2 * sizeof first->doing + 8];
    if (first->handle.id != second->handle.id || strcmp(first->name, second->name) != 0) {
        blame_coroutine(check, first->handle.id ? first : second, "it exists after only one play");
    } else if (strcmp(first->doing, second->doing) != 0) {
        (void)snprintf(how, sizeof how, "%s, then %s", first->doing, second->doing);
        blame_coroutine(check, first, how);
    } else if (first->resumes != second->resumes) {
        blame_coroutine(check, first, "it has run more often in one play");
    }
}

/// Leaves the runner as the second play did. With no memory, the bytes will tell all the same.
static void compare_slots(sync_check *check) {
    fw_runner *runner = check->runner;
    uint32_t count = runner->slots.count;
    fw_checkpoint_restore(check->first, runner);
    if (runner->slots.count > count) count = runner->slots.count;
    slot_view *views = allocate(runner->host_allocator, (count + (size_t)1) * sizeof *views);
    for (uint32_t i = 0; views && i < count; i++) views[i] = view_of_slot(runner, i);
    fw_checkpoint_restore(check->second, runner);
    for (uint32_t i = 0; views && i < count && !check->coroutine[0]; i++) {
        slot_view second = view_of_slot(runner, i);
        compare_views(check, &views[i], &second);
    }
    deallocate(runner->host_allocator, views, (count + (size_t)1) * sizeof *views);
}

// Coroutines' locals

static bool stack_differs(const sync_check *check, fw_coroutine *coro) {
    piece live[MOST_PIECES_OF_A_STACK];
    size_t count = fw__list_live_pieces(coro, live);
    while (count > 0 && !bytes_differ(check, live[count - 1].address, live[count - 1].size))
        count--;
    return count > 0;
}

/// A C++ coroutine's state begins with a pointer to its locals, and its `fw_alloc` blocks are a
/// list.
static bool owns_block(fw_coroutine *coro, const void *block, size_t size) {
    void *locals = NULL;
    if (coro->may_point_outside) memcpy((void *)&locals, coro->storage, sizeof locals);
    if ((uintptr_t)locals - (uintptr_t)block < size) return true;
    for (void *each = coro->own.newest_allocation; each; each = *(void **)each) {
        if (each == block) return true;
    }
    return false;
}

static bool blame_locals(sync_check *check, uint32_t index) {
    slot_view view = view_of_slot(check->runner, index);
    blame_coroutine(check, &view, "its locals");
    return true;
}

static bool compare_locals(sync_check *check) {
    const slot_map *slots = &check->runner->slots;
    for (uint32_t index = 0; index < slots->count; index++) {
        fw_coroutine *coro = slots_at(slots, index)->coro;
        if (coro && (bytes_differ(check, coro->storage, coro->size - sizeof *coro) ||
                     stack_differs(check, coro))) {
            return blame_locals(check, index);
        }
    }
    return false;
}

static bool blame_owner_of(sync_check *check, const void *block, size_t size) {
    const slot_map *slots = &check->runner->slots;
    for (uint32_t index = 0; index < slots->count; index++) {
        fw_coroutine *coro = slots_at(slots, index)->coro;
        if (coro && owns_block(coro, block, size)) return blame_locals(check, index);
    }
    return false;
}

// Blocks

/// Returns whether it differs. The first that does is the one that is named.
static bool compare_block(sync_check *check, const char *kind, const void *address, size_t size) {
    size_t offset = first_difference(check, address, size);
    if (offset < size && !check->block[0]) {
        (void)snprintf(check->block, sizeof check->block, "%s (byte %zu of %zu, at %p)", kind,
                       offset, size, address);
    }
    return offset < size;
}

static void compare_included(sync_check *check) {
    const piece *included = check->owner->included.items;
    for (size_t i = 0; i < check->owner->included_count; i++) {
        compare_block(check, "memory given to fw_state_include", included[i].address,
                      included[i].size);
    }
}

static void compare_blocks(sync_check *check, block_kind kind, const char *words) {
    const arena *memory = check->owner->memory;
    for (arena_chunk *chunk = memory->first; chunk; chunk = chunk->next) {
        for (void *block = NULL; (block = fw__arena_next_block(memory, chunk, block));) {
            block_header header = *header_of_block(block);
            // The tickets have the addresses of outsiders, which are on the heap.
            if (header.kind != (uint32_t)kind ||
                block == check->owner->tickets.table.entries.items ||
                !compare_block(check, words, block, header.size)) {
                continue;
            }
            if (kind == BLOCK_OF_PROGRAM || check->coroutine[0]) return;
            if (!blame_owner_of(check, block, header.size)) continue;
            check->block[0] = '\0';
            return;
        }
    }
}

// The check

typedef enum sync_verdict {
    SYNC_SAME,
    SYNC_DOUBTFUL, ///< Only such bytes differ as may never have been set.
    SYNC_DIFFERENT,
    SYNC_NO_MEMORY,
} sync_verdict;

static sync_verdict compare_plays(sync_check *check) {
    check->coroutine[0] = check->block[0] = '\0';
    if (check->exception_count > 0) level_exceptions(check);
    if (are_plays_identical(check)) return SYNC_SAME;
    compare_slots(check);
    compare_included(check);
    compare_blocks(check, BLOCK_OF_PROGRAM, "a block from fw_state_alloc");
    bool is_certain = check->coroutine[0] || check->block[0];
    if (!check->coroutine[0]) compare_locals(check);
    if (is_certain) return SYNC_DIFFERENT;
    if (check->coroutine[0]) return SYNC_DOUBTFUL;
    compare_blocks(check, BLOCK_OF_LIBRARY, "a C++ container, a signal, a scope or a wait");
    return check->coroutine[0] || check->block[0] ? SYNC_DOUBTFUL : SYNC_SAME;
}

static OUT_OF_LINE bool play_into(sync_check *check, fw_checkpoint *outcome) {
    ticket_office *tickets = &check->owner->tickets;
    fw_checkpoint_restore(check->start, check->runner);
    tickets->serial = check->first_serial;
    fw__clear_unused_stack(check->runner);
    call_noexcept(check->play, check->user);
    if (tickets->serial > check->last_serial) check->last_serial = tickets->serial;
    if (!fw_checkpoint_save(outcome, check->runner)) return false;
    (void)VALGRIND_MAKE_MEM_DEFINED(outcome->contents.start, outcome->size);
    return true;
}

/// Both plays are made by the same call, so that even the registers that they save are the same.
static OUT_OF_LINE sync_verdict play_twice(sync_check *check) {
    fw_checkpoint *volatile outcome = check->first;
    for (; play_into(check, outcome); outcome = check->second) {
        if (outcome == check->second) return compare_plays(check);
    }
    return SYNC_NO_MEMORY;
}

static sync_verdict rehearse(sync_check *check) {
    ticket_office *tickets = &check->owner->tickets;
    if (!check->start || !check->first || !check->second) return SYNC_NO_MEMORY;
    check->first->is_packed = check->second->is_packed = false;
    if (!fw_checkpoint_save(check->start, check->runner)) return SYNC_NO_MEMORY;
    check->first_serial = check->last_serial = tickets->serial;
    sync_verdict verdict = play_twice(check);
    // What happens only once, such as the first call of a shared library, leaves traces on a stack.
    if (verdict == SYNC_DOUBTFUL) verdict = play_twice(check);
    fw_checkpoint_restore(check->start, check->runner);
    tickets->serial = check->last_serial;
    return verdict;
}

bool fw_sync_check(fw_runner *runner, void (*play)(void *user), void *user, fw_error *error) {
    fw_error unwanted;
    if (!error) error = &unwanted;
    fw__error_make(error, FW_ERROR_OUT_OF_SYNC, "fw_sync_check was misused");
    sync_check check = {fw__require_rewinder(runner, __func__), runner, play, .user = user};
    if (!check.owner || !fw_runner_may_update(runner, __func__)) return false;
    if (!play) {
        fw_misuse(__func__, "the function is NULL");
        return false;
    }
    check.start = fw_checkpoint_create(runner);
    check.first = fw_checkpoint_create(runner);
    check.second = fw_checkpoint_create(runner);
    sync_check *outer = check.owner->check;
    set_check(check.owner, &check);
    sync_verdict verdict = rehearse(&check);
    set_check(check.owner, outer);
    array_free(&check.exceptions, sizeof(uintptr_t), runner->host_allocator);
    fw_checkpoint_destroy(check.start);
    fw_checkpoint_destroy(check.first);
    fw_checkpoint_destroy(check.second);

    *error = (fw_error){0};
    if (verdict == SYNC_NO_MEMORY) {
        fw__error_make(error, FW_ERROR_NO_MEMORY, "out of memory in fw_sync_check");
    } else if (verdict != SYNC_SAME) {
        fw__error_make(error, FW_ERROR_OUT_OF_SYNC,
                       "two plays of update %" PRIu64 " differ in %s%s%s", runner->updates + 1,
                       check.coroutine, check.coroutine[0] && check.block[0] ? ", and in " : "",
                       check.block);
    }
    return verdict == SYNC_SAME;
}
