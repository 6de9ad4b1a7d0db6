/// What the binding imports from JavaScript: see web/src/runner/imports.ts. A `key` is the small
/// integer by which JavaScript knows a generator or a join. The frequent calls take a handle as two
/// halves, since a 64-bit argument would cost a BigInt.
#ifndef FRAMEWISE_BINDING_HOST_H
#define FRAMEWISE_BINDING_HOST_H

#include <framewise/detail/core.h>
#include <framewise/framewise.h>

/// Begins the declaration of a function that JavaScript provides: see binding.h.
#define IMPORT

/// Stands for "none" where a key is expected.
enum { NO_KEY = -1 };

/// Runs a generator to its next wait, which JavaScript sets up. This is the task's step itself, and
/// reads the key from `state`: a C function in between would add a fifth to the cost of a resume.
IMPORT fw_step fwjs_on_resume(void *state);
/// Tests the predicate that a generator waits for.
IMPORT bool fwjs_on_test(int32_t key);
/// Gives a tween its value from 0 to 1, and returns whether the tween is to go on.
IMPORT bool fwjs_on_tween(int32_t block, double value);

// The life of a coroutine that has a key. `error` is NULL unless `status` is FW_FAILED.
IMPORT void fwjs_on_slot(int32_t key, uint32_t index, uint32_t generation);
/// Ends it, and runs the `finally` blocks of a generator that has not come to its end.
IMPORT void fwjs_on_cleanup(int32_t key, fw_status status, const fw_error *error);
/// Frees the key.
IMPORT void fwjs_on_destroy(int32_t key, fw_status status, const fw_error *error);

/// Makes the generator that `fw_js_task` asks for, and gives its key.
IMPORT int32_t fwjs_on_call(const char *name, const double *numbers, size_t count);

// The callbacks of a custom frame
IMPORT fw_start_policy fwjs_on_initial_suspend(int32_t key);
IMPORT void fwjs_on_failure(int32_t key, const fw_error *error);
IMPORT fw_status fwjs_on_get(int32_t key);
IMPORT fw_final_policy fwjs_on_final_suspend(int32_t key);

// The runner's hooks. With NO_KEY, the name of the coroutine that has started is in `fwjs_text`.
IMPORT void fwjs_on_started(int32_t key, uint32_t index, uint32_t generation,
                            uint32_t parent_index);
IMPORT void fwjs_on_finished(uint32_t index, fw_status status, const fw_error *error);
IMPORT void fwjs_on_unhandled(fw_handle handle, const fw_error *error);
IMPORT void fwjs_on_warning(fw_handle handle, const char *message, bool is_of_a_fork);
IMPORT void fwjs_on_misuse(const char *message);

/// Gives `onError` the exception for which JavaScript has called `fwjs_report`.
IMPORT void fwjs_on_report(void *unused);

/// Runs the function that was deferred on a scope under this key.
IMPORT void fwjs_on_deferred(int32_t key);

/// The real clock, in seconds.
IMPORT double fwjs_on_now(void);

#endif
