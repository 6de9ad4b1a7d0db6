#include "notes.h"

#include "site.h"

#include <framewise/core/lines.h>

/// The coroutine's latest note, whether or not it has lapsed; or NULL.
static wait_note *latest_note(const fw_coroutine *coro) {
    const fw_runner *runner = coro_runner(coro);
    uint32_t index = fw_handle_index(coro->handle);
    wait_note *note = index < runner->notes.count ? (wait_note *)runner->notes.items + index : NULL;
    return note && note->handle.id == coro->handle.id ? note : NULL;
}

static wait_note *standing_note(const fw_coroutine *coro) {
    wait_note *note = latest_note(coro);
    return note && !note->withdrawn && (note->turn == coro->resumes || note->open) ? note : NULL;
}

wait_place fw__place_of_wait(fw_coroutine *coro) {
    const wait_note *note = standing_note(coro);
    if (note && note->turn == coro->resumes) {
        return (wait_place){note->file, note->line, &note->began};
    }
    wait_place place = {.began = coro->wait ? &coro->wait->began : NULL};
    if (note) return (wait_place){note->file, note->line, place.began};
    if (coro->is_form) {
        place.file = coro_ledger(coro)->file;
        place.line = coro_ledger(coro)->line;
    }
    return place;
}

/// A cleanup or a predicate may join or start a coroutine, which has nothing to do with the wait.
static bool is_in_a_turn(void) {
    return caller_is(SITE_BODY) || caller_is(SITE_STEP);
}

/// The calling coroutine's entry in the table, or NULL if it cannot have one.
static wait_note *callers_note(bool may_grow) {
    // The slot of a coroutine that has been stopped may belong to another by now.
    if (!is_in_a_turn() || !is_alive(here()->coro)) return NULL;
    fw_runner *runner = here()->runner;
    fw_handle handle = here()->coro->handle;
    uint32_t index = fw_handle_index(handle);
    if (index >= runner->notes.count && !may_grow) return NULL;
    wait_note *note = array_cover(&runner->notes, sizeof *note, index, runner->pool.allocator);
    if (note && note->handle.id != handle.id) *note = (wait_note){.handle = handle};
    return note;
}

static void set_place(wait_note *note, const char *file, int line) {
    note->withdrawn = !file;
    if (!file) return;
    note->file = file;
    note->line = line;
    note->turn = here()->coro->resumes;
    note->began = here()->runner->now;
}

void fw_note_wait(const char *file, int line) {
    wait_note *note = callers_note(file != NULL);
    if (!note) return;
    set_place(note, file, line);
    if (file) note->failure = FW_NO_HANDLE;
}

void fw_enter_wait_(const char *file, int line) {
    fw_note_wait(file, line);
    wait_note *note = callers_note(false);
    if (!note || note->open++ > 0) return;
    note->outer_file = file;
    note->outer_line = line;
}

void fw_leave_wait_(void) {
    wait_note *note = callers_note(false);
    if (!note) return;
    if (note->open > 0) note->open--;
    set_place(note, note->open > 0 ? note->outer_file : NULL, note->outer_line);
}

/// An await and a combinator both keep what they watch with in their wait's record.
static bool is_waiting_for(const fw_coroutine *waiter, const fw_coroutine *coro) {
    const fw_watch *watch = coro->own.first_watch;
    return watch && waiter->wait &&
           (uintptr_t)watch->user - (uintptr_t)waiter->wait < waiter->wait->size;
}

void fw_note_owners_wait(void) {
    if (USUALLY(!here()->runner || !here()->runner->notes.items) || !is_in_a_turn()) return;
    const fw_coroutine *coro = here()->coro;
    if (!coro->owner || !is_waiting_for(coro->owner, coro)) return;
    wait_place place = fw__place_of_wait(coro->owner);
    fw_note_wait(place.file, place.line);
}

void fw__note_item(fw_coroutine *form) {
    if (!is_in_a_turn() || here()->runner != coro_runner(form)) return;
    wait_place place = fw__place_of_wait(here()->coro);
    coro_ledger(form)->file = place.file;
    coro_ledger(form)->line = place.line;
}

// Failures

void fw__note_failure(fw_coroutine *receiver, const fw_coroutine *source, fw_error *error) {
    if (!receiver) return;
    wait_note *note = standing_note(receiver);
    if (note) note->failure = error->origin;
    // A task form, such as a timeout, has no code of the program's: its place is the wait for it.
    if (error->file || !source->is_form || error->origin.id != source->handle.id) return;
    wait_place place = fw__place_of_wait(receiver);
    error->file = place.file;
    error->line = place.line;
}

const wait_note *fw__note_of_failure(const fw_coroutine *coro, const fw_error *error) {
    const wait_note *note = latest_note(coro);
    return note && note->failure.id && note->failure.id == error->origin.id ? note : NULL;
}
