/// Custom frames. In `fw::task<T, Frame>`, `Frame` is a class of the program's. One is made with
/// each call of the coroutine, and destroyed once nobody can want the outcome any more. Each of its
/// members is optional:
///
///     fw_start_policy initial_suspend();       When the coroutine first runs.
///     void return_value(Value value);          Stores what `co_return` gives.
///     T get();                                 Gives the result to one awaiter.
///     void unhandled_error(const fw::error &); Sees a failure, and its exception_ptr if it asks.
///     T recover(const fw::error &);            Gives an awaiter a result in place of a failure.
///     fw_final_policy final_suspend();         When the awaiters go on.
///
/// The rest of the layer reaches a frame through `custom_frame`, and so need not know its class.
#ifndef FRAMEWISE_CPP_FRAME_HPP
#define FRAMEWISE_CPP_FRAME_HPP

#include <framewise/cpp/wait.hpp>

namespace fw::detail {

// A member with the right name and the wrong parameters counts, so that it is a compile error.
// clang-format off
#define FW_HAS_MEMBER_(Frame, member, ...) \
    (requires { &Frame::member; } || requires(Frame &frame) { frame.member(__VA_ARGS__); })
// clang-format on

/// Only its address matters.
template <class Frame> inline char frame_tag;

struct custom_frame : shared {
    virtual ~custom_frame() = default;

    /// The program's object, if its class has this `frame_tag`.
    virtual void *find(const void *tag) noexcept = 0;
    virtual fw_start_policy begin() noexcept = 0;
    virtual void see(const fw_error &what) noexcept = 0;
    virtual fw_final_policy end() noexcept = 0;
    /// Has the frame put a result into a `std::optional`, unless it leaves that to the layer.
    virtual void fetch(void *value) = 0;

    bool gives_results = false, can_recover = false, can_withhold = false;
    std::optional<error> failure;
    kept_exception thrown; ///< What has left the coroutine, if anything has.
};

template <class T, class Frame> struct custom_frame_of final : custom_frame {
    static constexpr bool has_get = FW_HAS_MEMBER_(Frame, get, );
    static constexpr bool recovers = FW_HAS_MEMBER_(Frame, recover, std::declval<error &>());
    static constexpr bool withholds = FW_HAS_MEMBER_(Frame, final_suspend, );

    custom_frame_of() {
        gives_results = has_get;
        can_recover = recovers;
        can_withhold = withholds;
    }

    void *find(const void *tag) noexcept override {
        return tag == &frame_tag<Frame> ? std::addressof(object) : nullptr;
    }

    fw_start_policy begin() noexcept override {
        if constexpr (FW_HAS_MEMBER_(Frame, initial_suspend, )) return object.initial_suspend();
        return FW_START_SCHEDULED;
    }

    void see(const fw_error &what) noexcept override {
        const error &kept = failure.emplace(what);
        [[maybe_unused]] std::exception_ptr exception = thrown.get();
        if constexpr (requires { object.unhandled_error(kept, exception); }) {
            object.unhandled_error(kept, exception);
        } else if constexpr (FW_HAS_MEMBER_(Frame, unhandled_error, kept)) {
            object.unhandled_error(kept);
        }
    }

    fw_final_policy end() noexcept override {
        if constexpr (withholds) return object.final_suspend();
        return FW_RELEASE_NOW;
    }

    void fetch(void *value) override {
        if constexpr (recovers) {
            if (failure) return store(value, [this] { return object.recover(*failure); });
        }
        if constexpr (has_get) store(value, [this] { return object.get(); });
    }

    template <class Give> static void store(void *value, Give give) {
        if constexpr (std::is_void_v<T>) {
            give();
        } else {
            static_cast<std::optional<T> *>(value)->emplace(give());
        }
    }

    Frame object{};
};

/// Where a coroutine's result waits for its awaiter: here, or in its custom frame.
template <class T> struct result_place {
    bool recovers() const noexcept { return frame && frame->can_recover; }

    fw_status settle(fw_status status) const noexcept {
        return status == FW_FAILED && recovers() && frame->failure ? FW_OK : status;
    }

    value_of<T> *fetch() {
        if (frame) frame->fetch(&value);
        return value ? std::addressof(*value) : nullptr;
    }

    ref_ptr<custom_frame> frame;
    std::optional<value_of<T>> value;
};

} // namespace fw::detail

#endif
