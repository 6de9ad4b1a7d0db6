/// platform.h for Windows, POSIX systems and Emscripten, which uses POSIX's clock and lock.
#include "../../base/system.h"

#include "platform.h"

#include <framewise/core/extend.h>

#ifdef _WIN32

#include <windows.h>

static SRWLOCK process_lock = SRWLOCK_INIT;

void fw__platform_lock(void) {
    AcquireSRWLockExclusive(&process_lock);
}

void fw__platform_unlock(void) {
    ReleaseSRWLockExclusive(&process_lock);
}

double fw__platform_now(void) {
    LARGE_INTEGER ticks, per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return (double)ticks.QuadPart / (double)per_second.QuadPart;
}

// Sleep alone counts in ticks of about 16 ms, which is a whole frame.
void fw__platform_sleep(double seconds) {
    enum { HIGH_RESOLUTION = 2 }; // CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, which old headers lack.
    HANDLE timer = CreateWaitableTimerExW(NULL, NULL, HIGH_RESOLUTION, TIMER_ALL_ACCESS);
    LARGE_INTEGER from_now = {.QuadPart = -(LONGLONG)(seconds * 1e7)};
    if (timer && SetWaitableTimer(timer, &from_now, 0, NULL, NULL, FALSE)) {
        WaitForSingleObject(timer, INFINITE);
    } else {
        Sleep((DWORD)(seconds * 1000 + 0.5));
    }
    if (timer) CloseHandle(timer);
}

#else

#include <errno.h>
#include <pthread.h>
#include <time.h>

static pthread_mutex_t process_lock = PTHREAD_MUTEX_INITIALIZER;

void fw__platform_lock(void) {
    pthread_mutex_lock(&process_lock);
}

void fw__platform_unlock(void) {
    pthread_mutex_unlock(&process_lock);
}

double fw__platform_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

#endif

#if defined(__EMSCRIPTEN__) && !defined(FW_STACKLESS)

#include <emscripten.h>

// requestAnimationFrame is looked up each time, so that a host can replace it to pause or step.
// clang-format off
EM_JS(bool, fw__has_animation_frames, (void), {
    return typeof globalThis.requestAnimationFrame == "function";
})

// The prefix tells Asyncify that this import suspends. EM_ASYNC_JS would add it, but would resume
// the program outside callUserCallback, which turns its exit into an unhandled rejection.
EM_JS(double, __asyncjs__fw_next_animation_frame, (void), {
    return Asyncify.handleSleep((resume) => {
        globalThis.requestAnimationFrame((time) => callUserCallback(() => resume(time)));
    });
})
// clang-format on

void fw__platform_sleep(double seconds) {
    emscripten_sleep((unsigned)(seconds * 1000 + 0.5));
}

bool fw__platform_await_display(double *seconds) {
    if (!fw__has_animation_frames()) return false;
    *seconds = __asyncjs__fw_next_animation_frame() / 1000;
    return true;
}

#else

#if defined(__EMSCRIPTEN__)
void fw__platform_sleep(double seconds) {
    (void)seconds;
    fw_misuse("fw_run", "it cannot sleep without Asyncify; call fw_run_frame from your own loop");
}
#elif !defined(_WIN32)
void fw__platform_sleep(double seconds) {
    time_t whole = (time_t)seconds;
    struct timespec left = {.tv_sec = whole, .tv_nsec = (long)((seconds - (double)whole) * 1e9)};
    while (nanosleep(&left, &left) != 0 && errno == EINTR) continue;
}
#endif

bool fw__platform_await_display(double *seconds) {
    *seconds = 0;
    return false;
}

#endif
