/// Futures: one value of any movable type, handed from any thread to a coroutine. The C future
/// carries only the news. The value lies in a state that both ends share, which comes from the heap
/// since either thread may be the last to let go of it.
#ifndef FRAMEWISE_CPP_FUTURE_HPP
#define FRAMEWISE_CPP_FUTURE_HPP

#include <framewise/cpp/signals.hpp>

namespace fw {
namespace detail {

template <class T> struct future_state : allocated<false> {
    void close() noexcept { fw_future_destroy(std::exchange(object, nullptr)); }

    std::atomic<std::size_t> references = 0;
    fw_future *object = nullptr; ///< For the runner's thread.
    // Written before the C future is completed, and read after.
    std::optional<value_of<T>> value;
    std::exception_ptr exception;
};

template <class T> struct [[nodiscard]] future_wait : signal_wait<future_state<T>> {
    using result = T;
    static constexpr bool can_fail = true, can_close = false;
    static constexpr const char *name = "future";
    using signal_wait<future_state<T>>::signal_wait;

    fw_step arm(fw_error *failure) const noexcept {
        return this->arm_if_open([failure](fw_future *from) {
            return (fw_step_future_wait)(from, nullptr, 0, failure);
        });
    }
    fw_status settle(fw_status status, fw_error &failure) noexcept {
        if (status == FW_CLOSED) {
            failure =
                error(FW_ERROR_CLOSED, "the future is gone, or its value has been taken").get();
        }
        if (status == FW_FAILED) origin_ = failure.origin = fw_self();
        // Only a want of memory fails the wait while the other thread may still be writing.
        if (status == FW_FAILED && failure.code == FW_ERROR_NO_MEMORY) origin_ = {0};
        return status;
    }
    std::exception_ptr thrown(fw_handle origin) const noexcept {
        return origin_.id && origin_.id == origin.id ? this->state_->exception : nullptr;
    }
    T take() {
        if constexpr (!std::is_void_v<T>) return std::move(*this->state_->value);
    }

    fw_handle origin_ = {0};
};

} // namespace detail

/// The sending end, for any thread. It is used once, and destroying it unused fails the future.
template <class T = void> class completer {
public:
    /// One that is empty. Get a real one from `future.completer()`. It can be moved, but not
    /// copied.
    completer() = default;
    completer(completer &&other) noexcept
        : state_(std::move(other.state_)), end_(std::exchange(other.end_, nullptr)) {}
    completer &operator=(completer other) noexcept {
        std::swap(state_, other.state_);
        std::swap(end_, other.end_);
        return *this;
    }
    ~completer() {
        if (end_) fail(abandoned_code, "the completer was destroyed without being used");
    }

    /// Whether it has yet to be used.
    explicit operator bool() const noexcept { return end_ != nullptr; }
    /// Whether the future has been destroyed, so that the work may be given up.
    bool is_abandoned() const noexcept { return !end_ || fw_completer_is_abandoned(end_); }

    /// Makes the value from the arguments. A waiter is woken as the next update begins.
    template <class... Arguments> void complete(Arguments &&...arguments) {
        if (!is_usable()) return;
        state_->value.emplace(std::forward<Arguments>(arguments)...);
        fw_complete(std::exchange(end_, nullptr), nullptr);
        state_ = {};
    }

    /// Fails the future. The waiter gets an `fw::error`.
    void fail(int code, std::string_view text) noexcept {
        if (!is_usable()) return;
        fw_complete_with_error(std::exchange(end_, nullptr), code, "%s", error(code, text).what());
        state_ = {};
    }

    /// The waiter gets this very exception.
    void fail(const std::exception_ptr &exception) noexcept {
        if (!is_usable()) return;
        state_->exception = exception;
        fw_error failure = detail::to_error(exception);
        fail(failure.code == FW_ERROR_NO_MEMORY ? exception_code : failure.code, failure.message);
    }

    completer(detail::ref_ptr<detail::future_state<T>> state, fw_completer *end) noexcept
        : state_(std::move(state)), end_(end) {}

private:
    bool is_usable() const noexcept {
        if (!end_) fw_misuse("fw::completer", "it is empty: each can be used only once");
        return end_ != nullptr;
    }

    detail::ref_ptr<detail::future_state<T>> state_;
    fw_completer *end_ = nullptr;
};

/// The receiving end, for the runner's thread. Await it for the value, which moves to the first
/// awaiter. Any other gets an `fw::error`.
template <class T = void> class future : public detail::signal_owner<detail::future_state<T>> {
    static_assert(std::is_void_v<T> || (std::is_object_v<T> && std::is_move_constructible_v<T>),
                  "the value of an fw::future must be movable");

public:
    /// Makes one that has no value yet.
    future() : future(static_cast<fw_completer *>(nullptr)) {}

    /// Hands out the sending end, once.
    fw::completer<T> completer() noexcept { return std::move(completer_); }

    detail::future_wait<T> wait_() const noexcept { return detail::future_wait<T>(this->state_); }

private:
    explicit future(fw_completer *end)
        : detail::signal_owner<detail::future_state<T>>(
              [&end] { return fw_future_create(0, nullptr, &end); }),
          completer_(this->state_, end) {}

    fw::completer<T> completer_;
};

} // namespace fw

#endif
