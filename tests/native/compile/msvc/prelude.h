// Comes before each file in the MSVC check. It includes the system's headers, which may speak GNU C
// to clang, and then forbids what MSVC lacks.
#include <assert.h>
#include <errno.h>
#include <fenv.h>
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <malloc.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <xmmintrin.h>
#ifdef WITH_WINDOWS_H
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#endif

// From here on our headers take the compiler for Microsoft's own, and not for clang-cl.
#undef __clang__

// clang-format off
#pragma clang poison __attribute__ __asm__ asm typeof __typeof__ __extension__ __auto_type __int128
#pragma clang poison __builtin_expect __builtin_prefetch __builtin_trap __builtin_unreachable
#pragma clang poison __builtin_alloca __builtin_ctz __builtin_ctzll __builtin_clz __builtin_clzll
#pragma clang poison __builtin_popcount __builtin_popcountll __builtin_add_overflow
#pragma clang poison __builtin_mul_overflow __builtin_frame_address __builtin_return_address
#pragma clang poison _Atomic _Thread_local max_align_t aligned_alloc ssize_t clock_gettime
#ifndef __cplusplus // Its library has this pragma outside its include guards.
#pragma clang poison GCC
#endif
// clang-format on
