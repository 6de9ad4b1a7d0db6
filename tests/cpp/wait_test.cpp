// Combinators, signals and futures.
#include "support.hpp"

#ifndef __EMSCRIPTEN__
#include <pthread.h>
#endif

// Combinators

TEST(all_gives_a_tuple_race_a_variant_and_timeout_an_optional) {
    fw::start([]() -> fw::task<> {
        auto [a, nothing, b] = co_await fw::all(gives("a", 1), fw::next_frame(), number(2));
        static_assert(std::is_same_v<decltype(nothing), std::monostate>);
        note("%s %d", a.name(), b);
        auto first = co_await fw::race(holds("loser"), number(3, 2), [] { return number(4, 1); });
        note("%zu %d", first.index(), std::get<2>(first));
        std::optional<int> soon = co_await fw::timeout(1, number, 5, 1);
        std::optional<std::monostate> late = co_await fw::timeout(0.02, holds("late"));
        note("%d %d", *soon, late.has_value());
        auto inner = co_await fw::race(fw::timeout(0.02, fw::frames(9)), fw::frames(9));
        note("%d", std::get<0>(inner).has_value());
        co_await fw::all();
    });
    update(10);
    CHECK_LOG("a 2 ~loser 2 4 ~late 5 0 0 ~a");
}

TEST(a_vector_of_branches_gives_a_vector_or_an_index) {
    fw::start([]() -> fw::task<> {
        std::vector<fw::task<int>> every, rivals, none;
        std::vector<fw::handle<int>> forks;
        for (int i = 1; i <= 3; i++) {
            every.push_back(number(i, 3 - i));
            rivals.push_back(number(10 * i, i == 2 ? 1 : 2));
            forks.push_back(fw::fork(number(100 * i, 8 - i)));
        }
        std::vector<int> values = co_await fw::all(std::move(every));
        auto [winner, value] = co_await fw::race(std::move(rivals));
        auto [joined, result] = co_await fw::join_any(forks);
        note("%d %d, %zu %d, %zu %d", values[0], values[2], winner, value, joined, result);
        note("%d", forks[0].is_running());
        auto empty = co_await fw::try_await(fw::race(std::move(none)));
        note("%s", fw_status_name(empty.status()));
    });
    update(7);
    CHECK_LOG("1 3, 1 20, 2 300 1 FW_STALE");
}

TEST(try_await_as_a_branch_lets_its_siblings_finish) {
    fw::start([]() -> fw::task<> {
        auto [bad, good] = co_await fw::all(fw::try_await(fails(3)), fw::try_await(number(4, 1)));
        note("%d %d", bad.error().code(), *good);
    });
    update(2);
    CHECK_LOG("3 4");
}

TEST(a_failing_branch_returns_items_and_forks_and_destroys_results_once) {
    fw::channel<noisy> items(1);
    items.try_send(noisy("item"));
    fw::start([&]() -> fw::task<> {
        auto fork = fw::fork(gives("fork"));
        auto got = co_await fw::try_await(
            fw::all(gives("result"), fw::timeout(1, items.receive()), fork, fails(1, 1)));
        note("%d %zu", got.error().code(), items.count());
        noisy kept = co_await fork;
        note("%s", kept.name());
    });
    update(2);
    CHECK_LOG("~result 1 1 fork ~fork");
    CHECK_TEXT(items.try_receive()->name(), "item");
    CHECK_LOG("~item");
}

// Channels

TEST(a_race_of_receives_takes_one_item_at_any_depth) {
    fw::channel<noisy> left(2), right(2);
    for (const char *name : {"l1", "l2"}) left.try_send(noisy(name));
    right.try_send(noisy("r1"));
    fw::start([&]() -> fw::task<> {
        auto flat = co_await fw::race(left.receive(), right.receive());
        auto deep =
            co_await fw::race(fw::timeout(5, left.receive()), fw::timeout(5, right.receive()));
        note("%s %s", std::get<0>(flat).name(), std::get<0>(deep)->name());
    });
    update(1);
    CHECK_LOG("l1 l2 ~l2 ~l1");
    CHECK_INT(right.count(), 1);
    right = fw::channel<noisy>();
    CHECK_LOG("~r1");
}

TEST(of_rival_sends_one_is_delivered_and_the_other_item_is_destroyed) {
    fw::channel<noisy> left, right;
    fw::start([&]() -> fw::task<> {
        auto won = co_await fw::race(fw::timeout(5, left.send(noisy("l"))), right.send(noisy("r")));
        note("sent %zu", won.index());
    });
    update(1);
    auto taken = left.try_receive();
    CHECK(!right.try_receive());
    update(1);
    CHECK_LOG("~r sent 0");
    CHECK_TEXT(taken->name(), "l");
}

TEST(a_stopped_sender_destroys_its_item_unless_it_was_delivered) {
    fw::channel<noisy> pipe;
    auto delivered = fw::start(pipe.send(noisy("delivered")));
    auto waiting = fw::start(pipe.send(noisy("waiting")));
    update(1);
    auto taken = pipe.try_receive();
    delivered.stop();
    waiting.stop();
    CHECK_LOG("~waiting");
    CHECK_TEXT(taken->name(), "delivered");
}

TEST(a_refused_try_send_leaves_the_item_with_its_caller) {
    fw::channel<noisy> pipe;
    noisy item("mine");
    CHECK(!pipe.try_send(std::move(item)));
    CHECK_TEXT(item.name(), "mine"); // NOLINT(bugprone-use-after-move)
}

TEST(a_closed_channel_ends_a_loop_refuses_a_send_and_fails_a_branch) {
    fw::channel<int> pipe(2);
    int from_c = 1;
    fw_channel_try_send(pipe.get(), &from_c);
    pipe.try_send(2);
    pipe.close();
    fw::start([&]() -> fw::task<> {
        while (auto item = co_await pipe.receive()) note("%d", *item);
        bool sent = co_await pipe.send(3);
        auto tried = co_await fw::try_await(pipe.receive());
        note("%d %s", sent, fw_status_name(tried.status()));
        co_await fw::timeout(1, pipe.receive());
        note("went on");
    });
    update(1);
    CHECK_LOG("1 2 0 FW_CLOSED");
    CHECK_REPORT(FW_ERROR_CLOSED, nullptr);
    CHECK_INT(fw_runner_count(runner), 0);
}

TEST(a_signal_may_be_destroyed_before_a_nested_wait_on_it_begins) {
    auto bell = std::make_unique<fw::event>();
    auto pipe = std::make_unique<fw::channel<noisy>>(1);
    pipe->try_send(noisy("item"));
    auto waits = [&]() -> fw::task<> {
        auto [rung, item] = co_await fw::all(fw::try_await(fw::timeout(1, bell->wait())),
                                             fw::timeout(1, pipe->receive()));
        note("%s %s", fw_status_name(rung.status()), item->name());
    };
    fw::start(fw::eager(waits));
    bell.reset();
    pipe.reset();
    update(1);
    CHECK_LOG("FW_CLOSED item ~item");
}

// Events and semaphores

TEST(an_event_gives_true_when_fired_and_false_when_destroyed) {
    std::optional<fw::event> bell(std::in_place);
    bell->set_name("bell");
    auto listener = fw::start([&]() -> fw::task<> {
        while (co_await bell->wait()) note("rung");
        note("gone");
    });
    update(1);
    char words[64];
    fw_inspect_wait(runner, listener.get(), words, sizeof words);
    CHECK_TEXT(words, "event `bell`");
    CHECK_INT(bell->fire(), 1);
    update(1);
    bell.reset();
    update(1);
    CHECK_LOG("rung gone");
}

TEST(a_permit_goes_back_with_a_stop_and_with_a_lost_race) {
    fw::semaphore gate(2);
    auto holder = fw::start([&]() -> fw::task<> {
        auto one = co_await fw::race(fw::timeout(1, gate.hold()), fw::timeout(1, gate.hold()));
        co_await fw::frames(9);
    });
    update(1);
    CHECK(gate.try_acquire() && !gate.try_acquire());
    holder.stop();
    CHECK(gate.try_acquire() && !gate.try_acquire());
}

// Futures

TEST(a_future_moves_its_value_once_and_keeps_it_through_a_lost_race) {
    fw::future<noisy> future;
    future.completer().complete("value");
    fw::start([&]() -> fw::task<> {
        co_await fw::try_await(fw::all(future, fails(1, 1)));
        noisy value = co_await future;
        note("%s", value.name());
        co_await future;
    });
    update(2);
    CHECK_LOG("value ~value");
    CHECK_REPORT(FW_ERROR_CLOSED, nullptr);
}

TEST(a_future_fails_with_its_completers_error_or_when_that_is_dropped) {
    fw::future<> failed, dropped;
    failed.completer().fail(7, "100% broken");
    dropped.completer();
    fw::start([&]() -> fw::task<> {
        auto got = co_await fw::try_await(failed);
        note("%d %s", got.error().code(), got.error().what());
        co_await dropped;
    });
    update(1);
    CHECK_LOG("7 100% broken");
    CHECK_REPORT(fw::abandoned_code, nullptr);
}

TEST(a_value_for_a_future_that_is_gone_is_destroyed) {
    fw::completer<noisy> late = fw::future<noisy>().completer();
    CHECK(late.is_abandoned());
    late.complete("unwanted");
    CHECK_LOG("~unwanted");
    late.complete("twice");
    CHECK_MISUSE("fw::completer", "only once");
}

#ifndef __EMSCRIPTEN__
TEST(a_future_is_completed_from_another_thread) {
    fw::future<std::string> future;
    fw::completer<std::string> done = future.completer();
    auto waiter = fw::start([&]() -> fw::task<> {
        std::string text = co_await future;
        note("%zu", text.size());
    });
    update(1);
    pthread_t worker;
    auto work = [](void *end) -> void * {
        static_cast<fw::completer<std::string> *>(end)->complete(size_t{100}, 'x');
        return nullptr;
    };
    if (!CHECK_INT(pthread_create(&worker, nullptr, work, &done), 0)) return;
    while (waiter.is_running()) update(1);
    pthread_join(worker, nullptr);
    CHECK_LOG("100");
}
#endif
