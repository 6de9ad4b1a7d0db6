/// A frame whose result owns heap memory. The first receiver takes it over; if there is none, the
/// frame frees it.
#include <framewise/core.h>

#include <stdio.h>
#include <stdlib.h>

static void keep_text(fw_frame *frame, const void *value, size_t size) {
    memcpy(fw_frame_state(frame), value, size);
}

static fw_status hand_over_text(fw_frame *frame, void *out, size_t size, fw_error *error) {
    (void)error;
    char **text = fw_frame_state(frame);
    if (fw_frame_status(frame) != FW_OK || !out) return fw_frame_status(frame);
    if (!*text) return FW_STALE;
    memcpy(out, text, size);
    *text = NULL;
    return FW_OK;
}

static void free_text(fw_frame *frame) {
    char **text = fw_frame_state(frame);
    if (*text) printf("nobody took \"%s\"\n", *text);
    free(*text);
}

static const fw_frame_type owns_text = {
    .name = "owns_text",
    .state_size = sizeof(char *),
    .return_value = keep_text,
    .get = hand_over_text,
    .destroy = free_text,
};

static FW_COROUTINE_OF(char *, compose_title, (int, level)) {
    enum { ROOM = 32 };
    char *title = malloc(ROOM);
    if (!title) fw_fail(FW_ERROR_NO_MEMORY, "no memory for a title");
    snprintf(title, ROOM, "Level %d", level);
    return title;
}

static fw_task load_title(int level) {
    return fw_with_frame(compose_title(level), &owns_text);
}

static FW_COROUTINE(menu) {
    fw_fork(load_title(2)); // Never joined.
    char *title = FW_AWAIT(char *, load_title(1));
    fw_defer(free, title);
    printf("showing \"%s\"\n", title);
    fw_yield();
}

int main(void) {
    fw_runner *runner = fw_runner_create(NULL);
    fw_start(menu());
    while (fw_runner_count(runner) > 0) fw_runner_update(runner, 1.0 / 60);
    fw_runner_destroy(runner);
}
