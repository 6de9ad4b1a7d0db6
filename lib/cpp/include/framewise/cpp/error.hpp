/// Failures in both languages: a C error as an exception, and an exception as a C error. Nearly all
/// that differs between builds with and without exceptions is here.
#ifndef FRAMEWISE_CPP_ERROR_HPP
#define FRAMEWISE_CPP_ERROR_HPP

#include <framewise/cpp/memory.hpp>

#include <exception>
#include <string_view>

namespace fw {
namespace detail {

/// Copies as much as fits, and cuts between the characters of UTF-8.
template <std::size_t size> void copy_text(char (&to)[size], std::string_view text) noexcept {
    std::size_t length = text.size() < size ? text.size() : size - 1;
    while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) length--;
    to[text.copy(to, length)] = '\0';
}

} // namespace detail

/// The codes of the errors that the C++ layer raises: for an exception that has left a coroutine,
/// for a wait that was misused, and for a completer that was destroyed unused.
inline constexpr int exception_code = -1101; ///< An exception other than an `fw::error`.
inline constexpr int misuse_code = -1102;    ///< A wait was misused, and the handler returned.
inline constexpr int abandoned_code = -1103; ///< A completer was destroyed without being used.

/// A failure that began in C, in `fw::fail` or in the library. Throw one to give C a code.
class error : public std::exception {
public:
    /// Makes one from C's error, or from a code and a text.
    explicit error(const fw_error &failure) noexcept : failure_(failure) {}

    error(int code, std::string_view message) noexcept : failure_() {
        detail::copy_text(failure_.message, message);
        failure_.code = code;
    }

    /// Its code and its message.
    int code() const noexcept { return failure_.code; }
    const char *what() const noexcept override { return failure_.message; }
    /// The coroutines that it has ended, such as `"load <- spawn_boss"`, and all of it as C has it.
    const char *chain() const noexcept { return failure_.chain; }
    const fw_error &get() const noexcept { return failure_; }

private:
    fw_error failure_;
};

namespace detail {

#if defined(__EMSCRIPTEN__) && defined(__cpp_exceptions)
extern "C" bool fw_can_catch_();
extern "C" FW_NOINLINE_ inline void fw_catch_is_compiled_() noexcept {
    __asm__ volatile("");
}

/// With no flag about exceptions, em++ compiles `throw` and leaves out every `catch`. No macro
/// tells of that. But the function in this `catch` is then left out too, which the library can see.
inline bool has_exceptions() noexcept {
    try {
        return fw_can_catch_();
    } catch (...) {
        fw_catch_is_compiled_();
        return true;
    }
}
#elif defined(__cpp_exceptions)
constexpr bool has_exceptions() noexcept {
    return true;
}
#else
constexpr bool has_exceptions() noexcept {
    return false;
}
#endif

#ifdef __cpp_exceptions
[[noreturn]] inline void raise(const fw_error &failure) {
    throw error(failure);
}

/// Calls a function of the program's on behalf of C, and gives what it has thrown, if anything.
template <class Function> std::exception_ptr catching(Function function) noexcept {
    try {
        function();
        return nullptr;
    } catch (...) {
        return std::current_exception();
    }
}

inline fw_error to_error(const std::exception_ptr &thrown) noexcept {
    try {
        std::rethrow_exception(thrown);
    } catch (const error &caught) {
        return caught.get();
    } catch (const std::bad_alloc &) {
        return error(FW_ERROR_NO_MEMORY, "out of memory: std::bad_alloc").get();
    } catch (const std::exception &caught) {
        return error(exception_code, caught.what()).get();
    } catch (...) {
        return error(exception_code, "an exception that is not a std::exception").get();
    }
}
#else
[[noreturn]] inline void raise(const fw_error &) {
    std::terminate();
}

template <class Function> std::exception_ptr catching(Function function) noexcept {
    function();
    return nullptr;
}

inline fw_error to_error(const std::exception_ptr &) noexcept {
    return error(exception_code, "an exception, in a build without exceptions").get();
}
#endif

/// For a constructor. Without exceptions the object is left empty, and converts to false.
inline void require_memory(bool has_memory, const char *message) {
    if (!has_memory && has_exceptions()) raise(error(FW_ERROR_NO_MEMORY, message).get());
}

inline fw_step fail_for_memory(const char *what) noexcept {
    return fw_step_fail_at(nullptr, 0, FW_ERROR_NO_MEMORY, "out of memory for %s", what);
}

} // namespace detail
} // namespace fw

#endif
