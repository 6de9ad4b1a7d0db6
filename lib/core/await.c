#include "await.h"

#include "errors.h"
#include "outcome.h"
#include "scheduler.h"
#include "start.h"
#include "wait.h"

#include <framewise/core/step.h>

#include <stdio.h>

static void describe_outcome_wait(const void *state, char *text, size_t size) {
    static const char *const verbs[] = {
        [WATCH_JOINER] = "join", [WATCH_AWAITER] = "child", [WATCH_BYSTANDER] = "end of"};
    static const char words[] = "%s `%s`%s", not_released[] = ": not released";
    const fw_watch *watch = &((const outcome_wait *)state)->watch;
    if (!watch->coro) return;
    (void)snprintf(text, size, words, verbs[watch->role], watch->coro->name,
                   watch->coro->withholding ? not_released : "");
}

static void wake_receiver(void *state, fw_status status) {
    (void)status;
    const fw_watch *watch = &((outcome_wait *)state)->watch;
    wait_of(state)->decided = watch->role != WATCH_BYSTANDER;
    fw__wake(wait_of(state)->coro, watch->role == WATCH_AWAITER && watch->coro->hands_over);
}

static fw_status receive(void *state) {
    outcome_wait *wait = state;
    fw_coroutine *source = wait->watch.coro;
    if (!source) return FW_OK;
    fw_runner *runner = coro_runner(source);
    const destination *to = &wait->to;
    if (!to->passes_on) return fw__collect(source, to->out, to->size, to->error, &runner->handover);

    // A stop is a failure only for an awaiter, a fork's joiner, or a caller that wants the result.
    bool stop_is_only_an_end = wait->watch.role == WATCH_JOINER && !source->is_fork && !to->out;
    bool was_stopped = source->status == FW_STOPPED;
    fw_error error;
    error.code = 0;
    fw_status status = fw__collect(source, to->out, to->size, &error, &runner->handover);
    if (was_stopped && stop_is_only_an_end) return FW_OK;
    if (!is_failure(status)) return status;
    // From here on the failure is the receiver's own, and is reported as such if it is stopped.
    fw_coroutine *receiver = wait_of(state)->coro;
    if (is_alive(receiver)) fw__error_pass_on(receiver, status, &error);
    fw__complete_handover(runner, &runner->handover, receiver, status);
    return FW_FAILED;
}

static void give_up_claim(void *state) {
    fw__watch_detach(&((outcome_wait *)state)->watch);
}

static const fw_wait_type outcome_wait_type = {
    .describe = describe_outcome_wait, .finish = receive, .dispose = give_up_claim};

static ALWAYS_INLINE outcome_wait *begin(watch_role role, const destination *to) {
    outcome_wait *wait = open_wait(&outcome_wait_type, sizeof *wait);
    if (!wait) return NULL;
    wait->watch.coro = NULL;
    wait->watch.ended = wake_receiver;
    wait->watch.user = wait;
    wait->watch.watcher = here()->coro->handle;
    wait->watch.role = role;
    // Field by field, since a wide load would stall on the caller's narrow stores.
    wait->to = (destination){to->out, to->size, to->error, to->passes_on};
    wait_of(wait)->passes_on = to->passes_on;
    return wait;
}

static ALWAYS_INLINE fw_step await(const fw_task *task, const destination *to, const char *call) {
    if (!task_is_sound(task, call)) return FW_STEP_REFUSED;
    if (!task_result_fits(task, to->out, to->size, call)) return FW_STEP_REFUSED;
    outcome_wait *wait = begin(WATCH_AWAITER, to);
    return wait ? fw__start_awaited(task, wait) : FW_STEP_FAILED;
}

static fw_step begin_watching(fw_coroutine *other, watch_role role, const destination *to) {
    outcome_wait *wait = begin(role, to);
    if (!wait) return FW_STEP_FAILED;
    watch_attach(&wait->watch, other);
    return FW_STEP_WAITING;
}

static bool is_oneself(const fw_coroutine *other, const char *call) {
    if (other != here()->coro || !is_alive(other)) return false;
    fw_misuse(call, "coroutine \"%.64s\" cannot join or wait for itself", other->name);
    return true;
}

/// Joins as far as that takes no waiting. FW_PENDING leaves the rest to the caller.
static fw_status join_now(fw_coroutine *other, const destination *to, const char *call) {
    if (!is_joinable(other)) return FW_STALE;
    if (is_oneself(other, call)) return FW_MISUSE;
    if (!fw__coro_result_fits(other, to->out, to->size, call)) return FW_MISUSE;
    if (!is_collectable(other)) return FW_PENDING;
    return fw__collect_now(other, to->out, to->size, to->error);
}

static fw_step join(fw_handle handle, const destination *to, const char *call) {
    fw_coroutine *other = slots_find(&here()->runner->slots, handle);
    fw_status status = join_now(other, to, call);
    if (status == FW_MISUSE) return FW_STEP_REFUSED;
    if (status == FW_PENDING) return begin_watching(other, WATCH_JOINER, to);
    return status == FW_STALE ? fw_step_ended(status) : fw_step_ready(status);
}

static fw_step outlast(fw_handle handle, const char *call) {
    fw_coroutine *other = find_alive(here()->runner, handle);
    if (!other) return fw_step_ended(FW_OK);
    if (is_oneself(other, call)) return FW_STEP_REFUSED;
    return begin_watching(other, WATCH_BYSTANDER, &(destination){0});
}

static fw_status await_in_body(const fw_task *task, void *out, size_t size, fw_error *error,
                               bool passes_on, const char *call) {
    if (!may_wait(call)) return FW_MISUSE;
    fw_step step = await(task, &(destination){out, size, error, passes_on}, call);
    fw_suspend_(step);
    return step == FW_STEP_REFUSED ? FW_MISUSE : here()->wait_status;
}

void fw_await(fw_task task) {
    await_in_body(&task, FW_DISCARD, NULL, true, __func__);
}

fw_step fw_begin_await_(const fw_task *task, void *out, size_t size, int kind) {
    const char *call = "FW_AWAIT";
    bool is_of_kind =
        USUALLY(task->result_kind_ == kind) || fw_result_is_of_kind_(task, kind, call);
    if (!is_of_kind || !may_wait(call)) return FW_STEP_REFUSED;
    return await(task, &(destination){out, size, NULL, true}, call);
}

fw_status fw_try_await(fw_task task, void *out, size_t size, fw_error *error) {
    return await_in_body(&task, out, size, error, false, __func__);
}

fw_status fw_join(fw_handle handle, void *out, size_t size, fw_error *error) {
    destination to = {out, size, error, false};
    if (caller_is(SITE_BODY) && may_wait(__func__)) return fw_suspend(join(handle, &to, __func__));
    const fw_runner *runner = require_runner(__func__);
    if (!runner) return FW_MISUSE;
    fw_status status = join_now(slots_find(&runner->slots, handle), &to, __func__);
    bool would_wait = status == FW_PENDING && calling_coro(runner);
    return would_wait && !may_wait(__func__) ? FW_MISUSE : status;
}

void fw_yield_handle(fw_handle handle) {
    if (may_wait(__func__)) fw_suspend(outlast(handle, __func__));
}

static ALWAYS_INLINE fw_step await_in_step(const fw_task *task, void *out, size_t size,
                                           fw_error *error, bool passes_on, const char *call) {
    if (!may_step(call)) return FW_STEP_REFUSED;
    return await(task, &(destination){out, size, error, passes_on}, call);
}

fw_step fw_step_await(fw_task task, void *out, size_t size) {
    return await_in_step(&task, out, size, NULL, true, __func__);
}

fw_step fw_step_try_await(fw_task task, void *out, size_t size, fw_error *error) {
    return await_in_step(&task, out, size, error, false, __func__);
}

fw_step fw_step_try_await_from(const fw_task *task, fw_error *error) {
    return await_in_step(task, FW_DISCARD, error, false, "fw_step_try_await");
}

fw_step fw_step_join(fw_handle handle, void *out, size_t size, fw_error *error) {
    destination to = {out, size, error, false};
    return may_step(__func__) ? join(handle, &to, __func__) : FW_STEP_REFUSED;
}

fw_step fw_step_await_watch(fw_watch *watch, void *out, size_t size) {
    if (!may_step(__func__)) return FW_STEP_REFUSED;
    fw_coroutine *other = watch->coro;
    if (is_oneself(other, __func__) || !fw__coro_result_fits(other, out, size, __func__)) {
        return FW_STEP_REFUSED;
    }
    fw_step step = begin_watching(other, WATCH_JOINER, &(destination){out, size, NULL, true});
    if (step == FW_STEP_WAITING && is_collectable(other)) fw__wake(here()->coro, true);
    return step;
}

fw_step fw_step_handle(fw_handle handle) {
    return may_step(__func__) ? outlast(handle, __func__) : FW_STEP_REFUSED;
}

fw_coroutine *fw__awaited_by(const fw_coroutine *coro) {
    const outcome_wait *wait = wait_state(coro, &outcome_wait_type);
    return wait ? wait->watch.coro : NULL;
}

fw_frame *fw_frame_child(const fw_frame *frame) {
    const outcome_wait *wait = wait_state(frame, &outcome_wait_type);
    return wait && wait->watch.role == WATCH_AWAITER ? wait->watch.coro : NULL;
}

fw_frame *fw_frame_awaiter(const fw_frame *frame) {
    const fw_watch *found = fw__find_watch(frame, WATCH_AWAITER);
    return found ? wait_of(found->user)->coro : NULL;
}
