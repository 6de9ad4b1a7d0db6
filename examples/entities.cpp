// Entities whose behaviour is a member coroutine. Two guards patrol until a thief trips the alarm.
// Each entity has a scope, so destroying it stops its coroutines and destroys their locals.
#include <framewise/framewise.hpp>

#include <cstdio>
#include <list>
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

class Entity {
  public:
    virtual ~Entity() = default;

    /// An entity never deletes itself: its coroutine's locals would outlive its members.
    void die() {
        is_dead_ = true;
        scope_.stop();
    }
    bool is_dead() const {
        return is_dead_;
    }

    /// A base class is destroyed last, so its scope must be stopped before the derived members go.
    struct Deleter {
        void operator()(Entity *entity) const {
            entity->scope_.stop();
            delete entity;
        }
    };

  protected:
    fw::scope scope_;

  private:
    bool is_dead_ = false;
};

class Guard : public Entity {
  public:
    Guard(std::string name, float post, fw::channel<std::string> &alarms)
        : name_(std::move(name)), x_(post), alarms_(alarms) {
        scope_.start(live());
    }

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
};

class Thief : public Entity {
  public:
    Thief(fw::channel<std::string> &alarms, Entity &victim) {
        scope_.start(live(alarms, victim));
    }

  private:
    fw::task<> live(fw::channel<std::string> &alarms, Entity &victim) {
        [[maybe_unused]] Lantern lantern{name_};
        co_await fw::seconds(2);
        co_await alarms.send("vault");
        co_await fw::seconds(2);
        say(name_, "strikes");
        victim.die();
        co_await fw::seconds(0.5);
        die();
    }

    std::string name_ = "the thief";
};

// NOLINTNEXTLINE(bugprone-exception-escape): with no memory for a runner, the program may end.
int main() {
    fw::runner runner;
    fw::channel<std::string> alarms;
    std::list<std::unique_ptr<Entity, Entity::Deleter>> world;
    world.emplace_back(new Guard("Ada", 6, alarms));
    world.emplace_back(new Guard("Bo", 30, alarms));
    world.emplace_back(new Thief(alarms, *world.back()));
    for (int frame = 0; frame < 5 * 60; frame++) {
        runner.update(1.0 / 60);
        // The world deletes the dead between updates, when none of their code is running.
        world.remove_if([](const auto &entity) { return entity->is_dead(); });
    }
}
