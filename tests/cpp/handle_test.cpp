// Handles as values: their outcomes, equality and hashes, and the hooks that give them out.
#include "support.hpp"

#include <map>
#include <stdexcept>
#include <unordered_map>
#include <unordered_set>
#include <vector>

static fw::task<std::string> word(const char *text) {
    co_return text;
}

TEST(a_preload_can_be_awaited_late_by_many_and_as_a_branch) {
    auto count = fw::start(number(3));
    auto text = fw::start(word("a text too long to be kept inline"));
    update(5);
    for (int i = 0; i < 2; i++) {
        fw::start([&]() -> fw::task<> {
            auto [first, second] = co_await fw::all(count, fw::timeout(1, text));
            auto any = co_await fw::join_any(count, count);
            std::string again = co_await text;
            note("%d %zu %d %zu", first, second->size(), any.second, again.size());
        });
    }
    update(1);
    CHECK_LOG("3 33 3 33 3 33 3 33");
}

/// Like a JSON value, it is a container of its own type.
struct branching : std::vector<branching> {
    bool operator==(const branching &other) const { return size() == other.size(); }
};

template <class T> static void check_that_two_awaiters_get(const T &result) {
    fw::handle<T> preload = fw::start([&]() -> fw::task<T> { co_return result; });
    update(1);
    for (int i = 0; i < 2; i++) {
        fw::start([&]() -> fw::task<> {
            T got = co_await preload;
            note("%d", got == result);
        });
    }
    update(1);
    CHECK_LOG("1 1");
}

TEST(maps_trees_and_the_results_of_combinators_are_copied_for_each_awaiter) {
    using std::string;
    branching tree;
    tree.resize(2);
    check_that_two_awaiters_get(tree);
    check_that_two_awaiters_get(std::map<string, int>{{"orc", 3}});
    check_that_two_awaiters_get(
        std::tuple<std::optional<string>, std::variant<int, string>, std::array<string, 1>>(
            "timeout", "race", {"array"}));
    static_assert(!fw::detail::is_surely_copyable<std::map<int, std::optional<noisy>>>());
}

TEST(a_result_that_may_not_be_copyable_moves_to_its_first_awaiter_however_late) {
    struct level {
        std::vector<std::unique_ptr<int>> things;
    };
    auto preload = fw::start([]() -> fw::task<level> {
        level made;
        made.things.push_back(std::make_unique<int>(4));
        co_return made;
    });
    update(5);
    fw::start([&]() -> fw::task<> {
        level got = co_await preload;
        note("%d", *got.things[0]);
        co_await preload;
    });
    update(1);
    CHECK_LOG("4");
    CHECK_REPORT(FW_ERROR_STALE, nullptr);
}

TEST(a_result_lives_as_long_as_a_handle_that_could_give_it) {
    fw::handle<noisy> started = fw::start(gives("started")), copy = started, forked;
    fw::handle<> erased = started;
    fw::start(gives("unwanted"));
    fw::start([&]() -> fw::task<> {
        forked = fw::fork(gives("forked"));
        co_yield nullptr;
    });
    update(3);
    CHECK_LOG("~unwanted");
    started = {};
    destroy_runner();
    CHECK_LOG("");
    copy = {};
    forked = {};
    CHECK_LOG("~started ~forked");
}

TEST(a_failure_with_no_waiter_is_reported_at_once_and_reaches_a_late_one_too) {
    auto failed = fw::start(fails(7));
    update(1);
    CHECK_REPORT(7, "fails");
    fw::start([&]() -> fw::task<> {
        auto direct = co_await fw::try_await(failed);
        auto nested = co_await fw::try_await(fw::race(fw::frames(9), failed));
        note("%d (%s) %d", direct.error().code(), direct.error().chain(), nested.error().code());
    });
    update(1);
    CHECK_LOG("7 (fails) 7");
}

TEST(a_coroutine_that_stops_itself_has_no_result_for_a_late_awaiter) {
    auto quitter = fw::start([]() -> fw::task<int> { co_return fw::self().stop(); });
    update(1);
    fw::start([&]() -> fw::task<> { note("%d", co_await quitter); });
    update(1);
    CHECK_LOG("");
    CHECK_REPORT(FW_ERROR_STOPPED, nullptr);
}

#ifdef __cpp_exceptions
TEST(a_late_awaiter_gets_the_very_exception) {
    auto failed = fw::start([]() -> fw::task<> { co_return throw std::out_of_range("far"); });
    update(1);
    CHECK_REPORT(fw::exception_code, nullptr);
    fw::start([&]() -> fw::task<> {
        try {
            co_await failed;
        } catch (const std::out_of_range &error) {
            note("%s", error.what());
        }
    });
    update(1);
    CHECK_LOG("far");
}
#endif

TEST(handles_are_equal_if_they_name_one_coroutine_of_one_runner) {
    fw::handle<> from_inside;
    auto first = fw::start([&]() -> fw::task<int> {
        from_inside = fw::self();
        co_return 0;
    });
    update(1);
    auto next_in_its_slot = fw::start(number(1));
    fw::runner other;
    auto same_id = other.start(number(1));
    fw_runner_activate(runner);
    CHECK(same_id.get().id == first.get().id);
    CHECK(first == from_inside && first != next_in_its_slot && first != same_id);
    CHECK(fw::handle<>() == fw::handle<int>() && first != fw::handle<int>() && !fw::self());
    std::unordered_set<fw::handle<>> all{first, from_inside, next_in_its_slot, same_id};
    CHECK_INT(all.size(), 3);
}

class family_tree : public fw::hooked_runner {
public:
    std::unordered_map<fw::handle<>, int> depths;

private:
    void on_started(fw::handle<> coroutine, fw::handle<> parent) override {
        int depth = parent ? depths.at(parent) + 1 : 0;
        depths[coroutine] = depth;
        note("+%d", depth);
    }
    void on_finished(fw::handle<> coroutine) override {
        note("-%d", depths.at(coroutine));
        depths.erase(coroutine);
    }
};

TEST(a_derived_runner_hears_of_each_start_and_end) {
    family_tree game;
    auto top = game.start([]() -> fw::task<> {
        fw::start(fw_delay(9));
        co_await holds("child");
    });
    game.update(1);
    CHECK_LOG("+0 +1 +1");
    CHECK_INT(game.depths.at(top), 0);
    game.depths.find(top)->first.stop();
    CHECK_LOG("~child -1 -0");
    CHECK_INT(game.depths.size(), 1);
}
