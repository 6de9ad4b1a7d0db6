#include "cast.h"

#include <math.h>

void note_frame(const char *name) {
    note("%s@%d", name, (int)fw_runner_frame(runner));
}

void note_time(const char *name) {
    note("%s@%g", name, fw_time());
}

FW_COROUTINE(says_after, (const char *, name), (double, seconds)) {
    if (seconds > 0) fw_wait_seconds(seconds);
    note_time(name);
}

FW_COROUTINE(acts_after, (double, seconds), (handle_action *, action),
             (const fw_handle *, target)) {
    fw_wait_seconds(seconds);
    action(*target);
}

static fw_step step_sample(void *state) {
    fw_tween *tween = *(fw_tween **)state;
    double value = 0;
    bool has_ended = fw_tween_sample(tween, &value);
    note("%g", value);
    return has_ended ? FW_STEP_DONE : fw_step_tween(tween);
}

fw_task sampler(fw_tween *tween) {
    return fw_task_step(step_sample, (void *)&tween, sizeof(fw_tween *));
}

void at_each_frame_rate(void (*scenario)(double dt)) {
    static const double rates[] = {0.5, 30, 60, 144};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        set_context("%g frames a second", rates[i]);
        renew_runner((fw_runner_options){0});
        scenario(1 / rates[i]);
        destroy_runner();
    }
}

void play(double seconds, double dt) {
    update_by((int)lround(seconds / dt), dt);
}

fw_scope_info info_of(fw_scope scope) {
    fw_scope_info info = {0};
    CHECK(fw_inspect_scope(runner, scope, &info));
    return info;
}

FW_COROUTINE(sleeper, (const char *, name), (double, seconds)) {
    fw_wait_seconds(seconds);
    note_frame(name);
}

FW_COROUTINE(unscaled_sleeper, (const char *, name), (double, seconds)) {
    fw_wait_seconds_unscaled(seconds);
    note_frame(name);
}

FW_COROUTINE(frame_sleeper, (const char *, name), (int64_t, frames)) {
    fw_wait_frames(frames);
    note_frame(name);
}

static void note_farewell(void *name) {
    note("~%s", (const char *)name);
}

FW_COROUTINE(chatter, (const char *, name)) {
    fw_defer(note_farewell, (void *)name);
    for (;;) {
        note("%s", name);
        fw_yield();
    }
}

FW_COROUTINE_OF(int, gives_after, (int, frames), (int, value)) {
    for (int i = 0; i < frames; i++) fw_yield();
    return value;
}

FW_COROUTINE(fails_after, (int, frames), (int, code)) {
    for (int i = 0; i < frames; i++) fw_yield();
    fw_fail(code, "failed with %d", code);
}

int updates_until_end(fw_handle handle, double dt) {
    int updates = 0;
    for (; fw_is_running(handle) && updates < 100000; updates++) update_by(1, dt);
    return updates;
}

const char *wait_words(fw_handle handle) {
    static char text[128];
    fw_inspect_wait(runner, handle, text, sizeof text);
    return text;
}
