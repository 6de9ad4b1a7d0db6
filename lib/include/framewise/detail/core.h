/// The core's one internal interface, for the standard layer, the trace, the C++ headers and the
/// npm package's binding. It is not for programs: <framewise/core.h> does not include it, and any
/// release may change it.
#ifndef FRAMEWISE_DETAIL_CORE_H
#define FRAMEWISE_DETAIL_CORE_H

#include <framewise/core.h>

/// The npm package's own module sets this to 0, since generators cannot be rewound.
#ifndef FW_HAS_REWIND_
#define FW_HAS_REWIND_ 1
#endif

FW_BEGIN_API_

/// All that the runner knows of one started task. A custom frame sees it as an `fw_frame`.
typedef struct fw_frame fw_coroutine;

// Checks

/// The active runner. If there is none, that is a misuse of `call`, and NULL is returned.
fw_runner *fw_runner_require(const char *call);

/// Whether the caller is inside one of the runner's own calls.
bool fw_runner_is_busy(const fw_runner *runner);

/// Whether the runner may be updated now. If it is busy, that is a misuse of `call`.
bool fw_runner_may_update(const fw_runner *runner, const char *call);

/// Whether `*dt` is finite. If not, that is a misuse of `call`. A negative one becomes 0.
bool fw_runner_accept_dt(fw_runner *runner, double *dt, const char *call);

/// Tells the `warning` hooks, or stderr, unless the runner has had that kind from here before.
void fw_warn_once(fw_runner *runner, fw_warning kind, const char *message);

/// The size of what a receiver of the task's result gets.
size_t fw_task_result_size(const fw_task *task);

/// Whether `out` and `size` suit the result of the task, or of the coroutine if it has an outcome
/// to come. If not, that is a misuse of `call`.
bool fw_task_result_fits(const fw_task *task, const void *out, size_t size, const char *call);
bool fw_result_fits(fw_handle handle, const void *out, size_t size, const char *call);

// Extensions: how a layer keeps state for a runner, and takes part in its updates

/// A callback that runs outside any coroutine, as a hook does. Where its moment says so, it may
/// also run coroutines itself, with the `fw_drive_` calls.
typedef void fw_driver(void *user);

typedef enum fw_moment {
    FW_AT_CREATION,
    FW_BEFORE_HOOKS,   ///< An update has begun.
    FW_AFTER_HOOKS,    ///< The `before_update` hooks have been called.
    FW_BEFORE_DUE,     ///< Those that wait for a frame come next. It may drive, but not focus.
    FW_AFTER_WOKEN,    ///< Nothing is left to run in an update or a flush. It may drive.
    FW_AT_FOCUS,       ///< A focus has just begun or ended.
    FW_AT_DESTRUCTION, ///< The runner is being destroyed, and its last coroutine has ended.
    FW_BEFORE_RESTORE, ///< A checkpoint is about to be restored. Only for `is_hosts`.
    FW_AFTER_RESTORE,
    FW_MOMENTS,
} fw_moment;

/// A runner has at most one extension of a type. At each moment the newest is called first.
typedef struct fw_extension_type {
    size_t size;
    fw_driver *at[FW_MOMENTS]; ///< Each is given the extension, and may be NULL.
    bool is_hosts;             ///< It is no part of the game, so a restore leaves it alone.
} fw_extension_type;

/// The first member of every extension. The rest begins as zeroes.
typedef struct fw_extension {
    const fw_extension_type *type;
    fw_runner *runner;
    struct fw_extension *older;
} fw_extension;

/// The runner's extension of that type, or NULL.
void *fw_extension_find(const fw_runner *runner, const fw_extension_type *type);

/// The same, but makes it if need be. NULL if there is no memory.
void *fw_extension_obtain(fw_runner *runner, const fw_extension_type *type);

/// The runner's allocator, or for NULL the default one.
fw_allocator fw_runner_allocator(const fw_runner *runner);

/// Calls `callback(user)` now, as a hook is called. So what it starts has no parent.
void fw_call_as_hook(fw_runner *runner, fw_driver *callback, void *user);

// Rewinding: what the other layers need to know of it. None of this links lib/rewind.

/// The allocator for what a restore must leave alone. In an ordinary runner it is the usual one.
fw_allocator fw_runner_host_allocator(const fw_runner *runner);

/// Names the state memory of the active runner. NULL unless that runner is rewindable.
const void *fw_state_home(void);

/// Whether the caller may use a thing, such as a "channel", that was made when `fw_state_home` gave
/// `home`. The host may use any. If a coroutine may not, that is a misuse of `call`.
bool fw_may_share(const void *home, const char *kind, const char *call);

/// For `what` cannot go back, such as "a future": whether the active runner is an ordinary one. If
/// not, that is a misuse of `call`.
bool fw_require_ordinary_runner(const char *what, const char *call);

/// The start of an object that lies outside state memory, though the state refers to it. It is
/// destroyed once neither the present state nor any checkpoint has a ticket for it.
typedef struct fw_outsider {
    size_t holders;
} fw_outsider;

/// A *ticket* is a reference that a restore cannot make dangle: see lib/rewind/tickets.h. It is
/// valid only at the address that the office has written it to.
typedef struct fw_ticket {
    void *runner;
    uint64_t number; ///< Never 0 or 1.
} fw_ticket;

typedef struct fw_ticket_office fw_ticket_office;
struct fw_ticket_office {
    /// Returns false, and writes nothing, if there is no memory. `release(object)` is called when
    /// the ticket is given back, or else as the runner is destroyed.
    bool (*issue)(fw_ticket_office *office, fw_ticket *to, void *object,
                  void (*release)(void *object), bool is_outsider);
    /// The object, or NULL if the ticket is void.
    void *(*find)(fw_ticket_office *office, const fw_ticket *ticket);
    /// Writes the ticket to a new address. If it is void, this writes nothing.
    void (*move)(fw_ticket_office *office, fw_ticket *to, const fw_ticket *from);
    void (*give_back)(fw_ticket_office *office, const fw_ticket *ticket);
    /// NULL except in a sync check, which it tells of an exception that a coroutine may catch.
    void (*excuse)(fw_ticket_office *office, const void *exception);
};

/// NULL unless the runner still exists and is rewindable. `runner` may dangle, but is not NULL.
fw_ticket_office *fw_runner_tickets(const fw_runner *runner);

/// Gives the office of the runner whose state memory has that address, or NULL. Stacks are not
/// searched, so with `or_of_caller` a rewindable runner's body finds its own for any other.
typedef fw_ticket_office *fw_office_finder(const void *address, bool or_of_caller);

/// NULL unless the process has a rewindable runner. Read it with FW_LOAD_.
extern FW_DATA_ fw_office_finder *volatile fw_state_finder;

// Driving: running coroutines at moments of a layer's own, as timers and skips do

/// Calls a driver between updates. Like a flush, this is misuse while the runner is busy.
void fw_runner_drive_now(fw_runner *runner, fw_driver *call, void *user);

/// As a flush, but runs only the coroutines that `wake(user)` starts or wakes, and all that follows
/// from them. It is for an event that must be answered before it has passed.
void fw_runner_run_alone(fw_runner *runner, fw_driver *wake, void *user);

/// The sum of `dt`. It leaves out this update's until FW_BEFORE_DUE.
fw_sum fw_drive_reached(const fw_runner *runner);

/// Whether an update has begun, and has yet to run those that wait for a frame.
bool fw_drive_is_before_due(const fw_runner *runner);

/// Runs what has been woken, until nothing is.
void fw_drive_woken(fw_runner *runner);

/// What `fw_drive_unfocus` goes back to.
typedef struct fw_focus {
    uint32_t pass_, floor_, closings_;
} fw_focus;

/// Puts a *focus* on a group: only its members, and those of the groups inside it, may run. Focuses
/// nest inwards, and each must be undone before the driver returns.
fw_focus fw_drive_focus(fw_group *group);
void fw_drive_unfocus(fw_runner *runner, fw_focus outer);

/// Whether `group` is, or lies inside, a group that has a focus on it. With NULL, whether its
/// members may run now.
bool fw_drive_is_within(const fw_group *group, const fw_group *focus);

/// Whether any member in focus has been woken, or waits for a frame or on a condition.
bool fw_drive_has_work(const fw_runner *runner);

/// The two halves of a frame for the group in focus. The first picks those that wait for a frame
/// now, and the second runs them. No hook is called, and the runner's own frame count stands still.
void fw_drive_begin_frame(fw_runner *runner);
void fw_drive_finish_frame(fw_runner *runner);

// Groups: the part of a scope that is not time. Each call is like the scope's of the same name.

fw_group *fw_group_root(fw_runner *runner);
fw_group *fw_group_current(fw_runner *runner);

/// NULL if there is no memory. `destroyed(scope)`, which may be NULL, is called when it or a group
/// around it is destroyed, and must not call the runner.
fw_group *fw_group_create(fw_group *parent, void *scope, void (*destroyed)(void *scope));

/// What the group was made with. A destroyed one gives its parent's.
void *fw_group_scope(const fw_group *group);

/// The same for the caller's group in the active runner, which there must be.
void *fw_group_current_scope(void);

/// Gives the root what the others are made with. It begins with NULL.
void fw_group_set_root_scope(fw_runner *runner, void *scope);

fw_handle fw_group_start(fw_group *group, fw_task task);
void fw_group_stop(fw_group *group);
void fw_group_destroy(fw_group *group);
bool fw_group_defer(fw_group *group, void (*function)(void *argument), void *argument);
void fw_group_set_paused(fw_group *group, bool paused);

/// Whether the group, or one around it, is paused.
bool fw_group_is_paused(fw_group *group);

// Watches: how a combinator hears of the end of a branch

/// A claim on another coroutine's outcome, which is kept for as long as the watch lasts.
typedef struct fw_watch fw_watch;

/// Watches a running coroutine or a kept outcome. `ended(user, status)` is called, as a hook is,
/// when the outcome becomes ready. Gives FW_OK, FW_STALE, or FW_FAILED if there is no memory.
fw_status fw_watch_begin(fw_handle handle, void (*ended)(void *user, fw_status status), void *user,
                         fw_watch **watch);

/// As `fw_fork`, from a body or a step, with a watch that has no `ended` yet. A start that cannot
/// be served gives FW_FAILED and its error, unreported, and FW_STOPPED if the caller or its group
/// is ending. The handle and the watch are written only on success, and before the child can run.
fw_status fw_fork_branch(const fw_task *task, fw_handle *handle, fw_watch **watch, fw_error *error);

/// FW_PENDING, or how the coroutine ended.
fw_status fw_watch_status(const fw_watch *watch);

/// Replaces `ended`, which may be NULL, and gives the watch's status.
fw_status fw_watch_listen(fw_watch *watch, void (*ended)(void *user, fw_status status), void *user);

/// In the `finish` of a wait: receives an outcome that is ready and fits, as `fw_join` would. If
/// the waiter is stopped before it resumes, a failure is reported, a result is dropped and what a
/// form took goes back. If that leaves nothing of the coroutine, the watch is ended and set to
/// NULL.
fw_status fw_watch_hand_over(fw_watch **watch, void *out, size_t size, fw_error *error);

/// In a step: `fw_step_await` for the watched coroutine, which may have ended already. Its stop is
/// a failure only if it is a fork, or if its result is asked for.
fw_step fw_step_await_watch(fw_watch *watch, void *out, size_t size);

/// Gives up the claim. A failure that has now lost its last receiver is reported.
void fw_watch_end(fw_watch *watch);

/// Calls `visit` for each coroutine that waits for this one's end. That must not change the runner.
void fw_coroutine_each_watcher(const fw_coroutine *coro,
                               void (*visit)(void *user, fw_handle watcher), void *user);

/// The one after `coro` in a walk over `top` and all that it owns, or NULL at the end.
fw_coroutine *fw_coroutine_next_owned(const fw_coroutine *coro, const fw_coroutine *top);

// More for waits than <framewise/core/extend.h> has

/// The coroutine that waits with `state`.
fw_coroutine *fw_wait_coroutine(const void *state);

/// From the body or step that is setting up a wait: an address near its locals, to fetch ahead.
const void *fw_wait_locals(void);

/// The state of the coroutine's wait if it is of that type, or NULL.
void *fw_coroutine_wait_state(const fw_coroutine *coro, const fw_wait_type *type);

/// Has a polled wait's `finish` called only once `test(argument)` holds, which is much faster.
void fw_wait_set_test(void *state, bool (*test)(void *argument), void *argument);

/// As `fw_wait_wake`, for a wait whose outcome cannot be undone. A due timeout lets it go first.
void fw_wait_wake_decided(void *state);

/// Lets a wait do the work of a new child, at the times when that child would have its turns. The
/// wait is woken now, and its `finish` must give FW_PENDING until `fw_wait_wake_decided`. Until
/// then no wake counts towards the wake limit, and that call takes back a turn that is to come.
void fw_wait_stand_in(void *state);

/// Whether the coroutine, or one that it owns, has yet to resume from a decided wait. An await or a
/// join of a coroutine that has ended is one.
bool fw_has_decided_wait(fw_handle handle);

/// In `finish`, before giving FW_PENDING: has `finish` called again once nothing else is left to
/// run in this update. An ordinary wake meanwhile brings that forward.
void fw_wait_wake_last(void *state);

/// In a `finish` that has taken something that a stop could not give back: has the coroutine go on,
/// even if it has been paused meanwhile.
void fw_wait_keep_turn(void *state);

/// Calls `callback(state)` as a callback of that wait. Returns false if it has stopped the
/// coroutine, and then the state is gone.
bool fw_wait_call(void *state, void (*callback)(void *state));

/// `fw_step_ready` for a wait on something that has ended for good. A loop could repeat that for
/// ever, so it counts towards the wake limit.
fw_step fw_step_ended(fw_status status);

// Task forms. A *form* is one wait as a task. If it takes something, such as a channel's item, that
// is only a *loan* until the result reaches the program's own code: see lib/core/loans.h. A task
// that has no outcome to pass on, such as `fw_delay`, need not be marked as a form.

FW_MUST_USE_ fw_task fw_as_form(fw_task task);
bool fw_coroutine_is_form(const fw_coroutine *coro);

/// The calling coroutine if it is a form, or NULL.
fw_coroutine *fw_current_form(void);

/// Where a form's result is kept, or NULL if it has none. Its wait may write straight to this. Any
/// other destination that a form gives is written only when the form's own result is received.
void *fw_form_result(fw_coroutine *form);

/// What became of a form's result.
typedef enum fw_fate {
    FW_FATE_UNCLAIMED = 0, ///< It reached nobody, so what was taken must go back.
    FW_FATE_DISCARDED,     ///< It reached a receiver that gave `FW_DISCARD`.
    FW_FATE_RECEIVED,
} fw_fate;

/// Records that a form is taking something, and returns `size` bytes of state for that; or NULL if
/// there is no memory. `close` is called once, as a hook is, newest loan first.
void *fw_loan_begin(fw_coroutine *form, void (*close)(void *state, fw_fate fate), size_t size);

// Coroutines of C++ and JavaScript, which keep their locals elsewhere

/// `size` bytes from the runner's pool, aligned to 16 and not cleared; or NULL. A block may outlive
/// the runner, and its holder may then still ask whether that has been destroyed.
void *fw_runner_take_block(fw_runner *runner, size_t size);
void fw_runner_give_block_back(fw_runner *runner, void *block, size_t size);
bool fw_runner_is_destroyed(const fw_runner *runner);

/// Gives the calling coroutine a last cleanup, which frees its locals. After a stop in the middle
/// of a step, it runs when that step is over. Returns false if there is no memory.
bool fw_defer_teardown(void (*function)(void *argument), void *argument);

/// Takes that cleanup back, if it is the only one. For a step that has freed its locals itself.
void fw_cancel_teardown(void);

/// For a step that will end its coroutine with FW_OK or FW_FAILED, but has locals to destroy first.
/// If the coroutine has children, it begins to end now, and they are stopped while those locals
/// still exist. `result` may be NULL. Returns false if the coroutine has been stopped already.
bool fw_step_end_children(fw_status status, const void *result);

/// For a step that is about to return FW_STEP_DONE. If its end would call only its one cleanup and
/// its type's `destroy`, this gives true and cancels both: the step does their work itself. A
/// fork is refused, since anybody may ask about it until it is joined.
bool fw_waive_ending(void);

/// Where this thread's steps find what `fw_step_status` gives, for those to which a call is dear.
const fw_status *fw_step_status_address(void);

/// As `fw_step_try_await` with FW_DISCARD, without copying the task.
fw_step fw_step_try_await_from(const fw_task *task, fw_error *error);

/// Names a coroutine, from its `initial_suspend`. The text is not copied.
void fw_coroutine_set_name(fw_coroutine *coro, const char *name);

FW_END_API_

#endif
