#include "object.h"

#include "../support/arm.h"
#include "../support/service.h"

#include <stdio.h>

void *fw__signal_create(const char *kind, size_t size) {
    fw_allocator allocator = fw_runner_allocator(fw_runner_active());
    fw_signal *signal = fw__zeroed(allocator, size);
    if (!signal) return NULL;
    *signal = (fw_signal){
        .kind = kind, .users = 1, .release = fw__signal_free, .allocator = allocator, .size = size};
    return signal;
}

void fw__signal_free(fw_signal *signal) {
    fw__give_back(signal->allocator, signal, signal->size);
}

void fw__signal_leave(fw_signal *signal) {
    if (--signal->users == 0) signal->release(signal);
}

/// A runner's destroyed objects that its coroutines may still name. They linger until its next
/// update.
typedef struct lingering {
    fw_service service;
    fw_signal *first;
} lingering;

static void clear_lingering(void *service) {
    lingering *list = service;
    while (list->first) {
        fw_signal *signal = list->first;
        list->first = signal->next_lingering;
        signal->lingers = false;
        fw__signal_leave(signal);
    }
}

static void clear_before_update(void *service, double dt) {
    (void)dt;
    clear_lingering(service);
}

static const fw_service_type lingering_type = {
    .size = sizeof(lingering), .before_update = clear_before_update, .release = clear_lingering};

bool fw__signal_linger(fw_signal *signal, fw_runner *runner) {
    if (signal->lingers) return true;
    lingering *list = fw__service_obtain(runner, &lingering_type);
    if (!list) return false;
    signal->users++;
    signal->lingers = true;
    signal->next_lingering = list->first;
    list->first = signal;
    return true;
}

fw_start_policy fw__signal_task_enter(fw_frame *frame) {
    fw_signal *signal = ((fw_signal_task *)fw_frame_arguments(frame))->signal;
    if (signal) signal->users++;
    return FW_START_SCHEDULED;
}

void fw__signal_task_leave(fw_frame *frame) {
    fw_signal *signal = ((fw_signal_task *)fw_frame_arguments(frame))->signal;
    if (signal) fw__signal_leave(signal);
}

fw_task fw__signal_form(const fw_frame_type *type, fw_signal_task state, size_t result_size) {
    return fw_as_form(fw_with_result(fw_task_frame(type, &state, sizeof state), result_size));
}

fw_step fw__signal_task_end(const fw_signal_task *task, const char *call) {
    fw_status status = fw_step_status();
    if (status == FW_FAILED) return out_of_memory(call);
    if (status != FW_CLOSED) return status == FW_OK ? FW_STEP_DONE : FW_STEP_STOPPED;
    const char *name = task->signal->name.text;
    fw_error error = {.code = FW_ERROR_CLOSED};
    (void)snprintf(error.message, sizeof error.message, "the %s%s%s%s is closed",
                   task->signal->kind, *name ? " `" : "", name, *name ? "`" : "");
    return fw_step_pass_on(status, &error);
}
