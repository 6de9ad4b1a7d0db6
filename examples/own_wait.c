// A wait of your own: a lift that leaves when it is full. It keeps a list of those who wait, and
// hears when one of them is stopped. Bodies, steps and combinators can all wait for it.
#include <framewise/framewise.h>

#include <stdio.h>

typedef struct lift {
    int capacity, count;
    struct rider *first;
} lift;

/// The state of one wait. The runner keeps it until `dispose` has been called.
typedef struct rider {
    lift *lift;
    struct rider *next;
    bool has_left;
} rider;

static void describe_rider(const void *state, char *text, size_t size) {
    const lift *own = ((const rider *)state)->lift;
    snprintf(text, size, "a lift: %d of %d", own->count, own->capacity);
}

/// Called however the wait ends. One who is stopped before the lift leaves gives up their place.
static void dispose_rider(void *state) {
    rider *self = state;
    if (self->has_left) return;
    rider **link = &self->lift->first;
    while (*link != self) link = &(*link)->next;
    *link = self->next;
    self->lift->count--;
}

/// The wait itself, which a body and a step share.
static fw_step begin_ride(lift *own) {
    static const fw_wait_type type = {.describe = describe_rider, .dispose = dispose_rider};
    rider *self = fw_wait_begin(&type, sizeof *self);
    if (!self) return FW_STEP_FAILED;
    *self = (rider){own, own->first, false};
    own->first = self;
    if (++own->count < own->capacity) return FW_STEP_WAITING;
    for (; own->first; own->first = own->first->next, own->count--) {
        own->first->has_left = true;
        fw_wait_wake(own->first);
    }
    return FW_STEP_WAITING;
}

static void ride(lift *own) {
    if (fw_may_wait("ride")) fw_suspend(begin_ride(own));
}

typedef struct ride_state {
    lift *lift;
    bool has_begun;
} ride_state;

static fw_step step_ride(void *state) {
    ride_state *self = state;
    if (self->has_begun) return FW_STEP_DONE;
    self->has_begun = true;
    return fw_may_step("ride") ? begin_ride(self->lift) : FW_STEP_REFUSED;
}

/// As a task, it can be a branch of a race or a timeout.
static fw_task ride_task(lift *own) {
    return fw_named(fw_task_step(step_ride, &(ride_state){own, false}, sizeof(ride_state)), "ride");
}

static FW_COROUTINE(patient, (lift *, own), (const char *, name), (double, arrives)) {
    fw_wait_seconds(arrives);
    ride(own);
    printf("%s rides at %g s\n", name, fw_time());
}

static FW_COROUTINE(impatient, (lift *, own)) {
    if (fw_timeout(1, ride_task(own), FW_DISCARD, NULL) == FW_TIMEOUT) puts("one takes the stairs");
}

int main(void) {
    lift own = {.capacity = 2};
    fw_runner *runner = fw_runner_create(NULL);
    fw_start(impatient(&own));
    fw_start(patient(&own, "the guard", 2));
    fw_start(patient(&own, "the cook", 3));
    while (fw_runner_count(runner) > 0) fw_runner_update(runner, 0.25);
    fw_runner_destroy(runner);
}
