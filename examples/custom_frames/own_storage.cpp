// A frame that keeps the result in storage of its own, and hands it to an ordinary awaiter.
#include <framewise/framewise.hpp>

#include <cstdio>
#include <utility>

class Box {
  public:
    void return_value(int value) {
        value_ = value;
    }
    int get() const {
        return value_;
    }

  private:
    int value_ = 0;
};

static fw::task<int, Box> lucky_number() {
    co_await fw::next_frame();
    co_return 7;
}

/// It takes a plain task, and knows nothing of the box.
static fw::task<> player(fw::task<int> draw) {
    int number = co_await std::move(draw);
    std::printf("got %d\n", number);
}

// NOLINTNEXTLINE(bugprone-exception-escape): with no memory for a runner, the program may end.
int main() {
    fw::runner runner;
    runner.start(player(lucky_number()));
    while (runner.count() > 0) runner.update(1.0 / 60);
}
