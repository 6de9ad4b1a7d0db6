/// Delays: coroutines that are nothing but a wait for seconds. One may be the deadline of a race,
/// and then cuts short the tweens of its rivals.
#include "../support/arm.h"
#include "../time/sleep.h"
#include "contest.h"

#include <framewise/standard/time.h>

/// A task form that waits for seconds is a delay too.
static fw_sleep_ending *callers_ending(void) {
    return fw_current_form() ? fw__contest_cut_short_by : NULL;
}

fw_step fw_step_seconds(double seconds) {
    return STEP(fw__sleep_seconds(callers_ending(), FW_CLOCK_SCALED, seconds, __func__));
}

fw_step fw_step_seconds_unscaled(double seconds) {
    return STEP(fw__sleep_seconds(callers_ending(), FW_CLOCK_UNSCALED, seconds, __func__));
}

typedef struct delay {
    double seconds; ///< First, so that the rest can be left as the template has it.
    bool waited;
} delay;

static fw_step step_delay(void *state) {
    delay *self = state;
    if (self->waited) return FW_STEP_DONE;
    self->waited = true;
    fw_note_owners_wait();
    return fw__sleep_seconds(fw__contest_cut_short_by, FW_CLOCK_SCALED, self->seconds, "fw_delay");
}

STEP_TEMPLATE(delay_template, "delay", step_delay, delay);

fw_task fw_delay(double seconds) {
    return from_template(&delay_template, &seconds, sizeof seconds);
}
