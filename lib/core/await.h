/// Waiting for another coroutine: awaiting a child, joining, or just waiting for its end. All three
/// are one wait, whose state is a watch on that coroutine and the place where its outcome goes.
#ifndef FW_AWAIT_H
#define FW_AWAIT_H

#include "state.h"

/// The other coroutine that this one waits for in any of those ways, or NULL.
fw_coroutine *fw__awaited_by(const fw_coroutine *coro);

#endif
