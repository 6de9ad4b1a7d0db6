/// A troupe is a random program: coroutines that each draw what to do next from a seed, and keep a
/// timed log. The same seed is played in several ways, and the logs must agree.
#ifndef FRAMEWISE_TESTS_TROUPE_H
#define FRAMEWISE_TESTS_TROUPE_H

#include <framewise/framewise.h>

enum { MOST_ENTRIES = 4096 };

typedef struct log_entry {
    int actor, event, number;
    double time, unscaled_time, value;
} log_entry;

typedef struct timed_log {
    log_entry entries[MOST_ENTRIES];
    size_t count;
} timed_log;

/// Starts the troupe in the active runner, and returns the scope around it all. With `uses_frames`
/// it also waits for frames and conditions, and skips the scopes inside that one.
fw_scope troupe_start(uint32_t seed, bool uses_frames, timed_log *log);

/// Logs where each tween has come to and how many children never ran, and ends the troupe.
void troupe_finish(void);

#endif
