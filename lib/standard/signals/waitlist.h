/// What events, channels, semaphores and futures are made of: a signal, and its lists of waiters.
///
/// A list hands out *units*: items, room for items, or permits. When there is a unit, the oldest
/// sleeping waiter is *called*, which wakes it. It takes the unit only when it runs, so if it is
/// stopped or paused before that, the unit goes to the next waiter. A paused waiter is passed over,
/// and gets its place back when it is resumed.
///
/// A task form only borrows its unit. This is a *loan*: if the form's result never reaches the code
/// that waits for it, the unit goes back.
#ifndef FRAMEWISE_WAITLIST_H
#define FRAMEWISE_WAITLIST_H

#include "../../base/text.h"
#include "../support/heap.h"

typedef struct fw_signal fw_signal;

/// What a waiter sends, or where it wants what it receives.
typedef struct fw_request {
    const void *in;
    void *out;
    fw_error *error;
    fw_coroutine *form; ///< The waiter, if it is a task form. The list sets this.
} fw_request;

typedef struct fw_waitlist_type {
    const char *verb; ///< What inspection says after the object's name, such as ": send".
    /// How many units there are, reserved or not. NULL for an event, which has none.
    size_t (*units)(const fw_signal *signal);
    /// Takes one, and gives the status of the wait. FW_PENDING if there was none after all.
    /// FW_FAILED may mean that there is no memory for a loan, and then nothing has been taken.
    fw_status (*take)(fw_signal *signal, const fw_request *request);
    bool delivers;      ///< A wait that succeeds is a send, which cannot be undone.
    fw_frame_type task; ///< Of the wait's task form: `SIGNAL_TASK("name")`.
} fw_waitlist_type;

typedef struct fw_waitlist {
    const fw_waitlist_type *type;
    fw_signal *signal;
    struct fw_waitlist *opposite; ///< A list that gains units by what happens on this one, or NULL.
    fw_heap asleep, called;       ///< By age, so that one who was passed over gets its place back.
    size_t asleep_count, called_count;
    uint64_t arrivals;
    bool can_fill; ///< Its units are room in a buffer, so with none it is "full".
} fw_waitlist;

/// The first member of each of those objects. The program, each waiter, each loan and each task
/// count as users, so the object can be destroyed under them. It is freed when the last has left.
struct fw_signal {
    const char *kind;
    fw_label name;
    fw_waitlist waiters; ///< For a channel, its senders.
    bool closed, destroyed;
    bool lingers; ///< It is destroyed, but a runner keeps it until the next update.
    fw_signal *next_lingering;
    size_t users;
    void (*release)(fw_signal *signal);
    fw_allocator allocator;
    const void *home; ///< What `fw_state_home` gave as it was made.
    size_t size;
};

/// A zeroed object of `size` bytes with one user, or NULL. `release` is `fw__signal_free`.
void *fw__signal_create(const char *kind, const fw_waitlist_type *type, size_t size);
void fw__signal_free(fw_signal *signal);

/// Whether the caller may use the object. If not, that is a misuse of `call`.
static inline bool fw__signal_is_usable(const fw_signal *signal, const char *call) {
    return !FW_HAS_REWIND_ || fw_may_share(signal->home, signal->kind, call);
}

/// Closes the object, and wakes all who wait for it.
void fw__signal_close(fw_signal *signal);

/// Closes the object, and removes the program from its users. NULL is ignored.
void fw__signal_destroy(fw_signal *signal);

/// Removes one user, and frees the object if that was the last.
void fw__signal_leave(fw_signal *signal);

/// Makes a loan to a task form, and returns `size` bytes for `settle`, which is called once when
/// the loan ends. Returns NULL if there is no memory.
typedef void fw_settler(fw_signal *signal, void *bytes, fw_fate fate);
void *fw__signal_lend(fw_signal *signal, fw_coroutine *form, fw_settler *settle, size_t size);

/// Takes a unit now if there is one and nobody is ahead; otherwise joins the list.
fw_step fw__waitlist_arm(fw_waitlist *list, fw_request request);

/// Takes a unit that no waiter needs, or gives FW_PENDING or FW_CLOSED.
fw_status fw__waitlist_try(fw_waitlist *list, fw_request request);

/// Wakes one sleeper for each unit that no called waiter needs, or all if the object is closed.
void fw__waitlist_offer(fw_waitlist *list);

/// The request of the first sleeper who is free to go on, or NULL.
const fw_request *fw__waitlist_first(fw_waitlist *list);

/// Ends the first sleeper's wait with FW_OK. Returns false if there is none.
bool fw__waitlist_serve_first(fw_waitlist *list);

/// The arguments of a task that waits in a list.
typedef struct fw_signal_task {
    fw_waitlist *list;
    const char *call;
    const void *item; ///< With `size`, of a send.
    size_t size;
    bool begun;
} fw_signal_task;

/// The callbacks of such a task's frame type, which make it a user of the signal and do its wait.
fw_start_policy fw__signal_task_enter(fw_frame *frame);
void fw__signal_task_leave(fw_frame *frame);
fw_step fw__signal_task_resume(fw_frame *frame);
#define SIGNAL_TASK(label)                                                                 \
    {                                                                                      \
        label, .initial_suspend = fw__signal_task_enter, .destroy = fw__signal_task_leave, \
               .resume = fw__signal_task_resume                                            \
    }

/// In place of `fw__signal_task_enter`, after a misuse: stops the task before it uses the signal.
fw_start_policy fw__signal_task_refuse(fw_frame *frame);

/// The list's wait as a task. `size` is that of the item to copy and send, or of the result.
fw_task fw__signal_task(fw_waitlist *list, const char *call, const void *item, size_t size);

#endif
