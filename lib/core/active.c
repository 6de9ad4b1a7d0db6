#include "active.h"

#include "site.h"

#ifdef _MSC_VER
// In the two-file build, <intrin.h> would come before Wine's <windows.h> and clash with it.
long _InterlockedExchange(long volatile *target, long value);
#pragma intrinsic(_InterlockedExchange)
#endif

/// Another thread may have destroyed the runner that was active before, so only a list of the whole
/// process's runners can say whether it exists. The lock is held for one walk at most.
static list_node living_runners = {&living_runners, &living_runners};
static volatile long living_lock;

static void lock_living(void) {
    while (FW_SWAP_(&living_lock, 1)) continue;
}

static void unlock_living(void) {
    (void)FW_SWAP_(&living_lock, 0);
}

void fw__remember_runner(fw_runner *runner) {
    lock_living();
    list_append(&living_runners, &runner->living);
    unlock_living();
}

void fw__forget_runner(fw_runner *runner) {
    lock_living();
    list_remove(&runner->living);
    fw_runner *before = runner->active_before, *successor = NULL;
    for (list_node *node = living_runners.next; node != &living_runners; node = node->next) {
        fw_runner *each = CONTAINER_OF(node, fw_runner, living);
        if (each == before) successor = each;
        if (each->active_before == runner) each->active_before = each == before ? NULL : before;
    }
    unlock_living();
    site_replace_active(runner, successor);
}

fw_runner *fw_runner_activate(fw_runner *runner) {
    fw_runner *before = here()->active;
    // Inside a runner's call, what was active comes back by itself as that call ends.
    if (runner && runner != before && here()->kind == SITE_HOST) runner->active_before = before;
    site_activate(runner);
    // The next coroutine must get its turn from the scheduler, which activates its runner again.
    if (here()->runner) queue_forbid_handoffs(&here()->runner->queue);
    return before;
}

fw_runner *fw_runner_active(void) {
    return here()->active;
}
