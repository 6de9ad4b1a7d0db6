/// What events, channels, semaphores and futures have in common: a name, and a life that may be
/// longer than the program's use of them. Waiters, loans and task forms all count as users, so the
/// object can be destroyed under them and is freed when the last has left.
#ifndef FRAMEWISE_SIGNAL_OBJECT_H
#define FRAMEWISE_SIGNAL_OBJECT_H

#include "../support/words.h"

#include <framewise/core.h>

/// The first member of each of those objects.
typedef struct fw_signal {
    const char *kind;
    fw_label name;
    bool closed, destroyed;
    bool lingers; ///< It is destroyed, and a runner is its user until the next update.
    struct fw_signal *next_lingering;
    size_t users;
    void (*release)(struct fw_signal *signal);
    fw_allocator allocator;
    size_t size;
} fw_signal;

/// A zeroed object of `size` bytes with one user, or NULL. `release` is `fw__signal_free`.
void *fw__signal_create(const char *kind, size_t size);
void fw__signal_free(fw_signal *signal);

/// Counts one user less.
void fw__signal_leave(fw_signal *signal);

/// Keeps a destroyed object until the runner's next update. Returns false if there is no memory.
bool fw__signal_linger(fw_signal *signal, fw_runner *runner);

/// The arguments of a task that waits on a signal.
typedef struct fw_signal_task {
    fw_signal *signal;
    const void *item; ///< Of a send.
    bool begun;
} fw_signal_task;

/// The `initial_suspend` and the `destroy` of such a task, which make it a user meanwhile.
fw_start_policy fw__signal_task_enter(fw_frame *frame);
void fw__signal_task_leave(fw_frame *frame);

/// Such a task as a form, whose type has those two callbacks.
fw_task fw__signal_form(const fw_frame_type *type, fw_signal_task state, size_t result_size);

/// The step that ends such a task after its wait.
fw_step fw__signal_task_end(const fw_signal_task *task, const char *call);

#endif
