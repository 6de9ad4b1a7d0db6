// A wait condition of your own: "health below a threshold". It is a class with a call operator;
// there is nothing to derive from, and nothing to register.
#include <framewise/framewise.hpp>

#include <cstdio>

class HealthBelow {
  public:
    HealthBelow(const int &health, int threshold) : health_(&health), threshold_(threshold) {}

    bool operator()() const {
        return *health_ < threshold_;
    }

  private:
    const int *health_;
    int threshold_;
};

static fw::task<> moods(const int &health) {
    co_yield HealthBelow(health, 50);
    std::printf("enraged at %d\n", health);
    co_yield HealthBelow(health, 20);
    std::printf("fleeing at %d\n", health);
}

// NOLINTNEXTLINE(bugprone-exception-escape): with no memory for a runner, the program may end.
int main() {
    int health = 100;
    fw::runner runner;
    fw::handle<> boss = runner.start(moods(health));
    while (boss.is_running()) {
        health -= 15;
        runner.update(1.0 / 60);
    }
}
