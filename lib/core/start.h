/// Starting a coroutine, in two halves. *Admitting* builds its frame and gives it a slot and an
/// owner; it may fail, but runs nothing of the program's. *Launching* calls the frame's type and
/// the hooks, which may do anything, and queues the frame or runs it at once.
#ifndef FW_START_H
#define FW_START_H

#include "state.h"

typedef enum start_kind { START_DETACHED, START_SPAWNED, START_FORKED, START_AWAITED } start_kind;

/// Whether the task has something to run. If not, that is a misuse of `call`.
bool fw__task_is_sound(const fw_task *task, const char *call);

/// Gives a task its frame, slot and owner. If it cannot, it fills in `error` and returns NULL.
fw_frame *fw__admit(fw_group *group, const fw_task *task, start_kind kind, fw_error *error);

/// Consults the frame's type, tells the hooks, and queues or runs it. It may be gone afterwards.
void fw__launch(fw_frame *frame, start_kind kind, bool eager);

#endif
