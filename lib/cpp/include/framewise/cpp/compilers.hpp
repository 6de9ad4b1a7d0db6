/// What the C++ layer must do about particular compilers. gcc before 13 has two faults:
///
/// - In a coroutine with no local, `if (co_await ...)` puts the condition in front of the pointers
///   that resume and destroy the coroutine. So a `std::coroutine_handle` finds neither those nor
///   the promise, and this layer uses one only to learn the coroutine's address.
/// - A lambda or a braced aggregate that is written inside a `co_await` has its members destroyed
///   twice. No library can mend that, so it is refused. A function cannot tell such an argument
///   from one that comes through `std::move`, and refuses that too.
#ifndef FRAMEWISE_CPP_COMPILERS_HPP
#define FRAMEWISE_CPP_COMPILERS_HPP

#include <framewise/cpp/memory.hpp>

#include <coroutine>
#include <string_view>
#include <type_traits>

// With -DFW_WARN_DANGLING, clang warns of a task that outlives a temporary to which it refers. It
// then also refuses each plain function that returns a task and is not marked, so it is no default.
// clang-format off
#if defined(FW_WARN_DANGLING) && __has_cpp_attribute(clang::lifetime_capture_by)
#define FW_TASK_TYPE_ [[clang::coro_return_type, clang::coro_lifetimebound]]
#define FW_GIVES_TASK_ __attribute__((coro_wrapper, coro_disable_lifetimebound))
#if __has_cpp_attribute(clang::lifetime_capture_by_global)
#define FW_IS_KEPT_ [[clang::lifetime_capture_by_global]]
#else
#define FW_IS_KEPT_ [[clang::lifetime_capture_by(global)]]
#endif
#define FW_KEEPS_TASK_(function, qualifier)                                                        \
    template <class T, class Frame> auto function(task<T, Frame> call FW_IS_KEPT_) qualifier {     \
        return function<task<T, Frame>>(std::move(call));                                          \
    }
#else
#define FW_TASK_TYPE_
#define FW_GIVES_TASK_
#define FW_KEEPS_TASK_(function, qualifier)
#endif

// gcc would warn that a coroutine of these headers holds a type that is local to the program's file.
#if defined(__GNUC__) && !defined(__clang__)
#define FW_BEGIN_OWN_COROUTINE_ _Pragma("GCC diagnostic push") FW_IGNORE_WARNING_("-Wsubobject-linkage")
#define FW_END_OWN_COROUTINE_ _Pragma("GCC diagnostic pop")
#else
#define FW_BEGIN_OWN_COROUTINE_
#define FW_END_OWN_COROUTINE_
#endif
// clang-format on

namespace fw::detail {

#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ < 13
inline constexpr bool is_old_gcc = true;
#else
inline constexpr bool is_old_gcc = false;
#endif

/// A suspended C++ coroutine.
template <class Promise> struct coroutine_ref {
    void resume() const noexcept {
        is_old_gcc ? call(2) : std::coroutine_handle<>::from_address(address).resume();
    }
    void destroy() const noexcept {
        is_old_gcc ? call(1) : std::coroutine_handle<>::from_address(address).destroy();
    }

    /// gcc keeps the two pointers just before the promise.
    void call(std::size_t words_back) const noexcept {
        void (*function)(void *);
        const char *place = reinterpret_cast<const char *>(promise) - words_back * sizeof function;
        std::memcpy(&function, place, sizeof function);
        function(address);
    }

    void *address; ///< What `operator new` gave.
    Promise *promise;
};

/// Only its name tells. These are how clang, gcc and Microsoft's compiler write it.
template <class T> constexpr bool is_lambda() noexcept {
    std::string_view signature = FW_SIGNATURE_;
    auto has = [signature](const char *part) { return signature.find(part) < signature.size(); };
    return has("T = (lambda ") || (has("<lambda(") && signature.ends_with(")>]")) ||
           has("<lambda_");
}

template <class T>
concept capturing_lambda = is_lambda<T>() && !std::is_empty_v<T>;

/// A task, a handle or a wait that was made from a fragile argument. It is refused only where it is
/// awaited with no name, which may be in the expression that made it.
template <class Thing> struct from_fragile : Thing {
    explicit from_fragile(Thing &&made) noexcept : Thing(std::move(made)) {}
    using Thing::operator=;
};

template <class T> inline constexpr bool is_from_fragile = false;
template <class T> inline constexpr bool is_from_fragile<from_fragile<T>> = true;

/// Whether gcc may corrupt this argument inside a `co_await`. `X` is a forwarding reference's type.
template <class X>
concept fragile = is_old_gcc && !std::is_reference_v<X> &&
                  (is_from_fragile<X> || (!std::is_trivially_destructible_v<X> &&
                                          (std::is_aggregate_v<X> || capturing_lambda<X>)));

template <class... X> constexpr void refuse_fragile() noexcept {
    static_assert(!(... || fragile<X>),
                  "gcc before 13 corrupts a lambda or an aggregate that is written inside a "
                  "co_await and holds something with a destructor: name it first, and pass it "
                  "without std::move");
}

/// Gives what has been made from these arguments, marked if one of them is fragile.
template <class... X, class Thing> FW_GIVES_TASK_ auto made_from(Thing made) noexcept {
    if constexpr ((... || fragile<X>)) {
        return from_fragile<Thing>(std::move(made));
    } else {
        return made;
    }
}

} // namespace fw::detail

#endif
