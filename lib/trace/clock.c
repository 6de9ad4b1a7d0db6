/// The recording's two clocks. The real one counts from the moment the trace was opened, and never
/// goes back. The game's says how long a wait has lasted.
#include "shared.h"

#include <framewise/standard/loop.h>

double fw__trace_clock(fw_trace *trace) {
    double reading = fw_real_time(trace->runner) - trace->origin;
    // In whole nanoseconds, as the file has them, so that rounding makes no two spans overlap.
    if (reading > 0 && reading < 1e9) reading = (double)(int64_t)(reading * 1e9 + 0.5) / 1e9;
    if (reading > trace->now) trace->now = reading;
    return trace->now;
}

double fw__trace_clock_after(fw_trace *trace, double began) {
    if (fw__trace_clock(trace) < began + 0.5e-9) trace->now = began + 1e-9;
    return trace->now;
}

double fw__trace_game_time(const fw_trace *trace) {
    fw_sum elapsed = fw_runner_elapsed(trace->runner);
    return elapsed.whole + elapsed.fraction;
}
