/// Waiting for a phase, in two ways. A phase that the host runs has a queue of waiters, and running
/// it wakes them and flushes the runner. The fixed phase is one of those only if the host has said
/// so. Otherwise the wait for it is a timer, set for the next multiple of the fixed step, which
/// rings before the other timers of that moment.
#include "../support/arm.h"
#include "../time/scopes.h"

#include <framewise/detail/standard.h>
#include <framewise/standard/loop.h>

#include <math.h>
#include <stdio.h>

// Fixed steps

typedef struct fixed_wait {
    fw_timer timer; ///< First, so that the state is its timer.
    fw_scope_record *scope;
} fixed_wait;

/// The first multiple of the step that is later than the scope's time.
static fw_sum next_step(fw_scope_record *scope) {
    double step = scope->table->fixed_seconds;
    fw_sum now = fw__clock_now(&scope->clocks[FW_CLOCK_SCALED]);
    // A fast clock may show a little less than the step that it is taking. Counting from the step
    // itself also gives all its waiters the same deadline, to the last bit.
    if (fw_sum_difference(now, scope->latest_step) <= FW_CLOCK_TIE) now = scope->latest_step;
    double left = step - fmod(fmod(now.whole, step) + now.fraction, step);
    return fw__moment_after(now, left > FW_CLOCK_TIE ? left : left + step);
}

static fw_status finish_fixed_step(void *state) {
    fixed_wait *wait = state;
    double late = -fw__timer_remaining(&wait->timer);
    bool is_on_time = late <= FW_CLOCK_TIE * fmax(fw__clock_pace(wait->timer.clock), 1);
    if (is_on_time && wait->scope->table->is_in_fixed_step) {
        wait->scope->latest_step = wait->timer.deadline;
        return FW_OK;
    }
    // The coroutine was paused when its step came, and must not go on outside a step. If its clock
    // stood still too, that same step is still to be taken.
    if (!is_on_time) wait->timer.deadline = next_step(wait->scope);
    fw__timer_set(&wait->timer);
    return FW_PENDING;
}

static fw_step arm_fixed_step(fw_scope_record *scope, const char *call) {
    static const fw_wait_type type = {
        .words = "fixed phase", .finish = finish_fixed_step, .dispose = fw__timer_cancel};
    fixed_wait *wait = fw_wait_begin(&type, sizeof *wait);
    if (!wait) return FW_STEP_FAILED;
    wait->scope = scope;
    fw_clock *clock = &scope->clocks[FW_CLOCK_SCALED];
    bool started = fw__timer_start(&wait->timer, clock, next_step(scope), 0,
                                   fw__timer_age(clock, FW_RANK_FIXED_STEP), wait);
    return started ? FW_STEP_WAITING : out_of_memory(call);
}

// Phases that the host runs

typedef struct phase_queue {
    fw_heap waiters; ///< By age.
    bool running, has_run;
} phase_queue;

typedef struct phase_table {
    fw_extension extension;
    phase_queue queues[FW_PHASE_COUNT];
    uint64_t arrivals;
} phase_table;

static const fw_extension_type table_type = {.size = sizeof(phase_table)};

typedef struct phase_wait {
    fw_heap_entry entry; ///< First, so that an entry is its wait.
    phase_queue *queue;
    int phase;
} phase_wait;

static void describe_phase(const void *state, char *text, size_t size) {
    static const char fixed[] = "fixed phase%s", late[] = "late phase%s", other[] = "phase %d%s";
    static const char never_run[] = ", which has never been run";
    const phase_wait *wait = state;
    // A loop that only updates would leave the coroutine waiting for ever.
    const char *note = wait->queue->has_run ? "" : never_run;
    if (wait->phase == FW_PHASE_FIXED || wait->phase == FW_PHASE_LATE) {
        (void)snprintf(text, size, wait->phase == FW_PHASE_FIXED ? fixed : late, note);
    } else {
        (void)snprintf(text, size, other, wait->phase, note);
    }
}

static fw_status finish_phase(void *state) {
    phase_wait *wait = state;
    if (wait->queue->running) return FW_OK;
    // The coroutine was paused when its phase was run, and must wait for the next run.
    fw__heap_add(&wait->queue->waiters, &wait->entry);
    return FW_PENDING;
}

static void dispose_phase(void *state) {
    phase_wait *wait = state;
    fw__heap_remove(&wait->queue->waiters, &wait->entry);
}

static const fw_wait_type phase_type = {
    .describe = describe_phase,
    .finish = finish_phase,
    .dispose = dispose_phase,
};

static bool is_phase(int phase, const char *call) {
    if (phase >= 0 && phase < FW_PHASE_COUNT) return true;
    fw_misuse(call, "the phase must be from 0 to %d, but is %d", FW_PHASE_COUNT - 1, phase);
    return false;
}

WAIT_STEP_AND_TASK(fw_wait_phase, fw_step_phase, fw_phase_task, "phase", (int, phase)) {
    if (!is_phase(phase, call.name)) return FW_STEP_REFUSED;
    if (phase == FW_PHASE_FIXED) {
        fw_scope_record *scope = fw__obtain_current_scope();
        if (!scope) return out_of_memory(call.name);
        scope->table->fixed_phase_awaited = true;
        if (!scope->table->is_fixed_by_host) return arm_fixed_step(scope, call.name);
    }
    phase_table *table = fw_extension_obtain(fw_runner_active(), &table_type);
    if (!table) return out_of_memory(call.name);
    phase_wait *wait = fw_wait_begin(&phase_type, sizeof *wait);
    if (!wait) return FW_STEP_FAILED;
    *wait = (phase_wait){{.age = table->arrivals++}, &table->queues[phase], phase};
    fw__heap_add(&wait->queue->waiters, &wait->entry);
    return FW_STEP_WAITING;
}

static void run_phase(fw_runner *runner, int phase) {
    phase_table *table = fw_extension_obtain(runner, &table_type);
    phase_queue nobody = {0};
    phase_queue *queue = table ? &table->queues[phase] : &nobody;
    for (fw_heap_entry *oldest; (oldest = queue->waiters.top); fw_wait_wake(oldest)) {
        fw__heap_remove(&queue->waiters, oldest);
    }
    queue->running = queue->has_run = true;
    fw_runner_flush(runner);
    queue->running = false;
}

int fw_running_phase(const fw_runner *runner) {
    const phase_table *table = fw_extension_find(runner, &table_type);
    for (int phase = 0; table && phase < FW_PHASE_COUNT; phase++) {
        if (table->queues[phase].running) return phase;
    }
    return -1;
}

static bool may_run_phase(fw_runner *runner, int phase, bool has_length, const char *call) {
    if (!fw_runner_may_update(runner, call) || !is_phase(phase, call)) return false;
    const fw_scope_record *root = fw__scope_find(runner, FW_ROOT_SCOPE);
    return require(phase != FW_PHASE_FIXED || (has_length && root && root->table->is_fixed_by_host),
                   call,
                   "updates run the fixed phase, so delete this call; or, for a physics loop of "
                   "your own, set fixed_seconds to FW_FIXED_BY_HOST and call fw_run_phase_for");
}

void fw_run_phase(fw_runner *runner, int phase) {
    if (may_run_phase(runner, phase, false, __func__)) run_phase(runner, phase);
}

bool fw_run_phase_for(fw_runner *runner, int phase, double dt) {
    if (!may_run_phase(runner, phase, true, __func__)) return false;
    const fw_scope_record *root = fw__scope_obtain(runner, FW_ROOT_SCOPE);
    if (!root || !fw_runner_accept_dt(runner, &dt, __func__)) return false;
    fw_scope_table *scopes = root->table;
    if (phase == FW_PHASE_FIXED) scopes->fixed_seconds = dt;
    scopes->has_phase_dt = true;
    scopes->phase_dt = dt;
    run_phase(runner, phase);
    scopes->has_phase_dt = false;
    return true;
}
