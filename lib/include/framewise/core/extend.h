/// What a layer needs to build on the core: extensions, groups, watches, and waits and task forms
/// of its own. The standard layer is made from these alone. Most programs need none of them.
#ifndef FRAMEWISE_CORE_EXTEND_H
#define FRAMEWISE_CORE_EXTEND_H

#include <framewise/core/frame.h>
#include <framewise/core/runner.h>

FW_BEGIN_API_

/// Tells the misuse handler "<call>: <text>".
void fw_misuse(const char *call, const char *format, ...) FW_PRINTF_(2);

/// The active runner. If there is none, that is a misuse of `call`, and NULL is returned.
fw_runner *fw_runner_require(const char *call);

/// Whether the runner may be updated now. If not, because this is inside one of its calls, that is
/// a misuse of `call`.
bool fw_runner_may_update(const fw_runner *runner, const char *call);

/// Whether `*dt` is finite. If not, that is a misuse of `call`. A negative one is made 0, with a
/// warning the first time.
bool fw_runner_accept_dt(fw_runner *runner, double *dt, const char *call);

/// Tells the `warning` hooks, or stderr, unless this call has given that kind for the runner
/// before.
void fw_warn_once(fw_runner *runner, fw_warning kind, const char *message);

/// Calls `callback(user)` now, as a hook is called: outside any coroutine, so that what it starts
/// has no parent and joins the root group. It is for a layer that has hooks of its own.
void fw_call_as_hook(fw_runner *runner, void (*callback)(void *user), void *user);

/// The runner's allocator with its defaults filled in, or for NULL the default one.
fw_allocator fw_runner_allocator(const fw_runner *runner);

/// Stores `data` under `key`, any address of the caller's own. `destroy` may be NULL; it runs when
/// the runner is destroyed, after the last coroutine has ended, newest extension first. Returns
/// false if the key is taken or there is no memory.
bool fw_runner_add_extension(fw_runner *runner, const void *key, void *data,
                             void (*destroy)(void *data));

/// What is stored under `key`, or NULL.
void *fw_runner_extension(const fw_runner *runner, const void *key);

// Coroutines of another language, such as C++, which keep their locals outside the frame

/// `size` bytes, at least one, from the runner's pool: aligned to 16 and not cleared; or NULL. A
/// block may outlive the runner, whose address and allocator then stay in use until it is given
/// back.
void *fw_runner_take_block(fw_runner *runner, size_t size);
void fw_runner_give_block_back(fw_runner *runner, void *block, size_t size);

/// For the holder of a block: whether `fw_runner_destroy` has been and gone.
bool fw_runner_is_destroyed(const fw_runner *runner);

/// Gives the calling coroutine a cleanup that frees what its code is using. It runs after all the
/// others, and `fw_defer_pop` never removes it. If the coroutine is stopped while its step or a
/// callback of its wait is in progress, it runs when that is over. With no memory, nothing is run
/// and false is returned.
bool fw_defer_teardown(void (*function)(void *argument), void *argument);

/// For a step that will end its coroutine with FW_OK or FW_FAILED, but has locals to destroy first.
/// If the coroutine has children, it begins to end now, and they are stopped while those locals
/// still exist. `result` may be NULL. Returns false if the coroutine has been stopped already.
bool fw_step_end_children(fw_status status, const void *result);

/// For a step that is about to return FW_STEP_DONE, and whose callbacks are slow to reach. If its
/// one cleanup and its type's `destroy` are all that its end would call, this gives true, and
/// neither will be called: the step does their work itself.
bool fw_waive_ending_(void);

/// As `fw_step_try_await` with FW_DISCARD, without copying the task.
fw_step fw_step_try_await_from(const fw_task *task, fw_error *error);

/// Names a coroutine, from its `initial_suspend`. The text is not copied.
void fw_frame_set_name(fw_frame *frame, const char *name);

// Groups

/// Coroutines that are paused and stopped together. Groups nest, and whatever a member starts
/// joins its group.
typedef struct fw_group fw_group;

/// The group of coroutines that were started in no other.
fw_group *fw_group_root(fw_runner *runner);

/// The calling coroutine's group, or else the root.
fw_group *fw_group_current(fw_runner *runner);

/// Makes a group, or returns NULL if there is no memory. `destroyed(user)`, which may be NULL, is
/// called when it or a group around it is destroyed, and must not call the runner.
fw_group *fw_group_create(fw_group *parent, void *user, void (*destroyed)(void *user));

void *fw_group_user(const fw_group *group);

/// The `user` of the nearest group, from this one outwards, that was made with `destroyed` and has
/// not been destroyed; or NULL. It lets a layer tell its own groups from another's.
void *fw_group_find(const fw_group *group, void (*destroyed)(void *user));

/// `fw_start` into a group. A group that is being stopped starts nothing, unreported.
fw_handle fw_group_start(fw_group *group, fw_task task);

/// Stops the members of the group and of those inside it: inner groups first, newest first.
void fw_group_stop(fw_group *group);

/// Stops the members, then frees the group and those inside it. The root itself stays.
void fw_group_destroy(fw_group *group);

/// Has `function(argument)` called, as a hook is, when the group is destroyed and its members have
/// ended: inner groups first, newest first, and the root's with the runner. Returns false if there
/// is no memory.
bool fw_group_defer(fw_group *group, void (*function)(void *argument), void *argument);

/// Whether the group, or one around it, is paused.
bool fw_group_is_paused(fw_group *group);

/// Pausing touches no member, and resuming only those that came due meanwhile.
void fw_group_set_paused(fw_group *group, bool paused);

// Watches

/// As `fw_fork`, but a start that cannot be served gives FW_FAILED and its error instead of being
/// reported. It gives FW_STOPPED if the caller or its group is ending.
fw_status fw_try_fork(fw_task task, fw_handle *handle, fw_error *error);

/// The same, without copying the task.
fw_status fw_try_fork_from(const fw_task *task, fw_handle *handle, fw_error *error);

/// A claim on another coroutine's outcome, which is kept for as long as the watch lasts.
typedef struct fw_watch fw_watch;

/// Watches a running coroutine or a kept outcome. `ended(user, status)` is called as soon as the
/// outcome can be collected, unless it can be already; it may do what a hook may. Gives FW_OK,
/// FW_STALE, or FW_FAILED if there is no memory.
fw_status fw_watch_begin(fw_handle handle, void (*ended)(void *user, fw_status status), void *user,
                         fw_watch **watch);

/// Has the watch's `ended` not called after all. Its claim stays.
void fw_watch_mute(fw_watch *watch);

/// FW_PENDING, or how the coroutine ended.
fw_status fw_watch_status(const fw_watch *watch);

/// Receives the outcome as `fw_join` would.
fw_status fw_watch_collect(fw_watch *watch, void *out, size_t size, fw_error *error);

/// As `fw_watch_collect`, for the `finish` callback of a wait that is about to give this status.
/// The outcome counts as received only once the waiter has resumed with it. If it never does, a
/// failure is reported, a result is dropped and what a task form took goes back.
fw_status fw_watch_hand_over(fw_watch *watch, void *out, size_t size, fw_error *error);

/// In a step: `fw_step_await` for the watched coroutine, which may have ended already. Its stop is
/// a failure only if it is a fork, or if its result is asked for.
fw_step fw_step_await_watch(fw_watch *watch, void *out, size_t size);

/// Gives up the claim. A failure that has now lost its last receiver is reported.
void fw_watch_end(fw_watch *watch);

/// Calls `visit` for each coroutine that awaits, joins, waits for or has begun a watch on this one.
/// That must not change the runner.
void fw_frame_each_watcher(const fw_frame *frame, void (*visit)(void *user, fw_handle watcher),
                           void *user);

/// The frame after `frame` in a walk over `top` and all that it owns, or NULL at the end.
fw_frame *fw_frame_next_owned(const fw_frame *frame, const fw_frame *top);

/// The size of what a receiver of the task's result gets.
size_t fw_task_result_size(const fw_task *task);

/// Whether `out` and `size` suit the result of the task, or of the coroutine if it has an outcome
/// to come. If not, that is a misuse of `call`.
bool fw_task_result_fits(const fw_task *task, const void *out, size_t size, const char *call);
bool fw_result_fits(fw_handle handle, const void *out, size_t size, const char *call);

// Waits

/// A kind of wait. The callbacks may do what hooks may. Only `describe`, or `words`, is required.
typedef struct fw_wait_type {
    /// Says in words what is awaited, as snprintf would write it.
    void (*describe)(const void *state, char *text, size_t size);
    /// Called after a wake, as the coroutine is about to run. Returns the status of the wait, or
    /// FW_PENDING to sleep on.
    fw_status (*finish)(void *state);
    /// The coroutine was woken but is paused, so `finish` has to wait until it is resumed.
    void (*held)(void *state);
    /// Called once, last, whether the wait has finished or the coroutine has ended in it.
    void (*dispose)(void *state);
    /// Instead of being woken, have `finish` called in each update, in the order of a yield.
    bool polled;
    /// `fw_pause` has begun, or ceased, to hold the coroutine; or it holds one that has just set up
    /// this wait. A wait that measures time stops or restarts here, and does nothing else. It may
    /// be told the same thing twice.
    void (*freeze)(void *state, bool is_frozen);
    /// Used in place of `describe`, for a wait whose words never change.
    const char *words;
} fw_wait_type;

/// Whether a body may wait now. If not, that is a misuse of `call`. In a body that has been
/// stopped it does not return.
bool fw_may_wait(const char *call);

/// Whether a step may set up a wait now. If not, it has been stopped or it has misused `call`.
bool fw_may_step(const char *call);

/// After one of those two: puts the calling coroutine in a wait, and returns `size` zeroed bytes of
/// state that last until `dispose`. The step to go with it is FW_STEP_WAITING. NULL means that
/// there is no memory, and goes with FW_STEP_FAILED.
void *fw_wait_begin(const fw_wait_type *type, size_t size);

/// Gives a polled wait a test, which the runner can ask much faster than `finish`. Each poll calls
/// `test(argument)` as it calls a predicate, and `finish` only if that returns true.
void fw_wait_set_test(void *state, bool (*test)(void *argument), void *argument);

/// Wakes the coroutine that waits with `state`. Repeated wakes do nothing.
void fw_wait_wake(void *state);

/// As `fw_wait_wake`, but a polled wait is woken too: its `finish` is called among the woken, in
/// place of its next poll.
void fw_wait_wake_or_poll(void *state);

/// As `fw_wait_wake`, for a wait whose matter has been decided and cannot be undone.
void fw_wait_wake_decided(void *state);

/// Whether the coroutine, or one that it owns, has yet to resume from such a wait. An await or a
/// join of a coroutine that has ended is one.
bool fw_has_decided_wait(fw_handle handle);

/// In `finish`, before giving FW_PENDING: has `finish` called again once nothing else is left to
/// run in this update. An ordinary wake meanwhile brings that forward.
void fw_wait_wake_last(void *state);

/// In `finish`, if that has taken something that a stop could not give back: has the coroutine go
/// on with it, even if it has been paused meanwhile.
void fw_wait_keep_turn(void *state);

/// In `held`: has `resumed(state)` called when the pause is over. That may do nothing but wake.
void fw_wait_on_resume(void *state, void (*resumed)(void *state));

/// Calls `callback(state)` now, as a callback of that wait, whose state stays until it has
/// returned. Returns whether the coroutine is still running then. If it is not, the state is gone.
bool fw_wait_call(void *state, void (*callback)(void *state));

/// The frame that waits with `state`. It lasts as long as that does.
fw_frame *fw_wait_frame(const void *state);

/// The state of the frame's wait if it is of that type, or NULL.
void *fw_frame_wait_state(const fw_frame *frame, const fw_wait_type *type);

/// The step for a wait that is over at once.
fw_step fw_step_ready(fw_status status);

/// Likewise for a wait on something that has ended for good, and has given nothing. A loop could
/// repeat that for ever, so it counts towards the wake limit.
fw_step fw_step_ended(fw_status status);

/// In a body, after `fw_may_wait`: does what the step says, and returns the status of the wait.
fw_status fw_suspend(fw_step step);

// Task forms

/// Makes a stackless task a *task form*: one wait as a task, which only passes on what it gets.
/// Whatever it takes or collects is on loan until its result reaches code that is not a form.
FW_MUST_USE_ fw_task fw_as_form(fw_task task);

bool fw_frame_is_form(const fw_frame *frame);

/// The calling coroutine's frame if it is a task form, or NULL.
fw_frame *fw_current_form(void);

/// Where a form's result is kept, or NULL if it has none. Its wait may write straight to this, and
/// its step then returns FW_STEP_DONE. A destination anywhere else, given by a form for another
/// coroutine's result, is written only when the form's own result is received.
void *fw_form_result(fw_frame *form);

/// What became of a form's result.
typedef enum fw_fate {
    FW_FATE_UNCLAIMED = 0, ///< It reached nobody, so what was taken must go back.
    FW_FATE_DISCARDED,     ///< It reached a receiver that gave `FW_DISCARD`.
    FW_FATE_RECEIVED,
} fw_fate;

/// Records that a form is taking something, and returns `size` bytes of state for that; or NULL if
/// there is no memory. `close` is called once, as a hook is, newest loan first.
void *fw_loan_begin(fw_frame *form, void (*close)(void *state, fw_fate fate), size_t size);

FW_END_API_

#endif
