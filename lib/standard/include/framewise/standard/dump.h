/// Finding out why a program is stuck: every scope and coroutine as text, and deadlocks. These may
/// be called from anywhere on the runner's thread. Their callbacks must not change the runner.
#ifndef FRAMEWISE_STANDARD_DUMP_H
#define FRAMEWISE_STANDARD_DUMP_H

#include <framewise/standard/scope.h>

#include <stdio.h>

FW_BEGIN_API_

/// Writes the tree of scopes and coroutines, one on each line, and then any deadlocks. Each
/// coroutine has its name, its handle, its wait and how long that has lasted, its line if that was
/// noted, and what holds it paused. The text is for people, and may change. Returns false if there
/// was no memory or the file could not be written. It takes time in proportion to the number of
/// scopes and coroutines.
bool fw_dump(const fw_runner *runner, FILE *file);

/// Takes the next piece of a text. The piece does not end in a zero, and may end in mid-character.
typedef void fw_text_writer(void *user, const char *text, size_t length);

/// As `fw_dump`, for a log or a console of the program's own.
bool fw_dump_to(const fw_runner *runner, fw_text_writer *write, void *user);

/// Is given a cycle: each of these waits for the end of the next, and the last for the first.
typedef void fw_deadlock_visitor(void *user, const fw_handle *cycle, size_t count);

/// Visits the cycles of joins, awaits and `all`s, leaving out any that shares a coroutine with an
/// earlier one. A race or a timeout may have another way out, so no cycle leads through one.
/// Returns false, having visited none, if there is no memory.
bool fw_inspect_deadlocks(const fw_runner *runner, fw_deadlock_visitor *visit, void *user);

FW_END_API_

#endif
