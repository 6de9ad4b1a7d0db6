/// Framewise for C++20: coroutines with no stack, whose locals are destroyed when they are stopped.
/// They are one more type of frame in the same runner, and everything here is a header over the C
/// calls. Names in `fw::detail`, and those that end in an underscore, are not for programs.
#ifndef FRAMEWISE_FRAMEWISE_HPP
#define FRAMEWISE_FRAMEWISE_HPP

#include <framewise/cpp/combinators.hpp>
#include <framewise/cpp/foreign.hpp>
#include <framewise/cpp/progress.hpp>
#include <framewise/cpp/rewind.hpp>
#include <framewise/cpp/scope.hpp>
#include <framewise/cpp/signals.hpp>
#include <framewise/cpp/time.hpp>
#include <framewise/cpp/tween.hpp>

#endif
