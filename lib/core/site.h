/// The *site* says whose code this thread is running (a body, a step, a hook, the host...), and so
/// what that code may do. The runner enters a site around each call into the program. Other files
/// read it through `here`, and change it only through the calls below. Misuse is reported from here
/// too, since most of it is a call from the wrong kind of site.
#ifndef FW_SITE_H
#define FW_SITE_H

#include "queue.h"

typedef enum site_kind {
    SITE_HOST, ///< Outside every runner.
    SITE_BODY,
    SITE_STEP,
    SITE_CLEANUP,
    SITE_PREDICATE,
    SITE_CALLBACK, ///< Of a frame type or a wait type.
    SITE_HOOK,
    SITE_HOST_CALL, ///< In `fw_call_on_host_stack`.
} site_kind;

typedef struct site {
    fw_runner *active;  ///< Differs from `runner` only after `fw_runner_activate`.
    fw_runner *runner;  ///< The one that made the call.
    fw_coroutine *coro; ///< What `fw_self` names, or NULL.
    site_kind kind;
    fw_step left_with;     ///< What a body asked for as it switched to `resumer`.
    fw_status wait_status; ///< How the coroutine's latest wait ended.
    context resumer;       ///< Where a body switches back to when it waits: the scheduler.
    context abandoned;     ///< Where a body that has ended saves what nobody will read.
    struct site *outer;
} site;

extern FW_THREAD_LOCAL_ site fw__here;

static inline const site *here(void) {
    return &fw__here;
}

// Entering and leaving

/// Field by field, since a wide load would stall on the narrow stores that have just written them.
/// `left_with` and `abandoned` mean nothing beyond one switch.
static inline void site_copy(site *to, const site *from) {
    to->active = from->active;
    to->runner = from->runner;
    to->coro = from->coro;
    to->kind = from->kind;
    to->resumer = from->resumer;
    to->wait_status = from->wait_status;
    to->outer = from->outer;
}

/// `outer` keeps the present site until `site_leave`.
static inline void site_enter(site *outer, fw_runner *runner, fw_coroutine *coro, site_kind kind) {
    site_copy(outer, &fw__here);
    fw__here.active = fw__here.runner = runner;
    fw__here.coro = coro;
    fw__here.kind = kind;
    fw__here.outer = outer;
}

static inline void site_leave(const site *outer) {
    site_copy(&fw__here, outer);
}

/// Calls `function(argument)` in a site of its own. Whatever leads to a program's code goes through
/// here, or through `call_noexcept`, so that a C++ exception cannot unwind the runner.
static inline void site_call(fw_runner *runner, fw_coroutine *coro, site_kind kind,
                             void (*function)(void *argument), void *argument) {
    site outer;
    site_enter(&outer, runner, coro, kind);
    call_noexcept(function, argument);
    site_leave(&outer);
}

/// Records `coro` as the running coroutine. An update enters one site and reuses it for every
/// coroutine, which is cheaper than entering one for each.
static inline void site_turn_to(fw_runner *runner, fw_coroutine *coro, site_kind kind) {
    fw__here.active = runner;
    fw__here.coro = coro;
    fw__here.kind = kind;
}

/// As `site_turn_to`, for a coroutine of the same kind as the one before it.
static inline void site_pass_to(fw_coroutine *coro) {
    fw__here.coro = coro;
}

/// Records that the update is between two coroutines.
static inline void site_turn_away(void) {
    fw__here.coro = NULL;
    fw__here.kind = SITE_HOOK;
}

/// Sets the status that the running coroutine's wait will return.
static inline void site_set_wait_status(fw_status status) {
    fw__here.wait_status = status;
}

static inline void site_activate(fw_runner *runner) {
    fw__here.active = runner;
}

/// Makes sure that no site will bring back `runner` as the active one. A site inside a call of
/// another runner goes back to that runner, and the host's gets `successor`.
static inline void site_replace_active(const fw_runner *runner, fw_runner *successor) {
    for (site *caller = &fw__here; caller; caller = caller->outer) {
        if (caller->active == runner) caller->active = caller->runner ? caller->runner : successor;
    }
}

// Switching between the scheduler's stack and a body's

/// What a body gives the scheduler when it wants a call made on the thread's own stack.
#define STEP_HOST_CALL ((fw_step)(FW_STEP_REFUSED + 1))

/// Makes that call, and any more, until a body switches back for another reason.
void fw__serve_host_calls(void);

/// Where the thread's own stack is suspended. The caller is a body.
static inline context *site_host_context(void) {
    site *outermost = &fw__here;
    for (site *each = outermost; each && each->kind != SITE_HOST_CALL; each = each->outer) {
        if (each->kind == SITE_BODY && each->resumer) outermost = each;
    }
    return &outermost->resumer;
}

static inline void site_ask_for_host_call(context *save, context host) {
    fw__here.left_with = STEP_HOST_CALL;
    context_switch(save, host);
}

/// Runs the site's body until it, or one that it has handed off to, switches back. Returns what
/// that body asked for.
static ALWAYS_INLINE fw_step site_switch_to_body(const fw_coroutine *coro) {
    context_resume(&fw__here.resumer, coro->suspended);
    if (RARELY(fw__here.left_with == STEP_HOST_CALL)) fw__serve_host_calls();
    // After a plain yield the site still names the body, and only this says that it has left.
    fw__here.resumer = NULL;
    return fw__here.left_with;
}

static inline void site_switch_to_resumer(fw_step step) {
    fw__here.left_with = step;
    context_switch(&fw__here.coro->suspended, fw__here.resumer);
}

/// Leaves a body for good. The scheduler then ends it, so its cleanups find its stack as it is now.
FW_NORETURN_ void fw__leave_body(fw_step step);

/// Where to save the context of a body that will never run again.
static inline context *site_abandoned_context(void) {
    return &fw__here.abandoned;
}

// Asking who the caller is

/// The coroutine of `runner` that is making this call, or NULL.
static inline fw_coroutine *calling_coro(const fw_runner *runner) {
    return fw__here.runner == runner ? fw__here.coro : NULL;
}

static inline fw_group *current_group(fw_runner *runner) {
    const fw_coroutine *coro = calling_coro(runner);
    return coro ? coro_group(coro) : &runner->root;
}

/// Whether the caller is that kind of code, with its own runner active.
static inline bool caller_is(site_kind kind) {
    return fw__here.kind == kind && fw__here.active == fw__here.runner;
}

/// Whether the runner's own code is running, outside any coroutine.
static inline bool site_is_between_turns(const fw_runner *runner) {
    return fw__here.runner == runner && !fw__here.coro && caller_is(SITE_HOOK);
}

/// Whether this is the site that the runner's update or flush entered, and not one inside it.
static inline bool site_is_the_schedulers(const fw_runner *runner) {
    return runner->updating && fw__here.outer == runner->site_around_pass;
}

/// `fw_runner_require`, with the usual case inline.
static inline fw_runner *require_runner(const char *call) {
    return fw__here.active ? fw__here.active : fw_runner_require(call);
}

/// The calling coroutine. If there is none, that is a misuse of `call`, and NULL is returned.
fw_coroutine *fw__require_coro(const char *call);

/// Reports a misuse of `call` that reads "called <where>; <rule>".
void(fw__misplaced)(const char *call, const char *rule);

#endif
