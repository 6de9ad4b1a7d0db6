/// Semaphores. One is a count of permits, which are the units of its wait list.
#include "../support/arm.h"
#include "waitlist.h"

#include <framewise/standard/signals.h>

struct fw_semaphore {
    fw_signal signal;
    size_t permits;
};

static size_t count_permits(const fw_signal *signal) {
    return signal->closed ? 0 : ((const fw_semaphore *)signal)->permits;
}

static void settle_permit(fw_signal *signal, void *bytes, fw_fate fate) {
    (void)bytes;
    if (fate == FW_FATE_UNCLAIMED) fw_semaphore_release((fw_semaphore *)signal);
}

static fw_status take_permit(fw_signal *signal, const fw_request *request) {
    if (request->form && !fw__signal_lend(signal, request->form, settle_permit, 0))
        return FW_FAILED;
    ((fw_semaphore *)signal)->permits--;
    return FW_OK;
}

static const fw_waitlist_type semaphore_waiters = {": acquire", count_permits, take_permit, false,
                                                   SIGNAL_TASK("acquire")};

static bool semaphore_exists(const fw_semaphore *semaphore, const char *call) {
    return require(semaphore != NULL, call, "the semaphore is NULL") &&
           fw__signal_is_usable(&semaphore->signal, call);
}

fw_semaphore *fw_semaphore_create(size_t permits) {
    fw_semaphore *semaphore = fw__signal_create("semaphore", &semaphore_waiters, sizeof *semaphore);
    if (semaphore) semaphore->permits = permits;
    return semaphore;
}

void fw_semaphore_destroy(fw_semaphore *semaphore) {
    fw__signal_destroy((fw_signal *)semaphore);
}

void fw_semaphore_set_name(fw_semaphore *semaphore, const char *name) {
    if (semaphore_exists(semaphore, __func__)) semaphore->signal.name = label_of(name);
}

WAIT_AND_STEP(fw_semaphore_acquire, fw_step_semaphore_acquire, (fw_semaphore *, semaphore)) {
    if (!semaphore_exists(semaphore, call.name)) return FW_STEP_REFUSED;
    return fw__waitlist_arm(&semaphore->signal.waiters, (fw_request){0});
}

fw_task fw_semaphore_acquire_task(fw_semaphore *semaphore) {
    if (!semaphore_exists(semaphore, __func__)) return NO_TASK;
    return fw__signal_task(&semaphore->signal.waiters, __func__, NULL, 0);
}

fw_status fw_semaphore_try_acquire(fw_semaphore *semaphore) {
    if (!semaphore_exists(semaphore, __func__)) return FW_MISUSE;
    return fw__waitlist_try(&semaphore->signal.waiters, (fw_request){0});
}

void fw_semaphore_release(fw_semaphore *semaphore) {
    if (!semaphore_exists(semaphore, __func__)) return;
    if (semaphore->permits < SIZE_MAX) semaphore->permits++;
    fw__waitlist_offer(&semaphore->signal.waiters);
}

static void release_held_permit(void *held) {
    fw_semaphore *semaphore = held;
    fw_semaphore_release(semaphore);
    fw__signal_leave(&semaphore->signal);
}

fw_status fw_semaphore_hold(fw_semaphore *semaphore) {
    fw_status status = WAIT(fw_semaphore_acquire_arm(THIS_CALL(FROM_BODY), semaphore));
    if (status == FW_OK) {
        semaphore->signal.users++;
        fw_defer(release_held_permit, semaphore);
    }
    return status;
}
