/// Tweens. The C library times one from 0 to 1 and calls a writer in each update, so the coroutine
/// is resumed only at the end. The writers here move a number along a curve of the program's, move
/// a vector, or call the program.
#ifndef FRAMEWISE_CPP_TWEEN_HPP
#define FRAMEWISE_CPP_TWEEN_HPP

#include <framewise/cpp/time.hpp>

#include <cmath>
#include <cstring>

namespace fw {
namespace detail {

/// `Curve` is an `fw_easing`, or a function from the progress to how far the value is on its way.
template <class Curve> struct timing {
    double seconds;
    Curve curve;
    bool unscaled;
};

template <class Curve> auto timing_of(double seconds, Curve &&curve, bool unscaled) {
    using kept = std::decay_t<Curve>;
    constexpr bool is_function = std::is_invocable_r_v<double, kept &, double>;
    static_assert(is_function || std::is_same_v<kept, fw_easing>,
                  "a tween's curve is an FW_EASE_ constant, or a function from double to double");
    if constexpr (is_function) {
        refuse_fragile<Curve>();
        return timing<kept>{seconds, std::forward<Curve>(curve), unscaled};
    } else if constexpr (std::is_same_v<kept, fw_easing>) {
        return timing<fw_easing>{seconds, curve, unscaled};
    } else {
        return timing<fw_easing>{};
    }
}

/// A `Writer` reads its start in `begin`, and is then called with how far it is to be on its way.
template <class Writer, class Curve> class [[nodiscard]] tween_wait : public calling_wait {
    static constexpr bool has_own_curve = !std::is_same_v<Curve, fw_easing>;

public:
    static constexpr bool calls_back = Writer::calls_back || has_own_curve;
    static constexpr const char *name = "tween";

    tween_wait(Writer writer, timing<Curve> how)
        : writer_(std::move(writer)), timing_(std::move(how)) {}

    fw_step arm(fw_error *) {
        fw_tween_options options = {nullptr, FW_EASE_LINEAR, timing_.unscaled};
        if constexpr (!has_own_curve) options.easing = timing_.curve;
        fw_tween motion = fw_tween_make_with(0, 1, timing_.seconds, options);
        writer_.begin(motion);
        return (fw_step_tween_each)(&motion, write, this);
    }
    Writer &writer() noexcept { return writer_; }

private:
    double amount_at(double progress) {
        if constexpr (has_own_curve) {
            double amount = timing_.curve(progress), whole = std::rint(amount);
            // A curve made of sines misses its end by a rounding error.
            return progress == 1 && std::fabs(amount - whole) < 1e-9 ? whole : amount;
        } else {
            return progress;
        }
    }

    static bool write(void *user, double progress, bool) noexcept {
        tween_wait &self = *static_cast<tween_wait *>(user);
        return self.attempt([&] { self.writer_(self.amount_at(progress)); });
    }

    Writer writer_;
    timing<Curve> timing_;
};

/// Mixing by 1 could miss the end by a rounding error.
template <class T> T mix(T from, T to, double amount) noexcept {
    using wide = std::common_type_t<T, double>;
    wide start = from, end = to;
    return amount == 1 ? to : static_cast<T>(start + (end - start) * amount);
}

template <class T> struct number_writer {
    static constexpr bool calls_back = false;
    void begin(fw_tween &motion) noexcept {
        fw_tween_take_over(&motion, target, sizeof(T));
        from = *target;
    }
    void operator()(double amount) const noexcept { *target = mix(from, to, amount); }

    T *target;
    T to;
    T from = 0;
};

/// Whether the class's differences wrap or saturate, as those of unsigned members do. With a sign,
/// half the way there and half the way back cancel out exactly.
template <class T> bool loses_sign(const T &from, const T &to) {
    T moved = T(from + ((to - from) * 0.5F + (from - to) * 0.5F));
    // NOLINTNEXTLINE(misc-redundant-expression): the class may have no other way to make a zero.
    T unmoved = T(from + (from - from) * 0.5F);
    if constexpr (requires { static_cast<bool>(moved == unmoved); }) {
        return !static_cast<bool>(moved == unmoved);
    } else if constexpr (std::is_trivially_copyable_v<T>) {
        // A false alarm costs only a rounding.
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c)
        return std::memcmp(&moved, &unmoved, sizeof(T)) != 0;
    } else {
        return true;
    }
}

template <class T> struct vector_writer {
    static constexpr bool calls_back = true;
    /// A point in time or in space cannot be scaled, but its differences have a sign.
    static constexpr bool can_be_scaled = requires(const T &from, const T &to) {
        T(T(from - from * 0.5F) + to * 0.5F);
        T(from + ((to - from) * 0.5F + (from - to) * 0.5F));
    };

    void begin(fw_tween &motion) {
        fw_tween_take_over(&motion, target, sizeof(T));
        start_at(*target);
    }

    void start_at(const T &value) {
        from.emplace(value);
        if constexpr (can_be_scaled) {
            // A member that is at its highest cannot grow, which hides the loss at that end.
            avoids_differences = loses_sign(*from, to) || loses_sign(to, *from);
        }
    }

    void operator()(double amount) {
        *target = amount == 1 ? to : between(static_cast<float>(amount));
    }

    T between(float share) {
        if constexpr (can_be_scaled) {
            if (avoids_differences) {
                // A class of nothing but integers could not follow a curve that overshoots.
                if constexpr (std::has_unique_object_representations_v<T>) {
                    share = std::fmin(std::fmax(share, 0.0F), 1.0F);
                }
                return T(T(*from - *from * share) + to * share);
            }
        }
        return T(*from + (to - *from) * share);
    }

    T *target;
    T to;
    std::optional<T> from = std::nullopt;
    bool avoids_differences = false;
};

template <class Function> struct calling_writer {
    static constexpr bool calls_back = true;
    void begin(fw_tween &) const noexcept {}
    void operator()(double amount) { function(mix(from, to, amount)); }

    Function function;
    double from, to;
};

/// A float or a double with a built-in curve needs no writer: the C library moves it by itself.
template <class T> struct [[nodiscard]] number_tween : wait {
    static constexpr const char *name = "tween";
    fw_step arm(fw_error *) const noexcept {
        return fw_step_tween_number(target, sizeof(T), to, how.seconds,
                                    {nullptr, how.curve, how.unscaled});
    }

    T *target;
    T to;
    timing<fw_easing> how;
};

template <class T, class Curve> auto tween_of(T &target, T to, timing<Curve> how) {
    constexpr bool can_move = !std::is_integral_v<T> && requires {
        target = T(target + (to - target) * 0.5F);
    };
    static_assert(can_move, "fw::tween moves a float, a double, or a class for which "
                            "a + (b - a) * 0.5f works: use fw::tween_each for an integer");
    if constexpr (!can_move) {
        return refused();
    } else if constexpr (std::is_same_v<Curve, fw_easing> &&
                         (std::is_same_v<T, float> || std::is_same_v<T, double>)) {
        return number_tween<T>{{}, &target, to, how};
    } else if constexpr (std::is_floating_point_v<T>) {
        return tween_wait(number_writer<T>{&target, to}, std::move(how));
    } else {
        return tween_wait(vector_writer<T>{std::addressof(target), std::move(to)}, std::move(how));
    }
}

template <class Function, class Curve>
auto tween_calling(double from, double to, Function &&write, timing<Curve> how) {
    constexpr bool takes_number = std::is_invocable_v<std::decay_t<Function> &, double>;
    static_assert(takes_number, "fw::tween_each needs a function that takes a double");
    if constexpr (takes_number) {
        refuse_fragile<Function>();
        using writer = calling_writer<std::decay_t<Function>>;
        return tween_wait(writer{std::forward<Function>(write), from, to}, std::move(how));
    } else {
        return refused();
    }
}

} // namespace detail

/// Moves `target` from what it is when the wait begins to `to`. It is a `float`, a `double`, or a
/// class for which `a + (b - a) * 0.5f` works. A class of unsigned members, such as a colour of
/// four bytes, moves downwards without wrapping. The newest tween of a target wins.
///
/// `curve` is an `fw_easing`, or any callable from the progress to how far the value is on its way.
/// The tween ends on the curve's value at 1.
template <class T, class Curve = fw_easing>
auto tween(T &target, std::type_identity_t<T> to, double duration, Curve &&curve = FW_EASE_LINEAR) {
    return detail::tween_of(target, std::move(to),
                            detail::timing_of(duration, std::forward<Curve>(curve), false));
}

/// As `fw::tween`, on unscaled time.
template <class T, class Curve = fw_easing>
auto tween_unscaled(T &target, std::type_identity_t<T> to, double duration,
                    Curve &&curve = FW_EASE_LINEAR) {
    return detail::tween_of(target, std::move(to),
                            detail::timing_of(duration, std::forward<Curve>(curve), true));
}

/// Tweens a `double`, and calls `write(value)` wherever a tween would write its value.
template <class Curve, class Function>
auto tween_each(double from, double to, double duration, Curve &&curve, Function &&write) {
    return detail::tween_calling(from, to, std::forward<Function>(write),
                                 detail::timing_of(duration, std::forward<Curve>(curve), false));
}

/// As `fw::tween_each`, on unscaled time.
template <class Curve, class Function>
auto tween_each_unscaled(double from, double to, double duration, Curve &&curve, Function &&write) {
    return detail::tween_calling(from, to, std::forward<Function>(write),
                                 detail::timing_of(duration, std::forward<Curve>(curve), true));
}

} // namespace fw

#endif
