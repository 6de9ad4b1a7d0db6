// Tasks, starts, handles and failures, and the border between C and C++.
#include "support.hpp"

#include <stdexcept>

// Results

static fw::task<std::string> load(std::string path) {
    co_await fw::seconds(1);
    co_return path + "!";
}

TEST(an_await_gives_the_result_and_costs_no_frame) {
    fw::start([]() -> fw::task<> {
        int first = co_await number(1);
        note("%d", first);
        std::string text = co_await load("a text too long to be kept inline");
        note("%s", text.c_str());
        noisy moved = co_await gives("sword");
        note("%s", moved.name());
    });
    update_by(1, 0.5);
    CHECK_LOG("1");
    update_by(1, 0.5);
    CHECK_LOG("a text too long to be kept inline! sword ~sword");
}

static fw::task<int> depth(int levels) {
    if (levels > 0) co_return 1 + co_await depth(levels - 1);
    co_await holds("bottom");
    co_return 0;
}

TEST(a_deep_chain_of_awaits_takes_no_stack_to_run_or_to_stop) {
    auto top = fw::start(depth(30000));
    update(1);
    CHECK_INT(fw_runner_count(runner), 30002);
    top.stop();
    CHECK_LOG("~bottom");
}

static fw::task<> takes(noisy thing) {
    note("ran with %s", thing.name());
    co_return;
}

TEST(a_task_that_is_never_started_destroys_its_arguments) {
    { auto unused = takes(noisy("a")); }
    CHECK_LOG("~a");
    auto outlives = takes(noisy("b"));
    destroy_runner();
    auto has_no_runner = takes(noisy("c"));
    renew_runner({});
    fw::start(std::move(outlives));
    fw::start(std::move(has_no_runner));
    update(1);
    CHECK_LOG("ran with b ~b ran with c ~c");
}

TEST(a_task_that_is_used_twice_is_misuse) {
    fw::start([]() -> fw::task<> {
        auto once = number(1);
        co_await std::move(once);
        co_await std::move(once); // NOLINT(bugprone-use-after-move)
        note("went on");
    });
    update(2);
    CHECK_MISUSE("fw::task", "only once");
    CHECK_REPORT(fw::misuse_code, nullptr);
    CHECK_LOG("");
}

TEST(a_misused_wait_fails_its_coroutine) {
    fw::start([]() -> fw::task<> {
        noisy local("local");
        co_await fw::frames(-1);
        note("went on");
    });
    update(2);
    CHECK_MISUSE("fw_step_frames", "negative");
    CHECK_REPORT(fw::misuse_code, nullptr);
    CHECK_LOG("~local");
}

// Starts

static fw::task<> reads_later(const noisy &thing) {
    co_await fw::next_frame();
    note("%s", thing.name());
}

TEST(a_start_keeps_its_lambda_and_its_arguments_for_as_long_as_the_coroutine) {
    fw::start([kept = noisy("capture")]() -> fw::task<> {
        co_await fw::next_frame();
        note("%s", kept.name());
    });
    fw::start(reads_later, noisy("argument"));
    update(1);
    CHECK_LOG("");
    update(1);
    CHECK_LOG("capture ~capture argument ~argument");
}

TEST(a_refused_start_destroys_its_arguments_and_is_reported) {
    fw_runner_options options{};
    options.max_coroutines = 1;
    renew_runner(options);
    fw::start([]() -> fw::task<> {
        auto refused = fw::fork(takes(noisy("forked")));
        note("%d %d", static_cast<bool>(refused), refused.is_running());
        auto joined = co_await fw::try_await(refused);
        note("%s", fw_status_name(joined.status()));
        auto awaited = co_await fw::try_await(takes(noisy("awaited")));
        note("%d", awaited.error().code());
    });
    update(1);
    CHECK_REPORT(FW_ERROR_LIMIT, nullptr);
    CHECK_LOG("~forked 0 0 FW_STALE ~awaited -1002");
}

TEST(an_eager_start_runs_to_its_first_wait_at_once) {
    fw::start(fw::eager(takes(noisy("a"))));
    CHECK_LOG("ran with a ~a");
}

TEST(a_handle_stops_pauses_and_outlives_its_runner) {
    fw::handle<> erased = fw::start(number(1, 2));
    fw::handle<> copy;
    copy = erased;
    CHECK(copy.pause() && erased.is_paused());
    update(5);
    CHECK(erased.is_running() && erased.resume() && copy.stop());
    CHECK(!erased.is_running() && !erased.stop() && !fw::handle<>().stop());

    auto last = fw::start(holds("local"));
    update(1);
    renew_runner({});
    CHECK_LOG("~local");
    for (int i = 0; i < 3; i++) fw::start(fw::frames(9));
    CHECK(!last.is_running() && !last.stop() && !copy.stop());
    CHECK_INT(fw_runner_count(runner), 3);
}

static fw::task<> joins(fw::handle<noisy> other) {
    auto got = co_await fw::try_await(other);
    note("%s", got ? got->name() : fw_status_name(got.status()));
}

TEST(a_forks_result_moves_to_its_first_awaiter) {
    for (int frames : {0, 2}) {
        fw::start([frames]() -> fw::task<> {
            auto fork = fw::fork(gives("gem", frames));
            co_await fw::next_frame();
            co_await fw::all(joins(fork), joins(fork));
            co_await fork;
        });
        update(4);
        CHECK_LOG("gem ~gem FW_STALE");
        CHECK_REPORT(FW_ERROR_STALE, nullptr);
    }
}

TEST(awaiting_a_coroutine_with_no_result_is_never_too_late) {
    auto early = fw::start(fw::next_frame());
    auto stopped = fw::start(holds("stopped"));
    fw::start([&]() -> fw::task<> {
        co_await fw::frames(3);
        co_await early;
        co_await fw::race(early, fw::frames(9));
        note("ended");
        co_await fw::wait_for(stopped);
        note("outlasted");
    });
    update(5);
    stopped.stop();
    update(1);
    CHECK_LOG("ended ~stopped outlasted");
}

TEST(awaiting_a_handle_of_another_runner_is_misuse) {
    fw::runner other;
    auto foreign = other.start(number(1, 5));
    fw_runner_activate(runner);
    fw::start([&]() -> fw::task<> { co_await foreign; });
    update(1);
    CHECK_MISUSE("fw::handle", "another runner");
    CHECK_REPORT(FW_ERROR_STALE, nullptr);
    CHECK(foreign.stop() && fw_runner_active() == runner);
}

// Failures

static fw::task<int> passes_on(fw::task<> inner) {
    noisy local("local");
    co_await std::move(inner);
    co_return 0;
}

TEST(a_failure_climbs_with_its_place_and_its_chain) {
    fw::start(fw::named(passes_on(fails(404)), std::string("level ") + "one"));
    fw::start([]() -> fw::task<> {
        auto got = co_await fw::try_await(passes_on(fails(7, 1)));
        note("%d %s (%s)", got.error().code(), got.error().what(), got.error().chain());
        CHECK_CONTAINS(got.error().get().file, "support.hpp");
    });
    update(2);
    CHECK_REPORT(404, "fails <- level one");
    CHECK_LOG("~local ~local 7 as asked (fails <- passes_on)");
}

TEST(a_long_message_is_cut_between_characters) {
    std::string text;
    for (int i = 0; i < 200; i++) text += "\xC3\xA9";
    CHECK_INT(std::string(fw::error(1, text).what()).size(), 254);
}

#ifdef __cpp_exceptions
struct own_error : std::runtime_error {
    explicit own_error(int number) : std::runtime_error("own"), detail(number) {}
    int detail;
};

static fw::task<> throws(int detail, int frames = 0) {
    co_await fw::frames(frames);
    throw own_error(detail);
}

template <class Wait> static fw::task<> catches(Wait wait) {
    try {
        co_await std::move(wait);
    } catch (const own_error &error) {
        note("own %d", error.detail);
    } catch (const fw::error &error) {
        note("error %d", error.code());
    }
}

TEST(an_awaiter_gets_the_same_exception_by_any_route) {
    fw::start([]() -> fw::task<> {
        co_await catches(passes_on(throws(1)));
        co_await catches(fw::fork(throws(2)));
        co_await catches(fw::all(throws(0, 5), fw::timeout(1, fw::race(throws(3), holds("x")))));
        co_await catches(fw::until([]() -> bool { throw own_error(4); }));
        co_await catches(fails(5));
        fw::future<int> future;
        future.completer().fail(std::make_exception_ptr(own_error(6)));
        co_await catches(fw::timeout(1, future));
        auto got = co_await fw::try_await(throws(7));
        std::rethrow_exception(got.exception());
    });
    update(3);
    CHECK_LOG("~local own 1 own 2 own 3 own 4 error 5 own 6");
    CHECK_REPORT(fw::exception_code, nullptr);
}

TEST(an_exception_that_escapes_is_reported_with_its_text_and_its_chain) {
    fw::start(passes_on(throws(1)));
    fw::start([]() -> fw::task<> { co_return throw fw::error(9, "coded"); });
    fw::start([]() -> fw::task<> { co_return throw 5; });
    update(1);
    fw_error error;
    CHECK(take_report(&error, nullptr));
    CHECK_TEXT(error.message, "own");
    CHECK_TEXT(error.chain, "throws <- passes_on");
    CHECK_REPORT(9, nullptr);
    CHECK_REPORT(fw::exception_code, nullptr);
    CHECK_LOG("~local");
}

/// Its moves throw once `moves_left` have been made.
struct brittle {
    static inline int moves_left, alive;
    brittle() { alive++; }
    brittle(brittle &&) { // NOLINT(performance-noexcept-move-constructor,bugprone-exception-escape)
        if (moves_left-- == 0) throw own_error(0);
        alive++;
    }
    ~brittle() { alive--; }
};

static fw::task<brittle> relays(brittle thing) {
    co_return std::move(thing);
}

static fw::task<> moves_everywhere(fw::channel<brittle> &pipe) {
    auto fork = fw::fork(relays, brittle());
    auto both = co_await fw::all(fork, fw::timeout(1, relays(brittle())));
    co_await pipe.send(std::move(std::get<0>(both)));
    auto got = co_await fw::try_await(fw::race(pipe.receive(), fw::next_frame()));
    if (got.exception()) std::rethrow_exception(got.exception());
    note("%s", fw_status_name(got.status()));
}

TEST(a_move_that_throws_is_a_failure_wherever_it_comes_and_leaks_nothing) {
    int moves = 0;
    for (; std::string(take_log()) != "FW_OK" && moves < 100; moves++) {
        set_context("after %d moves", moves);
        brittle::moves_left = moves;
        {
            fw::channel<brittle> pipe(1);
            fw::start(moves_everywhere(pipe));
            update(2);
        }
        if (brittle::moves_left < 0) CHECK_REPORT(fw::exception_code, nullptr);
        CHECK_INT(brittle::alive, 0);
        CHECK_INT(pending_reports() + fw_runner_count(runner), 0);
    }
    CHECK(moves > 10 && moves < 100);
}
#endif

// C and C++

static fw_step c_step(void *state) {
    int value = *static_cast<int *>(state);
    return value < 0 ? fw_step_fail(-value, "from C") : fw_step_return(&value, sizeof value);
}

static fw_task c_number(int value) {
    return fw_with_result(fw_task_step(c_step, &value, sizeof value), sizeof value);
}

static fw::task<float> half() {
    co_return 0.5F;
}

template <class T> static fw::task<> asks_for(fw_task call, bool is_a_branch) {
    if (is_a_branch) {
        co_await fw::timeout(1, fw::returning<T>(call));
    } else {
        co_await fw::returning<T>(call);
    }
    note("received");
}

TEST(returning_refuses_a_result_of_another_kind_and_does_not_run_the_task) {
    struct boxed {
        float value;
    };
    for (bool is_a_branch : {false, true}) {
        fw::start(asks_for<int>(fw::to_task(half), is_a_branch));
        fw::start(asks_for<boxed>(fw::to_task(half), is_a_branch));
        fw::start(asks_for<float>(fw::to_task(number, 1, 5), is_a_branch));
        update(1);
        CHECK_MISUSE("fw::returning", "floating-point number, but it is asked for as an integer");
        CHECK_MISUSE("fw::returning", "asked for as a struct or a pointer");
        CHECK_MISUSE("fw::returning", "an integer, but it is asked for as a floating-point number");
        for (int i = 0; i < 3; i++) CHECK_REPORT(fw::misuse_code, nullptr);
        CHECK_LOG("");
        CHECK_INT(fw_runner_count(runner), 0);
    }
}

TEST(returning_accepts_a_result_of_the_same_kind_or_of_an_unknown_one) {
    enum class level : int {};
    fw::start(asks_for<float>(fw::to_task(half), false));
    fw::start(asks_for<level>(fw::to_task(number, 1, 0), false));
    fw::start(asks_for<float>(c_number(1), false));
    update(1);
    CHECK_LOG("received received received");
}

TEST(cpp_awaits_and_starts_the_tasks_of_c) {
    fw::start([]() -> fw::task<> {
        co_await c_number(1);
        int two = co_await fw::returning<int>(c_number(2));
        auto nested =
            co_await fw::timeout(1, fw::all(fw::returning<int>(c_number(3)), fw_delay(0)));
        co_await fw::fork(c_number(4));
        note("%d %d", two, std::get<0>(*nested));
        co_await c_number(-5);
    });
    update(2);
    CHECK_LOG("2 3");
    CHECK_REPORT(5, nullptr);
}

#if !defined(__EMSCRIPTEN__) // There the tests are linked without Asyncify.
static FW_COROUTINE(c_level, (const fw_task *, counts), (const fw_task *, breaks)) {
    note("%d", FW_AWAIT(int, *counts));
    note("%d", FW_AWAIT(int, *counts));
    fw_error error;
    CHECK_STATUS(fw_try_await(*breaks, FW_DISCARD, &error), FW_FAILED);
    note("%s (%s)", error.message, error.chain);
    note("%d", FW_RACE(fw::to_task(holds, "loser"), *counts));
}

TEST(a_body_with_a_stack_and_cpp_await_each_other) {
    fw_task counts = fw::to_task(number, 6, 1), breaks = fw::to_task(fails, 1, 0);
    fw::start([&]() -> fw::task<> {
        co_await c_level(&counts, &breaks);
        note("back");
    });
    update(4);
    CHECK_LOG("6 6 as asked (fails) ~loser 1 back");
}
#endif

TEST(c_joins_a_fork_whose_result_is_plain_bytes) {
    auto fork = fw::fork(number(8));
    update(1);
    int result = 0;
    CHECK_STATUS(fw_join(fork.get(), FW_OUT(result), nullptr), FW_OK);
    CHECK_INT(result, 8);
}
