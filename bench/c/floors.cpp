/// The floors: each piece of work as a hand-written loop over C++20 coroutines. They have no
/// handles, scopes, errors or stopping, so no library can be expected to match them.
#include "enter.hpp"

#include <coroutine>
#include <map>
#include <queue>
#include <utility>
#include <vector>

namespace {

using handle = std::coroutine_handle<>;

/// As it ends, it transfers straight to whoever awaits it.
struct task {
    struct promise_type {
        handle awaiter = std::noop_coroutine();
        unsigned result = 0;

        struct transfer : std::suspend_always {
            handle await_suspend(std::coroutine_handle<promise_type> ended) noexcept {
                return ended.promise().awaiter;
            }
        };

        task get_return_object() {
            return task(std::coroutine_handle<promise_type>::from_promise(*this));
        }
        std::suspend_always initial_suspend() noexcept {
            return {};
        }
        transfer final_suspend() noexcept {
            return {};
        }
        void return_value(unsigned value) {
            result = value;
        }
        void unhandled_exception() {}
    };

    std::coroutine_handle<promise_type> own;

    explicit task(std::coroutine_handle<promise_type> made) : own(made) {}
    task(task &&other) noexcept : own(std::exchange(other.own, {})) {}
    ~task() {
        if (own) own.destroy();
    }

    bool await_ready() {
        return false;
    }
    handle await_suspend(handle awaiter) {
        own.promise().awaiter = awaiter;
        return own;
    }
    unsigned await_resume() {
        return own.promise().result;
    }
};

/// Coroutines that are all resumed in every frame.
struct frame_loop {
    std::vector<task> tasks;

    void run() {
        for (task &each : tasks) each.own.resume();
    }
};

struct resume_floor : frame_loop {
    static task counter(uint64_t *count) {
        for (;;) {
            ++*count;
            co_await std::suspend_always();
        }
    }

    resume_floor(size_t n, uint64_t *count) {
        for (size_t i = 0; i < n; i++) tasks.push_back(counter(count));
    }
};

struct await_floor : frame_loop {
    static task one() {
        co_return 1;
    }

    static task awaiter(uint64_t *count) {
        for (;;) {
            for (int i = 0; i < AWAITS_PER_FRAME; i++) *count += co_await one();
            co_await std::suspend_always();
        }
    }

    await_floor(size_t n, uint64_t *count) {
        for (size_t i = 0; i < n; i++) tasks.push_back(awaiter(count));
    }
};

/// Each coroutine has a number, and does its work once in each frame.
template <task (*behaviour)(float *value)> struct value_floor : frame_loop {
    std::vector<float> values;
    uint64_t *count;

    value_floor(size_t n, uint64_t *total) : values(n), count(total) {
        for (float &each : values) tasks.push_back(behaviour(&each));
    }

    void run() {
        frame_loop::run();
        *count += tasks.size();
    }
};

task slider(float *x) {
    for (;;) {
        double from = *x, to = from + 100, passed = 0;
        while (passed < TWEEN_SECONDS) {
            *x = static_cast<float>(from + (to - from) * (passed / TWEEN_SECONDS));
            co_await std::suspend_always();
            passed += FRAME_SECONDS;
        }
    }
}

task watcher(float *health) {
    while (*health >= 0) co_await std::suspend_always();
    co_return 0;
}

/// Suspends, and gives the coroutine's handle to `keep`.
template <typename Keep> struct suspend_into : std::suspend_always {
    Keep keep;

    explicit suspend_into(Keep keeper) : keep(keeper) {}
    void await_suspend(handle waiter) {
        keep(waiter);
    }
};

struct timer_floor {
    struct timer {
        double deadline;
        handle waiter;

        bool operator<(const timer &other) const {
            return deadline > other.deadline;
        }
    };

    std::priority_queue<timer> timers;
    std::vector<task> tasks;
    double now = 0;

    task sleeper(uint64_t *count, uint64_t seed) {
        for (;;) {
            double deadline = now + random_seconds(&seed);
            co_await suspend_into([&](handle self) { timers.push({deadline, self}); });
            ++*count;
        }
    }

    timer_floor(size_t n, uint64_t *count) {
        for (size_t i = 0; i < n; i++) tasks.emplace_back(sleeper(count, i)).own.resume();
    }

    void run() {
        now += FRAME_SECONDS;
        while (timers.top().deadline <= now) {
            handle waiter = timers.top().waiter;
            timers.pop();
            waiter.resume();
        }
    }
};

struct race_floor {
    using timer_map = std::multimap<double, handle>;

    timer_map timers;
    std::vector<handle> due, next;
    std::vector<task> tasks;
    double now = 0;

    task one_frame() {
        co_await suspend_into([this](handle self) { next.push_back(self); });
        co_return 1;
    }

    task delay(timer_map::iterator *entry) {
        co_await suspend_into(
            [this, entry](handle self) { *entry = timers.emplace(now + RACE_SECONDS, self); });
        co_return 0;
    }

    task racer(uint64_t *count) {
        for (;;) {
            timer_map::iterator entry;
            task quick = one_frame(), slow = delay(&entry);
            co_await suspend_into([&](handle self) {
                quick.await_suspend(self).resume();
                slow.await_suspend(self).resume();
            });
            timers.erase(entry);
            *count += quick.await_resume();
        }
    }

    race_floor(size_t n, uint64_t *count) {
        for (size_t i = 0; i < n; i++) tasks.emplace_back(racer(count)).own.resume();
    }

    void run() {
        now += FRAME_SECONDS;
        due.swap(next);
        for (handle each : due) each.resume();
        due.clear();
    }
};

} // namespace

const contender floors[] = {
    enter<resume_floor>("floor-resume"),
    enter<timer_floor>("floor-timers"),
    enter<await_floor>("floor-await"),
    enter<race_floor>("floor-race"),
    enter<value_floor<slider>>("floor-tween"),
    enter<value_floor<watcher>>("floor-condition"),
    {},
};
