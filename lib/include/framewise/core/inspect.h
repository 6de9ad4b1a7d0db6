/// Read-only views of a runner, for debuggers, tracers and tests. They may be called from anywhere.
#ifndef FRAMEWISE_CORE_INSPECT_H
#define FRAMEWISE_CORE_INSPECT_H

#include <framewise/core/base.h>

FW_BEGIN_API_

/// Stands for a scope here, since the core has no notion of time. It is only for comparing.
typedef struct fw_group fw_group;

/// What a slot is doing.
typedef enum fw_slot_state {
    FW_SLOT_FREE = 0,
    FW_SLOT_STAGED,  ///< Taken in an update with no slot free; inserted as the next one begins.
    FW_SLOT_READY,   ///< Not yet begun, or woken: it runs as soon as its turn comes.
    FW_SLOT_RUNNING, ///< In its body or step, or in the middle of ending.
    FW_SLOT_WAITING,
    FW_SLOT_PAUSED,
    FW_SLOT_KEPT,    ///< Ended, with an outcome that somebody has yet to collect.
    FW_SLOT_RETIRED, ///< Out of generations, and never used again.
} fw_slot_state;

/// The state in one lower-case word, such as "staged".
const char *fw_slot_state_name(fw_slot_state state);

/// Stands for "none" where a slot index is expected.
#define FW_NO_SLOT UINT32_MAX

/// One slot. For a free or retired one only the first four fields are set. The strings last until
/// the coroutine's slot is freed.
typedef struct fw_slot_info {
    fw_slot_state state;
    uint32_t index;
    uint32_t generation; ///< Its coroutine's, from 1. For a free slot, that of the next one.
    uint32_t next_free;  ///< The slot after this one on the free list, or FW_NO_SLOT.

    fw_handle handle;
    fw_handle parent;   ///< The coroutine that made the start call.
    fw_handle owner;    ///< The coroutine that it ends with.
    fw_handle awaiting; ///< The coroutine that it awaits, joins or yields to.
    const char *name;
    const char *frame_type;
    fw_group *group;
    fw_status status;   ///< FW_PENDING, or how it ended.
    bool forked;        ///< Its outcome is, or will be, kept for a join that has not happened.
    bool holding;       ///< It has ended, and its frame has yet to release the outcome.
    uint32_t resumes;   ///< How often it has run; wraps around.
    uint64_t end_order; ///< Once ended: larger for a coroutine that ended later.
    size_t stack_size;  ///< Zero if it has no stack.
    size_t stack_used;  ///< At its latest wait. In WebAssembly this includes the Asyncify data.
} fw_slot_info;

/// Counts of a runner's slots, coroutines and stacks.
typedef struct fw_runner_info {
    uint32_t slots;      ///< Indices below this are in use or free: `capacity` + staged ones.
    uint32_t capacity;   ///< Slots inserted so far. It never changes during an update.
    uint32_t first_free; ///< The slot that the next start takes, or FW_NO_SLOT.
    uint32_t free;       ///< The length of the free list.
    uint32_t retired;
    size_t running; ///< As `fw_runner_count`.
    size_t kept;
    uint64_t started; ///< Since the runner was made.
    size_t stacks_in_use;
    size_t stacks_pooled;
    size_t stacks_unguarded; ///< Mapped stacks for which the kernel had no guard to give.
} fw_runner_info;

/// Gives those counts as they are now.
fw_runner_info fw_inspect_runner(const fw_runner *runner);

/// Describes the slot at `index`. Returns false if there is none.
bool fw_inspect_slot(const fw_runner *runner, uint32_t index, fw_slot_info *info);

/// Describes the slot of a running coroutine or a kept outcome. Returns false for a stale handle.
bool fw_inspect(const fw_runner *runner, fw_handle handle, fw_slot_info *info);

/// Writes what the coroutine waits for, such as "next frame" or "0.4 s of 2 s", as snprintf would.
/// The text is empty if it is not waiting.
void fw_inspect_wait(const fw_runner *runner, fw_handle handle, char *text, size_t size);

/// More about a coroutine's wait than `fw_inspect_wait` puts into words.
typedef struct fw_wait_info {
    /// With `line`, where it waits; NULL unless this very wait was noted. A task of the library's,
    /// such as a delay in an `all`, has the place of the wait that started it.
    const char *file;
    int line;
    /// Whether the next two are known: not for a plain yield or a first turn, unless it was noted.
    bool is_timed;
    uint64_t updates; ///< How many have begun since the wait did.
    double seconds;   ///< The sum of their `dt`, whatever has been paused or scaled.
    bool is_over;     ///< What it waits for has come, and it goes on as soon as it may run.

    bool paused_itself;     ///< By `fw_pause` on this very coroutine.
    fw_group *paused_group; ///< The nearest paused group, from its own outwards, or NULL.
} fw_wait_info;

/// Describes a coroutine's wait. It is all zero for a stale handle. A coroutine that is running has
/// no wait. One that ended in a noted wait keeps its file and line, up to its `finished` hook and
/// while it is kept.
fw_wait_info fw_inspect_waiting(const fw_runner *runner, fw_handle handle);

/// The coroutine whose `fw_pause` holds this one: itself, or else the nearest such owner; or
/// FW_NO_HANDLE. It takes time in proportion to the owners in between.
fw_handle fw_inspect_pauser(const fw_runner *runner, fw_handle handle);

/// Is given a group, with FW_NO_HANDLE, or a coroutine in it. It must not change the runner.
typedef void fw_tree_visitor(void *user, fw_group *group, fw_handle handle, size_t depth);

/// Visits the root group at depth 0, and beneath each group its members and then its groups.
/// Beneath each coroutine come those that it owns, unjoined forks included. The oldest come first.
void fw_inspect_tree(const fw_runner *runner, fw_tree_visitor *visit, void *user);

/// The error of a failed coroutine, in its `finished` hook or while it is kept; otherwise NULL.
const fw_error *fw_inspect_error(const fw_runner *runner, fw_handle handle);

/// The bytes of a coroutine's result and their number, in its `finished` hook or while it is kept.
/// NULL if the runner has stored none.
const void *fw_inspect_result(const fw_runner *runner, fw_handle handle, size_t *size);

FW_END_API_

#endif
