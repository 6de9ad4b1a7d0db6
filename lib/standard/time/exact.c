#include "exact.h"

#include "../support/arm.h"

#include <framewise/standard/time.h>

static void run_deadlines(fw_scope_table *table, fw_sources *sources) {
    fw_runner *runner = table->service.runner;
    table->stage = FW_STAGE_OPENING;
    fw_drive_woken(runner);
    table->stage = FW_STAGE_DEADLINE;
    while (fw__sources_wake_next(sources)) fw_drive_woken(runner);
    table->stage = FW_STAGE_FRAME;

    while (!list_is_empty(&table->to_poll)) {
        fw_poll_request *request = (fw_poll_request *)table->to_poll.next;
        list_remove(&request->node);
        list_init(&request->node);
        // One that its timer has woken, and that is paused, must keep its place on the bench.
        if (fw__timer_is_queued(request->timer)) fw_wait_wake_or_poll(request->timer->wait);
    }
}

void fw__pass_time(fw_scope_table *table, fw_sources *sources) {
    if (table->clocks.is_exact) run_deadlines(table, sources);
    fw__sources_wake_due(sources);
}

static void drive_update(void *user) {
    fw_scope_table *table = user;
    fw__pass_time(table, &table->clocks.main);
}

bool fw_set_exact_time(fw_runner *runner, bool exact) {
    if (!require(runner != NULL, __func__, "the runner is NULL") ||
        !require(fw_inspect_runner(runner).started == 0, __func__,
                 "a coroutine has been started already; call this before the first start")) {
        return false;
    }
    fw_scope_table *table = fw__scope_table(runner);
    if (!table) return false;
    table->clocks.is_exact = exact;
    fw_runner_set_prompt_starts(runner, exact);
    fw_runner_drive_before_due(runner, exact ? drive_update : NULL, table);
    return true;
}
