#include "outcome.h"

#include "ending.h"
#include "frame.h"
#include "hooks.h"

void fw__watch_detach(fw_watch *watch) {
    fw_frame *frame = watch->frame;
    if (!frame) return;
    fw__watch_unlink(watch);
    pin(frame);
    if (frame->withholding && frame->phase == PHASE_ENDED) {
        fw__warn(
            frame, FW_WARNING_NEVER_RELEASED,
            "never released its awaiter: final_suspend chose FW_RELEASE_LATER, and the awaiter "
            "ended before fw_frame_release");
    }
    unpin(frame);
}

bool fw_frame_release(fw_handle handle) {
    const fw_runner *runner = require_runner(__func__);
    fw_frame *frame = runner ? slots_find(&runner->slots, handle) : NULL;
    if (!frame || !frame->withholding) return false;
    frame->withholding = false;
    if (frame->phase != PHASE_ENDED) return true;
    pin(frame);
    fw__notify_watches(frame);
    unpin(frame);
    return true;
}

static fw_status get_by_type(fw_frame *frame, void *out, size_t size, fw_error *error) {
    fw_error seen = frame->status == FW_FAILED ? *frame->own.error : (fw_error){0};
    site outer;
    site_enter(&outer, frame_runner(frame), frame, SITE_CALLBACK);
    fw_status status = frame->type->get(frame, out, size, &seen);
    if (status == FW_PENDING) {
        fw__misplaced("get",
                      "it cannot give FW_PENDING; final_suspend is what holds receivers back");
        status = FW_MISUSE;
    }
    site_leave(&outer);
    if (status == FW_FAILED && error) *error = seen;
    return status;
}

static fw_status get(fw_frame *frame, void *out, size_t size, fw_error *error) {
    if (frame->status == FW_STOPPED) return FW_STOPPED;
    if (frame->type->get) return get_by_type(frame, out, size, error);
    if (frame->status == FW_OK && out) memcpy(out, frame_result(frame), size);
    if (frame->status == FW_FAILED && error) *error = *frame->own.error;
    return (fw_status)frame->status;
}

fw_status fw__collect(fw_frame *frame, void *out, size_t size, fw_error *error) {
    const fw_frame *receiver = here()->frame;
    bool was_alive = receiver && is_alive(receiver);
    pin(frame);
    fw_status status = get(frame, out, size, error);
    // A receiver that `get` has stopped will never look at the error.
    if (status == FW_FAILED && !(was_alive && !is_alive(receiver))) frame->handled = true;
    fw__drop_outcome(frame);
    unpin(frame);
    return status;
}

static bool size_fits(const char *name, size_t expected, const void *out, size_t size,
                      const char *call) {
    if (out ? size == expected : size == 0) return true;
    if (out) {
        fw_misuse(call, "the result of \"%.64s\" has size %zu, but the destination has size %zu",
                  name, expected, size);
    } else {
        fw_misuse(call, "the destination is NULL but has size %zu; write FW_DISCARD", size);
    }
    return false;
}

bool fw__frame_result_fits(const fw_frame *frame, const void *out, size_t size, const char *call) {
    return size_fits(frame->name, received_size(frame->type, frame->result_size), out, size, call);
}

bool fw_task_result_fits(const fw_task *task, const void *out, size_t size, const char *call) {
    size_t expected = received_size(task_type(task), task->result_size_);
    return size_fits(task->name_ ? task->name_ : "", expected, out, size, call);
}

bool fw_result_fits(fw_handle handle, const void *out, size_t size, const char *call) {
    const fw_runner *runner = require_runner(call);
    if (!runner) return false;
    const fw_frame *frame = slots_find(&runner->slots, handle);
    return !is_joinable(frame) || fw__frame_result_fits(frame, out, size, call);
}

fw_status fw_watch_begin(fw_handle handle, void (*ended)(void *user, fw_status status), void *user,
                         fw_watch **watch) {
    *watch = NULL;
    fw_runner *runner = require_runner(__func__);
    if (!runner) return FW_MISUSE;
    fw_frame *frame = slots_find(&runner->slots, handle);
    if (!is_joinable(frame)) return FW_STALE;
    *watch = pool_take(&runner->pool, sizeof(fw_watch));
    if (!*watch) return FW_FAILED;
    **watch = (fw_watch){.ended = ended, .user = user, .role = WATCH_JOINER};
    fw__watch_attach(*watch, frame);
    return FW_OK;
}

fw_status fw_watch_status(const fw_watch *watch) {
    return is_collectable(watch->frame) ? (fw_status)watch->frame->status : FW_PENDING;
}

fw_status fw_watch_collect(fw_watch *watch, void *out, size_t size, fw_error *error) {
    if (!fw__frame_result_fits(watch->frame, out, size, __func__)) return FW_MISUSE;
    return is_collectable(watch->frame) ? fw__collect(watch->frame, out, size, error) : FW_PENDING;
}

void fw_watch_end(fw_watch *watch) {
    if (!watch) return;
    fw_runner *runner = frame_runner(watch->frame);
    fw__watch_detach(watch);
    pool_give_back(&runner->pool, watch, sizeof *watch);
}
