/// Budgets: a share of real time in each frame. A budget notes when it was first asked in a frame,
/// and its wait is a yield if the share has been used up since.
#include "../support/arm.h"

#include <framewise/standard/loop.h>

#include <stdio.h>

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
    return runner && is_spent(budget, runner);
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
    if (!is_spent(budget, fw_runner_active())) return fw_step_ready(FW_OK);
    budget_wait *wait = fw_wait_begin(&budget_type, sizeof *wait);
    if (!wait) return FW_STEP_FAILED;
    wait->budget = budget;
    return FW_STEP_WAITING;
}
