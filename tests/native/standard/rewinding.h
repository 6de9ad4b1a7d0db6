/// What the tests of rewinding share.
#ifndef FRAMEWISE_TESTS_REWINDING_H
#define FRAMEWISE_TESTS_REWINDING_H

#include "harness.h"

#include <framewise/framewise.h>

/// A new checkpoint of `runner` as it is now.
static inline fw_checkpoint *save_now(void) {
    fw_checkpoint *made = fw_checkpoint_create(runner);
    CHECK(fw_checkpoint_save(made, runner));
    return made;
}

#endif
