/// A frame that an outside poll() loop completes. It starts parked, has no stack, and takes its one
/// step when its file is readable.
#include <framewise/core.h>

#include <poll.h>
#include <stdio.h>
#include <unistd.h>

enum { MOST_READS = 8 };

typedef struct reactor {
    struct pollfd files[MOST_READS];
    fw_waker wakers[MOST_READS];
} reactor;

typedef struct read_request {
    reactor *loop;
    int file;
} read_request;

typedef struct read_state {
    struct pollfd *entry; ///< NULL if the reactor was full.
} read_state;

static fw_start_policy enlist(fw_frame *frame) {
    const read_request *request = fw_frame_arguments(frame);
    for (int i = 0; i < MOST_READS; i++) {
        struct pollfd *entry = &request->loop->files[i];
        if (entry->events) continue;
        *entry = (struct pollfd){.fd = request->file, .events = POLLIN};
        request->loop->wakers[i] = fw_waker_make();
        ((read_state *)fw_frame_state(frame))->entry = entry;
        return FW_START_PARKED;
    }
    return FW_START_SCHEDULED;
}

static fw_step read_now(fw_frame *frame) {
    const struct pollfd *entry = ((read_state *)fw_frame_state(frame))->entry;
    if (!entry) return fw_step_fail(1, "more than %d reads at once", MOST_READS);
    char byte = 0;
    if (read(entry->fd, &byte, 1) != 1) return fw_step_fail(2, "the other end has closed");
    return fw_step_return(&byte, sizeof byte);
}

/// It runs on a stop too, so the reactor never polls for a coroutine that is gone.
static void withdraw(fw_frame *frame) {
    struct pollfd *entry = ((read_state *)fw_frame_state(frame))->entry;
    if (entry) *entry = (struct pollfd){.fd = -1};
}

static const fw_frame_type read_frame = {
    .name = "read_byte",
    .state_size = sizeof(read_state),
    .initial_suspend = enlist,
    .resume = read_now,
    .destroy = withdraw,
};

static fw_task read_byte(reactor *loop, int file) {
    read_request request = {loop, file};
    return fw_with_result(fw_task_frame(&read_frame, &request, sizeof request), sizeof(char));
}

static FW_COROUTINE(listener, (reactor *, loop), (int, file)) {
    char byte = 0;
    fw_error error;
    while (fw_try_await(read_byte(loop, file), FW_OUT(byte), &error) == FW_OK) {
        printf("read '%c'\n", byte);
    }
    printf("%s\n", error.message);
}

int main(void) {
    int ends[2];
    if (pipe(ends) != 0 || write(ends[1], "hi", 2) != 2 || close(ends[1]) != 0) return 1;
    reactor loop = {0};
    for (int i = 0; i < MOST_READS; i++) loop.files[i].fd = -1;

    fw_runner *runner = fw_runner_create(NULL);
    fw_start(listener(&loop, ends[0]));
    fw_runner_update(runner, 0);
    while (fw_runner_count(runner) > 0 && poll(loop.files, MOST_READS, -1) > 0) {
        for (int i = 0; i < MOST_READS; i++) {
            if (loop.files[i].revents) fw_wake(loop.wakers[i]);
        }
        fw_runner_flush(runner);
    }
    fw_runner_destroy(runner);
    return close(ends[0]);
}
