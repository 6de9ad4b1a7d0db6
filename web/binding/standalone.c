// What the npm package's own WebAssembly has in place of the heavier parts of libc. It is embedded
// in every program that uses the package, and must import nothing of WASI.
#include "standalone.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void fwjs_misused(void) {
    (fw_misuse)("a call", "refused, which is a fault of Framewise and not of your program");
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the toolchain's names

// libc's version is large, so it comes from JavaScript.
__attribute__((import_module("libc"), import_name("fmod"))) double js_fmod(double x, double y);

double fmod(double x, double y) {
    return js_fmod(x, y);
}

/// Emscripten's grows the memory a page at a time, and each growth is slow.
int __wrap_emscripten_resize_heap(size_t size) {
    enum { PAGE_SIZE = 64 * 1024 };
    size_t pages = __builtin_wasm_memory_size(0);
    size_t needed = (size - 1) / PAGE_SIZE + 1 - pages;
    return __builtin_wasm_memory_grow(0, needed + pages / 4) != (size_t)-1 ||
           __builtin_wasm_memory_grow(0, needed) != (size_t)-1;
}

// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

/// A later emmalloc reports through this, and libc's would bring in stdio. It is weak, as `stderr`
/// is, so that neither clashes if code that is never reached brings in libc's all the same.
__attribute__((weak)) void emscripten_errf(const char *format, ...) {
    (void)format;
}

/// A trace that has stopped recording prints warnings, which the binding has reported already.
int fprintf(FILE *file, const char *format, ...) {
    (void)file, (void)format;
    return 0;
}

// Nothing reaches the rest: the binding gives the runner a clock and takes all of its reports.
// NOLINTBEGIN(misc-unused-parameters)
#pragma GCC diagnostic ignored "-Wunused-parameter"
// clang-format off
__attribute__((weak)) FILE *const stderr = NULL;
int clock_gettime(clockid_t clock, struct timespec *now) { __builtin_trap(); }
void abort(void) { __builtin_trap(); }
// clang-format on
// NOLINTEND(misc-unused-parameters)
