// The stackless actors of the C model test, which are steps.
#include "library.h"

void adapt_program(program *source) {
    (void)source;
}

static fw_step step(void *state) {
    int actor = *(int *)state;
    fw_step next = wait_in_step(actor, carry_on(actor, fw_step_status()));
    leave_step(actor);
    return next;
}

fw_task stackless_task(int actor) {
    return fw_with_result(fw_task_step(step, &actor, sizeof actor), sizeof(int));
}

shared_signals create_signals(void) {
    shared_signals made = {.event = fw_event_create(), .semaphore = fw_semaphore_create(1)};
    for (size_t i = 0; i < CHANNELS; i++) made.channels[i] = fw_channel_create(sizeof(int), 2 * i);
    return made;
}

void destroy_signals(shared_signals signals) {
    for (int i = 0; i < CHANNELS; i++) fw_channel_destroy(signals.channels[i]);
    fw_event_destroy(signals.event);
    fw_semaphore_destroy(signals.semaphore);
}
