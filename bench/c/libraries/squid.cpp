/// The work of coroutines.cpp, written for SquidTasks. It is no part of the project's build: the
/// benchmark loads it from a checkout of that library. See docs/performance.md.
#include "../enter.hpp"

// Its debug names slow it down, and a game would ship without them.
#define SQUID_ENABLE_TASK_DEBUG 0
#define SQUID_ENABLE_DOUBLE_PRECISION_TIME 1
#define SQUID_ENABLE_GLOBAL_TIME 0
#include <TaskManager.h>

namespace {

double now;
constexpr auto game_time = [] { return now; };

struct world {
    double own_now = 0;
    TaskManager manager;

    template <class Behaviour, class... Arguments>
    void start(Behaviour behaviour, Arguments... arguments) {
        manager.RunManaged(behaviour(arguments...));
    }
    void update() {
        now = own_now += FRAME_SECONDS;
        manager.Update();
    }
};

Task<> counter(uint64_t *count) {
    for (;;) {
        ++*count;
        co_await Suspend();
    }
}

Task<> sleeper(uint64_t *count, uint64_t seed) {
    for (;;) {
        co_await WaitSeconds(random_seconds(&seed), game_time);
        ++*count;
    }
}

Task<unsigned> one() {
    co_return 1;
}

Task<> awaiter(uint64_t *count) {
    for (;;) {
        for (int i = 0; i < AWAITS_PER_FRAME; i++) *count += co_await one();
        co_await Suspend();
    }
}

Task<unsigned> one_frame() {
    co_await Suspend();
    co_return 1;
}

/// `Timeout` is its fastest way to race a task against a delay.
Task<> racer(uint64_t *count) {
    for (;;) {
        auto result = co_await Timeout(one_frame(), RACE_SECONDS, game_time);
        *count += *result;
    }
}

/// It has no tweens, so this is the loop that its users write.
Task<> slider(float *x, const world *) {
    for (;;) {
        double from = *x, to = from + 100, began = now;
        while (now - began < TWEEN_SECONDS) {
            *x = static_cast<float>(from + (to - from) * ((now - began) / TWEEN_SECONDS));
            co_await Suspend();
        }
    }
}

Task<> watcher(float *health, const world *) {
    co_await [health] { return *health < 0; };
}

} // namespace

extern "C" [[gnu::visibility("default")]] const contender contenders[] = {
    enter<counting_game<world, counter>>("squid-resume"),
    enter<seeded_game<world, sleeper>>("squid-timers"),
    enter<counting_game<world, awaiter>>("squid-await"),
    enter<counting_game<world, racer>>("squid-race"),
    enter<game_with_values<world, slider>>("squid-tween"),
    enter<game_with_values<world, watcher>>("squid-condition"),
    {},
};
