/// Which memory checkers this build can talk to. Without one, its macros do nothing.
#ifndef FW_CHECKERS_H
#define FW_CHECKERS_H

#include <stddef.h>

#ifdef __has_feature
#define HAS_FEATURE(name) __has_feature(name)
#else
#define HAS_FEATURE(name) 0
#endif

#if defined(__SANITIZE_ADDRESS__) || HAS_FEATURE(address_sanitizer)
#define WITH_ASAN 1
#include <sanitizer/asan_interface.h>
#else
#define WITH_ASAN 0
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#endif

// The program may be built with ASan though the library is not.
#if defined(__ELF__) && !WITH_ASAN
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): ASan's names
__attribute__((weak)) void __asan_poison_memory_region(const volatile void *address, size_t size);
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void *address, size_t size);
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#define PROGRAM_HAS_ASAN (PROGRAM_UNPOISONS != NULL)
#else
#define PROGRAM_HAS_ASAN WITH_ASAN
#endif

#if defined(__ELF__) || WITH_ASAN
#define PROGRAM_POISONS __asan_poison_memory_region
#define PROGRAM_UNPOISONS __asan_unpoison_memory_region
#else
#define PROGRAM_POISONS NULL
#define PROGRAM_UNPOISONS NULL
#endif

#if WITH_ASAN && defined(_MSC_VER)
#define UNCHECKED_BY_ASAN __declspec(no_sanitize_address)
#elif WITH_ASAN
#define UNCHECKED_BY_ASAN __attribute__((no_sanitize("address")))
#else
#define UNCHECKED_BY_ASAN
#endif

#if defined(__SANITIZE_THREAD__) || HAS_FEATURE(thread_sanitizer)
#define WITH_TSAN 1
#include <sanitizer/tsan_interface.h>
#else
#define WITH_TSAN 0
#endif

// Valgrind's requests are a few inert instructions, and link nothing.
#if !defined(__EMSCRIPTEN__) && !defined(_WIN32) && __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define RUNNING_ON_VALGRIND 0
#define VALGRIND_STACK_REGISTER(low, high) ((void)(low), (void)(high), 0U)
#define VALGRIND_STACK_DEREGISTER(id) ((void)(id))
#define VALGRIND_MAKE_MEM_UNDEFINED(address, size) ((void)(address), (void)(size), 0)
#define VALGRIND_MAKE_MEM_DEFINED(address, size) ((void)(address), (void)(size), 0)
#define VALGRIND_MAKE_MEM_NOACCESS(address, size) ((void)(address), (void)(size), 0)
#define VALGRIND_DISABLE_ERROR_REPORTING ((void)0)
#define VALGRIND_ENABLE_ERROR_REPORTING ((void)0)
#endif

/// Whether ASan or Valgrind is watching the heap.
#define HEAP_IS_CHECKED (PROGRAM_HAS_ASAN || RUNNING_ON_VALGRIND)

#endif
