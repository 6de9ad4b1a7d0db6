/// Where each coroutine waits, as its program has noted. The notes lie in a table by slot, which is
/// made for the first of them, so a program that notes nothing pays nothing. Nobody clears a note.
/// It names its coroutine and that one's turn, and so lapses by itself when either is over.
/// A task form has no code of the program's, so it keeps the place of the wait that started it.
#ifndef FW_NOTES_H
#define FW_NOTES_H

#include "state.h"

typedef struct wait_note {
    fw_handle handle;
    const char *file;
    int line;
    uint32_t turn; ///< The coroutine's `resumes` when the note was made.
    bool withdrawn;
    wait_start began;
    fw_handle failure; ///< The origin of the failure that this wait has received, if any.
    /// How many calls of `fw_enter_wait_` have yet to be left, and the place of the outermost.
    /// While there is one, the note does not lapse.
    uint32_t open;
    int outer_line;
    const char *outer_file;
} wait_note;

typedef struct wait_place {
    const char *file; ///< NULL if it is not known.
    int line;
    const wait_start *began; ///< NULL if it is not known.
} wait_place;

/// Of the wait that the coroutine is in, is setting up, or was in when it ended.
wait_place fw__place_of_wait(fw_coroutine *coro);

/// Gives a new task form the place of the wait that its starter is setting up.
void fw__note_item(fw_coroutine *form);

/// Says that a wait of `receiver`, which may be NULL, has been given the failure of `source`.
void fw__note_failure(fw_coroutine *receiver, const fw_coroutine *source, fw_error *error);

/// The note of the wait that gave the coroutine this failure, or NULL.
const wait_note *fw__note_of_failure(const fw_coroutine *coro, const fw_error *error);

#endif
