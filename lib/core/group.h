/// Groups: making them, and finding one's way in their tree. pause.c pauses them, and stop.c stops
/// and destroys them.
#ifndef FW_GROUP_H
#define FW_GROUP_H

#include "state.h"

void fw__group_init(fw_group *group, fw_runner *runner, fw_group *parent);

/// Whether it, or a group around it, is being stopped.
bool fw__group_is_stopping(const fw_group *group);

/// Visits `top` and the groups inside it: inner ones first, newest first. A visit may destroy any
/// group, so the walk holds a reference, which keeps its place in the tree.
void fw__walk_groups(fw_group *top, void (*visit)(fw_group *group, void *user), void *user);

#endif
