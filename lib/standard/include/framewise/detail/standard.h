/// What the trace, the C++ headers and the npm package's binding need of the standard layer.
/// Nothing here is for programs, and <framewise/framewise.h> does not include it.
#ifndef FRAMEWISE_DETAIL_STANDARD_H
#define FRAMEWISE_DETAIL_STANDARD_H

#include <framewise/detail/core.h>
#include <framewise/standard/future.h>
#include <framewise/standard/scope.h>

FW_BEGIN_API_

typedef struct fw_skip_info {
    fw_scope scope;  ///< It may be stale by the end.
    uint64_t frames; ///< Played so far.
    double seconds;  ///< Likewise, before the scope's own scale.
    bool has_ended;
} fw_skip_info;

/// At FW_AT_FOCUS: the skip that has just begun or ended. NULL if there has been none.
const fw_skip_info *fw_latest_skip(const fw_runner *runner);

/// Gives the present value of the tween that a coroutine is waiting for with a writer or a target.
/// Returns false if it is in no such wait.
bool fw_inspect_tween(fw_handle handle, double *value);

/// For a future that has been waited for: has its runner call `function`, which may destroy it,
/// once it is complete. Returns false, and calls nothing, if it is complete already.
bool fw_future_defer(fw_future *future, void (*function)(void *argument), void *argument);

FW_END_API_

#endif
