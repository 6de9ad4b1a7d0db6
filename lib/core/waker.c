#include "waker.h"

#include "errors.h"
#include "wait.h"

#include <framewise/core/step.h>

#include <stdio.h>

typedef enum waker_state { WAKER_OPEN, WAKER_WOKEN, WAKER_USED } waker_state;

typedef struct waker_record {
    uint64_t ticket;
    waker_state state;
} waker_record;

/// Oldest first, and so in order of ticket. The last is never a used one.
typedef struct waker_table {
    size_t count, capacity;
    waker_record records[];
} waker_table;

typedef struct park_wait {
    uint64_t ticket;
    const char *label;
} park_wait;

static size_t table_size(size_t capacity) {
    return sizeof(waker_table) + capacity * sizeof(waker_record);
}

/// The record with that ticket, or NULL if its park is over.
static waker_record *find(const fw_coroutine *coro, uint64_t ticket) {
    waker_table *table = coro->own.wakers;
    if (!table) return NULL;
    waker_record *record = table->records;
    for (size_t left = table->count; left > 1; left -= left / 2) {
        if (record[left / 2].ticket <= ticket) record += left / 2;
    }
    return record->ticket == ticket && record->state != WAKER_USED ? record : NULL;
}

void fw__free_wakers(fw_coroutine *coro) {
    pool_give_back(&coro_runner(coro)->pool, coro->own.wakers,
                   table_size(coro->own.wakers->capacity));
    coro->own.wakers = NULL;
}

/// Moves the records that are still needed to a table with room for as many again.
static bool make_room(fw_coroutine *coro) {
    const waker_table *old = coro->own.wakers;
    size_t count = old ? old->count : 0;
    size_t capacity = 1;
    for (size_t i = 0; i < count; i++) capacity += old->records[i].state == WAKER_USED ? 0 : 2;
    waker_table *table = pool_take(&coro_runner(coro)->pool, table_size(capacity));
    if (!table) return false;
    *table = (waker_table){.capacity = capacity};
    for (size_t i = 0; i < count; i++) {
        if (old->records[i].state != WAKER_USED) table->records[table->count++] = old->records[i];
    }
    if (old) fw__free_wakers(coro);
    coro->own.wakers = table;
    return true;
}

fw_waker fw_waker_make(void) {
    fw_coroutine *coro = fw__require_coro(__func__);
    if (!coro || !is_alive(coro)) return (fw_waker){0};
    fw_runner *runner = coro_runner(coro);
    bool has_room = coro->own.wakers && coro->own.wakers->count < coro->own.wakers->capacity;
    if (!has_room && !make_room(coro)) {
        fw__fail_body_for_memory(__func__);
        // Anything else fails when it parks, on finding no ticket.
        fw__error_no_memory(coro, __func__);
        return (fw_waker){runner, coro->handle, 0};
    }
    uint64_t ticket = ++runner->sequence;
    coro->own.wakers->records[coro->own.wakers->count++] = (waker_record){ticket, WAKER_OPEN};
    return (fw_waker){runner, coro->handle, ticket};
}

static void describe_park(const void *state, char *text, size_t size) {
    static const char no_label[] = "a wake";
    const char *label = ((const park_wait *)state)->label;
    (void)snprintf(text, size, "%s", label ? label : no_label);
}

static void use_up_waker(void *state) {
    fw_coroutine *coro = wait_of(state)->coro;
    find(coro, ((park_wait *)state)->ticket)->state = WAKER_USED;
    waker_table *table = coro->own.wakers;
    while (table->count > 0 && table->records[table->count - 1].state == WAKER_USED) table->count--;
    if (table->count == 0) fw__free_wakers(coro);
}

static const fw_wait_type park_wait_type = {.describe = describe_park, .dispose = use_up_waker};

static bool begin_park(uint64_t ticket, const char *label) {
    park_wait *wait = fw_wait_begin(&park_wait_type, sizeof *wait);
    if (wait) *wait = (park_wait){ticket, label};
    return wait != NULL;
}

static fw_step park(fw_waker waker, const char *label, const char *call) {
    fw_coroutine *coro = here()->coro;
    if (waker.runner_ != here()->runner || waker.handle_.id != coro->handle.id) {
        fw_misuse(call, "the waker was not made by coroutine \"%.64s\"", coro->name);
        return FW_STEP_REFUSED;
    }
    if (waker.ticket_ == 0) return FW_STEP_FAILED;
    const waker_record *record = find(coro, waker.ticket_);
    if (!record) {
        fw_misuse(call, "the waker has been used already; make one for each park");
        return FW_STEP_REFUSED;
    }
    if (!begin_park(waker.ticket_, label)) return FW_STEP_FAILED;
    // It still goes through the queue, so that pausing and the wake limit apply.
    if (record->state == WAKER_WOKEN) fw__wake(coro, true);
    return FW_STEP_WAITING;
}

void fw_park(fw_waker waker, const char *label) {
    if (fw_may_wait(__func__)) fw_suspend(park(waker, label, __func__));
}

fw_step fw_step_park(fw_waker waker, const char *label) {
    return fw_may_step(__func__) ? park(waker, label, __func__) : FW_STEP_REFUSED;
}

bool fw_wake(fw_waker waker) {
    fw_coroutine *coro = waker.runner_ ? find_alive(waker.runner_, waker.handle_) : NULL;
    waker_record *record = coro ? find(coro, waker.ticket_) : NULL;
    if (!record || record->state != WAKER_OPEN) return false;
    record->state = WAKER_WOKEN;
    const park_wait *wait = wait_state(coro, &park_wait_type);
    if (wait && wait->ticket == waker.ticket_) fw__wake(coro, false);
    return true;
}

bool fw__park_at_start(fw_coroutine *coro) {
    if (!coro->own.wakers) {
        if (coro->own.error) return false;
        fw__misplaced("initial_suspend", "FW_START_PARKED needs a waker from fw_waker_make, or "
                                         "nothing could ever start the coroutine");
        return false;
    }
    const waker_record *newest = &coro->own.wakers->records[coro->own.wakers->count - 1];
    return newest->state == WAKER_OPEN && begin_park(newest->ticket, "its first wake");
}

bool fw__is_parked_since_start(const fw_coroutine *coro) {
    return coro->resumes == 0 && coro->place == PLACE_NONE && wait_state(coro, &park_wait_type);
}
