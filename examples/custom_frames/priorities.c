/// A small priority scheduler made from frames and wakers. A job starts parked, and between its
/// slices of work it lines up again. The host grants a few turns a frame, to the most urgent.
#include <framewise/core.h>

#include <stdio.h>

typedef struct job {
    struct job *next;
    int priority;
    fw_waker waker;
} job;

/// Most urgent first; among equals, in order of arrival.
static job *line;

static void line_up(job *own) {
    own->waker = fw_waker_make();
    job **link = &line;
    while (*link && (*link)->priority >= own->priority) link = &(*link)->next;
    own->next = *link;
    *link = own;
}

static fw_start_policy begin_job(fw_frame *frame) {
    job *own = fw_frame_state(frame);
    own->priority = *(const int *)fw_user(fw_frame_handle(frame));
    line_up(own);
    return FW_START_PARKED;
}

static void leave_line(fw_frame *frame) {
    const job *own = fw_frame_state(frame);
    job **link = &line;
    while (*link && *link != own) link = &(*link)->next;
    if (*link) *link = own->next;
}

static const fw_frame_type job_frame = {
    .name = "job",
    .state_size = sizeof(job),
    .initial_suspend = begin_job,
    .destroy = leave_line,
};

static fw_handle start_job(fw_task task, int priority) {
    // `begin_job` reads the priority inside this call, so a pointer to a local will do.
    return fw_start(fw_with_user(fw_with_frame(task, &job_frame), &priority));
}

static void wait_for_turn(void) {
    job *own = fw_frame_state(fw_frame_of(fw_self()));
    line_up(own);
    fw_park(own->waker, "its turn");
}

static void grant_turns(fw_runner *runner, int turns) {
    while (line && turns > 0) {
        const job *first = line;
        line = first->next;
        turns -= fw_wake(first->waker);
        fw_runner_flush(runner);
    }
}

static FW_COROUTINE(work, (const char *, name), (int, slices)) {
    for (int slice = 1; slice <= slices; slice++) {
        printf(" %s %d", name, slice);
        if (slice < slices) wait_for_turn();
    }
}

int main(void) {
    fw_runner *runner = fw_runner_create(NULL);
    start_job(work("autosave", 2), 1);
    fw_handle scenery = start_job(work("scenery", 9), 2);
    start_job(work("path", 3), 3);
    for (int frame = 1; fw_runner_count(runner) > 0; frame++) {
        if (frame == 3) fw_stop(scenery);
        printf("frame %d:", frame);
        fw_runner_update(runner, 1.0 / 60);
        grant_turns(runner, 2);
        printf("\n");
    }
    fw_runner_destroy(runner);
}
