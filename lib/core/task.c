/// Building tasks. A task is a plain value, so each call here takes one and returns a changed copy.
/// Nothing is allocated, and nothing runs, until start.c is given the task.
#include "frame.h"

typedef struct plain_call {
    void (*function)(void *user);
    void *user;
} plain_call;

static void make_plain_call(void *arguments) {
    const plain_call *call = arguments;
    call->function(call->user);
}

/// If the arguments do not fit, gives a task with nothing to run, which no start accepts.
static fw_task with_arguments(fw_task task, const void *arguments, size_t size, const char *call) {
    if (size > FW_MAX_ARGUMENTS) {
        fw_misuse(call, "%zu bytes of state exceed the limit of %d; pass a pointer instead", size,
                  FW_MAX_ARGUMENTS);
        return (fw_task){0};
    }
    if (arguments) memcpy(task.arguments_, arguments, size);
    task.arguments_size_ = (uint8_t)size;
    return task;
}

fw_task fw_task_call(void (*function)(void *user), void *user) {
    fw_task task = {.body_ = function ? make_plain_call : NULL, .name_ = "call"};
    return with_arguments(task, &(plain_call){function, user}, sizeof(plain_call), __func__);
}

fw_task fw_task_step(fw_step (*step)(void *state), const void *state, size_t size) {
    static const fw_frame_type step_frame = {.name = "step"};
    fw_task task = {.step_ = step, .type_ = &step_frame, .name_ = "step"};
    return with_arguments(task, state, size, __func__);
}

fw_task fw_task_frame(const fw_frame_type *type, const void *arguments, size_t size) {
    fw_task task = {.type_ = type, .name_ = type && type->name ? type->name : "frame"};
    return with_arguments(task, arguments, size, __func__);
}

fw_task fw_named(fw_task task, const char *name) {
    if (!name) return task;
    task.name_ = name;
    task.copy_name_ = true;
    return task;
}

fw_task fw_with_stack(fw_task task, size_t bytes) {
    task.stack_size_ = bytes;
    return task;
}

/// A drop and a form both work on the result as the runner stores it.
static fw_task with_stored_result(fw_task task, const char *call) {
    if ((!task.drop_ && !task.is_form_) || runner_stores_result(task_type(&task))) return task;
    fw_misuse(call,
              "the frame type of \"%.64s\" stores the result by itself, so its `destroy` "
              "must dispose of it",
              task.name_);
    task.drop_ = NULL;
    task.is_form_ = false;
    return task;
}

/// The library's stackless tasks, and those of C++ and JavaScript, need their own frame types.
static bool can_run_in(const fw_task *task, const fw_frame_type *type) {
    const fw_frame_type *own = task_type(task);
    return task->body_ ||
           ((!own->initial_suspend || own->initial_suspend == type->initial_suspend) &&
            (!own->resume || own->resume == type->resume) && own->state_size <= type->state_size);
}

fw_task fw_with_frame(fw_task task, const fw_frame_type *type) {
    if (!can_run_in(&task, type ? type : &fw_default_frame)) {
        fw_misuse(__func__,
                  "\"%.64s\" needs the frame type that it has; give the new type to a coroutine "
                  "that awaits it",
                  task.name_);
        return task;
    }
    task.type_ = type;
    return with_stored_result(task, __func__);
}

fw_task fw_with_drop(fw_task task, void (*drop)(void *result)) {
    task.drop_ = drop;
    return with_stored_result(task, __func__);
}

fw_task fw_as_form(fw_task task) {
    task.is_form_ = !task.body_;
    if (task.body_) fw_misuse(__func__, "\"%.64s\" has a stack, and a form has none", task.name_);
    return with_stored_result(task, __func__);
}

size_t fw_task_result_size(const fw_task *task) {
    return received_size(task_type(task), task->result_size_);
}

fw_task fw_with_user(fw_task task, void *user) {
    task.user_ = user;
    return task;
}

fw_task fw_with_result(fw_task task, size_t size) {
    if (task.body_ && size != task.result_size_) {
        fw_misuse(__func__, "the result of \"%.64s\" has its size from its body", task.name_);
        return task;
    }
    // A size that does not fit is one that no start can serve.
    task.result_size_ = size < UINT32_MAX ? (uint32_t)size : UINT32_MAX;
    return task;
}

fw_task fw_eager(fw_task task) {
    task.eager_ = true;
    return task;
}
