/// Framewise's contenders in C++20, through its public interface. floors.cpp does the same work by
/// hand, and the files in libraries/ do it with other libraries.
#include "enter.hpp"

#include <framewise/framewise.hpp>

namespace {

/// A runner with every option at its default.
struct world {
    fw::runner runner;

    template <class Behaviour, class... Arguments>
    void start(Behaviour behaviour, Arguments... arguments) {
        runner.start(behaviour(arguments...));
    }
    void update() {
        runner.update(FRAME_SECONDS);
    }
};

fw::task<> counter(uint64_t *count) {
    for (;;) {
        ++*count;
        co_await fw::next_frame();
    }
}

fw::task<> sleeper(uint64_t *count, uint64_t seed) {
    for (;;) {
        co_await fw::seconds(random_seconds(&seed));
        ++*count;
    }
}

fw::task<unsigned> one() {
    co_return 1;
}

fw::task<> awaiter(uint64_t *count) {
    for (;;) {
        for (int i = 0; i < AWAITS_PER_FRAME; i++) *count += co_await one();
        co_await fw::next_frame();
    }
}

fw::task<unsigned> one_frame() {
    co_await fw::next_frame();
    co_return 1;
}

fw::task<> racer(uint64_t *count) {
    for (;;) {
        auto first = co_await fw::race(one_frame(), fw::seconds(RACE_SECONDS));
        *count += std::get<0>(first);
    }
}

fw::task<> slider(float *x, const world *) {
    for (;;) co_await fw::tween(*x, *x + 100, TWEEN_SECONDS);
}

fw::task<> watcher(float *health, const world *) {
    co_await fw::until([health] { return *health < 0; });
}

} // namespace

const contender cpp_contenders[] = {
    enter<counting_game<world, counter>>("cpp-resume"),
    enter<seeded_game<world, sleeper>>("cpp-timers"),
    enter<counting_game<world, awaiter>>("cpp-await"),
    enter<counting_game<world, racer>>("cpp-race"),
    enter<game_with_values<world, slider>>("cpp-tween"),
    enter<game_with_values<world, watcher>>("cpp-condition"),
    {},
};
