/// Groups: making one, and stopping or destroying it with all that is inside it. The members end
/// one by one through ending.c, and their cleanups may destroy any group meanwhile. pause.c pauses
/// groups.
#ifndef FW_GROUP_H
#define FW_GROUP_H

#include "state.h"

void fw__group_init(fw_group *group, fw_runner *runner, fw_group *parent);

/// Whether it, or a group around it, is being stopped.
bool fw__group_is_stopping(const fw_group *group);

#endif
