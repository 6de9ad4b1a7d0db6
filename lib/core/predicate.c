/// The wait for a condition. It is a polled wait that holds a copy of the predicate's state, and
/// the scheduler has it tested once in each update, on the scheduler's own stack.
#include "wait.h"

#include <framewise/core/step.h>

/// State that does not fit inline, on its way to the wait.
typedef struct spill {
    fw_runner *runner;
    FW_ALIGNED_ unsigned char state[];
} spill;

fw_predicate fw_predicate_make(bool (*test)(void *state), const void *state, size_t size) {
    fw_predicate predicate = {.test_ = test, .size_ = size};
    if (size <= FW_PREDICATE_INLINE) {
        if (state) memcpy(predicate.inline_, state, size);
        return predicate;
    }
    // Should there be no memory, it is the wait that fails.
    fw_runner *runner = require_runner("FW_PREDICATE");
    spill *spilled = runner ? pool_take(&runner->pool, sizeof(spill) + size) : NULL;
    if (spilled) {
        spilled->runner = runner;
        memcpy(spilled->state, state, size);
    }
    predicate.spilled_ = spilled;
    return predicate;
}

static void consume(const fw_predicate *predicate) {
    spill *spilled = predicate->spilled_;
    if (spilled) pool_give_back(&spilled->runner->pool, spilled, sizeof(spill) + predicate->size_);
}

static const fw_wait_type predicate_wait_type = {.words = "a condition", .polled = true};

static fw_step begin_predicate_wait(const fw_predicate *predicate, const char *call) {
    if (!predicate->test_) {
        fw_misuse(call, "the predicate has no function");
        return FW_STEP_REFUSED;
    }
    const spill *spilled = predicate->spilled_;
    if (!spilled && predicate->size_ > FW_PREDICATE_INLINE) {
        return fw_step_fail_at(NULL, 0, FW_ERROR_NO_MEMORY, "out of memory in FW_PREDICATE");
    }
    void *state = fw_wait_begin(&predicate_wait_type, predicate->size_);
    if (!state) return FW_STEP_FAILED;
    memcpy(state, spilled ? spilled->state : predicate->inline_, predicate->size_);
    fw_wait_set_test(state, predicate->test_, state);
    return FW_STEP_WAITING;
}

void fw_yield_until(fw_predicate predicate) {
    // The predicate is consumed first, since `fw_may_wait` does not return to a stopped body.
    bool waits = caller_is(SITE_BODY) && is_alive(here()->coro);
    fw_step step = waits ? begin_predicate_wait(&predicate, __func__) : FW_STEP_REFUSED;
    consume(&predicate);
    if (fw_may_wait(__func__)) fw_suspend(step);
}

fw_step fw_step_until(fw_predicate predicate) {
    fw_step step =
        fw_may_step(__func__) ? begin_predicate_wait(&predicate, __func__) : FW_STEP_REFUSED;
    consume(&predicate);
    return step;
}
