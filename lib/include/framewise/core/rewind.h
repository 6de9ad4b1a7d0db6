/// Rewinding: saving a running game between two updates, and putting it back later.
///
/// There is one rule. All that the game's coroutines, cleanups and hooks change or own must lie in
/// the runner's *state memory*: in coroutines' locals, in blocks from `fw_state_alloc`, or in what
/// `fw_state_include` has added. So must each handle, scope or signal that is kept across a
/// restore.
#ifndef FRAMEWISE_CORE_REWIND_H
#define FRAMEWISE_CORE_REWIND_H

#include <framewise/core/runner.h>

FW_BEGIN_API_

/// As `fw_runner_create`, for a runner that keeps its state in memory of its own. That includes its
/// scopes, and the signals that are made while it is active. It ignores `pooled_stacks`, and keeps
/// every stack until it is destroyed.
fw_runner *fw_runner_create_rewindable(const fw_runner_options *options);

/// Whether the runner was made by `fw_runner_create_rewindable`.
bool fw_runner_is_rewindable(const fw_runner *runner);

/// Returns `size` zeroed bytes of state memory, aligned to 16. It gives NULL if there is no memory,
/// or for 2 GiB or more. A block that is never freed goes with the runner.
void *fw_state_alloc(fw_runner *runner, size_t size);

/// Frees a block from `fw_state_alloc`. NULL is ignored.
void fw_state_free(fw_runner *runner, void *block);

/// Makes memory of your own, such as a static struct, part of every checkpoint that is saved from
/// now on. It must last until the last save or restore. Returns false if there is no memory.
bool fw_state_include(fw_runner *runner, void *pointer, size_t size);

/// A copy of one runner's state memory. It means nothing to another runner or process.
typedef struct fw_checkpoint fw_checkpoint;

/// Makes an empty checkpoint, or returns NULL if there is no memory.
fw_checkpoint *fw_checkpoint_create(fw_runner *runner);

/// Between updates: replaces what the checkpoint holds with the runner's present state. Returns
/// false if there is no memory, and then leaves the checkpoint as it was.
FW_MUST_USE_ bool fw_checkpoint_save(fw_checkpoint *checkpoint, fw_runner *runner);

/// Between updates: puts the runner back as it was at the save. It runs no cleanup and no hook, and
/// needs no memory. Any checkpoint can be restored any number of times, in any order.
void fw_checkpoint_restore(const fw_checkpoint *checkpoint, fw_runner *runner);

/// The bytes that a checkpoint holds: 0 before the first save, and once its runner is destroyed.
size_t fw_checkpoint_size(const fw_checkpoint *checkpoint);

/// Frees a checkpoint, before or after its runner is destroyed. NULL is ignored.
void fw_checkpoint_destroy(fw_checkpoint *checkpoint);

/// The code of the error that `fw_sync_check` gives for a game that breaks the rule.
enum { FW_ERROR_OUT_OF_SYNC = -1050 };

/// Checks the rule. It calls `play(user)`, which runs one frame of the game, at least twice from
/// the present state, and compares the outcomes. Then it puts the present state back. Returns false
/// if they differ, or if there is no memory. `error`, which may be NULL, then names the coroutine
/// or the block that differs.
bool fw_sync_check(fw_runner *runner, void (*play)(void *user), void *user, fw_error *error);

FW_END_API_

#endif
