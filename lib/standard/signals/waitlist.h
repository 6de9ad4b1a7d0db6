/// Wait lists: the queues behind events, channels, semaphores and futures.
///
/// A list hands out *units*: items, room for items, permits. When there is one, the oldest sleeper
/// is *called*, and takes the unit only as it runs. If it is stopped or paused first, the unit goes
/// to the next. The paused are passed over and get their places back when they are resumed, so a
/// waiter that runs lets any older one go first.
#ifndef FRAMEWISE_WAITLIST_H
#define FRAMEWISE_WAITLIST_H

#include "../support/heap.h"
#include "object.h"

/// What a waiter sends, or where it wants what it receives.
typedef struct fw_request {
    const void *in;
    void *out;
    fw_error *error;
    fw_frame
        *form; ///< The waiter, if it is a task form: what it takes is a loan. The list sets it.
} fw_request;

typedef struct fw_waitlist_type {
    const char *verb; ///< For inspection. May be NULL.
    /// How many units there are, reserved or not. NULL if waiters are only ever served by hand.
    size_t (*units)(const fw_signal *signal);
    /// Takes one, and gives the status of the wait. FW_PENDING if there was none after all.
    /// FW_FAILED may mean that there is no memory for a loan, and then nothing has been taken.
    fw_status (*take)(fw_signal *signal, const fw_request *request);
    bool delivers; ///< A wait that succeeds is a send, which cannot be undone.
} fw_waitlist_type;

typedef struct fw_waitlist {
    const fw_waitlist_type *type;
    fw_signal *signal;
    struct fw_waitlist *opposite; ///< A list that gains units by what happens on this one, or NULL.
    fw_heap asleep, called;       ///< By age, so that one who was passed over gets its place back.
    size_t asleep_count, called_count;
    uint64_t arrivals;
} fw_waitlist;

/// Takes a unit at once if there is one and nobody is ahead; otherwise joins the list.
fw_step fw__waitlist_arm(fw_waitlist *list, fw_request request);

/// Takes a unit that no waiter needs, or gives FW_PENDING or FW_CLOSED.
fw_status fw__waitlist_try(fw_waitlist *list, fw_request request);

/// Calls a sleeper for each unit beyond those called already, or all of them if the object is
/// closed.
void fw__waitlist_offer(fw_waitlist *list);

/// Closes the list's object, and tells this list's waiters and then those of the opposite one.
void fw__waitlist_close(fw_waitlist *list);

/// Closes the list's object, and counts out the user who created it.
void fw__waitlist_destroy(fw_waitlist *list);

/// The request of the first sleeper who is free to go on, or NULL.
const fw_request *fw__waitlist_first(fw_waitlist *list);

/// Ends the first sleeper's wait with FW_OK. Returns false if there is none.
bool fw__waitlist_serve_first(fw_waitlist *list);

#endif
