// Ordinary code that compilers, or the order of destruction, would otherwise turn into a crash.
#include "support.hpp"

#include <array>
#include <cstdint>
#include <stdexcept>
#include <vector>

// None of these three may have a local, or gcc 12 lays it out properly.

static fw::task<> rings_once(fw::event &bell) {
    if (co_await bell.wait()) note("rang");
}

static fw::task<> rings_on(fw::event &bell) {
    while (co_await bell.wait()) note("ring");
}

static fw::task<int> chooses() {
    switch (co_await number(2, 1)) {
    case 2: co_return 20;
    default: co_return 0;
    }
}

TEST(a_coroutine_with_no_local_may_await_in_a_condition) {
    fw::event bell;
    fw::start(rings_once(bell));
    auto looping = fw::start(rings_on(bell));
    fw::start([]() -> fw::task<> { note("%d", co_await chooses()); });
    { auto never_begun = rings_once(bell); }
    for (int i = 0; i < 2; i++) {
        update(1);
        bell.fire();
    }
    update(1);
    CHECK(looping.stop());
    CHECK_LOG("rang ring 20 ring");
}

struct letter {
    std::string text;
    std::unique_ptr<int> stamp;
};

TEST(what_old_gcc_would_corrupt_works_once_it_has_a_name) {
    fw::channel<letter> mail(1);
    fw::start([&]() -> fw::task<> {
        std::string text = "a text too long to be kept inline";
        auto sending = mail.send(letter{text, std::make_unique<int>(1)});
        co_await sending;
        auto measure = [text]() -> fw::task<std::size_t> { co_return text.size(); };
        auto forked = fw::fork([text]() -> fw::task<std::size_t> { co_return text.size(); });
        std::size_t sum = co_await fw::named(measure, "measure") + co_await forked;
        note("%zu %zu", sum, mail.try_receive()->text.size());
    });
    update(1);
    CHECK_LOG("66 33");
}

template <std::size_t alignment> struct alignas(alignment) aligned {
    bool is_in_place() const {
        // Or the compiler would take the answer for granted.
        const void *volatile address = this;
        return reinterpret_cast<std::uintptr_t>(address) % alignment == 0;
    }
};

template <std::size_t alignment> static fw::task<aligned<alignment>> checks_its_local() {
    aligned<alignment> local;
    co_yield nullptr;
    CHECK(local.is_in_place());
    co_return local;
}

TEST(locals_captures_and_results_are_aligned) {
    for (int i = 0; i < 8; i++) {
        fw::start(checks_its_local<32>());
        fw::start(checks_its_local<64>());
        auto capturing = [kept = aligned<256>()]() -> fw::task<> {
            CHECK(kept.is_in_place());
            co_return;
        };
        fw::start(capturing);
        fw::start(holds("of another size")).stop();
    }
    update(2);
}

// Lambdas

template <class Function> static fw::task<> calls(const Function &function) {
    note("%d", function());
    co_return;
}

TEST(starting_a_capturing_lambda_that_has_been_called_is_misuse) {
    int seven = 7;
    auto reads = [seven]() -> fw::task<> { co_return note("%d", seven); };
    CHECK(!fw::start(reads()));
    CHECK_MISUSE("fw::start", "without the last ()");
    CHECK(!fw::fork(fw::named([&](auto) mutable -> fw::task<int> { co_return seven; }(0), "x")));
    CHECK_MISUSE("fw::start", "capturing lambda");

    auto plain = [seven] { return seven; };
    fw::start(reads);
    fw::start([]() -> fw::task<> { co_return note("no captures"); }());
    fw::start(calls(plain));
    fw::start([&]() -> fw::task<> { co_await reads(); });
    update(1);
    CHECK_LOG("7 no captures 7 7");
}

// Children and their owner's locals

static fw::task<> watches(const noisy &thing) {
    std::shared_ptr<void> guard(nullptr, [&](void *) { note("saw %s", thing.name()); });
    for (;;) co_yield nullptr;
}

static fw::task<int> returns_over_a_child() {
    noisy local("local");
    fw::spawn(watches(local));
    fw::fork(watches(local));
    co_await fw::frames(2);
    co_return 5;
}

TEST(at_a_co_return_the_children_go_before_the_locals) {
    fw::start([]() -> fw::task<> { note("%d", co_await returns_over_a_child()); });
    update(3);
    CHECK_LOG("saw local saw local ~local 5");

    int result = 0;
    fw_handle forked = fw_fork(fw::to_task(returns_over_a_child));
    update(3);
    CHECK_LOG("saw local saw local ~local");
    CHECK_STATUS(fw_join(forked, FW_OUT(result), nullptr), FW_OK);
    CHECK_INT(result, 5);
}

static fw::task<> ends_over_a_child(noisy parameter, bool throws) {
    fw::spawn(watches(parameter));
    co_await fw::frames(2);
#ifdef __cpp_exceptions
    if (throws) throw fw::error(3, "thrown");
#else
    if (throws) co_await fw::fail(3, "failed");
#endif
}

TEST(however_a_coroutine_ends_its_children_go_before_its_parameters) {
    for (bool throws : {false, true}) {
        fw::start(ends_over_a_child(noisy("parameter"), throws));
        update(3);
        CHECK_LOG("saw parameter ~parameter");
        if (throws) CHECK_REPORT(3, "ends_over_a_child");
    }
}

TEST(a_child_that_goes_at_a_co_return_may_destroy_the_scope) {
    std::optional<fw::scope> owner(std::in_place);
    auto top = owner->start([&]() -> fw::task<int> {
        noisy local("local");
        fw::spawn([&]() -> fw::task<> {
            std::shared_ptr<void> guard(nullptr, [&](void *) { owner.reset(); });
            co_await fw::frames(9);
        });
        co_await fw::frames(2);
        co_return 1;
    });
    fw::start([&]() -> fw::task<> { note("%d", co_await top); });
    update(3);
    CHECK_LOG("~local 1");
}

static_assert(!std::is_move_constructible_v<fw::scope> && !std::is_copy_constructible_v<fw::scope>);

// Results that do not arrive

TEST(a_permit_goes_back_if_another_result_of_its_all_is_gone) {
    fw::semaphore voices(2);
    auto taken = fw::start(gives("taken"));
    fw::start([&]() -> fw::task<> {
        co_await taken;
        co_await fw::all(voices.hold(), taken, voices.acquire());
    });
    update(2);
    CHECK_LOG("~taken");
    CHECK_REPORT(FW_ERROR_STALE, nullptr);
    CHECK(voices.try_acquire() && voices.try_acquire() && !voices.try_acquire());
}

#ifdef __cpp_exceptions
struct touchy {
    static inline bool throws;
    touchy() = default;
    // NOLINTNEXTLINE(performance-noexcept-move-constructor,bugprone-exception-escape)
    touchy(touchy &&) {
        if (throws) throw fw::error(1, "moved");
    }
};

TEST(a_permit_goes_back_if_the_move_of_another_result_throws) {
    fw::channel<touchy> jobs(1);
    fw::semaphore voices(4);
    touchy::throws = false;
    jobs.try_send(touchy());
    touchy::throws = true;
    fw::start([&]() -> fw::task<> {
        co_await fw::all(voices.hold(), voices.acquire(), jobs.receive(), voices.hold(),
                         fw::timeout(1, voices.acquire()));
    });
    update(2);
    CHECK_REPORT(1, nullptr);
    int permits = 0;
    while (voices.try_acquire()) permits++;
    CHECK_INT(permits, 4);
}

static fw::task<> throws_first() {
    co_return throw std::runtime_error("first");
}

static fw::task<> throws_a_copy() {
    try {
        co_await throws_first();
    } catch (const std::runtime_error &error) {
        throw std::runtime_error(error);
    }
}

// Microsoft's runtime makes such a copy by itself.
TEST(a_copy_of_an_exception_keeps_its_chain) {
    fw::start(throws_a_copy());
    update(1);
    CHECK_REPORT(fw::exception_code, "throws_first <- throws_a_copy");
}
#endif
