#include "frame.h"

#include "errors.h"
#include "runner.h"
#include "site.h"

/// Far beyond any real need, and small enough that a frame's parts add up within 32 bits.
enum { LARGEST_PART = 1 << 30 };

const fw_frame_type fw_default_frame = {.name = "default"};

/// Lets a type's `resume` be called like any other step.
static fw_step resume_by_type(void *storage) {
    fw_frame *frame = CONTAINER_OF(storage, fw_frame, storage);
    return frame->type->resume(frame);
}

static bool attach_stack(fw_frame *frame, fw_runner *runner, const fw_task *task) {
    stack *taken = fw__stack_take(runner->stacks, task->stack_size_);
    if (!taken) return false;
    if (!fw__stack_is_guarded(taken)) {
        runner->checks_stacks = true;
        runner_update_caution(runner);
    }
    *frame_fiber(frame) = (fiber){context_begin(taken, frame->name), taken, task->body_};
    return true;
}

/// Copies the arguments, and zeroes the `blank_size` bytes that follow them.
static void fill_storage(fw_frame *frame, const fw_task *task, size_t blank_size) {
    unsigned char *arguments = frame_arguments(frame);
    for (size_t at = 0; at < task->arguments_size_; at += POOL_ALIGNMENT) {
        memcpy(arguments + at, task->arguments_ + at, POOL_ALIGNMENT);
    }
    if (blank_size > 0) memset(frame_state(frame), 0, blank_size);
}

fw_frame *fw__frame_create(fw_group *group, const fw_task *task) {
    fw_runner *runner = group->runner;
    const fw_frame_type *type = task_type(task);
    fw_step (*step)(void *) = type->resume ? resume_by_type : task->step_;
    size_t name_size = task->copy_name_ ? strlen(task->name_) + 1 : 0;
    if ((type->state_size | task->result_size_ | name_size) >= LARGEST_PART) return NULL;

    size_t blank_size = pool_round(type->state_size);
    if (runner_stores_result(type)) blank_size += task->result_size_;
    size_t size = sizeof(fw_frame) + (step ? 0 : sizeof(fiber)) +
                  pool_round(task->arguments_size_) + blank_size + name_size;
    fw_frame *frame = pool_take(&runner->pool, size);
    if (!frame) return NULL;

    // Copying a blank is faster than what compilers make of a large initialiser.
    static const fw_frame blank = {.status = FW_PENDING};
    *frame = blank;
    frame->type = type;
    frame->name = task->name_;
    frame->user = task->user_;
    frame->group = group;
    frame->step = step;
    frame->size = (uint32_t)size;
    frame->result_size = (uint32_t)task->result_size_;
    frame->arguments_size = (uint8_t)task->arguments_size_;
    fill_storage(frame, task, blank_size);
    if (name_size > 0)
        frame->name = memcpy((char *)frame + size - name_size, task->name_, name_size);

    if (!step && !attach_stack(frame, runner, task)) {
        pool_give_back(&runner->pool, frame, size);
        return NULL;
    }
    group_retain(group);
    return frame;
}

void fw__frame_release_stack(fw_frame *frame) {
    if (frame->step || !frame_fiber(frame)->stack) return;
    fiber *own = frame_fiber(frame);
    context_discard(own->stack, own->suspended);
    fw__stack_give_back(frame_runner(frame)->stacks, own->stack);
    own->stack = NULL;
}

void fw__frame_destroy(fw_frame *frame) {
    if (frame->type->destroy) {
        site outer;
        site_enter(&outer, frame_runner(frame), frame, SITE_CALLBACK);
        frame->type->destroy(frame);
        site_leave(&outer);
    }
    if (frame->error) fw__error_release(frame);
    fw_group *group = frame->group;
    pool_give_back(&group->runner->pool, frame, frame->size);
    group_release(group);
}

void fw__frame_store_result(fw_frame *frame, const void *value, size_t size) {
    if (!is_alive(frame) || size == 0) return;
    if (runner_stores_result(frame->type)) memcpy(frame_result(frame), value, size);
    if (!frame->type->return_value) return;
    site outer;
    site_enter(&outer, frame_runner(frame), frame, SITE_CALLBACK);
    frame->type->return_value(frame, value, size);
    site_leave(&outer);
}

fw_frame *fw_frame_of(fw_handle handle) {
    const fw_runner *runner = require_runner(__func__);
    return runner ? slots_find(&runner->slots, handle) : NULL;
}

fw_handle fw_frame_handle(const fw_frame *frame) {
    return frame->handle;
}

const fw_frame_type *fw_frame_type_of(const fw_frame *frame) {
    return frame->type;
}

void *fw_frame_state(fw_frame *frame) {
    return frame_state(frame);
}

void *fw_frame_arguments(fw_frame *frame) {
    return frame_arguments(frame);
}

fw_status fw_frame_status(const fw_frame *frame) {
    return (fw_status)frame->status;
}

const void *fw_frame_result(const fw_frame *frame) {
    bool stored = frame->result_size > 0 && runner_stores_result(frame->type);
    return stored && frame->status == FW_OK ? frame_result((fw_frame *)frame) : NULL;
}

const fw_error *fw_frame_error(const fw_frame *frame) {
    return frame->status == FW_FAILED ? frame->error : NULL;
}

void *fw_user(fw_handle handle) {
    const fw_runner *runner = require_runner(__func__);
    const fw_frame *frame = runner ? slots_find(&runner->slots, handle) : NULL;
    return frame && frame->phase < PHASE_ENDED ? frame->user : NULL;
}

void *fw_step_state(fw_handle handle) {
    const fw_runner *runner = require_runner(__func__);
    fw_frame *frame = runner ? slots_find(&runner->slots, handle) : NULL;
    return frame && frame->step ? frame_arguments(frame) : NULL;
}
