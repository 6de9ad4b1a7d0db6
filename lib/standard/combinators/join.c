/// A join as a task form, which is how a handle becomes a branch beside tasks. It watches its
/// target from the moment that it is started, so that an end that comes before its first turn is
/// neither missed nor overtaken by a rival.
#include "../support/arm.h"
#include "contest.h"

#include <framewise/standard/skip.h>

typedef struct joiner {
    fw_handle target;
    size_t size;
    fw_watch *watch;
    fw_status watching; ///< What beginning the watch gave.
    bool begun;
} joiner;

static void target_ended(void *frame, fw_status status) {
    (void)status;
    if (fw_frame_status(frame) == FW_PENDING) fw__contest_commit(frame, false);
}

static bool is_sound_join(const fw_frame *frame, joiner *self) {
    const fw_frame *owner = fw_frame_owner(frame);
    return require(!owner || fw_frame_handle(owner).id != self->target.id, "fw_join_task",
                   "a coroutine cannot join itself") &&
           fw_result_fits(self->target, self->size ? self : NULL, self->size, "fw_join_task");
}

static void end_watch(void *state) {
    joiner *self = state;
    fw_watch *watch = self->watch;
    self->watch = NULL;
    fw_watch_end(watch);
}

static fw_start_policy begin_watch(fw_frame *frame) {
    joiner *self = fw_frame_arguments(frame);
    self->watching = FW_MISUSE;
    if (!is_sound_join(frame, self)) return FW_START_SCHEDULED;
    // The cleanup covers a stop before the first turn.
    self->watching = fw_defer_on(fw_frame_handle(frame), end_watch, self)
                         ? fw_watch_begin(self->target, target_ended, frame, &self->watch)
                         : FW_FAILED;
    return FW_START_SCHEDULED;
}

/// A coroutine that a member of a skipped scope has started outside that scope gets no turn in the
/// skip, and so cannot say that it is a load. Returns false if there is no memory.
static bool note_unstarted_outsider(fw_handle target) {
    fw_slot_info slot;
    return !fw_inspect(fw_runner_active(), target, &slot) || slot.resumes > 0 ||
           fw_drive_is_within(slot.group, NULL) || fw_note_load();
}

static fw_step resume_joiner(fw_frame *frame) {
    joiner *self = fw_frame_arguments(frame);
    if (self->begun) return FW_STEP_DONE;
    self->begun = true;
    if (self->watching == FW_OK && !note_unstarted_outsider(self->target)) self->watching = FW_FAILED;
    switch (self->watching) {
    case FW_OK: return fw_step_await_watch(self->watch, fw_form_result(frame), self->size);
    case FW_FAILED: return out_of_memory("fw_join_task");
    case FW_MISUSE: return FW_STEP_STOPPED;
    default:
        if (self->size == 0) return FW_STEP_DONE;
        return fw_step_fail_at(NULL, 0, FW_ERROR_STALE,
                               "the result to join is gone: only a fork keeps it after its end");
    }
}

fw_task fw_join_task(fw_handle handle, size_t size) {
    static const fw_frame_type type = {
        .name = "join", .initial_suspend = begin_watch, .resume = resume_joiner};
    joiner state = {.target = handle, .size = size};
    return fw_as_form(fw_with_result(fw_task_frame(&type, &state, sizeof state), size));
}
