/// The main loop and its pacing: the real clock, phases, and time budgets.
#ifndef FRAMEWISE_STANDARD_LOOP_H
#define FRAMEWISE_STANDARD_LOOP_H

#include <framewise/core.h>

FW_BEGIN_API_

/// Updates the runner from the real clock until nothing is running. It blocks on every platform,
/// paced by sleeping or, in a browser, by requestAnimationFrame.
void fw_run(fw_runner *runner);

/// One update with the real time since the previous call as `dt` (0 the first time), for a loop
/// that paces itself. Returns whether anything is still running.
bool fw_run_frame(fw_runner *runner);

/// For `fixed_seconds`: updates and skips take no fixed steps, and the host runs that phase itself
/// with `fw_run_phase_for`.
#define FW_FIXED_BY_HOST (-1.0)

/// What `fw_loop_configure` accepts. A field left at zero takes the default in its comment.
typedef struct fw_loop_options {
    /// Seconds between the updates of `fw_run` where it sleeps: 1/60.
    double frame_seconds;
    /// The largest `dt` that the real clock may give, so that a stall causes no jump: 0.1.
    double max_dt;
    /// Stand-ins for the real clock and for sleeping, in seconds, as tests need. Budgets and traces
    /// use `now` too.
    double (*now)(void *user);
    void (*sleep)(void *user, double seconds);
    void *user;
    /// The length of a fixed step, a microsecond or more: 0.02. It holds for every update, whatever
    /// loop makes it. A host that has a physics loop of its own gives FW_FIXED_BY_HOST, before
    /// anything waits for the fixed phase.
    double fixed_seconds;
} fw_loop_options;

/// Sets the length of a fixed step, and how `fw_run` paces itself. Returns false if there is no
/// memory.
bool fw_loop_configure(fw_runner *runner, const fw_loop_options *options);

/// The runner's real clock, in seconds from an arbitrary moment.
double fw_real_time(const fw_runner *runner);

/// Phases are numbered points in the host's frame. A program may use any below FW_PHASE_COUNT.
enum { FW_PHASE_FIXED = 0, FW_PHASE_LATE = 1, FW_PHASE_COUNT = 16 };

/// The length of a fixed step or, if the host runs that phase, of its latest run.
double fw_fixed_seconds(void);

/// Waits until the host next runs the phase. FW_PHASE_FIXED needs no host: it comes at the next
/// multiple of the fixed step on the caller's clock. A paused waiter stays for a later run.
void fw_wait_phase(int phase);
fw_step fw_step_phase(int phase);
FW_MUST_USE_ fw_task fw_phase_task(int phase);

/// Runs those waiting for the phase now, and whatever else is woken, without beginning a frame.
/// `fw_run` and `fw_run_frame` run FW_PHASE_LATE after each update. It is not for FW_PHASE_FIXED.
void fw_run_phase(fw_runner *runner, int phase);

/// As `fw_run_phase`, for a phase that stands for `dt` seconds, such as a step of physics. Within
/// it `fw_delta_time` is `dt` times the caller's scales. No clock moves. Returns false, having run
/// nothing, if there is no memory. FW_PHASE_FIXED needs FW_FIXED_BY_HOST.
bool fw_run_phase_for(fw_runner *runner, int phase, double dt);

/// Real time that long work may take in each frame. Coroutines that share one share the time.
/// Its fields are private.
typedef struct fw_budget {
    double seconds_, began_;
    uint64_t frame_;
} fw_budget;

/// Makes a budget of that many seconds of real time in each frame.
fw_budget fw_budget_make(double seconds_per_frame);

/// Whether this frame's time is used up. It counts from the frame's first call on this budget.
bool fw_budget_spent(fw_budget *budget);

/// Waits for the next update if the budget is spent. Call it between pieces of work. Coroutines
/// that share a budget each still do one piece in every frame. The budget must outlast the wait.
void fw_budget_wait(fw_budget *budget);
fw_step fw_step_budget(fw_budget *budget);
FW_MUST_USE_ fw_task fw_budget_task(fw_budget *budget);

FW_END_API_

#endif
