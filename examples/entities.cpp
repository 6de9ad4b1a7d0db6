// Entities whose behaviour is a member coroutine. Two guards patrol until a thief trips the alarm.
// Each entity has a scope, so destroying it stops its coroutines and destroys their locals.
#include <framewise/framewise.hpp>

#include <cstdio>
#include <memory>
#include <string>

static void say(const std::string &who, const std::string &what) {
    std::printf("%.1f s: %s %s\n", fw::time(), who.c_str(), what.c_str());
}

/// A local with a destructor, which runs however its coroutine ends.
struct Lantern {
    const std::string &bearer;
    ~Lantern() {
        say(bearer, "drops the lantern");
    }
};

class Guard {
  public:
    Guard(std::string name, float post, fw::channel<std::string> &alarms)
        : name_(std::move(name)), x_(post), alarms_(alarms) {
        scope_.start(live());
    }

    // Its coroutines hold `this`, so it must stay where it is.
    Guard(const Guard &) = delete;
    Guard &operator=(const Guard &) = delete;

  private:
    fw::task<> live() {
        for (;;) {
            auto news = co_await fw::race(patrol(), alarms_.receive());
            const std::string &room = std::get<1>(news);
            say(name_, "runs to the " + room);
            auto arrived = co_await fw::timeout(2, walk_to(0, 8));
            say(name_, arrived ? "finds nobody" : "gives up");
        }
    }

    fw::task<> patrol() {
        [[maybe_unused]] Lantern lantern{name_};
        for (float post = x_;;) {
            co_await walk_to(post + 2, 1);
            co_await walk_to(post, 1);
        }
    }

    fw::task<> walk_to(float goal, float speed) {
        float distance = goal > x_ ? goal - x_ : x_ - goal;
        co_await fw::tween(x_, goal, distance / speed);
    }

    std::string name_;
    float x_;
    fw::channel<std::string> &alarms_;
    fw::scope scope_; // Last, so that its coroutines are stopped while the other members exist.
};

static fw::task<> thief(fw::channel<std::string> &alarms, std::unique_ptr<Guard> &victim) {
    co_await fw::seconds(2);
    co_await alarms.send("vault");
    co_await fw::seconds(2);
    say("the thief", "strikes");
    victim.reset();
}

// NOLINTNEXTLINE(bugprone-exception-escape): with no memory for a runner, the program may end.
int main() {
    fw::runner runner;
    fw::channel<std::string> alarms;
    auto ada = std::make_unique<Guard>("Ada", 6.0F, alarms);
    auto bo = std::make_unique<Guard>("Bo", 30.0F, alarms);
    runner.start(thief(alarms, bo));
    for (int frame = 0; frame < 5 * 60; frame++) runner.update(1.0 / 60);
}
