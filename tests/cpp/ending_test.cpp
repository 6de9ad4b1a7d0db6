// Nothing ends in silence: what a waiter gets when a coroutine is stopped or a signal is closed,
// and which scope a runner's own start joins.
#include "support.hpp"

#include <vector>

// Handles

enum class begun_by { start, spawn, fork };
enum class awaited { directly, in_all, in_a_race, in_a_nested_timeout, in_join_any };

template <class T> static fw::handle<T> begin_with(begun_by how, fw::task<T> call) {
    if (how == begun_by::start) return fw::start(std::move(call));
    return how == begun_by::spawn ? fw::spawn(std::move(call)) : fw::fork(std::move(call));
}

template <class T> static fw::task<> await_handle(awaited way, fw::handle<T> other) {
    if (way == awaited::directly) co_await other;
    if (way == awaited::in_all) co_await fw::all(other, fw::frames(0));
    if (way == awaited::in_a_race) co_await fw::race(other, fw::frames(99));
    if (way == awaited::in_a_nested_timeout) co_await fw::timeout(9, fw::all(other));
    if (way == awaited::in_join_any) co_await fw::join_any(other);
    note("went on");
}

/// Begins a coroutine that gives a `T`, and awaits it as a `handle<Seen>`. The stop comes before
/// the wait if `frames` is 0.
template <class T, class Seen>
static fw::task<> stop_and_await(begun_by how, awaited way, int frames) {
    fw::handle<Seen> other = begin_with(how, fw::call([]() -> fw::task<T> {
                                            for (;;) co_await fw::next_frame();
                                        }));
    fw::start(fw::eager([other, frames]() -> fw::task<> {
        co_await fw::frames(frames);
        other.stop();
    }));
    co_await fw::next_frame();
    CHECK_INT(other.is_running(), frames > 0);
    co_await await_handle(way, other);
}

template <class T, class Seen> static void check_each_wait(begun_by how, bool is_a_failure) {
    using enum awaited;
    for (awaited way : {directly, in_all, in_a_race, in_a_nested_timeout, in_join_any}) {
        for (int frames : {0, 3}) {
            set_context("begun by %d, way %d, stopped after %d frames", static_cast<int>(how),
                        static_cast<int>(way), frames);
            fw::start(stop_and_await<T, Seen>(how, way, frames));
            update(5);
            CHECK_LOG(is_a_failure ? "" : "went on");
            if (is_a_failure) CHECK_REPORT(FW_ERROR_STOPPED, nullptr);
            CHECK_INT(pending_reports(), 0);
            CHECK_INT(fw_runner_count(runner), 0);
        }
    }
}

TEST(the_stop_of_a_start_or_a_spawn_is_only_its_end_if_no_result_is_wanted) {
    for (begun_by how : {begun_by::start, begun_by::spawn}) {
        check_each_wait<void, void>(how, false);
        check_each_wait<int, void>(how, false);
    }
}

TEST(the_stop_of_a_fork_fails_its_joiner) {
    check_each_wait<void, void>(begun_by::fork, true);
    check_each_wait<int, void>(begun_by::fork, true);
}

TEST(a_stop_fails_a_waiter_that_wants_the_result) {
    for (begun_by how : {begun_by::start, begun_by::spawn, begun_by::fork}) {
        check_each_wait<int, int>(how, true);
        check_each_wait<noisy, noisy>(how, true);
    }
}

TEST(try_await_gives_stopped_only_where_the_stop_would_be_a_failure) {
    for (bool is_before : {false, true}) {
        std::vector<fw::handle<>> all;
        fw::start([&]() -> fw::task<> {
            auto plain = fw::start(fw::frames(99));
            auto fork = fw::fork(fw::frames(99));
            auto counting = fw::start(number(1, 99));
            all = {plain, fork, counting};
            co_await fw::frames(is_before ? 3 : 0);
            auto [a, b, c] = co_await fw::all(fw::try_await(plain), fw::try_await(fork),
                                              fw::try_await(counting));
            note("%s %s %s", fw_status_name(a.status()), fw_status_name(b.status()),
                 fw_status_name(c.status()));
        });
        update(1);
        for (const auto &each : all) each.stop();
        update(3);
        CHECK_LOG("FW_OK FW_STOPPED FW_STOPPED");
    }
}

TEST(a_coroutine_that_failed_before_the_wait_is_not_taken_for_a_stopped_one) {
    auto failed = fw::start(fails(7));
    update(1);
    CHECK_REPORT(7, "fails");
    fw::start(await_handle(awaited::directly, failed));
    update(1);
    CHECK_REPORT(7, "fails <- await_handle");
}

TEST(a_wave_goes_on_once_all_of_its_enemies_have_been_stopped) {
    std::optional<fw::scope> enemies[4];
    fw::start([&]() -> fw::task<> {
        std::vector<fw::handle<>> lives;
        for (auto &each : enemies) each.emplace();
        lives.push_back(enemies[0]->start(holds("early")));
        lives.push_back(enemies[1]->start(holds("shot")));
        lives.push_back(enemies[2]->start(fw_delay(99)));
        lives.push_back(enemies[3]->start([&]() -> fw::task<> {
            co_await fw::frames(5);
            enemies[3].reset();
        }));
        co_await fw::frames(2);
        co_await fw::all(lives);
        note("next wave");
    });
    update(1);
    enemies[0].reset();
    update(2);
    enemies[1].reset();
    enemies[2].reset();
    update(1);
    CHECK_LOG("~early ~shot");
    update(3);
    CHECK_LOG("next wave");
}

TEST(a_loop_on_a_handle_that_has_ended_meets_the_wake_limit) {
    auto ended = fw::start(holds("unstarted"));
    ended.stop();
    int laps = 0;
    auto loop = fw::start([&]() -> fw::task<> {
        for (; laps < 1000000; laps++) co_await ended;
    });
    update(1);
    CHECK(loop.stop());
    CHECK_WARNING(FW_WARNING_WAKE_LIMIT, "");
}

// Signals

struct quarry {
    fw::event moved;
};

static fw::task<> track(quarry &target) {
    noisy local("local");
    co_await fw::timeout(2, target.moved.wait());
    note("went on");
}

TEST(a_signal_that_is_deleted_under_a_branch_is_reported_with_its_chain) {
    auto target = std::make_unique<quarry>();
    fw::start(fw::named(fw::call([&]() -> fw::task<> { co_await track(*target); }), "hunt"));
    update(1);
    target.reset();
    update(1);
    CHECK_LOG("~local");
    fw_error error;
    if (!CHECK(take_report(&error, nullptr))) return;
    CHECK_INT(error.code, FW_ERROR_CLOSED);
    CHECK_CONTAINS(error.chain, "track <- hunt");
}

TEST(a_close_is_a_status_at_the_branch_and_a_failure_once_it_has_climbed) {
    auto target = std::make_unique<quarry>();
    fw::start([&]() -> fw::task<> {
        auto [near, far] = co_await fw::all(fw::try_await(fw::timeout(2, target->moved.wait())),
                                            fw::try_await(track(*target)));
        CHECK_STATUS(near.status(), FW_CLOSED);
        if (CHECK_STATUS(far.status(), FW_FAILED)) CHECK_INT(far.error().code(), FW_ERROR_CLOSED);
        note("handled");
    });
    update(1);
    target.reset();
    update(1);
    CHECK_LOG("~local handled");
}

#ifdef __cpp_exceptions
TEST(a_close_and_a_stop_can_be_caught) {
    auto target = std::make_unique<quarry>();
    auto scout = fw::start(number(1, 99));
    fw::start([&]() -> fw::task<> {
        try {
            co_await fw::timeout(2, target->moved.wait());
        } catch (const fw::error &error) {
            CHECK_INT(error.code(), FW_ERROR_CLOSED);
            note("closed");
        }
        try {
            co_await scout;
        } catch (const fw::error &error) {
            CHECK_INT(error.code(), FW_ERROR_STOPPED);
            note("stopped");
        }
    });
    update(1);
    target.reset();
    update(1);
    scout.stop();
    update(1);
    CHECK_LOG("closed stopped");
}
#endif

TEST(destroying_an_owner_with_both_its_signal_and_its_waiter_reports_nothing) {
    {
        quarry target;
        fw::scope hunters;
        hunters.start(track(target));
        update(1);
    }
    update(1);
    CHECK_LOG("~local");
}

// A runner's own start

static fw::task<> announce(const char *text) {
    note("%s", text);
    co_return;
}

TEST(a_runners_start_escapes_the_pause_of_the_callers_scope) {
    fw::runner game;
    fw::scope world;
    world.start([&]() -> fw::task<> {
        world.pause();
        game.start(announce("menu"));
        fw::start(announce("member"));
        co_return;
    });
    game.update(1);
    game.update(1);
    CHECK_LOG("menu");
    world.resume();
    game.update(1);
    CHECK_LOG("member");
}

TEST(a_runners_start_from_a_destructor_outlives_the_scope_that_is_being_destroyed) {
    struct fades_out {
        const fw::runner &game;
        ~fades_out() {
            game.start(announce("fade"));
            fw::start(announce("member"));
        }
    };
    fw::runner game;
    std::optional<fw::scope> scene(std::in_place);
    scene->start([&]() -> fw::task<> {
        fades_out guard{game};
        co_await fw::frames(99);
    });
    game.update(1);
    scene.reset();
    game.update(1);
    CHECK_LOG("fade");
}

TEST(the_runner_that_was_active_before_is_active_again_once_another_is_destroyed) {
    {
        fw::runner preview;
        CHECK(fw_runner_active() == preview.get());
    }
    CHECK(fw_runner_active() == runner);
}

// Warnings

TEST(a_spawn_on_the_last_line_gets_a_warning) {
    fw::start([]() -> fw::task<> {
        fw::spawn(announce("ran"));
        co_return;
    });
    update(2);
    CHECK_LOG("");
    CHECK_WARNING(FW_WARNING_NEVER_RAN, "announce");
}
