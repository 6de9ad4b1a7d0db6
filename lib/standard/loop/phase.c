/// Phases that the host runs. Each has a queue of waiters, and running it wakes them and flushes
/// the runner. The fixed phase is one of these only if the host has said so: see fixed_step.h.
#include "../support/arm.h"
#include "../support/heap.h"
#include "../support/service.h"
#include "../time/scope_table.h"
#include "fixed_step.h"

#include <framewise/standard/loop.h>

#include <stdio.h>

typedef struct phase_queue {
    fw_heap waiters; ///< By age.
    bool running, has_run;
} phase_queue;

typedef struct phase_table {
    fw_service service;
    phase_queue queues[FW_PHASE_COUNT];
    uint64_t arrivals;
} phase_table;

static const fw_service_type table_type = {.size = sizeof(phase_table)};

typedef struct phase_wait {
    fw_heap_entry entry; ///< First, so that an entry is its wait.
    phase_queue *queue;
    int phase;
} phase_wait;

static void describe_phase(const void *state, char *text, size_t size) {
    const phase_wait *wait = state;
    int phase = wait->phase;
    // A loop that only updates would leave it waiting for ever.
    const char *note = wait->queue->has_run ? "" : ", which has never been run";
    if (phase == FW_PHASE_FIXED || phase == FW_PHASE_LATE) {
        (void)snprintf(text, size, "%s phase%s", phase == FW_PHASE_FIXED ? "fixed" : "late", note);
    } else {
        (void)snprintf(text, size, "phase %d%s", phase, note);
    }
}

static fw_status finish_phase(void *state) {
    phase_wait *wait = state;
    if (wait->queue->running) return FW_OK;
    // It was paused through the run that woke it, and must not go on at another point of the frame.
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

static fw_step arm_phase(int phase, const char *call) {
    if (!is_phase(phase, call)) return FW_STEP_REFUSED;
    if (phase == FW_PHASE_FIXED) {
        fw_scope_record *scope = fw__obtain_current_scope(fw_runner_active());
        if (!scope) return out_of_memory(call);
        scope->table->fixed_phase_awaited = true;
        if (!scope->table->is_fixed_by_host) return fw__fixed_step_arm(scope, call);
    }
    phase_table *table = fw__service_obtain(fw_runner_active(), &table_type);
    if (!table) return out_of_memory(call);
    phase_wait *wait = fw_wait_begin(&phase_type, sizeof *wait);
    if (!wait) return FW_STEP_FAILED;
    *wait = (phase_wait){{.age = table->arrivals++}, &table->queues[phase], phase};
    fw__heap_add(&wait->queue->waiters, &wait->entry);
    return FW_STEP_WAITING;
}

void fw_wait_phase(int phase) {
    WAIT(arm_phase(phase, __func__));
}

fw_step fw_step_phase(int phase) {
    return STEP(arm_phase(phase, __func__));
}

static void run_phase(fw_runner *runner, int phase) {
    phase_table *table = fw__service_obtain(runner, &table_type);
    phase_queue nobody = {0};
    phase_queue *queue = table ? &table->queues[phase] : &nobody;
    while (queue->waiters.top) fw_wait_wake(fw__heap_pop(&queue->waiters));
    queue->running = queue->has_run = true;
    fw_runner_flush(runner);
    queue->running = false;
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
    fw_scope_table *scopes = fw__scope_table(runner);
    if (!scopes || !fw_runner_accept_dt(runner, &dt, __func__)) return false;
    if (phase == FW_PHASE_FIXED) scopes->fixed_seconds = dt;
    scopes->has_phase_dt = true;
    scopes->phase_dt = dt;
    run_phase(runner, phase);
    scopes->has_phase_dt = false;
    return true;
}
