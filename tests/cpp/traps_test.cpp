// The safe pattern for each trap in docs/cpp.md. The two for entities are in examples/entities.cpp.
// These mean most under ASan, which sees each dead local.
#include "support.hpp"

#include <cstdint>

static constexpr char long_text[] = "a text too long to be kept inline";

static fw::task<> greet(const std::string &name) {
    co_yield nullptr;
    note("%zu", name.size());
}

TEST(a_start_that_is_given_the_function_keeps_what_a_reference_refers_to) {
    fw::start(greet, std::string(long_text));
    update(2);
    CHECK_LOG("33");
}

static fw::task<> glow(const noisy &lamp) {
    std::shared_ptr<void> guard(nullptr, [&](void *) { note("%s off", lamp.name()); });
    for (;;) co_yield nullptr;
}

static fw::task<> scene(bool fails_midway) {
    noisy lamp("lamp");
    fw::scope children(fw::current_scope());
    children.start(glow(lamp));
    co_await fw::frames(2);
    if (fails_midway) co_await fails(1);
}

TEST(a_scope_that_is_declared_after_the_locals_stops_its_members_first_at_any_end) {
    for (bool fails_midway : {false, true}) {
        fw::start(scene(fails_midway));
        update(3);
        CHECK_LOG("lamp off ~lamp");
        if (fails_midway) CHECK_REPORT(1, nullptr);
    }
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the copy is the point.
static fw::task<> quits(fw::handle<> awaiter, std::string reason) {
    awaiter.stop();
    co_return note("%zu", reason.size());
}

TEST(a_child_that_stops_its_awaiter_still_has_what_it_took_by_value) {
    fw::start([]() -> fw::task<> {
        std::string reason = long_text;
        co_await quits(fw::self(), reason);
    });
    update(1);
    CHECK_LOG("33");
}

TEST(something_aligned_beyond_64_bytes_is_held_by_a_pointer) {
    struct alignas(256) page {};
    fw::start([]() -> fw::task<> {
        auto held = std::make_unique<page>();
        co_yield nullptr;
        note("%d", static_cast<int>(reinterpret_cast<std::uintptr_t>(held.get()) % alignof(page)));
    });
    update(2);
    CHECK_LOG("0");
}

/// Another library's operation, which writes to a buffer as it completes.
class reading {
public:
    static inline std::coroutine_handle<> waiting;

    explicit reading(std::shared_ptr<std::string> buffer) : buffer_(std::move(buffer)) {}
    static bool await_ready() { return false; }
    static void await_suspend(std::coroutine_handle<> caller) { waiting = caller; }
    void await_resume() const { note("%zu", buffer_->assign(long_text).size()); }

private:
    std::shared_ptr<std::string> buffer_;
};

TEST(an_awaitable_that_owns_its_buffer_may_outlive_a_stop) {
    auto loading = fw::start([]() -> fw::task<> {
        auto buffer = std::make_shared<std::string>();
        co_await reading(buffer);
    });
    update(1);
    loading.stop();
    reading::waiting.resume();
    CHECK_LOG("33");
}

TEST(a_stop_destroys_the_locals_at_once_if_the_awaitable_is_moved_or_belongs_to_a_child) {
    static constexpr auto read = []() -> fw::task<> {
        reading own(std::make_shared<std::string>());
        co_await own;
    };
    for (bool is_moved : {true, false}) {
        auto loading = fw::start([is_moved]() -> fw::task<> {
            noisy lamp("lamp");
            reading own(std::make_shared<std::string>());
            if (is_moved) co_await std::move(own);
            if (!is_moved) co_await read();
        });
        update(1);
        loading.stop();
        CHECK_LOG("~lamp");
        reading::waiting.resume();
        update(1);
        CHECK_LOG("33");
    }
}

TEST(until_copies_a_condition_that_a_started_race_would_outlive) {
    struct is_zero {
        bool operator()() const { return *value == 0; }
        const int *value;
    };
    int health = 1;
    auto low = std::make_unique<is_zero>(is_zero{&health});
    fw::start(fw::race(holds("alive"), fw::until(*low)));
    low.reset();
    update(2);
    CHECK_LOG("");
    health = 0;
    update(1);
    CHECK_LOG("~alive");
}

struct postcard {
    std::string text;
};

// NOLINTNEXTLINE(performance-unnecessary-value-param): a coroutine should own its arguments.
static fw::task<> deliver(postcard card) {
    co_return note("%zu", card.text.size());
}

TEST(an_aggregate_is_named_before_the_await_that_passes_it_to_a_coroutine) {
    fw::start([]() -> fw::task<> {
        postcard card{long_text};
        co_await deliver(std::move(card));
    });
    update(1);
    CHECK_LOG("33");
}

TEST(a_combinator_makes_the_call_that_gives_an_aggregate_awaitable) {
    struct request {
        static bool await_ready() { return true; }
        static void await_suspend(std::coroutine_handle<>) {}
        std::size_t await_resume() const { return url.size(); }
        std::string url;
    };
    static constexpr auto fetch = [](std::string url) { return request{std::move(url)}; };
    fw::start([]() -> fw::task<> {
        std::string url = long_text;
        auto got = co_await fw::timeout(5, fetch, url);
        note("%zu", got.value_or(0));
    });
    update(1);
    CHECK_LOG("33");
}
