/// Waiting for frames, time, conditions and phases. Each wait is the C wait of the like name, on
/// the clock of the caller's scope, and so follows its scale, its pauses and its skips.
#ifndef FRAMEWISE_CPP_TIME_HPP
#define FRAMEWISE_CPP_TIME_HPP

#include <framewise/cpp/task.hpp>

namespace fw {
namespace detail {

struct [[nodiscard]] seconds_wait : wait {
    static constexpr const char *name = "delay";
    explicit seconds_wait(double seconds) noexcept : seconds_(seconds) {}
    fw_step arm(fw_error *) const noexcept { return (fw_step_seconds)(seconds_); }
    fw_branch branch() const noexcept { return {fw_delay(seconds_), nullptr, 0}; }

    double seconds_;
};

struct [[nodiscard]] unscaled_wait : seconds_wait {
    using seconds_wait::seconds_wait;
    fw_step arm(fw_error *) const noexcept { return (fw_step_seconds_unscaled)(seconds_); }
    fw_branch branch() const noexcept { return {fw_delay_unscaled(seconds_), nullptr, 0}; }
};

template <bool awaited, class Test> auto condition(Test &&test) {
    constexpr bool is_test = requires(std::decay_t<Test> & kept) {
        static_cast<bool>(kept());
    };
    static_assert(is_test, "a condition is a function that takes nothing and returns a bool, such "
                           "as [&] { return door.open; }");
    if constexpr (is_test) {
        refuse_fragile<Test>();
        return condition_wait<std::decay_t<Test>, awaited>(std::forward<Test>(test));
    } else {
        return refused();
    }
}

struct [[nodiscard]] tick_wait : wait {
    using result = int;
    static constexpr const char *name = "tick";
    explicit tick_wait(fw_ticker *beat) noexcept : beat_(beat) {}
    fw_step arm(fw_error *) noexcept { return (fw_step_ticker)(beat_, &periods_); }
    int take() const noexcept { return periods_; }

    fw_ticker *beat_;
    int periods_ = 0;
};

template <class Arm> struct [[nodiscard]] step_wait : wait {
    using result = fw_status;
    static constexpr bool calls_back = true;
    static constexpr const char *name = "step";
    explicit step_wait(Arm call) : call_(std::move(call)) {}
    fw_step arm(fw_error *) { return call_(); }
    static fw_status take() noexcept { return fw_step_status(); }

    Arm call_;
};

} // namespace detail

/// Waits for the next update.
inline detail::frame_wait next_frame() noexcept {
    return {};
}

/// Waits exactly `count` updates, and not at all for 0.
inline auto frames(std::int64_t count) noexcept {
    return detail::plain_wait("frames", [count] { return (fw_step_frames)(count); });
}

/// Waits exactly that long on the clock of the caller's scope. Zero or less waits for the next
/// update.
inline detail::seconds_wait seconds(double duration) noexcept {
    return detail::seconds_wait(duration);
}

/// As `fw::seconds`, ignoring every time scale. A paused scope still freezes it.
inline detail::unscaled_wait seconds_unscaled(double duration) noexcept {
    return detail::unscaled_wait(duration);
}

/// Waits until `test()` holds. It keeps a copy of the test, and calls it once in each update, from
/// the next one. Awaiting a callable that gives a `bool` does the same, but one that has a name is
/// not copied, unless it is a lambda in a combinator.
template <class Test> auto until(Test &&test) {
    return detail::condition<true>(std::forward<Test>(test));
}

/// As `fw::until`, for as long as the test holds.
template <class Test> auto wait_while(Test &&test) {
    return detail::condition<false>(std::forward<Test>(test));
}

/// Waits for the next fixed step with FW_PHASE_FIXED, and otherwise until the host next runs the
/// phase: FW_PHASE_LATE or one of your own.
inline auto phase(int number) noexcept {
    return detail::plain_wait("phase", [number] { return (fw_step_phase)(number); });
}

/// Sleeps until `fw_wake(waker)`. The waker is from `fw_waker_make`, called in this coroutine.
inline auto park(fw_waker waker, const char *label = nullptr) noexcept {
    return detail::own_wait([waker, label] { return (fw_step_park)(waker, label); });
}

/// Any other wait of C's: `arm` makes one `fw_step_` call, and the await gives the wait's status.
template <class Arm> auto step(Arm &&arm) {
    constexpr bool gives_step = std::is_invocable_r_v<fw_step, std::decay_t<Arm> &>;
    static_assert(gives_step, "fw::step takes a function that returns an fw_step");
    if constexpr (gives_step) {
        detail::refuse_fragile<Arm>();
        return detail::step_wait<std::decay_t<Arm>>(std::forward<Arm>(arm));
    } else {
        return detail::refused();
    }
}

/// A steady beat. It must outlast its waits.
class ticker {
public:
    /// Its first tick is one `period` from now.
    explicit ticker(double period) noexcept : beat_(fw_ticker_make(period)) {}
    /// Waits for the next tick, and gives 1. If ticks have passed while nobody waited, it gives
    /// their number at once.
    detail::tick_wait tick() &noexcept { return detail::tick_wait(&beat_); }

private:
    fw_ticker beat_;
};

/// Real time that long work may take in each frame. It must outlast its waits.
class budget {
public:
    /// Makes one of that many seconds in each frame.
    explicit budget(double seconds_per_frame) noexcept
        : share_(fw_budget_make(seconds_per_frame)) {}
    /// Whether this frame's time is used up.
    bool is_spent() noexcept { return fw_budget_spent(&share_); }
    /// Waits for the next update if the budget is spent.
    auto wait() &noexcept {
        return detail::plain_wait("budget", [this] { return (fw_step_budget)(&share_); });
    }

private:
    fw_budget share_;
};

/// What the caller's clock shows.
inline double time() noexcept {
    return fw_time();
}

/// `fw::time` without the time scales.
inline double time_unscaled() noexcept {
    return fw_time_unscaled();
}

/// The time to move things by, as `fw_delta_time` gives it.
inline double delta_time() noexcept {
    return fw_delta_time();
}

/// `fw::delta_time` without the time scales.
inline double delta_time_unscaled() noexcept {
    return fw_delta_time_unscaled();
}

/// The length of a fixed step.
inline double fixed_seconds() noexcept {
    return fw_fixed_seconds();
}

/// Whether a scope is being skipped.
inline bool is_fast_forwarding() noexcept {
    return fw_is_fast_forwarding();
}

/// Ends the skip at this moment, so that the player sees what comes next.
inline void stop_fast_forward() noexcept {
    fw_stop_fast_forward();
}

} // namespace fw

#endif
