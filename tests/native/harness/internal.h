/// What the harness's own files share.
#ifndef FRAMEWISE_TESTS_HARNESS_INTERNAL_H
#define FRAMEWISE_TESTS_HARNESS_INTERNAL_H

#include "harness.h"

/// Fails the running test, and returns false.
bool fail(const char *file, int line, const char *format, ...) FW_PRINTF_(3);

/// How many checks have failed in this process.
size_t failure_count(void);

/// Whether to refuse the request that is being made; counts it if so.
bool should_refuse(void);

/// malloc, bypassing `should_refuse`.
void *real_malloc(size_t size);

/// As `renew_runner`. `prepare`, which may be NULL, sees the runner before anything else does.
void renew_prepared_runner(fw_runner_options options, void (*prepare)(fw_runner *fresh));

void begin_fixture(void);

/// Destroys the runner, and blames `test` for whatever has leaked or gone unchecked.
void end_fixture(const test_case *test);

#endif
