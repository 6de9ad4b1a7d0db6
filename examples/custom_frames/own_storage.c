/// A frame that keeps the result in storage of its own, and hands it to an ordinary awaiter.
#include <framewise/core.h>

#include <stdio.h>

typedef struct box {
    int value;
} box;

static void put_in_box(fw_frame *frame, const void *value, size_t size) {
    memcpy(&((box *)fw_frame_state(frame))->value, value, size);
}

static fw_status take_from_box(fw_frame *frame, void *out, size_t size, fw_error *error) {
    (void)error; // It holds the failure already, if there was one.
    if (fw_frame_status(frame) != FW_OK) return fw_frame_status(frame);
    if (out) memcpy(out, &((box *)fw_frame_state(frame))->value, size);
    return FW_OK;
}

static const fw_frame_type boxed = {
    .name = "boxed",
    .state_size = sizeof(box),
    .return_value = put_in_box,
    .get = take_from_box,
};

static FW_COROUTINE_OF(int, lucky_number) {
    fw_yield();
    return 7;
}

static FW_COROUTINE(player) {
    printf("got %d\n", FW_AWAIT(int, fw_with_frame(lucky_number(), &boxed)));
}

int main(void) {
    fw_runner *runner = fw_runner_create(NULL);
    fw_start(player());
    while (fw_runner_count(runner) > 0) fw_runner_update(runner, 1.0 / 60);
    fw_runner_destroy(runner);
}
