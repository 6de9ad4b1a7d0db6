// Strict C11 hides clock_gettime and nanosleep.
#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif

#include "platform.h"

#include <errno.h>
#include <pthread.h>
#include <time.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void fw__platform_lock(void) {
    pthread_mutex_lock(&lock);
}

void fw__platform_unlock(void) {
    pthread_mutex_unlock(&lock);
}

double fw__platform_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

#ifdef __EMSCRIPTEN__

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

void fw__platform_sleep(double seconds) {
    time_t whole = (time_t)seconds;
    struct timespec left = {.tv_sec = whole, .tv_nsec = (long)((seconds - (double)whole) * 1e9)};
    while (nanosleep(&left, &left) != 0 && errno == EINTR) continue;
}

bool fw__platform_await_display(double *seconds) {
    *seconds = 0;
    return false;
}

#endif
