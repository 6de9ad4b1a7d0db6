/// What the harness's own files share.
#ifndef FRAMEWISE_TESTS_HARNESS_INTERNAL_H
#define FRAMEWISE_TESTS_HARNESS_INTERNAL_H

#include "harness.h"

/// Fails the running test, and returns false.
bool fail(const char *file, int line, const char *format, ...) FW_PRINTF_(3);

/// How many checks have failed in this process.
size_t failure_count(void);

void begin_fixture(void);

/// Destroys the runner, and blames `test` for whatever has leaked or gone unchecked.
void end_fixture(const test_case *test);

#endif
