/// All that this layer asks of the system: a clock, a way to sleep, the display's next frame, and a
/// lock for futures. A port to another system starts here.
#ifndef FRAMEWISE_PLATFORM_H
#define FRAMEWISE_PLATFORM_H

#include <stdbool.h>

/// Seconds from an arbitrary moment, on a clock that never goes back.
double fw__platform_now(void);

/// Sleeps for about that long. In WebAssembly the event loop gets a turn, even for 0.
void fw__platform_sleep(double seconds);

/// Waits for the display's next frame and gives its time, or returns false at once if there is no
/// display to wait for.
bool fw__platform_await_display(double *seconds);

/// One lock for the whole process.
void fw__platform_lock(void);
void fw__platform_unlock(void);

#endif
