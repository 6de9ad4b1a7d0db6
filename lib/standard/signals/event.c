/// Events. One is a wait list that has no units to hand out: a firing serves everybody in it.
#include "../support/arm.h"
#include "waitlist.h"

#include <framewise/standard/signals.h>

struct fw_event {
    fw_signal signal;
    fw_waitlist waiters;
};

static const fw_waitlist_type event_waiters = {.verb = NULL};

static bool event_exists(const fw_event *event, const char *call) {
    return require(event != NULL, call, "the event is NULL");
}

fw_event *fw_event_create(void) {
    fw_event *event = fw__signal_create("event", sizeof *event);
    if (event) event->waiters = (fw_waitlist){.type = &event_waiters, .signal = &event->signal};
    return event;
}

void fw_event_destroy(fw_event *event) {
    if (event) fw__waitlist_destroy(&event->waiters);
}

void fw_event_set_name(fw_event *event, const char *name) {
    if (event_exists(event, __func__)) event->signal.name = fw__label_of(name);
}

size_t fw_event_fire(fw_event *event) {
    if (!event_exists(event, __func__)) return 0;
    size_t woken = 0;
    while (fw__waitlist_serve_first(&event->waiters)) woken++;
    return woken;
}

static fw_step arm_event(fw_event *event, const char *call) {
    if (!event_exists(event, call)) return FW_STEP_REFUSED;
    return fw__waitlist_arm(&event->waiters, (fw_request){0});
}

fw_status fw_event_wait(fw_event *event) {
    return WAIT(arm_event(event, __func__));
}

fw_step fw_step_event_wait(fw_event *event) {
    return STEP(arm_event(event, __func__));
}

static fw_step step_listener(void *state) {
    fw_signal_task *self = state;
    if (self->begun) return fw__signal_task_end(self, "fw_event_task");
    self->begun = true;
    fw_note_owners_wait();
    return arm_event((fw_event *)self->signal, "fw_event_task");
}

// As a step, it can be given another frame type.
fw_task fw_event_task(fw_event *event) {
    static const fw_frame_type type = {
        .name = "step", .initial_suspend = fw__signal_task_enter, .destroy = fw__signal_task_leave};
    fw_signal_task state = {.signal = (fw_signal *)event};
    fw_task task = fw_with_frame(fw_task_step(step_listener, &state, sizeof state), &type);
    return fw_as_form(with_literal_name(task, "event"));
}
