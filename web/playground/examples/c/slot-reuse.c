// A handle is a slot's index and its generation. A reused slot has a
// new generation, so an old handle can never reach the next tenant.
#include <framewise/framewise.h>
#include <stage.h>
#include <stdio.h>

static FW_COROUTINE(tenant) {
    unsigned index = fw_handle_index(fw_self());
    unsigned generation = fw_handle_generation(fw_self());
    stage_shape *body =
        stage_circle(320, 150, 0, stage_hue(generation * 47));
    stage_label(320, 250, "slot %u, generation %u", index, generation);
    fw_tween_float(&body->size, 64, 0.5, FW_EASE_OUT_BACK);
    fw_wait_seconds(0.9);
    fw_tween_float(&body->size, 0, 0.25, FW_EASE_IN_BACK);
}

static FW_COROUTINE(landlord) {
    fw_handle old = FW_NO_HANDLE;
    for (;;) {
        fw_handle handle = fw_start(tenant());
        if (old.id) {
            // The same slot, but a stale handle: nothing happens.
            fw_stop(old);
            printf("stopped slot %u, generation %u; its successor is %s\n",
                   fw_handle_index(old), fw_handle_generation(old),
                   fw_is_running(handle) ? "running" : "stopped");
        }
        fw_wait_for(handle);
        old = handle;
    }
}

int main(void) {
    fw_runner *runner = fw_runner_create(NULL);
    fw_start(landlord());
    fw_run(runner);
    fw_runner_destroy(runner);
}
