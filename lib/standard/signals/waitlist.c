#include "waitlist.h"

#include "../support/service.h"

#include <stdio.h>

void *fw__signal_create(const char *kind, size_t size) {
    fw_allocator allocator = fw_runner_allocator(fw_runner_active());
    fw_signal *signal = fw__zeroed(allocator, size);
    if (!signal) return NULL;
    *signal = (fw_signal){
        .kind = kind, .users = 1, .release = fw__signal_free, .allocator = allocator, .size = size};
    return signal;
}

void fw__signal_free(fw_signal *signal) {
    fw__give_back(signal->allocator, signal, signal->size);
}

void fw__signal_leave(fw_signal *signal) {
    if (--signal->users == 0) signal->release(signal);
}

/// A runner's destroyed objects that its coroutines may still name. They linger until its next
/// update.
typedef struct lingering {
    fw_service service;
    fw_signal *first;
} lingering;

static void clear_lingering(void *service) {
    lingering *list = service;
    while (list->first) {
        fw_signal *signal = list->first;
        list->first = signal->next_lingering;
        signal->lingers = false;
        fw__signal_leave(signal);
    }
}

static void clear_before_update(void *service, double dt) {
    (void)dt;
    clear_lingering(service);
}

static const fw_service_type lingering_type = {
    .size = sizeof(lingering), .before_update = clear_before_update, .release = clear_lingering};

/// Returns false if there is no memory.
static bool keep_until_next_update(fw_signal *signal, fw_runner *runner) {
    if (signal->lingers) return true;
    lingering *list = fw__service_obtain(runner, &lingering_type);
    if (!list) return false;
    signal->users++;
    signal->lingers = true;
    signal->next_lingering = list->first;
    list->first = signal;
    return true;
}

typedef enum waiter_state {
    ASIDE,  ///< In no queue, with no claim. One passed over stays so until it is resumed.
    ASLEEP, ///< In the list's heap.
    WOKEN,  ///< On its way to a unit that is reserved for it.
    SERVED, ///< On its way, needing nothing more.
} waiter_state;

typedef struct waiter {
    fw_heap_entry entry; ///< First, so that an entry is its waiter.
    fw_waitlist *list;
    waiter_state state;
    fw_request request;
    fw_runner *runner;
    fw_handle handle;
} waiter;

static void set_state(waiter *self, waiter_state state) {
    fw_waitlist *list = self->list;
    if (self->state == WOKEN) list->woken_count--;
    if (self->state == ASLEEP) {
        fw__heap_remove(&list->asleep, &self->entry);
        list->asleep_count--;
    }
    self->state = state;
    if (state == WOKEN) list->woken_count++;
    if (state == ASLEEP) {
        fw__heap_add(&list->asleep, &self->entry);
        list->asleep_count++;
    }
}

static void wake_first(fw_waitlist *list, waiter_state state) {
    waiter *first = (waiter *)list->asleep.top;
    set_state(first, state);
    if (state == WOKEN) list->latest_woken = first->entry.age;
    fw_wait_wake(first);
}

static bool is_paused(const waiter *self) {
    // The object may be signalled while another runner is active, or none.
    fw_runner *before = fw_runner_activate(self->runner);
    bool paused = fw_is_paused(self->handle);
    fw_runner_activate(before);
    return paused;
}

const fw_request *fw__waitlist_first(fw_waitlist *list) {
    // The paused are woken too. The core keeps that wake, so they come back when they are resumed
    // and cost nothing until then.
    while (list->asleep.top && is_paused((waiter *)list->asleep.top)) wake_first(list, ASIDE);
    return list->asleep.top ? &((waiter *)list->asleep.top)->request : NULL;
}

bool fw__waitlist_serve_first(fw_waitlist *list) {
    if (!list->asleep.top) return false;
    wake_first(list, SERVED);
    return true;
}

static size_t units(const fw_waitlist *list) {
    return list->type->units ? list->type->units(list->signal) : 0;
}

void fw__waitlist_offer(fw_waitlist *list) {
    while ((list->signal->closed || units(list) > list->woken_count) && fw__waitlist_first(list)) {
        wake_first(list, WOKEN);
    }
}

void fw__waitlist_close(fw_waitlist *list) {
    list->signal->closed = true;
    fw__waitlist_offer(list);
    if (list->opposite) fw__waitlist_offer(list->opposite);
}

void fw__waitlist_destroy(fw_waitlist *list) {
    list->signal->destroyed = true;
    fw__waitlist_close(list);
    fw__signal_leave(list->signal);
}

/// Takes a unit if there are more than the `reserved` ones.
static fw_status take(fw_waitlist *list, const fw_request *request, size_t reserved) {
    if (units(list) <= reserved) {
        return list->signal->closed && units(list) == 0 ? FW_CLOSED : FW_PENDING;
    }
    fw_status status = list->type->take(list->signal, request);
    if (list->opposite) fw__waitlist_offer(list->opposite);
    return status;
}

fw_status fw__waitlist_try(fw_waitlist *list, fw_request request) {
    return take(list, &request, list->asleep_count + list->woken_count);
}

static void fall_asleep(waiter *self) {
    set_state(self, ASLEEP);
    if (self->list->opposite) fw__waitlist_offer(self->list->opposite);
}

static void describe_waiter(const void *state, char *text, size_t size) {
    const fw_waitlist *list = ((const waiter *)state)->list;
    const char *name = list->signal->name.text;
    const char *verb = list->type->verb;
    (void)snprintf(text, size, "%s%s%s%s%s%s", list->signal->kind, *name ? " `" : "", name,
                   *name ? "`" : "", verb ? ": " : "", verb ? verb : "");
}

/// It was served before any destruction, so it gets FW_OK, on which a loop will wait again. The
/// object has to be there to answer that with FW_CLOSED.
static fw_status finish_served(const waiter *self) {
    fw_signal *signal = self->list->signal;
    return !signal->destroyed || keep_until_next_update(signal, self->runner) ? FW_OK : FW_CLOSED;
}

static fw_status finish_waiter(void *state) {
    waiter *self = state;
    if (self->state == SERVED) return finish_served(self);
    // One that is back from a pause goes ahead of a later arrival, who then finds nothing and
    // sleeps again in its own place.
    bool has_claim = self->state == WOKEN || self->entry.age < self->list->latest_woken;
    size_t reserved_for_others = has_claim ? 0 : self->list->woken_count;
    set_state(self, ASIDE);
    fw_status status = take(self->list, &self->request, reserved_for_others);
    if (status == FW_PENDING) fall_asleep(self);
    return status;
}

static void hold_waiter(void *state) {
    waiter *self = state;
    if (self->state != WOKEN) return;
    set_state(self, ASIDE);
    fw__waitlist_offer(self->list);
}

static void dispose_waiter(void *state) {
    waiter *self = state;
    set_state(self, ASIDE);
    fw__waitlist_offer(self->list);
    fw__signal_leave(self->list->signal);
}

static const fw_wait_type waiter_type = {
    .describe = describe_waiter,
    .finish = finish_waiter,
    .held = hold_waiter,
    .dispose = dispose_waiter,
};

fw_step fw__waitlist_arm(fw_waitlist *list, fw_request request) {
    // Even with units to spare, a newcomer lets the woken go first, so that items keep the order of
    // arrival. The first of them to leave offers it the rest.
    fw_status status = take(list, &request, list->woken_count > 0 ? SIZE_MAX : 0);
    if (status != FW_PENDING) return fw_step_ready(status);

    waiter *self = fw_wait_begin(&waiter_type, sizeof *self);
    if (!self) return FW_STEP_FAILED;
    *self = (waiter){.entry = {.age = list->arrivals++},
                     .list = list,
                     .request = request,
                     .runner = fw_runner_active(),
                     .handle = fw_self()};
    list->signal->users++;
    fall_asleep(self);
    return FW_STEP_WAITING;
}
