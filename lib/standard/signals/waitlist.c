#include "waitlist.h"

#include "../../base/memory.h"
#include "../combinators/contest.h"
#include "../support/arm.h"

#include <stdio.h>

// The life of a signal

void *fw__signal_create(const char *kind, const fw_waitlist_type *type, size_t size) {
    fw_allocator allocator = fw_runner_allocator(fw_runner_active());
    fw_signal *signal = allocate_zeroed(allocator, size);
    if (!signal) return NULL;
    *signal = (fw_signal){
        .kind = kind, .users = 1, .release = fw__signal_free, .allocator = allocator, .size = size};
    signal->waiters = (fw_waitlist){.type = type, .signal = signal};
    if (FW_HAS_REWIND_) signal->home = fw_state_home();
    return signal;
}

void fw__signal_free(fw_signal *signal) {
    deallocate(signal->allocator, signal, signal->size);
}

void fw__signal_leave(fw_signal *signal) {
    if (--signal->users == 0) signal->release(signal);
}

/// Destroyed objects that a runner keeps until its next update, as its coroutines may name them.
typedef struct lingering {
    fw_extension extension;
    fw_signal *first;
} lingering;

static void clear_lingering(void *extension) {
    lingering *list = extension;
    while (list->first) {
        fw_signal *signal = list->first;
        list->first = signal->next_lingering;
        signal->lingers = false;
        fw__signal_leave(signal);
    }
}

static const fw_extension_type lingering_type = {.size = sizeof(lingering),
                                                 .at[FW_BEFORE_HOOKS] = clear_lingering,
                                                 .at[FW_AT_DESTRUCTION] = clear_lingering};

/// Returns false if there is no memory.
static bool linger(fw_signal *signal, fw_runner *runner) {
    if (signal->lingers) return true;
    lingering *list = fw_extension_obtain(runner, &lingering_type);
    if (!list) return false;
    signal->users++;
    signal->lingers = true;
    signal->next_lingering = list->first;
    list->first = signal;
    return true;
}

typedef struct signal_loan {
    fw_signal *signal;
    fw_settler *settle;
    unsigned char bytes[];
} signal_loan;

static void close_loan(void *state, fw_fate fate) {
    signal_loan *borrowed = state;
    borrowed->settle(borrowed->signal, borrowed->bytes, fate);
    fw__signal_leave(borrowed->signal);
}

void *fw__signal_lend(fw_signal *signal, fw_coroutine *form, fw_settler *settle, size_t size) {
    signal_loan *borrowed = fw_loan_begin(form, close_loan, sizeof *borrowed + size);
    if (!borrowed) return NULL;
    *borrowed = (signal_loan){signal, settle};
    signal->users++;
    return borrowed->bytes;
}

// Waiters

typedef enum waiter_state {
    ASIDE,  ///< In neither heap: it is paused, or has lost its race.
    ASLEEP, ///< Waiting to be called.
    CALLED, ///< On its way to a unit, or waiting for an older waiter that is.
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
    if (self->state == ASLEEP) fw__heap_remove(&list->asleep, &self->entry);
    if (self->state == CALLED) fw__heap_remove(&list->called, &self->entry);
    list->asleep_count += (size_t)(state == ASLEEP) - (self->state == ASLEEP);
    list->called_count += (size_t)(state == CALLED) - (self->state == CALLED);
    self->state = state;
    if (state == ASLEEP) fw__heap_add(&list->asleep, &self->entry);
    if (state == CALLED) fw__heap_add(&list->called, &self->entry);
}

// Choosing who goes next

static size_t units(const fw_waitlist *list) {
    return list->type->units ? list->type->units(list->signal) : 0;
}

static bool is_waiter_paused(const waiter *self) {
    // The object may be signalled while another runner is active, or none.
    fw_runner *before = fw_runner_activate(self->runner);
    bool paused = fw_is_paused(self->handle);
    fw_runner_activate(before);
    return paused;
}

/// Whether it is a send that must not be delivered, since another branch of its race has won.
static bool has_lost(const fw_waitlist *list, const fw_request *request) {
    return list->type->delivers && request->form && fw__contest_is_lost(request->form);
}

/// Sets a sleeper aside unless it is free to go on. Returns whether it did.
static bool pass_over(waiter *sleeper) {
    bool paused = is_waiter_paused(sleeper);
    if (!paused && !has_lost(sleeper->list, &sleeper->request)) return false;
    set_state(sleeper, ASIDE);
    // The core keeps this wake, so the waiter comes back when it is resumed and is free until then.
    if (paused) fw_wait_wake(sleeper);
    return true;
}

const fw_request *fw__waitlist_first(fw_waitlist *list) {
    while (list->asleep.top && pass_over((waiter *)list->asleep.top)) continue;
    return list->asleep.top ? &((waiter *)list->asleep.top)->request : NULL;
}

static void call(waiter *sleeper) {
    set_state(sleeper, CALLED);
    fw_wait_wake(sleeper);
}

void fw__waitlist_offer(fw_waitlist *list) {
    while ((list->signal->closed || units(list) > list->called_count) && fw__waitlist_first(list)) {
        call((waiter *)list->asleep.top);
    }
}

bool fw__waitlist_serve_first(fw_waitlist *list) {
    waiter *first = (waiter *)list->asleep.top;
    if (!first) return false;
    set_state(first, SERVED);
    if (!list->type->delivers) {
        fw_wait_wake(first);
        return true;
    }
    fw_wait_wake_decided(first);
    if (first->request.form) {
        fw_runner *before = fw_runner_activate(first->runner);
        fw__contest_commit(first->request.form, true);
        fw_runner_activate(before);
    }
    return true;
}

void fw__signal_close(fw_signal *signal) {
    signal->closed = true;
    fw__waitlist_offer(&signal->waiters);
    if (signal->waiters.opposite) fw__waitlist_offer(signal->waiters.opposite);
}

void fw__signal_destroy(fw_signal *signal) {
    if (!signal) return;
    signal->destroyed = true;
    fw__signal_close(signal);
    fw__signal_leave(signal);
}

// Taking

/// Takes a unit if there are more than the `reserved` ones.
static fw_status take(fw_waitlist *list, const fw_request *request, size_t reserved) {
    if (units(list) <= reserved) {
        return list->signal->closed && units(list) == 0 ? FW_CLOSED : FW_PENDING;
    }
    fw_status status = list->type->take(list->signal, request);
    if (status == FW_OK && list->type->delivers && request->form) {
        fw__contest_commit(request->form, true);
    }
    if (list->opposite) fw__waitlist_offer(list->opposite);
    return status;
}

fw_status fw__waitlist_try(fw_waitlist *list, fw_request request) {
    return take(list, &request, list->asleep_count + list->called_count);
}

// The wait

/// A called waiter has left. Wakes the oldest remaining one, which may have been blocked behind it.
static void wake_oldest_called(fw_waitlist *list) {
    if (list->called.top) fw_wait_wake(list->called.top);
}

static void fall_asleep(waiter *self) {
    set_state(self, ASLEEP);
    wake_oldest_called(self->list);
    if (self->list->opposite) fw__waitlist_offer(self->list->opposite);
}

static void step_aside(waiter *self) {
    set_state(self, ASIDE);
    wake_oldest_called(self->list);
    fw__waitlist_offer(self->list);
}

/// Calls this waiter and every older one that sleeps. Returns whether an older one is to go first.
static bool lets_older_go_first(waiter *self) {
    fw_waitlist *list = self->list;
    if (self->state != CALLED) set_state(self, CALLED);
    for (waiter *older;
         (older = (waiter *)list->asleep.top) && older->entry.age < self->entry.age;) {
        if (!pass_over(older)) call(older);
    }
    // Do not wait for a waiter of another runner, which may not be updated for a long time.
    const waiter *oldest = (waiter *)list->called.top;
    if (oldest == self || oldest->runner != self->runner) return false;
    wake_oldest_called(list);
    return true;
}

static void describe_waiter(const void *state, char *text, size_t size) {
    static const char named[] = "%s `%s`%s%s", nameless[] = "%s%s%s%s", full[] = ", full";
    const fw_waitlist *list = ((const waiter *)state)->list;
    const char *name = list->signal->name.text;
    bool is_full = list->can_fill && !list->signal->closed && units(list) == 0;
    (void)snprintf(text, size, *name ? named : nameless, list->signal->kind, name, list->type->verb,
                   is_full ? full : "");
}

/// A paused waiter is set aside, and will go on only if a unit is left over for it.
static bool is_waiter_done(const void *state) {
    const waiter *self = state;
    if (self->state != ASIDE) return self->state != ASLEEP;
    return self->list->signal->closed || units(self->list) > self->list->called_count;
}

/// The waiter was served before the object was destroyed, so it gets FW_OK, and a loop will then
/// wait again. The object has to stay until it has answered that with FW_CLOSED.
static fw_status finish_served(const waiter *self) {
    fw_signal *signal = self->list->signal;
    return !signal->destroyed || linger(signal, self->runner) ? FW_OK : FW_CLOSED;
}

static fw_status finish_waiter(void *state) {
    waiter *self = state;
    if (self->state == SERVED) return finish_served(self);
    if (has_lost(self->list, &self->request)) {
        step_aside(self);
        return FW_PENDING;
    }
    if (units(self->list) > 0 && lets_older_go_first(self)) return FW_PENDING;
    set_state(self, ASIDE);
    fw_status status = take(self->list, &self->request, 0);
    if (status == FW_PENDING) fall_asleep(self);
    // Taking an item pauses the other branches of the sender's race, and this may be one of them.
    fw_wait_keep_turn(self);
    return status;
}

/// A resumed waiter gets its place back. It has a turn coming, in which it takes a unit if it may.
static void resume_waiter(void *state) {
    waiter *self = state;
    if (self->state == ASIDE) set_state(self, self->list->signal->closed ? CALLED : ASLEEP);
}

static void pause_waiter(void *state) {
    waiter *self = state;
    if (self->state != SERVED) step_aside(self);
}

static void dispose_waiter(void *state) {
    waiter *self = state;
    step_aside(self);
    fw__signal_leave(self->list->signal);
}

static const fw_wait_type waiter_type = {
    .describe = describe_waiter,
    .finish = finish_waiter,
    .held = pause_waiter,
    .resumed = resume_waiter,
    .dispose = dispose_waiter,
    .is_over = is_waiter_done,
};

fw_step fw__waitlist_arm(fw_waitlist *list, fw_request request) {
    request.form = fw_current_form();
    bool lost = has_lost(list, &request);
    // Even with units to spare, a newcomer lets those before it go first, so that items keep the
    // order of arrival. The first of them to leave offers it the rest.
    bool must_queue = lost || list->asleep_count + list->called_count > 0;
    fw_status status = take(list, &request, must_queue ? SIZE_MAX : 0);
    if (status != FW_PENDING) return fw_step_ready(status);

    waiter *self = fw_wait_begin(&waiter_type, sizeof *self);
    if (!self) return FW_STEP_FAILED;
    *self = (waiter){.entry = {.age = list->arrivals++},
                     .list = list,
                     .request = request,
                     .runner = fw_runner_active(),
                     .handle = fw_self()};
    list->signal->users++;
    if (!lost) fall_asleep(self);
    return FW_STEP_WAITING;
}

// The task forms

fw_start_policy fw__signal_task_refuse(fw_frame *frame) {
    ((fw_signal_task *)fw_frame_arguments(frame))->list = NULL;
    fw_stop(fw_frame_handle(frame));
    return FW_START_SCHEDULED;
}

fw_start_policy fw__signal_task_enter(fw_frame *frame) {
    fw_signal_task *self = fw_frame_arguments(frame);
    // The host may have made the task, for a runner that must not have it.
    if (!fw__signal_is_usable(self->list->signal, self->call)) return fw__signal_task_refuse(frame);
    self->list->signal->users++;
    void *copy = self->size ? fw_alloc(self->size) : NULL;
    self->item = copy ? memcpy(copy, self->item, self->size) : NULL;
    return FW_START_SCHEDULED;
}

void fw__signal_task_leave(fw_frame *frame) {
    const fw_waitlist *list = ((fw_signal_task *)fw_frame_arguments(frame))->list;
    if (!FW_HAS_REWIND_ || list) fw__signal_leave(list->signal);
}

fw_step fw__signal_task_resume(fw_frame *frame) {
    fw_signal_task *self = fw_frame_arguments(frame);
    if (!self->begun) {
        self->begun = true;
        if (self->size && !self->item) return out_of_memory(self->call);
        fw_request request = {.in = self->item, .out = fw_form_result(frame)};
        return STEP(fw__waitlist_arm(self->list, request));
    }
    fw_status status = fw_step_status();
    if (status == FW_FAILED) return out_of_memory(self->call);
    if (status != FW_CLOSED) return status == FW_OK ? FW_STEP_DONE : FW_STEP_STOPPED;
    const fw_signal *signal = self->list->signal;
    fw_error error = {.code = FW_ERROR_CLOSED};
    (void)snprintf(error.message, sizeof error.message,
                   *signal->name.text ? "the %s `%s` is closed" : "the %s%s is closed",
                   signal->kind, signal->name.text);
    return fw_step_pass_on(status, &error);
}

fw_task fw__signal_task(fw_waitlist *list, const char *call, const void *item, size_t size) {
    bool sends = list->type->delivers;
    fw_signal_task state = {list, call, item, sends ? size : 0, false};
    fw_task task = fw_task_frame(&list->type->task, &state, sizeof state);
    return fw_as_form(fw_with_result(task, sends ? 0 : size));
}
