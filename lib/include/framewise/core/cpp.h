/// What the headers add in C++. They refuse types that cannot be copied as bytes, and they lend the
/// library, which is C and links no C++ runtime, the two things that it needs in order to be safe
/// among exceptions. Nothing here is for programs.
#ifndef FRAMEWISE_CORE_CPP_H
#define FRAMEWISE_CORE_CPP_H

#include <framewise/core/compiler.h>

#include <stddef.h>

FW_BEGIN_API_

typedef struct fw_cpp_runtime_ {
    void (*call_noexcept_)(void (*function)(void *argument), void *argument);
    void *(*find_exceptions_)(void);
    struct fw_cpp_runtime_ *older_;
} fw_cpp_runtime_;

void fw_add_cpp_runtime_(fw_cpp_runtime_ *runtime);
void fw_remove_cpp_runtime_(fw_cpp_runtime_ *runtime);

/// What is known of a result's type, besides its size.
enum { FW_UNKNOWN_, FW_INTEGER_, FW_FLOATING_, FW_COMPOUND_ };

FW_END_API_

#ifdef __cplusplus
extern "C++" {
#include <type_traits>

// std::pair<int, int> is safe to copy as bytes, though its assignment is not trivial.
template <typename T> constexpr size_t fw_size_of_bytes_() noexcept {
    using item = typename std::remove_all_extents<typename std::remove_reference<T>::type>::type;
    static_assert(std::is_trivially_copyable<item>::value ||
                      std::is_trivially_copy_constructible<item>::value,
                  "Framewise copies this value as bytes, so its type must be trivially copyable");
    return sizeof(T);
}

template <typename T> constexpr unsigned char fw_kind_of_() noexcept {
    return std::is_floating_point<T>::value                       ? FW_FLOATING_
           : std::is_integral<T>::value || std::is_enum<T>::value ? FW_INTEGER_
                                                                  : FW_COMPOUND_;
}

#ifdef __cpp_exceptions
namespace { // NOLINT(cert-dcl59-cpp)
// One in each source file, so that a plugin brings its own and takes it away again.
struct fw_cpp_lender_ {
    // NOLINTNEXTLINE(bugprone-exception-escape): ending there is the purpose.
    static void call_(void (*function)(void *), void *argument) noexcept {
        function(argument);
    }
    fw_cpp_lender_() noexcept {
        fw_add_cpp_runtime_(&runtime_);
    }
    ~fw_cpp_lender_() {
        fw_remove_cpp_runtime_(&runtime_);
    }
    fw_cpp_runtime_ runtime_{call_, FW_FIND_EXCEPTIONS_, nullptr};
} fw_the_cpp_lender_; // NOLINT(misc-definitions-in-headers)
} // namespace
#endif
}

#define FW_COPYABLE_(type) std::is_trivially_copyable<type>::value
#define FW_SIZE_OF_(variable) fw_size_of_bytes_<decltype((variable))>()
#define FW_KIND_OF_(type) fw_kind_of_<type>()
#else
// clang-format off
#define FW_KIND_OF_(type) _Generic(*(type *)0,                                                 \
    float: FW_FLOATING_, double: FW_FLOATING_, long double: FW_FLOATING_,                      \
    _Bool: FW_INTEGER_, char: FW_INTEGER_, signed char: FW_INTEGER_, short: FW_INTEGER_,       \
    int: FW_INTEGER_, long: FW_INTEGER_, long long: FW_INTEGER_, unsigned char: FW_INTEGER_,   \
    unsigned short: FW_INTEGER_, unsigned: FW_INTEGER_, unsigned long: FW_INTEGER_,            \
    unsigned long long: FW_INTEGER_, default: FW_COMPOUND_)
// clang-format on
#define FW_COPYABLE_(type) 1
#define FW_SIZE_OF_(variable) sizeof(variable)
#endif

#endif
