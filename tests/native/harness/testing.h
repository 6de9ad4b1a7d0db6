/// Ways for tests to reach states that would otherwise take too long, or another machine. They use
/// the core's private headers, and the last needs a function that a shared library hides.
#ifndef FRAMEWISE_TESTS_TESTING_H
#define FRAMEWISE_TESTS_TESTING_H

#include <framewise/core/compiler.h>

// The core's parameters are named like the harness's globals.
FW_IGNORE_WARNING_("-Wshadow")
#include "state.h"

/// Sets the generation that the next tenant of a free slot will have.
static inline void set_generation(fw_runner *of, uint32_t free_index, uint32_t generation) {
    slots_at(&of->slots, free_index)->generation = generation;
}

/// Makes a new runner act as on a kernel with no MADV_GUARD_INSTALL and room for so many guards.
static inline void pretend_old_kernel(fw_runner *of, size_t guards) {
    fw__stacks_limit_guards(of->stacks, guards);
}

#endif
