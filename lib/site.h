/// The call site: whose code this thread is running, and so what that code may do.
/// The runner enters a site around everything of a program's that it calls.
#ifndef FW_SITE_H
#define FW_SITE_H

#include "frame.h"

typedef enum site_kind {
    SITE_HOST, ///< Outside every runner.
    SITE_BODY,
    SITE_STEP,
    SITE_CLEANUP,
    SITE_PREDICATE,
    SITE_CALLBACK, ///< Of a frame type or a wait type.
    SITE_HOOK,
} site_kind;

typedef struct site {
    fw_runner *active; ///< Differs from `runner` only after `fw_runner_activate`.
    fw_runner *runner; ///< The one that made the call.
    fw_frame *frame;   ///< What `fw_self` names, or NULL.
    site_kind kind;
    fw_status wait_status; ///< How the frame's latest wait ended.
    fw_step left_with;     ///< What a body asked for as it switched to `resumer`.
    context resumer;
    context abandoned; ///< Where a body that has ended saves what nobody will read.
    struct site *outer;
} site;

// By default a shared library would pay for a call at every use.
#ifdef __GLIBC__
#define FAST_THREAD_LOCAL __attribute__((tls_model("initial-exec"))) _Thread_local
#else
#define FAST_THREAD_LOCAL _Thread_local
#endif

extern FAST_THREAD_LOCAL site fw__here;

/// `outer` keeps the present site until `site_leave`.
static inline void site_enter(site *outer, fw_runner *runner, fw_frame *frame, site_kind kind) {
    *outer = fw__here;
    fw__here.active = fw__here.runner = runner;
    fw__here.frame = frame;
    fw__here.kind = kind;
    fw__here.outer = outer;
}

static inline void site_leave(const site *outer) {
    fw__here = *outer;
}

/// The coroutine of `runner` that is making this call, or NULL.
static inline fw_frame *calling_frame(const fw_runner *runner) {
    return fw__here.runner == runner ? fw__here.frame : NULL;
}

/// Whether the caller is that kind of code, with its own runner active.
static inline bool caller_is(site_kind kind) {
    return fw__here.kind == kind && fw__here.active == fw__here.runner;
}

/// `fw_runner_require`, with the usual case inline.
static inline fw_runner *require_runner(const char *call) {
    return fw__here.active ? fw__here.active : fw_runner_require(call);
}

/// The calling coroutine. If there is none, that is a misuse of `call`, and NULL is returned.
fw_frame *fw__require_frame(const char *call);

/// Reports a misuse of `call` that reads "called <where>; <rule>".
void fw__misplaced(const char *call, const char *rule);

/// Makes sure that no site will bring back `runner` as the active one.
void fw__forget_runner(const fw_runner *runner);

#endif
