/// The work of coroutines.cpp, written for tokoro. It is no part of the project's build: the
/// benchmark loads it from a checkout of that library. See docs/performance.md.
#include "../enter.hpp"

#include <tokoro.h>

namespace {

using tokoro::Async;
using tokoro::Wait;

struct world {
    double now = 0;
    tokoro::Scheduler scheduler;

    world() {
        scheduler.SetCustomTimer(tokoro::internal::PresetTimeType::Realtime,
                                 [this] { return now; });
    }
    template <class... Arguments> void start(Arguments... arguments) {
        scheduler.Start(arguments...).Forget();
    }
    void update() {
        now += FRAME_SECONDS;
        scheduler.Update();
    }
};

Async<void> counter(uint64_t *count) {
    for (;;) {
        ++*count;
        co_await Wait();
    }
}

Async<void> sleeper(uint64_t *count, uint64_t seed) {
    for (;;) {
        co_await Wait(random_seconds(&seed));
        ++*count;
    }
}

Async<unsigned> one() {
    co_return 1;
}

Async<void> awaiter(uint64_t *count) {
    for (;;) {
        for (int i = 0; i < AWAITS_PER_FRAME; i++) *count += co_await one();
        co_await Wait();
    }
}

Async<unsigned> one_frame() {
    co_await Wait();
    co_return 1;
}

Async<void> delay(double seconds) {
    co_await Wait(seconds);
}

Async<void> racer(uint64_t *count) {
    for (;;) {
        auto results = co_await tokoro::Any(one_frame(), delay(RACE_SECONDS));
        *count += *std::get<0>(results);
    }
}

/// It has no tweens, so this is the loop that its users write.
Async<void> slider(float *x, const world *home) {
    for (;;) {
        double from = *x, to = from + 100, began = home->now;
        while (home->now - began < TWEEN_SECONDS) {
            *x = static_cast<float>(from + (to - from) * ((home->now - began) / TWEEN_SECONDS));
            co_await Wait();
        }
    }
}

Async<void> watcher(float *health, const world *) {
    while (*health >= 0) co_await Wait();
}

} // namespace

extern "C" [[gnu::visibility("default")]] const contender contenders[] = {
    enter<counting_game<world, counter>>("tokoro-resume"),
    enter<seeded_game<world, sleeper>>("tokoro-timers"),
    enter<counting_game<world, awaiter>>("tokoro-await"),
    enter<counting_game<world, racer>>("tokoro-race"),
    enter<game_with_values<world, slider>>("tokoro-tween"),
    enter<game_with_values<world, watcher>>("tokoro-condition"),
    {},
};
