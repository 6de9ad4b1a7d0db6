// Tagging coroutines with an entity, through a runner's hooks. Whatever a tagged coroutine starts
// or awaits inherits its tag.
#include <framewise/framewise.hpp>

#include <algorithm>
#include <cstdio>
#include <utility>
#include <vector>

struct Entity {
    const char *name;
};

class TaggingRunner : public fw::hooked_runner {
  public:
    void start_for(const Entity &owner, fw::task<> task) {
        next_owner_ = &owner;
        start(std::move(task));
        next_owner_ = nullptr;
    }

    const Entity *owner_of(const fw::handle<> &coroutine) const {
        auto found = std::find_if(tags_.begin(), tags_.end(),
                                  [&](const Tag &tag) { return tag.coroutine == coroutine; });
        return found == tags_.end() ? nullptr : found->owner;
    }

    int stop_all_of(const Entity &owner) {
        int stopped = 0;
        // A copy, since each stop calls `on_finished`, which changes the list.
        for (const Tag &tag : std::vector<Tag>(tags_)) {
            if (tag.owner == &owner && tag.coroutine.stop()) stopped++;
        }
        return stopped;
    }

  private:
    struct Tag {
        fw::handle<> coroutine;
        const Entity *owner;
    };

    void on_started(fw::handle<> coroutine, fw::handle<> parent) override {
        const Entity *owner = next_owner_ ? std::exchange(next_owner_, nullptr) : owner_of(parent);
        if (owner) tags_.push_back({std::move(coroutine), owner});
    }

    void on_finished(fw::handle<> coroutine) override {
        std::erase_if(tags_, [&](const Tag &tag) { return tag.coroutine == coroutine; });
    }

    std::vector<Tag> tags_;
    const Entity *next_owner_ = nullptr;
};

static fw::task<> spark(const TaggingRunner &runner) {
    std::printf("a spark of the %s\n", runner.owner_of(fw::self())->name);
    co_await fw::seconds(10);
}

static fw::task<> attack(const TaggingRunner &runner) {
    fw::start(spark(runner));
    fw::start(spark(runner));
    co_return;
}

static fw::task<> brain(const TaggingRunner &runner) {
    co_await attack(runner);
}

// NOLINTNEXTLINE(bugprone-exception-escape): with no memory for a runner, the program may end.
int main() {
    const Entity goblin{"goblin"};
    const Entity dragon{"dragon"};
    TaggingRunner runner;
    runner.start_for(goblin, brain(runner));
    runner.start_for(dragon, brain(runner));
    for (int frame = 0; frame < 2; frame++) runner.update(1.0 / 60);

    std::printf("stopped %d of the goblin's\n", runner.stop_all_of(goblin));
    std::printf("%zu still run\n", runner.count());
}
