/// Other libraries' awaitables. One may resume its coroutine on any thread, and cannot be stopped.
/// So it never gets one of ours. It gets a *bridge*: a small coroutine on the heap, which awaits
/// the awaitable, and completes a future with the outcome.
///
/// The wait and the bridge share the awaitable, and the bridge lets go before it completes. So
/// unless the wait is stopped, the awaitable is destroyed where C++ would destroy it: in our
/// coroutine, once its result has been used.
///
/// An awaitable that has a name, or cannot be moved, stays where it is. If that is inside our
/// coroutine, and the coroutine is stopped, its locals are destroyed only once the bridge is done.
/// If the runner is destroyed before that, they never are, since no thread could safely do so.
#ifndef FRAMEWISE_CPP_FOREIGN_HPP
#define FRAMEWISE_CPP_FOREIGN_HPP

#include <framewise/cpp/future.hpp>

namespace fw::detail {

template <class X> decltype(auto) awaiter_of(X &&thing) {
    if constexpr (requires { std::forward<X>(thing).operator co_await(); }) {
        return std::forward<X>(thing).operator co_await();
    } else if constexpr (requires { operator co_await(std::forward<X>(thing)); }) {
        return operator co_await(std::forward<X>(thing));
    } else {
        return (thing);
    }
}

template <class X>
using foreign_result = std::remove_cvref_t<
    decltype(std::declval<decltype(awaiter_of(std::declval<X>())) &>().await_resume())>;

/// Runs at once, and frees itself.
struct bridge {
    struct promise_type : coroutine_memory<false> {
        static bridge get_return_object() noexcept { return {true}; }
        static bridge get_return_object_on_allocation_failure() noexcept { return {false}; }
        static std::suspend_never initial_suspend() noexcept { return {}; }
        static std::suspend_never final_suspend() noexcept { return {}; }
        static void return_void() noexcept {}
        static void unhandled_exception() noexcept { std::terminate(); }
    };

    bool had_memory;
};

/// `X` is a forwarding reference's type. This is on the heap, since either thread may free it.
template <class X> struct shared_awaitable : allocated<false> {
    static constexpr bool is_kept = !std::is_reference_v<X> && std::is_move_constructible_v<X>;
    using kept = std::conditional_t<is_kept, X, X &>;

    explicit shared_awaitable(X &given) : awaitable(static_cast<kept &&>(given)) {}

    std::atomic<std::size_t> references = 0;
    kept awaitable;
};

FW_BEGIN_OWN_COROUTINE_
template <class X>
bridge cross(completer<foreign_result<X>> done, ref_ptr<shared_awaitable<X>> subject) {
    std::optional<value_of<foreign_result<X>>> value;
    std::exception_ptr thrown;
#ifdef __cpp_exceptions
    try
#endif
    {
        // gcc would copy an awaiter that is not a plain name.
        auto &&awaiter = awaiter_of(static_cast<X &&>(subject->awaitable));
        if constexpr (std::is_void_v<foreign_result<X>>) {
            co_await awaiter;
            value.emplace();
        } else {
            value.emplace(co_await awaiter);
        }
    }
#ifdef __cpp_exceptions
    catch (...) {
        thrown = std::current_exception();
    }
#endif
    subject = {};
    // From here on, the awaitable may be gone.
    if (!thrown) thrown = catching([&] { done.complete(std::move(*value)); });
    if (thrown) done.fail(thrown);
}
FW_END_OWN_COROUTINE_

/// `X` is a forwarding reference's type.
template <class X> class [[nodiscard]] foreign_wait : public wait {
    static constexpr bool is_kept = shared_awaitable<X>::is_kept;

public:
    using result = foreign_result<X>;
    static constexpr bool can_fail = true, calls_back = true, can_be_branch = is_kept;
    static constexpr const char *name = "awaitable";

    explicit foreign_wait(X &&given) {
        if (!fw_require_ordinary_runner("another library's awaitable", "co_await")) return;
        subject_ = make<shared_awaitable<X>>(given);
        inner_ = future_.emplace().wait_();
    }

    fw_step arm(fw_error *failure) noexcept {
        if (!future_ || !fw_may_step("co_await")) return FW_STEP_REFUSED;
        if (!subject_ || !*future_) return fail_for_memory("an awaitable");
        caller_ = static_cast<activation *>(fw_step_state(fw_self()))->coroutine.promise;
        if (caller_->owns(std::addressof(subject_->awaitable)))
            caller_->in_use_until = future_->get();
        bool had_memory = cross<X>(future_->completer(), subject_).had_memory;
        return had_memory ? inner_.arm(failure) : fail_for_memory("an awaitable");
    }

    fw_status settle(fw_status status, fw_error &failure) noexcept {
        return inner_.settle(status, failure);
    }
    std::exception_ptr thrown(fw_handle origin) const noexcept { return inner_.thrown(origin); }
    result take() { return inner_.take(); }

    foreign_wait(foreign_wait &&) = default; // NOLINT(performance-noexcept-move-constructor)
    ~foreign_wait() {
        if (caller_) caller_->in_use_until = nullptr;
    }

private:
    promise_base *caller_ = nullptr;
    ref_ptr<shared_awaitable<X>> subject_;
    std::optional<future<result>> future_; ///< Empty if it has been refused.
    future_wait<result> inner_{ref_ptr<future_state<result>>()};
};

} // namespace fw::detail

#endif
