#include "cast.h"

void note_frame(const char *name) {
    note("%s@%d", name, (int)fw_runner_frame(runner));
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
