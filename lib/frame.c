#include "frame.h"

#include "errors.h"
#include "runner.h"
#include "site.h"

#include <framewise/core/coroutine.h>
#include <framewise/core/step.h>

/// Far beyond any real need, and small enough that a frame's parts add up within 32 bits.
enum { LARGEST_PART = 1 << 30 };

const fw_frame_type fw_default_frame = {.name = "default"};

/// Lets a type's `resume` be called like any other step.
static fw_step resume_by_type(void *storage) {
    fw_frame *frame = CONTAINER_OF(storage, fw_frame, storage);
    return frame->type->resume(frame);
}

/// Returns the frame, or frees it and returns NULL if there is no stack to be had.
static ALWAYS_INLINE fw_frame *with_stack(fw_runner *runner, fw_frame *frame, const fw_task *task) {
    stack *taken = fw__stack_take(runner->stacks, task->stack_size_);
    if (RARELY(!taken)) {
        frame_free(runner, frame);
        return NULL;
    }
    if (RARELY(!fw__stack_is_guarded(taken))) {
        runner->checks_stacks = true;
        runner_update_caution(runner);
    }
    *frame_fiber(frame) = (fiber){taken, task->body_};
    frame->suspended = context_begin(taken, frame->name);
    return frame;
}

/// In pieces, since gcc clears anything larger with a string instruction that is slow to start.
static inline void clear(fw_frame *frame) {
    enum { PIECE = 64, LAST = sizeof *frame - PIECE, MIDDLE = LAST / 2 };
    _Static_assert(sizeof *frame <= (size_t)3 * PIECE, "three pieces must cover a frame");
    memset(frame, 0, PIECE);
    memset((char *)frame + MIDDLE, 0, PIECE);
    memset((char *)frame + LAST, 0, PIECE);
}

/// Makes a frame that has `extra_size` bytes after its arguments.
static ALWAYS_INLINE fw_frame *create(fw_group *group, const fw_task *task,
                                      const fw_frame_type *type, fw_step (*step)(void *),
                                      size_t extra_size) {
    fw_runner *runner = group->runner;
    uint8_t arguments_size = (uint8_t)task->arguments_size_;
    size_t size =
        sizeof(fw_frame) + (step ? 0 : sizeof(fiber)) + pool_round(arguments_size) + extra_size;
    fw_frame *frame = pool_take(&runner->pool, size);
    if (!frame) return NULL;

    clear(frame);
    frame->status = FW_PENDING;
    frame->type = type;
    frame->name = task->name_;
    frame->user = task->user_;
    frame->group = group;
    frame->step = step;
    frame->stackless = step != NULL;
    frame->size = (uint32_t)size;
    frame->arguments_size = arguments_size;
    unsigned char *arguments = frame_arguments(frame);
    for (size_t at = 0; at < arguments_size; at += POOL_ALIGNMENT) {
        memcpy(arguments + at, task->arguments_ + at, POOL_ALIGNMENT);
    }
    group_retain(group);
    return frame;
}

/// For a task with a type, a result or a copied name.
static OUT_OF_LINE fw_frame *create_in_full(fw_group *group, const fw_task *task) {
    const fw_frame_type *type = task_type(task);
    size_t name_size = task->copy_name_ ? strlen(task->name_) + 1 : 0;
    if ((type->state_size | task->result_size_ | name_size) >= LARGEST_PART) return NULL;
    size_t blank_size = pool_round(type->state_size);
    if (runner_stores_result(type)) blank_size += task->result_size_;

    fw_step (*step)(void *) = type->resume ? resume_by_type : task->step_;
    fw_frame *frame = create(group, task, type, step, blank_size + name_size);
    if (!frame) return NULL;
    frame->result_size = (uint32_t)task->result_size_;
    memset(frame_state(frame), 0, blank_size);
    if (name_size > 0)
        frame->name = memcpy(frame_state(frame) + blank_size, task->name_, name_size);
    return step ? frame : with_stack(group->runner, frame, task);
}

fw_frame *fw__frame_create(fw_group *group, const fw_task *task) {
    if (RARELY(task->type_ || task->step_ || task->result_size_ || task->copy_name_)) {
        return create_in_full(group, task);
    }
    fw_runner *runner = group->runner;
    fw_frame *frame = create(group, task, &fw_default_frame, NULL, 0);
    return frame ? with_stack(runner, frame, task) : NULL;
}

void fw__frame_destroy(fw_frame *frame) {
    if (frame->type->destroy) {
        site outer;
        site_enter(&outer, frame_runner(frame), frame, SITE_CALLBACK);
        frame->type->destroy(frame);
        site_leave(&outer);
    }
    if (frame->error) fw__error_release(frame);
    frame_free(frame_runner(frame), frame);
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
    return frame && frame->stackless ? frame_arguments(frame) : NULL;
}
