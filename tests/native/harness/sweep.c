// Refuses each of a scenario's requests for memory in turn.
#include "internal.h"
#include "testing.h"

#include <stdio.h>

static bool met_an_error;
static char proper_log[4096];

bool served(bool succeeded) {
    met_an_error |= !succeeded;
    return succeeded;
}

void stop_pooling(fw_runner *fresh) {
    fresh->pool.limit = 0;
}

static void take_reports(void) {
    fw_error error;
    while (take_report(&error, NULL)) {
        CHECK_INT(error.code, FW_ERROR_NO_MEMORY);
        CHECK_CONTAINS(error.message, "memory");
        met_an_error = true;
    }
}

/// Returns whether the scenario got as far as the refusal.
static bool run_refusing(void (*scenario)(void), size_t granted, size_t refused) {
    size_t refused_before = memory.refused;
    met_an_error = false;
    refuse_memory(granted, refused);
    scenario();
    fw_group_destroy(fw_group_root(runner));
    refuse_memory(0, 0);
    take_reports();
    const char *log = take_log();
    if (!met_an_error) CHECK_TEXT(log, proper_log);

    scenario();
    CHECK_LOG(proper_log);
    CHECK_INT(pending_reports() + pending_misuses(), 0);
    destroy_runner();
    CHECK_INT(memory.blocks, 0);
    CHECK_INT(mapped_bytes(), 0);
    return memory.refused > refused_before;
}

void sweep_memory(void (*scenario)(void), void (*prepare)(fw_runner *fresh)) {
    renew_runner((fw_runner_options){0});
    scenario();
    snprintf(proper_log, sizeof proper_log, "%s", take_log());
    CHECK(proper_log[0] != '\0');

    size_t failures_before = failure_count();
    const size_t refusals[] = {1, SIZE_MAX};
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        size_t granted = 0;
        do {
            set_context("refusing %s request %zu", i == 0 ? "only" : "from", granted);
            renew_prepared_runner((fw_runner_options){0}, prepare);
        } while (run_refusing(scenario, granted++, refusals[i]) &&
                 failure_count() == failures_before);
        CHECK(granted > 1);
    }
}
