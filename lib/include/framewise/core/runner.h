/// The runner, which advances coroutines, and the hooks that observe it.
#ifndef FRAMEWISE_CORE_RUNNER_H
#define FRAMEWISE_CORE_RUNNER_H

#include <framewise/core/task.h>

FW_BEGIN_API_

/// Where a runner gets its memory, native stacks aside. Set both functions or neither.
typedef struct fw_allocator {
    /// Returns `size` bytes aligned as by malloc, or NULL.
    void *(*allocate)(void *user, size_t size);
    /// Takes back a block, with the size that it was asked for.
    void (*deallocate)(void *user, void *block, size_t size);
    void *user;
} fw_allocator;

/// What `fw_runner_create` accepts. A field left at zero takes the default that ends its comment.
typedef struct fw_runner_options {
    /// Bytes in each stack: 64 KiB natively, 48 KiB in WebAssembly.
    size_t stack_size;
    /// The most coroutines that may be running at once: no limit.
    size_t max_coroutines;
    /// How often a coroutine may be woken in one update before it is carried to the next, with a
    /// warning. It bounds chains of starts too: 100,000.
    uint32_t max_wakes;
    /// How many idle stacks are kept for reuse: 1,024.
    size_t pooled_stacks;
    /// malloc and free.
    fw_allocator allocator;
} fw_runner_options;

/// Makes a runner, or returns NULL if there is no memory. `options` may be NULL. The runner becomes
/// this thread's active one, unless it is created inside a coroutine.
fw_runner *fw_runner_create(const fw_runner_options *options);

/// Makes the runner take its stacks from `allocator`, one block each, in place of the system. Call
/// it before the first start. Returns false on Windows, where only the system can make a stack.
bool fw_runner_set_stack_allocator(fw_runner *runner, fw_allocator allocator);

/// Stops every coroutine, cleanups included, and frees the runner. NULL is ignored. If it was the
/// active one, the one that was active before it is active again, if that still exists. Inside a
/// coroutine, that is the coroutine's own runner.
void fw_runner_destroy(fw_runner *runner);

/// Runs one frame that took `dt` seconds. A negative `dt` counts as 0.
void fw_runner_update(fw_runner *runner, double dt);

/// Runs what has been started or woken, without beginning a frame.
void fw_runner_flush(fw_runner *runner);

/// How many coroutines have not ended.
size_t fw_runner_count(const fw_runner *runner);

/// Makes `runner` (or NULL) the one that this thread's calls use, and returns the one before.
fw_runner *fw_runner_activate(fw_runner *runner);

/// This thread's active runner, or NULL.
fw_runner *fw_runner_active(void);

/// Starts a coroutine in the runner's root scope, whoever calls. So it outlives the caller's scope,
/// and is not paused or skipped with it. `fw_start` joins the caller's.
fw_handle fw_runner_start(fw_runner *runner, fw_task task);

/// `fw_stop` and `fw_is_running` for a runner that need not be the active one.
bool fw_runner_stop(fw_runner *runner, fw_handle handle);
bool fw_runner_is_running(const fw_runner *runner, fw_handle handle);

/// How many updates have begun.
uint64_t fw_runner_frame(const fw_runner *runner);

/// The `dt` of the latest update.
double fw_runner_dt(const fw_runner *runner);

/// A sum in two parts, so that a small term is not lost however large the sum has grown.
typedef struct fw_sum {
    double whole;    ///< An integer.
    double fraction; ///< At least 0 and less than 1.
} fw_sum;

/// Adds a finite term of either sign.
static inline fw_sum fw_sum_add(fw_sum sum, double term) {
    // `trunc` would bring in libm. From 2^52 on, every double is an integer.
    const double limit = 4503599627370496.0;
    double whole = term > -limit && term < limit ? (double)(int64_t)term : term;
    sum.whole += whole;
    sum.fraction += term - whole;
    if (sum.fraction < 0) {
        sum.fraction += 1;
        sum.whole -= 1;
    }
    // Not an `else`: a tiny negative fraction has just been rounded to 1.
    if (sum.fraction >= 1) {
        sum.fraction -= 1;
        sum.whole += 1;
    }
    return sum;
}

/// Gives `later - earlier`.
static inline double fw_sum_difference(fw_sum later, fw_sum earlier) {
    return (later.whole - earlier.whole) + (later.fraction - earlier.fraction);
}

/// The sum of every update's `dt`.
fw_sum fw_runner_elapsed(const fw_runner *runner);

/// The kinds of likely mistake that the `warning` hook is told of.
typedef enum fw_warning {
    FW_WARNING_WAKE_LIMIT,     ///< Woken too often in one update, and carried to the next.
    FW_WARNING_NEVER_RELEASED, ///< A frame held its awaiter back until that awaiter ended.
    FW_WARNING_NEVER_WOKEN,    ///< A frame that began parked was still so when the runner ended.
    // A runner gives each of the next three once.
    FW_WARNING_NEGATIVE_DT,    ///< A negative `dt` was taken as 0.
    FW_WARNING_NEGATIVE_SCALE, ///< A negative time scale was taken as 0.
    FW_WARNING_NO_PERIOD,      ///< A ticker has a period of 0 or less, and beats once an update.
    FW_WARNING_NEVER_RAN,      ///< A child's owner returned before the child's first turn.
    FW_WARNING_NEVER_JOINED,   ///< A fork's failure has long been unseen, or many forks have.
} fw_warning;

/// Callbacks on what a runner does; any may be NULL. They may start, stop and wake, but not wait.
typedef struct fw_hooks {
    /// Inside the start call. `parent` is the coroutine that made the call, or FW_NO_HANDLE.
    void (*started)(void *user, fw_handle handle, fw_handle parent);
    /// After the cleanups, once for each start: FW_OK, FW_FAILED or FW_STOPPED.
    void (*finished)(void *user, fw_handle handle, fw_status status);
    /// A failure that nobody received; FW_NO_HANDLE for a start that could not be served.
    /// With no such hook attached, the report goes to stderr.
    void (*unhandled_error)(void *user, fw_handle handle, const fw_error *error);
    /// As an update begins, with the frame count and the sum of `dt` already advanced.
    void (*before_update)(void *user, double dt);
    void (*after_update)(void *user);
    /// Around each stretch that a coroutine runs. Eager starts nest. `suspended` also closes the
    /// last stretch: before `finished`, unless the coroutine was stopped in the middle of it.
    void (*resumed)(void *user, fw_handle handle);
    void (*suspended)(void *user, fw_handle handle);
    /// With no such hook attached, the message goes to stderr.
    void (*warning)(void *user, fw_handle handle, fw_warning kind, const char *message);
} fw_hooks;

/// Attaches a copy of `hooks`; sets are called in the order they were attached. Returns a number
/// for `fw_runner_remove_hooks`, or 0 if there is no memory.
uint32_t fw_runner_add_hooks(fw_runner *runner, const fw_hooks *hooks, void *user);

/// Detaches a set, from anywhere. Returns whether it was attached.
bool fw_runner_remove_hooks(fw_runner *runner, uint32_t id);

FW_END_API_

#endif
