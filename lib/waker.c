#include "waker.h"

#include "body.h"
#include "errors.h"
#include "runner.h"
#include "wait.h"

#include <framewise/core/step.h>

#include <stdio.h>

typedef struct waker_record {
    struct waker_record *older;
    uint64_t ticket;
    bool woken;
} waker_record;

typedef struct park_wait {
    uint64_t ticket;
    const char *label;
} park_wait;

/// The link to the record with that ticket, or NULL.
static waker_record **find(fw_frame *frame, uint64_t ticket) {
    waker_record **link = &frame->newest_waker;
    while (*link && (*link)->ticket > ticket) link = &(*link)->older;
    return *link && (*link)->ticket == ticket ? link : NULL;
}

static void remove_record(fw_frame *frame, waker_record **link) {
    waker_record *record = *link;
    *link = record->older;
    pool_give_back(&frame_runner(frame)->pool, record, sizeof *record);
}

void fw__free_wakers(fw_frame *frame) {
    while (frame->newest_waker) remove_record(frame, &frame->newest_waker);
}

fw_waker fw_waker_make(void) {
    fw_frame *frame = fw__require_frame(__func__);
    if (!frame || !is_alive(frame)) return (fw_waker){0};
    fw_runner *runner = frame_runner(frame);
    waker_record *record = pool_take(&runner->pool, sizeof *record);
    if (!record) {
        fw__fail_body_for_memory(__func__);
        // Anything else fails when it parks, on finding no ticket.
        fw__error_no_memory(frame, __func__);
        return (fw_waker){runner, frame->handle, 0};
    }
    *record = (waker_record){.older = frame->newest_waker, .ticket = ++runner->sequence};
    frame->newest_waker = record;
    return (fw_waker){runner, frame->handle, record->ticket};
}

static void describe(const void *state, char *text, size_t size) {
    const char *label = ((const park_wait *)state)->label;
    (void)snprintf(text, size, "%s", label ? label : "a wake");
}

static void use_up_waker(void *state) {
    fw_frame *frame = wait_of(state)->frame;
    remove_record(frame, find(frame, ((park_wait *)state)->ticket));
}

static const fw_wait_type park_wait_type = {.describe = describe, .dispose = use_up_waker};

static bool begin_park(fw_frame *frame, uint64_t ticket, const char *label) {
    park_wait *wait = fw__begin_wait(frame, &park_wait_type, sizeof *wait);
    if (wait) *wait = (park_wait){ticket, label};
    return wait != NULL;
}

static fw_step park(fw_waker waker, const char *label, const char *call) {
    fw_frame *frame = fw__here.frame;
    if (waker.runner_ != fw__here.runner || waker.handle_.id != frame->handle.id) {
        fw_misuse(call, "the waker was not made by coroutine \"%.64s\"", frame->name);
        return FW_STEP_REFUSED;
    }
    if (waker.ticket_ == 0) return FW_STEP_FAILED;
    waker_record **link = find(frame, waker.ticket_);
    if (!link) {
        fw_misuse(call, "the waker has been used already; make one for each park");
        return FW_STEP_REFUSED;
    }
    if (!begin_park(frame, waker.ticket_, label)) return FW_STEP_FAILED;
    // It still goes through the queue, so that pausing and the wake limit apply.
    if ((*link)->woken) fw__wake(frame, true);
    return FW_STEP_WAITING;
}

void fw_park(fw_waker waker, const char *label) {
    if (fw_may_wait(__func__)) fw_suspend(park(waker, label, __func__));
}

fw_step fw_step_park(fw_waker waker, const char *label) {
    return fw_may_step(__func__) ? park(waker, label, __func__) : FW_STEP_REFUSED;
}

bool fw_wake(fw_waker waker) {
    fw_frame *frame = waker.runner_ ? find_alive(waker.runner_, waker.handle_) : NULL;
    waker_record **link = frame ? find(frame, waker.ticket_) : NULL;
    if (!link || (*link)->woken) return false;
    (*link)->woken = true;
    const park_wait *wait = wait_state(frame, &park_wait_type);
    if (wait && wait->ticket == waker.ticket_) fw__wake(frame, false);
    return true;
}

bool fw__park_at_start(fw_frame *frame) {
    const waker_record *record = frame->newest_waker;
    if (!record) {
        if (frame->error) return false;
        fw__misplaced("initial_suspend", "FW_START_PARKED needs a waker from fw_waker_make, or "
                                         "nothing could ever start the coroutine");
        return false;
    }
    return !record->woken && begin_park(frame, record->ticket, "its first wake");
}

bool fw__is_parked_since_start(const fw_frame *frame) {
    return frame->resumes == 0 && frame->place == PLACE_NONE && wait_state(frame, &park_wait_type);
}
