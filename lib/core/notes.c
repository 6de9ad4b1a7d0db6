#include "notes.h"

#include "site.h"

#include <framewise/core/lines.h>

/// The frame's latest note, whether or not it has lapsed; or NULL.
static wait_note *latest_note(const fw_frame *frame) {
    const fw_runner *runner = frame_runner(frame);
    uint32_t index = fw_handle_index(frame->handle);
    wait_note *note = index < runner->note_count ? &runner->notes[index] : NULL;
    return note && note->handle.id == frame->handle.id ? note : NULL;
}

static wait_note *standing_note(const fw_frame *frame) {
    wait_note *note = latest_note(frame);
    return note && !note->withdrawn && note->turn == frame->resumes ? note : NULL;
}

const wait_note *fw__note_of_wait(const fw_frame *frame) {
    return standing_note(frame);
}

void fw__free_notes(fw_runner *runner) {
    deallocate(&runner->pool.allocator, runner->notes, runner->note_count * sizeof(wait_note));
}

static bool grow_notes(fw_runner *runner) {
    size_t count = (size_t)runner->slots.count * 2;
    wait_note *notes = allocate(&runner->pool.allocator, count * sizeof *notes);
    if (!notes) return false;
    memset(notes, 0, count * sizeof *notes);
    if (runner->notes) memcpy(notes, runner->notes, runner->note_count * sizeof *notes);
    fw__free_notes(runner);
    runner->notes = notes;
    runner->note_count = count;
    return true;
}

void fw_note_wait(const char *file, int line) {
    // A cleanup or a predicate may call `fw_join`, which must not replace the note of the wait.
    if (!caller_is(SITE_BODY) && !caller_is(SITE_STEP)) return;
    const fw_frame *frame = here()->frame;
    // The slot of one that has been stopped may have a new tenant.
    if (!is_alive(frame)) return;
    if (!file) {
        wait_note *note = latest_note(frame);
        if (note) note->withdrawn = true;
        return;
    }
    fw_runner *runner = here()->runner;
    uint32_t index = fw_handle_index(frame->handle);
    if (index >= runner->note_count && !grow_notes(runner)) return;
    runner->notes[index] = (wait_note){.handle = frame->handle,
                                       .file = file,
                                       .line = line,
                                       .turn = frame->resumes,
                                       .began = wait_start_now(runner)};
}

fw_step fw_step_noted(fw_step step, const char *file, int line) {
    if (step == FW_STEP_WAITING || step == FW_STEP_YIELD) fw_note_wait(file, line);
    return step;
}

// Failures

void fw__note_failure(const fw_frame *receiver, const fw_frame *source, fw_error *error) {
    wait_note *note = receiver ? standing_note(receiver) : NULL;
    if (!note) return;
    note->failure = error->origin;
    // A task form, such as a timeout, has no code of the program's: its place is the wait for it.
    if (error->file || !source->is_form) return;
    error->file = note->file;
    error->line = note->line;
}

const wait_note *fw__note_of_failure(const fw_frame *frame, const fw_error *error) {
    const wait_note *note = latest_note(frame);
    return note && note->failure.id && note->failure.id == error->origin.id ? note : NULL;
}
