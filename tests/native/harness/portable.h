/// What the tests need of a compiler that the library does not.
#ifndef FRAMEWISE_TESTS_PORTABLE_H
#define FRAMEWISE_TESTS_PORTABLE_H

// clang-format off
#ifdef _MSC_VER
#include <malloc.h>
#define ON_THE_STACK _alloca
// The runtime calls each pointer in this section. The linker must be told to keep it.
#pragma section(".CRT$XCU", read)
#ifdef __cplusplus
#define KNOWN_TO_LINKER extern "C"
#else
#define KNOWN_TO_LINKER
#endif
#define BEFORE_MAIN(name) \
    static void name(void); \
    __pragma(comment(linker, "/include:" #name "_pointer")) \
    KNOWN_TO_LINKER __declspec(allocate(".CRT$XCU")) void (*const name##_pointer)(void) = name; \
    static void name(void)
#else
#define ON_THE_STACK __builtin_alloca
#define BEFORE_MAIN(name) __attribute__((constructor)) static void name(void)
#endif
// clang-format on

#endif
