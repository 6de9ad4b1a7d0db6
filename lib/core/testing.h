/// Ways for tests to reach states that would otherwise take too long, or another machine.
/// A shared library does not export them.
#ifndef FW_TESTING_H
#define FW_TESTING_H

#include <framewise/core/runner.h>

/// Sets the generation that the next tenant of a free slot will have.
void fw__test_set_generation(fw_runner *runner, uint32_t free_index, uint32_t generation);

/// Makes a new runner ask its allocator for every single block.
void fw__test_unpooled(fw_runner *runner);

/// Makes a new runner act as on a kernel with no MADV_GUARD_INSTALL and room for so many guards.
void fw__test_old_kernel(fw_runner *runner, size_t guards);

#endif
