/// What a downloaded program's stage.h ends with. Each runner that a program makes draws the shapes
/// on stderr, in characters. There is no input: the pointer rests in the middle, and no key is
/// down.
#ifndef STAGE_TERMINAL_H
#define STAGE_TERMINAL_H

#include <framewise/framewise.h>

/// Has the stage drawn as this runner is updated. Returns the runner, which may be NULL.
fw_runner *stage_show_with(fw_runner *runner);

#define fw_runner_create(...) stage_show_with(fw_runner_create(__VA_ARGS__))
#define fw_runner_create_rewindable(...) stage_show_with(fw_runner_create_rewindable(__VA_ARGS__))

#endif
