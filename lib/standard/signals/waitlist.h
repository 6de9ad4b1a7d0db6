/// Wait lists: the queues behind events, channels, semaphores and futures.
///
/// A list hands out *units*: items, room for items, permits. A wake only reserves one; the waiter
/// takes it as it runs. If the waiter is stopped or paused first, the unit goes to the next.
#ifndef FRAMEWISE_WAITLIST_H
#define FRAMEWISE_WAITLIST_H

#include "../support/heap.h"
#include "../support/words.h"

/// The first member of an object that has wait lists. Waiters count as users, so the object can be
/// destroyed under them and is freed when the last has left.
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

/// What a waiter sends, or where it wants what it receives.
typedef struct fw_request {
    const void *in;
    void *out;
    fw_error *error;
} fw_request;

typedef struct fw_waitlist_type {
    const char *verb; ///< For inspection. May be NULL.
    /// How many units there are, reserved or not. NULL if waiters are only ever served by hand.
    size_t (*units)(const fw_signal *signal);
    /// Takes one, and gives the status of the wait. FW_PENDING if there was none after all.
    fw_status (*take)(fw_signal *signal, const fw_request *request);
} fw_waitlist_type;

typedef struct fw_waitlist {
    const fw_waitlist_type *type;
    fw_signal *signal;
    struct fw_waitlist *opposite; ///< A list that gains units by what happens on this one, or NULL.
    fw_heap asleep;               ///< By age, so that one who was passed over gets its place back.
    size_t asleep_count, woken_count;
    uint64_t arrivals;
    uint64_t latest_woken; ///< The age of the waiter for whom a unit was last reserved.
} fw_waitlist;

/// Takes a unit at once if there is one and nobody is ahead; otherwise joins the list.
fw_step fw__waitlist_arm(fw_waitlist *list, fw_request request);

/// Takes a unit that no waiter needs, or gives FW_PENDING or FW_CLOSED.
fw_status fw__waitlist_try(fw_waitlist *list, fw_request request);

/// Wakes a waiter for each unit that is not reserved, or all of them if the object is closed.
void fw__waitlist_offer(fw_waitlist *list);

/// Closes the list's object, and tells this list's waiters and then those of the opposite one.
void fw__waitlist_close(fw_waitlist *list);

/// Closes the list's object, and counts out the user who created it.
void fw__waitlist_destroy(fw_waitlist *list);

/// The request of the first sleeper who is not paused, or NULL.
const fw_request *fw__waitlist_first(fw_waitlist *list);

/// Ends the first sleeper's wait with FW_OK. Returns false if there is none.
bool fw__waitlist_serve_first(fw_waitlist *list);

#endif
