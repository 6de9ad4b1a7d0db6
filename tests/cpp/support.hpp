/// What the C++ tests share: the harness of the C tests, objects that tell of their destruction,
/// and a few coroutines.
#ifndef FRAMEWISE_TESTS_CPP_SUPPORT_HPP
#define FRAMEWISE_TESTS_CPP_SUPPORT_HPP

#include <framewise/framewise.hpp>

#include <memory>
#include <string>

extern "C" {
#include "harness.h"
}

/// Logs "~name" as it is destroyed, unless it has been moved from. It is on the heap, so that a
/// sanitizer sees one that is leaked or destroyed twice.
class noisy {
public:
    explicit noisy(const char *name) : name_(new const char *(name)) {}
    noisy(noisy &&other) noexcept : name_(std::exchange(other.name_, nullptr)) {}
    noisy &operator=(noisy &&other) noexcept {
        std::swap(name_, other.name_);
        return *this;
    }
    ~noisy() {
        if (name_) note("~%s", *name_);
        delete name_;
    }
    const char *name() const { return name_ ? *name_ : "nothing"; }

private:
    const char **name_;
};

// Each file has its own copies, since one is built with FW_WAIT_LINES.

static inline fw::task<noisy> gives(const char *name, int frames = 0) {
    co_await fw::frames(frames);
    co_return noisy(name);
}

static inline fw::task<int> number(int value, int frames = 0) {
    co_await fw::frames(frames);
    co_return value;
}

static inline fw::task<> holds(const char *name) {
    noisy local(name);
    for (;;) co_await fw::next_frame();
}

static inline fw::task<> fails(int code, int frames = 0) {
    co_await fw::frames(frames);
    co_await fw::fail(code, "as asked");
}

#endif
