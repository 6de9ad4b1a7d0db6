#include "actors.h"

static void note_with_tilde(void *label) {
    note("~%s", (const char *)label);
}

void note_end(const char *label) {
    fw_defer(note_with_tilde, (void *)label);
}

void yield_times(int count) {
    for (int i = 0; i < count; i++) fw_yield();
}

void yield_for_ever(void) {
    for (;;) fw_yield();
}

FW_COROUTINE(says, (const char *, label)) {
    note("%s", label);
}

FW_COROUTINE(repeats, (const char *, label)) {
    for (;; fw_yield()) note("%s", label);
}

FW_COROUTINE(idles, (const char *, label)) {
    note_end(label);
    yield_for_ever();
}

FW_COROUTINE(sleeps, (const char *, label), (fw_waker *, waker)) {
    for (;;) {
        *waker = fw_waker_make();
        fw_park(*waker, "a nudge");
        note("%s", label);
    }
}

FW_COROUTINE_OF(int, gives, (int, value), (int, frames)) {
    yield_times(frames);
    return value;
}

FW_COROUTINE_OF(int, fails, (int, code), (int, frames)) {
    yield_times(frames);
    fw_fail(code, "error %d", code);
}

static const char *short_name(fw_status status) {
    return fw_status_name(status) + strlen("FW_");
}

void note_outcome(const char *label, fw_status status, int value, const fw_error *error) {
    if (status == FW_OK)
        note("%s=%d", label, value);
    else if (status == FW_FAILED)
        note("%s!%d", label, error->code);
    else
        note("%s:%s", label, short_name(status));
}

FW_COROUTINE(joins, (const char *, label), (fw_handle, target)) {
    int value = 0;
    fw_error error;
    fw_status status = fw_join(target, FW_OUT(value), &error);
    note_outcome(label, status, value, &error);
}

FW_COROUTINE(awaits, (const fw_task *, child)) {
    fw_await(*child);
    note("awaited");
}

static void note_started(void *user, fw_handle handle, fw_handle parent) {
    (void)user, (void)parent;
    note("+%s", slot_of(handle).name);
}

static void note_finished(void *user, fw_handle handle, fw_status status) {
    (void)user;
    note("-%s:%s", slot_of(handle).name, short_name(status));
}

void note_lifetimes(void) {
    fw_runner_add_hooks(runner, &(fw_hooks){.started = note_started, .finished = note_finished},
                        NULL);
}

void stop_cleanup(void *handle) {
    note("stop=%d", fw_stop(*(fw_handle *)handle));
}

bool is_set(void *flag) {
    return **(bool **)flag;
}

fw_slot_info slot_of(fw_handle handle) {
    fw_slot_info info;
    return fw_inspect(fw_runner_active(), handle, &info) ? info : (fw_slot_info){.name = "?"};
}

const char *wait_of(fw_handle handle) {
    static char text[128];
    fw_inspect_wait(runner, handle, text, sizeof text);
    return text;
}
