// The functions of libc and of the library that JavaScript calls as they are. Each declaration
// repeats a header's, so that it can be marked, and the compiler checks that the two agree.
#include "binding.h"

#include <framewise/detail/standard.h>

#include <stdlib.h>

_Static_assert(sizeof(void *) > 4 || sizeof(fw_countdown) == 6 * sizeof(double),
               "web/src/progress/countdown.ts allocates this much");

// NOLINTBEGIN(readability-redundant-declaration)

EXPORT void *malloc(size_t size);
EXPORT void free(void *pointer);

EXPORT void fw_runner_destroy(fw_runner *runner);
EXPORT void fw_runner_update(fw_runner *runner, double dt);
EXPORT void fw_runner_flush(fw_runner *runner);
EXPORT void fw_run_phase(fw_runner *runner, int phase);
EXPORT bool fw_run_phase_for(fw_runner *runner, int phase, double dt);
EXPORT size_t fw_runner_count(const fw_runner *runner);
EXPORT uint64_t fw_runner_frame(const fw_runner *runner);

EXPORT fw_handle fw_self(void);
EXPORT bool fw_stop(fw_handle handle);
EXPORT bool fw_pause(fw_handle handle);
EXPORT bool fw_resume(fw_handle handle);
EXPORT bool fw_is_paused(fw_handle handle);

EXPORT const fw_status *fw_step_status_address(void);
EXPORT fw_step fw_step_ready(fw_status status);
EXPORT fw_step fw_step_handle(fw_handle handle);
EXPORT bool fw_waive_ending(void);
EXPORT void fw_note_wait(const char *file, int line);
EXPORT bool fw_frame_release(fw_handle handle);

EXPORT double fw_time(void);
EXPORT double fw_time_unscaled(void);
EXPORT double fw_delta_time(void);
EXPORT double fw_delta_time_unscaled(void);
EXPORT double fw_fixed_seconds(void);

EXPORT fw_step fw_step_seconds(double seconds);
EXPORT fw_step fw_step_seconds_unscaled(double seconds);
EXPORT fw_step fw_step_frames(int64_t count);
EXPORT fw_step fw_step_phase(int phase);
EXPORT bool fw_countdown_offer(fw_countdown *countdown);
EXPORT fw_step fw_countdown_step_frame(void);
EXPORT double fw_countdown_left(const fw_countdown *countdown);
EXPORT bool fw_budget_spent(fw_budget *budget);
EXPORT fw_step fw_step_budget(fw_budget *budget);

EXPORT fw_scope fw_scope_create(fw_scope parent);
EXPORT fw_scope fw_scope_current(void);
EXPORT void fw_scope_stop(fw_scope scope);
EXPORT void fw_scope_destroy(fw_scope scope);
EXPORT bool fw_scope_pause(fw_scope scope);
EXPORT bool fw_scope_resume(fw_scope scope);
EXPORT bool fw_scope_pause_for(fw_scope scope, double seconds);
EXPORT bool fw_scope_set_time_scale(fw_scope scope, double scale);
EXPORT bool fw_scope_fast_forward(fw_scope scope, double seconds);
EXPORT bool fw_is_fast_forwarding(void);
EXPORT void fw_stop_fast_forward(void);
EXPORT void fw_scope_set_name(fw_scope scope, const char *name);

EXPORT fw_event *fw_event_create(void);
EXPORT void fw_event_destroy(fw_event *event);
EXPORT void fw_event_set_name(fw_event *event, const char *name);
EXPORT size_t fw_event_fire(fw_event *event);
EXPORT fw_step fw_step_event_wait(fw_event *event);

EXPORT fw_channel *fw_channel_create(size_t item_size, size_t capacity);
EXPORT void fw_channel_destroy(fw_channel *channel);
EXPORT void fw_channel_set_name(fw_channel *channel, const char *name);
EXPORT void fw_channel_close(fw_channel *channel);
EXPORT size_t fw_channel_count(const fw_channel *channel);

EXPORT fw_semaphore *fw_semaphore_create(size_t permits);
EXPORT void fw_semaphore_destroy(fw_semaphore *semaphore);
EXPORT void fw_semaphore_set_name(fw_semaphore *semaphore, const char *name);
EXPORT fw_status fw_semaphore_try_acquire(fw_semaphore *semaphore);
EXPORT void fw_semaphore_release(fw_semaphore *semaphore);
EXPORT fw_step fw_step_semaphore_acquire(fw_semaphore *semaphore);

// NOLINTEND(readability-redundant-declaration)
