/// Hints to the compiler, for the few paths that the benchmarks have shown to need them.
#ifndef FW_HINTS_H
#define FW_HINTS_H

#include <framewise/core/compiler.h>

#include <stdint.h>

/// Keeps a side path out of its caller, which then has no registers to save for it.
#define OUT_OF_LINE FW_NOINLINE_

// In the npm package, size comes first.
#if defined(__EMSCRIPTEN__) && defined(__OPTIMIZE_SIZE__)
#define ALWAYS_INLINE inline
#else
#define ALWAYS_INLINE FW_FORCE_INLINE_
#endif

/// These lay a side path out of the way, so that the usual one takes no jump.
#define USUALLY(condition) FW_EXPECT_(condition, 1)
#define RARELY(condition) FW_EXPECT_(condition, 0)

#ifdef __wasm__
enum { CAN_PREFETCH = 0 };
#else
enum { CAN_PREFETCH = 1 };
#endif

/// Starts to fetch the cache lines from `first` to `last`, counted from that of `address`. Any
/// address will do, NULL included.
// Unless it is inlined early, gcc takes a function that only prefetches for one with no effect.
static ALWAYS_INLINE void fetch_lines(const void *address, int first, int last) {
    enum { CACHE_LINE = 64 };
    for (intptr_t line = first; CAN_PREFETCH && line <= last; line++) {
        FW_PREFETCH_((char *)((uintptr_t)address + (uintptr_t)(line * CACHE_LINE)));
    }
}

#endif
