/// The validator: it checks a whole runner against the table of legal states in state.h, and checks
/// that the queue, the ownership tree, the slots and the counts agree with one another. It reads
/// the core's private structs.
#ifndef FW_VALIDATE_H
#define FW_VALIDATE_H

#include <framewise/core/base.h>

/// The first rule that does not hold, or NULL. It may be called wherever a program's code can run,
/// in the middle of an update or a stop too.
const char *fw__validate(const fw_runner *runner);

#endif
