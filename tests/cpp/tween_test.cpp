// Tweens: of numbers and classes, with curves of the program's, and of targets that are shared or
// gone.
#include "support.hpp"

#include <algorithm>
#include <cmath>

/// Arithmetic as a game's vector has it, which wraps if the members are unsigned.
template <class T> struct vector2 {
    T x, y;
    vector2 operator+(vector2 other) const { return {T(x + other.x), T(y + other.y)}; }
    vector2 operator-(vector2 other) const { return {T(x - other.x), T(y - other.y)}; }
    vector2 operator*(float factor) const { return {T(float(x) * factor), T(float(y) * factor)}; }
};

using point = vector2<float>;

TEST(tweens_move_numbers_and_vectors_and_call_functions) {
    fw_set_time_scale(0.5);
    point place{0, 8};
    const point goal{4, 0};
    double fade = 0, seen = 0;
    fw::start(fw::tween(place, goal, 2));
    fw::start(fw::tween_unscaled(fade, 1, 2, FW_EASE_IN_QUAD));
    fw::start(fw::tween_each_unscaled(10, 20, 2, FW_EASE_LINEAR, [&](double now) { seen = now; }));
    update_by(1, 1);
    note("%g %g %g %g", place.x, place.y, fade, seen);
    update_by(3, 1);
    note("%g %g %g %g", place.x, place.y, fade, seen);
    CHECK_LOG("1 6 0.25 15 4 0 1 20");
    CHECK_INT(fw_runner_count(runner), 0);
}

// Curves

static double squared(double progress) {
    return progress * progress;
}

TEST(any_callable_is_a_curve) {
    float by_function = 0, by_lambda = 0;
    double seen = 0;
    auto cubed = [power = std::make_shared<int>(3)](double at) { return std::pow(at, *power); };
    fw::start(fw::tween(by_function, 8, 2, squared));
    fw::start(fw::tween_unscaled(by_lambda, 8, 2, cubed));
    fw::start(fw::tween_each(8, 16, 2, &squared, [&](double now) { seen = now; }));
    for (int i = 0; i < 2; i++) {
        update_by(1, 1);
        note("%g %g %g", by_function, by_lambda, seen);
    }
    CHECK_LOG("2 1 10 8 8 16");
}

TEST(a_curve_that_returns_to_zero_ends_exactly_on_the_start) {
    auto hop = [](double progress) { return std::sin(progress * std::acos(-1.0)); };
    double height = 0;
    point place{0, 3};
    fw::start(fw::tween(height, 100, 2, hop));
    fw::start(fw::tween(place, point{100, 5}, 2, hop));
    for (int i = 0; i < 2; i++) {
        update_by(1, 1);
        note("%g %g %g", height, place.x, place.y);
    }
    CHECK_LOG("100 100 5 0 0 3");
    CHECK_INT(fw_runner_count(runner), 0);
}

#ifdef __cpp_exceptions
TEST(what_a_curve_throws_ends_the_tween_and_comes_out_of_the_await) {
    for (double limit : {0.6, 1.0}) {
        for (bool is_branch : {false, true}) {
            float value = 0;
            auto brittle = [limit](double progress) {
                return progress < limit ? progress : throw 7;
            };
            fw::start([&]() -> fw::task<> {
                try {
                    if (is_branch) co_await fw::timeout(9, fw::tween(value, 4, 4, brittle));
                    if (!is_branch) co_await fw::tween(value, 4, 4, brittle);
                } catch (int thrown) {
                    note("caught %d", thrown);
                }
            });
            update_by(5, 1);
            CHECK_LOG("caught 7");
            CHECK_NEAR(value, limit < 1 ? 2 : 3, 0);
        }
    }
}
#endif

// The newest tween of a value wins

/// Runs `older` from 0 s and `newer` from 1 s, and gives `look` the moments 1.5 s and 6 s.
template <class Older, class Newer, class Look>
static void take_over(Older older, Newer newer, Look look) {
    for (int updates : {1, 3, 90}) {
        fw::runner own;
        fw::start([&]() -> fw::task<> {
            co_await older();
            note("older ends at %g,", fw::time());
        });
        fw::start([&]() -> fw::task<> {
            co_await fw::seconds(1);
            co_await newer();
        });
        for (double span : {1.5, 4.5}) {
            for (int i = 0; i < updates; i++) own.update(span / updates);
            look();
        }
    }
}

static std::string thrice(const std::string &text) {
    return text + " " + text + " " + text;
}

TEST(a_newer_tween_of_a_float_starts_from_that_moments_value_between_c_and_cpp_too) {
    float x = 0;
    auto older_cpp = [&] { return fw::tween(x = 0, 40, 4); };
    auto newer_cpp = [&] { return fw::tween(x, 2, 1); };
    auto older_c = [&] { return fw_tween_task(&(x = 0), 40, 4, FW_EASE_LINEAR); };
    auto newer_c = [&] { return fw_tween_task(&x, 2, 1, FW_EASE_LINEAR); };
    auto look = [&] { note("%.3f", x); };
    const std::string expected = thrice("6.000 older ends at 4, 2.000");
    take_over(older_cpp, newer_cpp, look);
    CHECK_LOG(expected.c_str());
    take_over(older_c, newer_cpp, look);
    CHECK_LOG(expected.c_str());
    take_over(older_cpp, newer_c, look);
    CHECK_LOG(expected.c_str());
}

TEST(a_newer_tween_of_a_class_starts_from_that_moments_value) {
    point at{};
    take_over(
        [&] {
            return fw::tween(at = {0, 0}, {40, 80}, 4);
        },
        [&] {
            return fw::tween(at, {2, 4}, 1);
        },
        [&] { note("%.3f %.3f", at.x, at.y); });
    const std::string expected = thrice("6.000 12.000 older ends at 4, 2.000 4.000");
    CHECK_LOG(expected.c_str());
}

TEST(a_newer_tween_starts_from_what_the_program_has_put_in_the_target) {
    float x = 0;
    take_over([&] { return fw::tween(x = 0, 40, 4); }, [&] { return fw::tween(x = 100, 2, 1); },
              [&] { note("%.3f", x); });
    const std::string expected = thrice("51.000 older ends at 4, 2.000");
    CHECK_LOG(expected.c_str());
}

// Targets that go away

/// A number that logs a write to any of its kind once one has been destroyed, so that a late write
/// shows without a sanitizer too.
struct mortal {
    static inline bool is_gone;
    float value;
    mortal operator+(mortal other) const { return {value + other.value}; }
    mortal operator-(mortal other) const { return {value - other.value}; }
    mortal operator*(float factor) const { return {value * factor}; }
    mortal(float given) : value(given) {}
    mortal(const mortal &) = default;
    mortal &operator=(mortal other) {
        if (is_gone) note("a late write");
        value = other.value;
        return *this;
    }
};

struct sprite {
    ~sprite() { mortal::is_gone = true; }
    float alpha = 0;
    mortal size = 0;
};

static void fade_in(sprite &target) {
    mortal::is_gone = false;
    fw::spawn(fw::tween(target.alpha, 1, 1));
    fw::spawn(fw::tween(target.size, 1, 1));
    fw::spawn(fw::tween_each(0, 1, 1, FW_EASE_LINEAR, [&](double) { target.size = 0; }));
}

static fw::task<> fades_a_local(double seconds) {
    sprite local;
    fade_in(local);
    co_await fw::seconds(seconds);
    CHECK(local.alpha > 0);
}

static fw::task<> fades_a_field(double seconds) {
    auto owned = std::make_unique<sprite>();
    fade_in(*owned);
    fw::spawn(fw_tween_task(&owned->alpha, 1, 1, FW_EASE_LINEAR));
    co_await fw::seconds(seconds);
    CHECK(owned->alpha > 0);
}

TEST(a_spawned_tween_does_not_write_once_its_owner_has_returned) {
    for (auto *owner : {fades_a_local, fades_a_field}) {
        // The owner returns in mid-update, and then at the very moment that the tweens end.
        for (double seconds : {0.5, 1.0}) {
            for (double dt : {0.3, 2.0}) {
                fw::start(owner(seconds));
                update_by(5, dt);
                fw::start(fw::timeout(seconds, owner(seconds)));
                update_by(5, dt);
                fw::start(fw::race(owner(9), fw::seconds(seconds)));
                update_by(5, dt);
                CHECK(mortal::is_gone);
                CHECK_LOG("");
                CHECK_INT(fw_runner_count(runner), 0);
            }
        }
    }
}

TEST(a_stop_leaves_a_freed_target_alone) {
    auto owned = std::make_unique<sprite>();
    auto fader = fw::start([&]() -> fw::task<> {
        fade_in(*owned);
        co_await fw::seconds(9);
    });
    fw::start([&]() -> fw::task<> {
        co_await fw::seconds(0.5);
        owned.reset();
        fader.stop();
    });
    update_by(5, 0.3);
    CHECK_LOG("");
}

// Classes of integers

template <class T> struct comparable : vector2<T> {
    comparable(vector2<T> given) : vector2<T>(given) {}
    bool operator==(const comparable &other) const {
        return this->x == other.x && this->y == other.y;
    }
};

/// Arithmetic as a colour has it, which stops at 0 and at 255.
struct saturating {
    static unsigned char clamped(float value) {
        return static_cast<unsigned char>(std::clamp(value, 0.0F, 255.0F));
    }
    static saturating of(float a, float b) { return {clamped(a), clamped(b)}; }
    saturating operator+(saturating other) const {
        return of(float(x + other.x), float(y + other.y));
    }
    saturating operator-(saturating other) const {
        return of(float(x - other.x), float(y - other.y));
    }
    saturating operator*(float factor) const { return of(float(x) * factor, float(y) * factor); }

    unsigned char x, y;
};

/// Logs the value after each quarter of a tween.
template <class T> static void note_quarters(T value, T to) {
    fw::start(fw::tween(value, to, 4));
    for (int i = 0; i < 4; i++) {
        update_by(1, 1);
        note("%g,%g", double(value.x), double(value.y));
    }
}

template <class T, class Members = T> static void check_each_direction() {
    note_quarters<T>(Members{200, 100}, Members{40, 20});
    CHECK_LOG("160,80 120,60 80,40 40,20");
    note_quarters<T>(Members{200, 20}, Members{40, 100});
    CHECK_LOG("160,40 120,60 80,80 40,100");
    note_quarters<T>(Members{40, 20}, Members{200, 100});
    CHECK_LOG("80,40 120,60 160,80 200,100");
    note_quarters<T>(Members{252, 255}, Members{0, 255});
    CHECK_LOG("189,255 126,255 63,255 0,255");
}

TEST(a_class_of_unsigned_members_moves_down_and_in_mixed_directions_without_wrapping) {
    check_each_direction<vector2<unsigned char>>();
    check_each_direction<vector2<unsigned>>();
    check_each_direction<comparable<unsigned char>, vector2<unsigned char>>();
    check_each_direction<comparable<unsigned>, vector2<unsigned>>();
}

TEST(a_class_that_saturates_moves_in_each_direction) {
    check_each_direction<saturating>();
}

TEST(a_class_that_saturates_moves_from_either_limit) {
    note_quarters<saturating>({255, 255}, {0, 0});
    CHECK_LOG("192,192 128,128 64,64 0,0");
    note_quarters<saturating>({0, 0}, {255, 255});
    CHECK_LOG("63,63 127,127 191,191 255,255");
    note_quarters<saturating>({255, 0}, {0, 255});
    CHECK_LOG("192,63 128,127 64,191 0,255");
}

TEST(a_class_of_unsigned_members_does_not_wrap_where_a_curve_overshoots) {
    vector2<unsigned char> colour{255, 0};
    fw::start(fw::tween(colour, {0, 255}, 1, FW_EASE_IN_OUT_BACK));
    for (int i = 0; i < 60; i++) {
        auto before = colour;
        update(1);
        CHECK(colour.x <= before.x && colour.y >= before.y);
    }
    CHECK(colour.x == 0 && colour.y == 255);
}

template <class T> static void check_unmoved_member(T from, T to) {
    T value = from;
    fw::start(fw::tween(value, to, 1, FW_EASE_OUT_BACK));
    bool has_overshot = false;
    for (int i = 0; i < 60; i++) {
        update(1);
        CHECK_NEAR(value.y, from.y, 0);
        has_overshot |= value.x < to.x;
    }
    CHECK(has_overshot);
    CHECK_NEAR(value.x, to.x, 0);
}

TEST(a_signed_vector_keeps_an_unmoved_member_exact_and_follows_an_overshoot) {
    check_unmoved_member<vector2<int>>({1001, 77}, {-300, 77});
    check_unmoved_member<comparable<int>>({{1001, -77}}, {{-300, -77}});
    check_unmoved_member<point>({100.7F, 0.1F}, {-3.3F, 0.1F});
    check_unmoved_member<comparable<float>>({{100.7F, 1234.567F}}, {{-3.3F, 1234.567F}});
}
