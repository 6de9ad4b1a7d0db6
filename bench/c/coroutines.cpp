/// Framewise's contenders in C++20, through its public interface. floors.cpp does the same work by
/// hand.
#include "enter.hpp"

#include <framewise/framewise.hpp>

namespace {

/// A runner with every option at its default, and `n` coroutines of one kind.
template <fw::task<> (*behaviour)(uint64_t *count)> struct game {
    fw::runner runner;

    game(size_t n, uint64_t *count) {
        for (size_t i = 0; i < n; i++) runner.start(behaviour(count));
    }

    void run() {
        runner.update(FRAME_SECONDS);
    }
};

fw::task<> counter(uint64_t *count) {
    for (;;) {
        ++*count;
        co_await fw::next_frame();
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

} // namespace

const contender cpp_contenders[] = {
    enter<game<counter>>("cpp-resume"),
    enter<game<awaiter>>("cpp-await"),
    enter<game<racer>>("cpp-race"),
    {},
};
