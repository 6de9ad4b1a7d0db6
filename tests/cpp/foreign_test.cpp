// Other libraries' awaitables, and what `co_yield` takes.
#include "support.hpp"

#include <stdexcept>

#if !defined(__EMSCRIPTEN__) && !defined(_WIN32) // The tests are built there without threads.
#include <thread>
#define HAS_THREADS
#endif

/// The coroutine that the other library has been given.
static std::coroutine_handle<> pending;

static void complete() {
#ifdef HAS_THREADS
    std::thread(std::exchange(pending, {})).join();
#else
    std::exchange(pending, {}).resume();
#endif
}

class download {
public:
    explicit download(const char *name) : name_(name) {}
    static bool await_ready() { return false; }
    static void await_suspend(std::coroutine_handle<> caller) { pending = caller; }
    std::string await_resume() const { return name_.name(); }

private:
    noisy name_;
};

struct pinned_download : download {
    using download::download;
    pinned_download(pinned_download &&) = delete;
};

struct with_member {
    download operator co_await() && { return download("member"); }
};

struct with_function {
    friend download operator co_await(with_function) { return download("function"); }
};

template <class Make> static fw::task<> fetches(Make make) {
    noisy local("local");
    std::string got = co_await make();
    note("%s", got.c_str());
    CHECK(fw_runner_active() == runner && fw_self().id);
}

TEST(an_awaitable_is_completed_on_any_thread_and_its_awaiter_goes_on_in_the_runner) {
    fw::start(fetches([] { return download("plain"); }));
    update(3);
    complete();
    CHECK_LOG("");
    update(1);
    CHECK_LOG("~plain plain ~local");

    fw::start(fetches([] { return with_member(); }));
    update(1);
    complete();
    fw::start(fetches([] { return with_function(); }));
    update(1);
    complete();
    update(1);
    CHECK_LOG("~member member ~local ~function function ~local");
}

TEST(an_awaitable_lasts_until_its_result_has_been_used_and_is_destroyed_by_its_awaiter) {
    struct page : download {
        page() : download("page") {}
        const char *await_resume() const { return text.c_str(); }
        std::string text = "a text too long to be kept inline";
    };
    fw::start([]() -> fw::task<> { note("%s", co_await page()); });
    update(1);
    complete();
    CHECK_LOG("");
    update(1);
    CHECK_LOG("a text too long to be kept inline ~page");
}

TEST(an_awaitable_that_is_ready_costs_no_frame) {
    fw::start([]() -> fw::task<> {
        co_await std::suspend_never();
        note("at once");
    });
    update(1);
    CHECK_LOG("at once");
}

TEST(an_awaitable_outlives_a_stop_a_timeout_and_the_runner) {
    auto loading = fw::start(fetches([] { return download("stopped"); }));
    update(1);
    loading.stop();
    CHECK_LOG("~local");
    complete();
    update(1);
    CHECK_LOG("~stopped");

    fw::start([]() -> fw::task<> {
        auto got = co_await fw::timeout(1, download("slow"));
        note(got ? "in time" : "late");
    });
    update_by(2, 1);
    CHECK_LOG("late");
    complete();
    CHECK_LOG("~slow");

    fw::start(download("orphan"));
    update(1);
    destroy_runner();
    complete();
    CHECK_LOG("~orphan");
}

static fw::task<> fetches_by_name() {
    noisy local("local");
    download named("inside");
    co_await named;
    note("went on");
}

TEST(a_stopped_coroutine_that_holds_its_awaitable_is_destroyed_once_that_completes) {
    for (int variant = 0; variant < 8; variant++) {
        set_context("variant %d", variant);
        fw::task<> call =
            variant & 1 ? fetches_by_name() : fetches([] { return pinned_download("inside"); });
        fw::handle<> top = variant & 2 ? fw::start(fw::timeout(9, std::move(call)))
                                       : fw::handle<>(fw::start(std::move(call)));
        update(1);
        top.stop();
        update(2);
        CHECK_LOG("");
        CHECK_INT(fw_runner_count(runner), 0);
        complete();
        CHECK_LOG("");
        variant & 4 ? renew_runner({}) : update(1);
        CHECK_LOG("~inside ~local");
    }
}

TEST(the_same_holds_for_an_awaitable_among_its_captures_or_the_arguments_that_it_keeps) {
    for (bool is_captured : {true, false}) {
        auto by_capture = [own = download("kept")]() mutable -> fw::task<> { co_await own; };
        auto by_argument = [](download &own) -> fw::task<> { co_await own; };
        fw::handle<> loading;
        if (is_captured) loading = fw::start(std::move(by_capture));
        if (!is_captured) loading = fw::start(by_argument, download("kept"));
        update(1);
        loading.stop();
        CHECK_LOG("");
        complete();
        update(1);
        CHECK_LOG("~kept");
    }
    CHECK_LOG("~kept");
}

TEST(a_stop_is_not_put_off_for_an_awaitable_that_is_complete_or_lies_elsewhere) {
    auto done = fw::start(fetches_by_name());
    update(1);
    complete();
    done.stop();
    CHECK_LOG("~inside ~local");
    {
        download outside("outside");
        auto waiting = fw::start(fetches([&]() -> download & { return outside; }));
        update(1);
        waiting.stop();
        CHECK_LOG("~local");
        complete();
    }
    CHECK_LOG("~outside");
}

TEST(a_library_that_destroys_its_coroutine_fails_the_awaiter) {
    fw::start(fetches([] { return download("dropped"); }));
    update(1);
    std::exchange(pending, {}).destroy();
    update(1);
    CHECK_LOG("~dropped ~local");
    CHECK_REPORT(fw::abandoned_code, nullptr);
}

#ifdef __cpp_exceptions
TEST(what_an_awaitable_throws_comes_out_of_the_await) {
    struct broken : download {
        broken() : download("broken") {}
        static int await_resume() { throw std::out_of_range("no such page"); }
    };
    fw::start([]() -> fw::task<> {
        try {
            co_await broken();
        } catch (const std::out_of_range &error) {
            note("%s", error.what());
        }
    });
    update(1);
    complete();
    update(1);
    CHECK_LOG("~broken no such page");
}
#endif

// co_yield

struct door {
    door() = default;
    door(const door &) = delete;
    bool operator()() const { return is_open; }
    bool is_open = false;
};

TEST(co_yield_takes_nothing_a_handle_a_task_a_condition_or_a_wait) {
    door gate;
    auto doomed = fw::start(fails(7, 3));
    fw::start([&]() -> fw::task<> {
        auto frame = [] { return static_cast<int>(fw_runner_frame(runner)); };
        co_yield nullptr;
        note("%d", frame());
        co_yield doomed;
        note("%d", frame());
        co_yield number(0, 2);
        note("%d", frame());
        co_yield gate;
        note("%d", frame());
        co_yield [&] { return frame() >= 12; };
        note("%d", frame());
        co_yield fw::frames(2);
        co_yield fw_start(fw_delay(0));
        note("done");
    });
    update(9);
    gate.is_open = true;
    update(9);
    CHECK_LOG("2 4 6 10 12 done");
    CHECK_REPORT(7, "fails");
}

TEST(a_condition_is_also_awaited_and_raced_as_it_is) {
    door gate;
    fw::start([&]() -> fw::task<> {
        auto first = co_await fw::race([] { return false; }, gate);
        note("%zu", first.index());
        co_await gate;
        note("through");
    });
    update(2);
    gate.is_open = true;
    update(2);
    CHECK_LOG("1 through");
}

TEST(a_branch_copies_a_lambda_that_has_a_name) {
    auto health = std::make_shared<int>(1);
    fw::handle<> life;
    {
        auto is_dead = [health] { return *health == 0; };
        life = fw::start(fw::race(holds("alive"), is_dead));
    }
    CHECK_INT(health.use_count(), 2);
    update(2);
    CHECK(life.is_running());
    *health = 0;
    update(1);
    CHECK_LOG("~alive");
}
