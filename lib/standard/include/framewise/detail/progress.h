/// Running a part, as `fw_once` and the C++ headers do. Nothing here is for programs.
///
/// Each part has a coroutine of its own. That enters the part, and then either returns the recorded
/// result, or does the work and finishes the part. It leaves the part as it ends, however it ends.
#ifndef FRAMEWISE_DETAIL_PROGRESS_H
#define FRAMEWISE_DETAIL_PROGRESS_H

#include <framewise/standard/progress.h>

FW_BEGIN_API_

typedef struct fw_part fw_part;

/// Any bytes, zeroes included.
typedef struct fw_part_name {
    const char *text;
    size_t size;
} fw_part_name;

/// What the record of a part holds. Saves hold these numbers, so none may change.
typedef enum fw_part_state {
    FW_PART_OPEN = 0,    ///< Only the parts inside it.
    FW_PART_SECONDS = 1, ///< Those, and the seconds that were left.
    FW_PART_FRAMES = 2,
    FW_PART_TWEEN = 3,
    FW_PART_FINISHED = 4,
    FW_PART_TIMED_OUT = 5, ///< It has finished as a timeout that ran out.
} fw_part_state;

typedef struct fw_part_plan {
    fw_part_name name;
    bool is_once, is_timeout;
    fw_part_state state; ///< While it runs: one of the first four.
    size_t size;         ///< Of its result or, for a tween, of a start value that C cannot see.
    int result_kind;     ///< FW_INTEGER_ or the like.
    const char *fault;   ///< Why the work cannot be a part. Usually NULL.
    /// Called as a child of the part's coroutine returns, or NULL. It finishes the part at once,
    /// since a pause or a stop may keep the part's coroutine from running again.
    void (*on_return)(void *user, fw_handle child);
    void *user;
} fw_part_plan;

/// Makes the calling coroutine that of a part. Gives NULL and fills in `error` if it cannot.
fw_part *fw_part_enter(const fw_part_plan *plan, fw_error *error);

/// Call it once, when the coroutine's children and its wait are over.
void fw_part_leave(fw_part *part);

fw_part_state fw_part_state_of(const fw_part *part);

/// The plan's `size` bytes: the recorded result, or the place for it, or a tween's start value.
void *fw_part_bytes(fw_part *part);

/// Whether its timed wait has run before.
bool fw_part_has_begun(const fw_part *part);

/// Calls `arm(user)`, whose timed wait then goes on with the time that the part had left.
fw_step fw_part_arm(fw_part *part, fw_step (*arm)(void *user), void *user);

/// Records that the part has finished, with the result in `fw_part_bytes`. It needs no memory.
/// `how` is one of the last two states. A second call does nothing.
void fw_part_finish(fw_part *part, fw_part_state how);

/// The fault of a part whose record cannot give the result that the script wants.
#define FW_OTHER_RESULT_ "was saved with another type of result: give it a new name, or forget it"

/// Fills in an FW_ERROR_PART that names the part.
void fw_part_explain(const fw_part *part, const char *fault, fw_error *error);

/// `fw_once_task` or `fw_resumable_task`. `label` names its coroutine.
FW_MUST_USE_ fw_task fw_part_task(fw_part_name name, const char *label, bool is_once,
                                  const fw_task *task);

/// `fw_progress_forget` for names of any bytes.
void fw_progress_forget_names(fw_progress *progress, const fw_part_name *path, size_t count);

FW_END_API_

#endif
