/// Makes contenders of C++ classes, and has the games that each library's coroutines are run in.
#ifndef BENCH_ENTER_HPP
#define BENCH_ENTER_HPP

#include "contender.h"

#include <vector>

template <typename Peer> void *set_up(size_t n, uint64_t *count) {
    return new Peer(n, count);
}

/// `Peer` is constructed from `n` and the count, and has a `run`.
template <typename Peer> constexpr contender enter(const char *name) noexcept {
    return {name, set_up<Peer>, [](void *state) { static_cast<Peer *>(state)->run(); },
            [](void *state) { delete static_cast<Peer *>(state); }};
}

// A `World` holds a library's scheduler. It has `start(behaviour, arguments...)` and `update()`.

/// Each coroutine counts its own work.
template <class World, auto behaviour> struct counting_game {
    World world;

    counting_game(size_t n, uint64_t *count) {
        for (size_t i = 0; i < n; i++) world.start(behaviour, count);
    }
    void run() {
        world.update();
    }
};

/// The same, with a seed for each.
template <class World, auto behaviour> struct seeded_game {
    World world;

    seeded_game(size_t n, uint64_t *count) {
        for (uint64_t i = 0; i < n; i++) world.start(behaviour, count, i);
    }
    void run() {
        world.update();
    }
};

/// Each coroutine has a number, and does its work once in each frame.
template <class World, auto behaviour> struct game_with_values {
    std::vector<float> values;
    uint64_t *count;
    World world;

    game_with_values(size_t n, uint64_t *total) : values(n), count(total) {
        for (float &each : values) world.start(behaviour, &each, &world);
    }
    void run() {
        world.update();
        *count += values.size();
    }
};

#endif
