/// Events. One is a wait list that has no units to hand out: a firing serves everybody in it.
#include "../support/arm.h"
#include "waitlist.h"

#include <framewise/standard/signals.h>

struct fw_event {
    fw_signal signal;
};

static const fw_waitlist_type event_waiters = {.verb = "", .task = SIGNAL_TASK("event")};

static bool event_exists(const fw_event *event, const char *call) {
    return require(event != NULL, call, "the event is NULL") &&
           fw__signal_is_usable(&event->signal, call);
}

fw_event *fw_event_create(void) {
    return fw__signal_create("event", &event_waiters, sizeof(fw_event));
}

void fw_event_destroy(fw_event *event) {
    fw__signal_destroy((fw_signal *)event);
}

void fw_event_set_name(fw_event *event, const char *name) {
    if (event_exists(event, __func__)) event->signal.name = label_of(name);
}

size_t fw_event_fire(fw_event *event) {
    if (!event_exists(event, __func__)) return 0;
    size_t woken = 0;
    while (fw__waitlist_serve_first(&event->signal.waiters)) woken++;
    return woken;
}

WAIT_AND_STEP(fw_event_wait, fw_step_event_wait, (fw_event *, event)) {
    if (!event_exists(event, call.name)) return FW_STEP_REFUSED;
    return fw__waitlist_arm(&event->signal.waiters, (fw_request){0});
}

fw_task fw_event_task(fw_event *event) {
    if (!event_exists(event, __func__)) return NO_TASK;
    return fw__signal_task(&event->signal.waiters, __func__, NULL, 0);
}
