/// Waiting for another coroutine: awaiting a child, joining, or just waiting for its end.
#ifndef FW_AWAIT_H
#define FW_AWAIT_H

#include "frame.h"

/// The coroutine that the frame waits for in any of those ways, or NULL.
fw_frame *fw__awaited_by(const fw_frame *frame);

#endif
