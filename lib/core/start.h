/// Starting a coroutine, in two halves. *Admitting* builds it and gives it a slot and an owner; it
/// may fail, but runs none of the program's code. *Launching* calls the coroutine's frame type and
/// the hooks, which may do anything, and queues the coroutine or runs it at once.
#ifndef FW_START_H
#define FW_START_H

#include "outcome.h"

/// Whether the task has something to run. If not, that is a misuse of `call`.
static inline bool task_is_sound(const fw_task *task, const char *call) {
    if (USUALLY((HAS_STACKS && task->body_) || task->step_ || task_type(task)->resume)) return true;
    fw_misuse(call, !HAS_STACKS && task->body_
                        ? "the task needs a stack, and this build has none"
                        : "the task has no body, step or `resume` callback to run");
    return false;
}

/// Starts the child for which the caller has just begun `wait`, and gives the caller's step.
fw_step fw__start_awaited(const fw_task *task, outcome_wait *wait);

#endif
