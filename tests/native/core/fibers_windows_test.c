// Living with a program that has fibers and threads of its own.
#include "actors.h"

#include <windows.h>

static void *thread_fiber;

static void WINAPI updates_in_a_job(void *unused) {
    (void)unused;
    for (;;) {
        update(1);
        SwitchToFiber(thread_fiber);
    }
}

TEST(a_runner_can_be_updated_from_the_programs_own_fibers) {
    if (IsThreadAFiber()) ConvertFiberToThread();
    thread_fiber = ConvertThreadToFiber(NULL);
    void *job = CreateFiber(0, updates_in_a_job, NULL);
    fw_start(repeats("a"));
    update(1);
    SwitchToFiber(job);
    DeleteFiber(job);
    CHECK(ConvertFiberToThread());
    update(1);
    CHECK_LOG("a a a");
}

static FW_COROUTINE(counts_to_20, (int *, count)) {
    for (int i = 0; i < 20; i++) *count += FW_AWAIT(int, gives(1, 1));
}

static DWORD WINAPI counts_on_a_thread(void *count) {
    fw_runner *own = fw_runner_create(NULL);
    for (int i = 0; i < 10; i++) fw_start(counts_to_20(count));
    while (fw_runner_count(own) > 0) fw_runner_update(own, 1);
    fw_runner_destroy(own);
    return 0;
}

TEST(each_windows_thread_has_a_runner_of_its_own) {
    HANDLE threads[3];
    int counts[3] = {0};
    for (int i = 0; i < 3; i++) {
        threads[i] = CreateThread(NULL, 0, counts_on_a_thread, &counts[i], 0, NULL);
    }
    for (int i = 0; i < 3; i++) {
        WaitForSingleObject(threads[i], INFINITE);
        CloseHandle(threads[i]);
        CHECK_INT(counts[i], 200);
    }
    CHECK(fw_runner_active() == runner);
}
