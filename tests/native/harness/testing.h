/// Ways for tests to reach states that would otherwise take too long, or another machine. They use
/// the library's private structs.
#ifndef FRAMEWISE_TESTS_TESTING_H
#define FRAMEWISE_TESTS_TESTING_H

#include <framewise/core/compiler.h>

// The core's parameters are named like the harness's globals.
FW_IGNORE_WARNING_("-Wshadow")
#include "../context/source.h"
#include "state.h"

/// Sets the generation that the next tenant of a free slot will have.
static inline void set_generation(fw_runner *of, uint32_t free_index, uint32_t generation) {
    slots_at(&of->slots, free_index)->generation = generation;
}

#ifndef BACK_END_NONE
/// Makes a new runner act as on a kernel with no MADV_GUARD_INSTALL and room for so many guards.
static inline void pretend_old_kernel(fw_runner *of, size_t guards) {
    of->stacks->source.lacks_guard_pages = true;
    of->stacks->source.protections_left = guards;
}
#endif

#endif
