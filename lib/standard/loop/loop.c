/// All that follows the real clock, or a program's stand-in for it. The main loop turns that clock
/// into updates and late phases, paced by sleeping or by the display. A budget notes when it was
/// first asked in a frame, and its wait is a yield if its time has been used up since.
#include "../../base/memory.h"
#include "../support/arm.h"
#include "../support/platform.h"
#include "../time/scopes.h"

#include <framewise/standard/loop.h>

#include <math.h>
#include <stdio.h>

#define DEFAULT_FRAME_SECONDS (1.0 / 60)
#define DEFAULT_MAX_DT 0.1
#define LONGEST_FRAME_SECONDS 86400
#define SHORTEST_FIXED_SECONDS 1e-6

/// When the previous frame began, if there has been one.
typedef struct stopwatch {
    bool started;
    double previous;
} stopwatch;

typedef struct loop_state {
    fw_extension extension;
    fw_loop_options options;
    stopwatch watch; ///< That of `fw_run_frame`.
} loop_state;

static const fw_extension_type loop_type = {.size = sizeof(loop_state), .is_hosts = true};

static fw_loop_options options_of(const fw_runner *runner) {
    const loop_state *loop = fw_extension_find(runner, &loop_type);
    fw_loop_options options = loop ? loop->options : (fw_loop_options){0};
    if (options.frame_seconds == 0) options.frame_seconds = DEFAULT_FRAME_SECONDS;
    if (options.max_dt == 0) options.max_dt = DEFAULT_MAX_DT;
    return options;
}

/// Returns false after misuse, or if there is no memory.
static bool set_fixed_step(fw_runner *runner, double seconds, const char *call) {
    bool by_host = seconds == FW_FIXED_BY_HOST;
    if (!require(
            by_host || seconds == 0 || (seconds >= SHORTEST_FIXED_SECONDS && isfinite(seconds)),
            call,
            "fixed_seconds must be zero, FW_FIXED_BY_HOST, or finite and a microsecond or more")) {
        return false;
    }
    if (seconds == 0 && !fw__scope_find(runner, FW_ROOT_SCOPE)) return true;
    const fw_scope_record *root = fw__scope_obtain(runner, FW_ROOT_SCOPE);
    fw_scope_table *table = root ? root->table : NULL;
    if (!table || !require(by_host == table->is_fixed_by_host || !table->fixed_phase_awaited, call,
                           "a coroutine has waited for the fixed phase already, so it is too late "
                           "to set or leave out FW_FIXED_BY_HOST")) {
        return false;
    }
    if (!by_host) table->fixed_seconds = seconds == 0 ? FW_DEFAULT_FIXED_SECONDS : seconds;
    if (by_host && !table->is_fixed_by_host) table->fixed_seconds = 0;
    table->is_fixed_by_host = by_host;
    return true;
}

bool fw_loop_configure(fw_runner *runner, const fw_loop_options *options) {
    fw_loop_options chosen = options ? *options : (fw_loop_options){0};
    if (!require(runner != NULL, __func__, "the runner is NULL") ||
        !require(chosen.frame_seconds >= 0 && chosen.frame_seconds <= LONGEST_FRAME_SECONDS,
                 __func__, "frame_seconds must be from zero to a day") ||
        !require(chosen.max_dt >= 0, __func__, "max_dt is negative or NaN")) {
        return false;
    }
    loop_state *loop = fw_extension_obtain(runner, &loop_type);
    if (!loop || !set_fixed_step(runner, chosen.fixed_seconds, __func__)) return false;
    // Readings of two different clocks cannot be subtracted.
    if (chosen.now != loop->options.now) loop->watch.started = false;
    loop->options = chosen;
    return true;
}

double fw_fixed_seconds(void) {
    const fw_runner *runner = fw_runner_require(__func__);
    const fw_scope_record *root = runner ? fw__scope_find(runner, FW_ROOT_SCOPE) : NULL;
    return root ? root->table->fixed_seconds : FW_DEFAULT_FIXED_SECONDS;
}

double fw_real_time(const fw_runner *runner) {
    fw_loop_options options = options_of(runner);
    return options.now ? options.now(options.user) : fw__platform_now();
}

static void run_frame_at(fw_runner *runner, stopwatch *watch, double now) {
    fw_loop_options options = options_of(runner);
    double dt = watch->started && now > watch->previous ? now - watch->previous : 0;
    dt = fmin(dt, options.max_dt);
    watch->started = true;
    watch->previous = now;
    fw_runner_update(runner, dt);
    fw_run_phase(runner, FW_PHASE_LATE);
}

bool fw_run_frame(fw_runner *runner) {
    if (!fw_runner_may_update(runner, __func__)) return false;
    loop_state *loop = fw_extension_obtain(runner, &loop_type);
    // With no memory to note the time in, this frame is the first, and so is the next.
    stopwatch first = {0};
    run_frame_at(runner, loop ? &loop->watch : &first, fw_real_time(runner));
    return fw_runner_count(runner) > 0;
}

/// Sleeps until the next frame is `due`, and moves that on. Frames keep to a grid, so oversleeping
/// does not lower the rate; a late frame moves the grid, so a stall is not followed by a rush.
static void sleep_until(const fw_runner *runner, double *due) {
    fw_loop_options options = options_of(runner);
    double now = fw_real_time(runner);
    *due = fmin(fmax(*due, now), now + options.frame_seconds);
    if (!options.sleep) {
        fw__platform_sleep(*due - now);
    } else if (*due > now) {
        options.sleep(options.user, *due - now);
    }
    *due += options.frame_seconds;
}

/// Waits for the next frame, and returns its time.
static double await_frame(const fw_runner *runner, double *due) {
    fw_loop_options options = options_of(runner);
    double shown_at;
    if (!options.now && !options.sleep && fw__platform_await_display(&shown_at)) return shown_at;
    sleep_until(runner, due);
    return fw_real_time(runner);
}

void fw_run(fw_runner *runner) {
    if (!fw_runner_may_update(runner, __func__)) return;
    stopwatch watch = {0};
    double due = -HUGE_VAL;
    while (fw_runner_count(runner) > 0) run_frame_at(runner, &watch, await_frame(runner, &due));
}

// Budgets

/// A frame number that no runner reaches.
#define NO_FRAME UINT64_MAX

fw_budget fw_budget_make(double seconds_per_frame) {
    bool sound = require(seconds_per_frame >= 0, __func__, "the time is negative or NaN");
    return (fw_budget){.seconds_ = sound ? seconds_per_frame : 0, .frame_ = NO_FRAME};
}

static bool is_spent(fw_budget *budget, const fw_runner *runner) {
    double now = fw_real_time(runner);
    if (budget->frame_ != fw_runner_frame(runner)) {
        budget->frame_ = fw_runner_frame(runner);
        budget->began_ = now;
    }
    return now - budget->began_ >= budget->seconds_;
}

bool fw_budget_spent(fw_budget *budget) {
    const fw_runner *runner = fw_runner_require(__func__);
    return runner && fw_require_ordinary_runner("a budget", __func__) && is_spent(budget, runner);
}

typedef struct budget_wait {
    fw_budget *budget;
} budget_wait;

static void describe_budget(const void *state, char *text, size_t size) {
    static const char words[] = "next frame: budget of %g ms spent";
    (void)snprintf(text, size, words, ((const budget_wait *)state)->budget->seconds_ * 1000);
}

static fw_status finish_budget(void *state) {
    // Begin the new frame's count here, or its first piece of work would be free. The waiter goes
    // on even if others have spent the time already, so that none of them starves.
    is_spent(((budget_wait *)state)->budget, fw_runner_active());
    return FW_OK;
}

static const fw_wait_type budget_type = {
    .describe = describe_budget,
    .finish = finish_budget,
    .polled = true,
};

WAIT_STEP_AND_TASK(fw_budget_wait, fw_step_budget, fw_budget_task, "budget",
                   (fw_budget *, budget)) {
    if (!require(budget != NULL, call.name, "the budget is NULL")) return FW_STEP_REFUSED;
    if (!fw_require_ordinary_runner("a budget", call.name)) return FW_STEP_REFUSED;
    if (!is_spent(budget, fw_runner_active())) return fw_step_ready(FW_OK);
    budget_wait *wait = fw_wait_begin(&budget_type, sizeof *wait);
    if (!wait) return FW_STEP_FAILED;
    wait->budget = budget;
    return FW_STEP_WAITING;
}
