/// Every difference between compilers, for the headers and the library's own sources. There are two
/// families: gcc and clang, and Microsoft's compiler with clang-cl. Nothing here is for programs.
#ifndef FRAMEWISE_CORE_COMPILER_H
#define FRAMEWISE_CORE_COMPILER_H

// clang-format off
#ifdef _MSC_VER

#if !defined(__clang__) && (!defined(_MSVC_TRADITIONAL) || _MSVC_TRADITIONAL)
#error "Framewise needs the standard preprocessor: compile with /Zc:preprocessor"
#endif

#define FW_NORETURN_ __declspec(noreturn)
#define FW_PRINTF_(position)
#define FW_MUST_USE_
#define FW_TEMPLATE_ const
#define FW_SIGNATURE_ __FUNCSIG__
#define FW_NOINLINE_ __declspec(noinline)
#define FW_FORCE_INLINE_ __forceinline
#define FW_EXPECT_(condition, usual) (!!(condition))
#define FW_PREFETCH_(address) ((void)(address))
#define FW_IGNORE_WARNING_(name)
#define FW_THREAD_LOCAL_ __declspec(thread)
// Its C11 atomics need a flag. On x64 a volatile word is read and written whole, and in order.
#define FW_ATOMIC_(type) type volatile
#define FW_MAX_ALIGN_ double
#define FW_SWAP_(word, value) _InterlockedExchange(word, value)
#define FW_LOAD_(word) (*(word))
#define FW_STORE_(word, value) (*(word) = (value))

#else

#define FW_PRAGMA_(text) _Pragma(#text)
#define FW_NORETURN_ __attribute__((__noreturn__))
#define FW_MUST_USE_ __attribute__((__warn_unused_result__))
#define FW_SIGNATURE_ __PRETTY_FUNCTION__
#define FW_NOINLINE_ __attribute__((__noinline__))
#define FW_FORCE_INLINE_ __attribute__((__always_inline__)) inline
#define FW_EXPECT_(condition, usual) __builtin_expect(!!(condition), usual)
#define FW_PREFETCH_(address) __builtin_prefetch(address, 1)
#define FW_IGNORE_WARNING_(name) FW_PRAGMA_(GCC diagnostic ignored name)
#define FW_ATOMIC_(type) _Atomic(type)
#define FW_MAX_ALIGN_ max_align_t
#define FW_SWAP_(word, value) __atomic_exchange_n(word, value, __ATOMIC_ACQ_REL)
#define FW_LOAD_(word) __atomic_load_n(word, __ATOMIC_RELAXED)
#define FW_STORE_(word, value) __atomic_store_n(word, value, __ATOMIC_RELAXED)

#ifdef __clang__
#define FW_PRINTF_(position) __attribute__((__format__(__printf__, position, (position) + 1)))
#define FW_TEMPLATE_ const
#else
// To MinGW, plain `printf` means a dialect with no %zu.
#define FW_PRINTF_(position) __attribute__((__format__(__gnu_printf__, position, (position) + 1)))
// If gcc knows a task's fields, it stores them one by one and then copies them in wide loads, which
// stall. So it must not take the template of a task for a constant.
#define FW_TEMPLATE_ __attribute__((__used__))
#endif

#include <stdint.h>
// By default a shared library would pay for a call at every use.
#ifdef __GLIBC__
#define FW_THREAD_LOCAL_ __attribute__((__tls_model__("initial-exec"))) _Thread_local
#else
#define FW_THREAD_LOCAL_ _Thread_local
#endif

#endif

// A shared library exports what the headers declare. For a DLL the build reads the list from them,
// and only a variable needs a mark.
#ifdef _WIN32
#define FW_BEGIN_VISIBLE_
#define FW_END_VISIBLE_
#else
#define FW_BEGIN_VISIBLE_ _Pragma("GCC visibility push(default)")
#define FW_END_VISIBLE_ _Pragma("GCC visibility pop")
#endif

#if defined(_WIN32) && defined(FW_DLL) && !defined(framewise_core_EXPORTS)
#define FW_DATA_ __declspec(dllimport)
#else
#define FW_DATA_
#endif

#ifdef __cplusplus
#define FW_BEGIN_API_ extern "C" { FW_BEGIN_VISIBLE_
#define FW_END_API_ FW_END_VISIBLE_ }
#define FW_LITERAL_(type, ...) (type{__VA_ARGS__})
#define FW_ALIGNED_ alignas(16)
#define FW_ASSERT_(condition, text) static_assert(condition, text)
#define FW_NOEXCEPT_ noexcept
#else
#define FW_BEGIN_API_ FW_BEGIN_VISIBLE_
#define FW_END_API_ FW_END_VISIBLE_
#define FW_LITERAL_(type, ...) ((type){__VA_ARGS__})
#define FW_ALIGNED_ _Alignas(16)
#define FW_ASSERT_(condition, text) _Static_assert(condition, text)
#define FW_NOEXCEPT_
#endif

// The function that finds a thread's C++ exceptions, under a name that cannot clash with
// <cxxabi.h>. Microsoft's runtime keeps them for each fiber, and Emscripten in JavaScript.
#if defined(_MSC_VER) || defined(__EMSCRIPTEN__)
#define FW_FIND_EXCEPTIONS_ NULL
#elif defined(__cpp_exceptions)
#define FW_QUOTE_(text) #text
#define FW_SYMBOL_(prefix, name) __asm__(FW_QUOTE_(prefix) name)
extern "C" void *fw_cxa_globals_() FW_SYMBOL_(__USER_LABEL_PREFIX__, "__cxa_get_globals");
#define FW_FIND_EXCEPTIONS_ fw_cxa_globals_
#endif

// Otherwise the link would end in a crash of Binaryen's, at the first handler or destructor.
#if defined(__cplusplus) && defined(__WASM_EXCEPTIONS__) && !defined(FW_STACKLESS)
#error "Framewise needs Asyncify, which cannot be used with -fwasm-exceptions: use -fexceptions"
#endif
// clang-format on

#endif
