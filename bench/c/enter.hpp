/// Makes a contender of a class that is constructed from `n` and the count, and has a `run`.
#ifndef BENCH_ENTER_HPP
#define BENCH_ENTER_HPP

#include "contender.h"

template <typename Peer> void *set_up(size_t n, uint64_t *count) {
    return new Peer(n, count);
}

template <typename Peer> constexpr contender enter(const char *name) noexcept {
    return {name, set_up<Peer>, [](void *state) { static_cast<Peer *>(state)->run(); },
            [](void *state) { delete static_cast<Peer *>(state); }};
}

#endif
