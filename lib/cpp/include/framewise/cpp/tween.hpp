/// Tweens. The C library times them and calls a writer in each update, so the coroutine is resumed
/// only at the end. The writers here move a number, move a vector, or call the program.
#ifndef FRAMEWISE_CPP_TWEEN_HPP
#define FRAMEWISE_CPP_TWEEN_HPP

#include <framewise/cpp/time.hpp>

namespace fw {
namespace detail {

struct timing {
    double seconds;
    fw_easing easing;
    bool unscaled;
};

/// A `Writer` gives the two ends from `begin`, and is then called with each value between them.
template <class Writer> class [[nodiscard]] tween_wait : public calling_wait {
public:
    static constexpr bool calls_back = Writer::calls_back;
    static constexpr const char *name = "tween";

    tween_wait(Writer writer, timing how) : writer_(std::move(writer)), timing_(how) {}

    fw_step arm(fw_error *) {
        auto [from, to] = writer_.begin();
        auto make_tween = timing_.unscaled ? fw_tween_make_unscaled : fw_tween_make;
        fw_tween motion = make_tween(from, to, timing_.seconds, timing_.easing);
        return (fw_step_tween_each)(&motion, write, this);
    }

private:
    static bool write(void *user, double value, bool has_ended) noexcept {
        tween_wait &self = *static_cast<tween_wait *>(user);
        return self.attempt([&] { self.writer_(value, has_ended); });
    }

    Writer writer_;
    timing timing_;
};

template <class T> struct number_writer {
    static constexpr bool calls_back = false;
    std::pair<double, double> begin() const noexcept {
        return {static_cast<double>(*target), static_cast<double>(to)};
    }
    void operator()(double value, bool has_ended) const noexcept {
        *target = has_ended ? to : static_cast<T>(value);
    }

    T *target;
    T to;
};

template <class T> struct vector_writer {
    static constexpr bool calls_back = true;
    std::pair<double, double> begin() {
        from.emplace(*target);
        return {0, 1};
    }
    void operator()(double share, bool has_ended) {
        *target = has_ended ? to : T(*from + (to - *from) * static_cast<float>(share));
    }

    T *target;
    T to;
    std::optional<T> from = std::nullopt;
};

template <class Function> struct calling_writer {
    static constexpr bool calls_back = true;
    std::pair<double, double> begin() const noexcept { return {from, to}; }
    void operator()(double value, bool) { function(value); }

    Function function;
    double from, to;
};

template <class T> auto tween_of(T &target, T to, timing how) {
    constexpr bool can_move = !std::is_integral_v<T> && requires {
        target = T(target + (to - target) * 0.5F);
    };
    static_assert(can_move, "fw::tween moves a float, a double, or a class for which "
                            "a + (b - a) * 0.5f works: use fw::tween_each for an integer");
    if constexpr (!can_move) {
        return refused();
    } else if constexpr (std::is_floating_point_v<T>) {
        return tween_wait(number_writer<T>{&target, to}, how);
    } else {
        return tween_wait(vector_writer<T>{std::addressof(target), std::move(to)}, how);
    }
}

template <class Function> auto tween_calling(double from, double to, Function &&write, timing how) {
    constexpr bool takes_number = std::is_invocable_v<std::decay_t<Function> &, double>;
    static_assert(takes_number, "fw::tween_each needs a function that takes a double");
    if constexpr (takes_number) {
        refuse_unsafe_lambda<Function>();
        using writer = calling_writer<std::decay_t<Function>>;
        return tween_wait(writer{std::forward<Function>(write), from, to}, how);
    } else {
        return refused();
    }
}

} // namespace detail

/// Moves `target` from what it is when the wait begins, and lands exactly on `to`.
template <class T>
auto tween(T &target, std::type_identity_t<T> to, double duration,
           fw_easing easing = FW_EASE_LINEAR) {
    return detail::tween_of(target, std::move(to), {duration, easing, false});
}

template <class T>
auto tween_unscaled(T &target, std::type_identity_t<T> to, double duration,
                    fw_easing easing = FW_EASE_LINEAR) {
    return detail::tween_of(target, std::move(to), {duration, easing, true});
}

/// Calls `write(value)` wherever a tween would write its value.
template <class Function>
auto tween_each(double from, double to, double duration, fw_easing easing, Function &&write) {
    return detail::tween_calling(from, to, std::forward<Function>(write),
                                 {duration, easing, false});
}

template <class Function>
auto tween_each_unscaled(double from, double to, double duration, fw_easing easing,
                         Function &&write) {
    return detail::tween_calling(from, to, std::forward<Function>(write), {duration, easing, true});
}

} // namespace fw

#endif
