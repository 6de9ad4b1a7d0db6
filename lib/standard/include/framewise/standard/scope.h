/// Scopes: the lifetime and the clock of an entity or a level.
#ifndef FRAMEWISE_STANDARD_SCOPE_H
#define FRAMEWISE_STANDARD_SCOPE_H

#include <framewise/core.h>

FW_BEGIN_API_

/// Names the lifetime and the clock of an entity or a level. Whatever a member starts joins its
/// scope, except by `fw_runner_start` or `fw_scope_start`. Pausing, scaling, stopping and
/// destroying reach the scopes inside it, and a member may do any of them. Like a handle, a stale
/// scope is harmless, and starts nothing.
typedef struct fw_scope {
    uint64_t id;
} fw_scope;

/// No scope, and the outermost one, which every runner has.
#define FW_NO_SCOPE FW_LITERAL_(fw_scope, 0)
#define FW_ROOT_SCOPE FW_LITERAL_(fw_scope, UINT64_C(1) << 32)

/// Makes a scope inside `parent`, whose clock starts at the parent's time. Gives FW_NO_SCOPE if the
/// parent is stale or there is no memory. What is not destroyed ends with the runner.
fw_scope fw_scope_create(fw_scope parent);

/// The calling coroutine's scope, or else the root.
fw_scope fw_scope_current(void);

/// `fw_start` into the scope named. A scope that is being stopped starts nothing.
fw_handle fw_scope_start(fw_scope scope, fw_task task);

/// Stops every member, those of inner scopes first and the newest first. Their cleanups have run
/// when this returns. The scope can be used again.
void fw_scope_stop(fw_scope scope);

/// Stops every member and makes the scope stale. The root itself stays. After a body has destroyed
/// its own scope, its `fw_start` joins the nearest scope that is left.
void fw_scope_destroy(fw_scope scope);

/// Has `function(argument)` run once, as a hook does, when the scope is destroyed and its members
/// have ended: inner scopes first, newest first, and the root's with the runner. Returns false, and
/// runs nothing, if the scope is stale or there is no memory.
bool fw_scope_defer(fw_scope scope, void (*function)(void *argument), void *argument);

/// Holds back every member and freezes all of their timers, and undoes that. It is independent of
/// `fw_pause`. These and the next two return false if the scope is stale or, for the root, if there
/// is no memory.
bool fw_scope_pause(fw_scope scope);
bool fw_scope_resume(fw_scope scope);

/// Pauses the scope for `seconds` on the clock around it, as for a stun or a hit-stop. For the root
/// that is the sum of `dt`. Calls that overlap hold it until the latest end. This is independent of
/// `fw_scope_pause` and `fw_scope_resume`.
bool fw_scope_pause_for(fw_scope scope, double seconds);

/// Sets how fast the scope's clock runs against its parent's. Pending timers follow. The scale is
/// finite, and a negative one counts as 0.
bool fw_scope_set_time_scale(fw_scope scope, double scale);

/// Names the scope for inspection. The first 31 bytes are copied, and an ellipsis for any more.
void fw_scope_set_name(fw_scope scope, const char *name);

/// A scope as `fw_inspect_scope` describes it.
typedef struct fw_scope_info {
    fw_scope parent;   ///< FW_NO_SCOPE for the root.
    const char *name;  ///< Empty if it has none. Lasts as long as the scope.
    double time;       ///< As `fw_time` in a member.
    double delta_time; ///< As `fw_delta_time` in a member.
    double time_scale; ///< Its own, without those around it.
    bool paused;       ///< Likewise, by `fw_scope_pause`.
    double paused_for; ///< What is left of its own `fw_scope_pause_for`, or 0.
} fw_scope_info;

/// Describes a scope. `info` may be NULL. Returns false if the scope is stale.
bool fw_inspect_scope(const fw_runner *runner, fw_scope scope, fw_scope_info *info);

/// The scope of a coroutine, or FW_NO_SCOPE for a stale handle.
fw_scope fw_inspect_scope_of(const fw_runner *runner, fw_handle handle);

FW_END_API_

#endif
