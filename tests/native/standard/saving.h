/// What the tests of saves share.
#ifndef FRAMEWISE_TESTS_SAVING_H
#define FRAMEWISE_TESTS_SAVING_H

#include "cast.h"

/// Each test makes it with `new_game`, and must end with `end_game`.
extern fw_progress *progress;

typedef struct saved_bytes {
    size_t size;
    unsigned char bytes[1 << 14];
} saved_bytes;

/// Begins with a fresh runner and an empty progress, whose memory is counted with the runner's.
void new_game(void);
void end_game(void);

void take_save(saved_bytes *save);
bool saves_are_equal(const saved_bytes *a, const saved_bytes *b);

/// Replaces the progress with one that is loaded from those bytes.
void load_save(const void *bytes, size_t size);

/// Saves, destroys the runner and the progress, and loads into new ones. It also checks that the
/// runner's end has changed nothing in the save.
void restart(void);

/// Starts a script with the progress, and runs it to its first wait.
fw_handle play_script(fw_task script);

/// Logs its name, and returns at once.
fw_task effect(const char *name);

/// A part that failed unhandled, with a message that contains `words`.
#define CHECK_PART_ERROR(words) check_part_error(HERE, words)
void check_part_error(const char *file, int line, const char *words);

/// Steps a 64-bit generator, and gives a number below `bound`.
unsigned random_below(uint64_t *state, unsigned bound);

/// How many random cases to try: $FW_SAVE_CASES, or else `usual`.
unsigned case_count(unsigned usual);

#endif
