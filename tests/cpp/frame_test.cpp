// Custom frames: fw::task<T, Frame>.
#include "support.hpp"

#include <stdexcept>

/// Has every member, and logs each.
struct talkative {
    ~talkative() { note("disposed"); }
    static fw_start_policy initial_suspend() { return note("begin"), FW_START_SCHEDULED; }
    void return_value(int value) { note("store"), stored = value; }
    int get() const { return note("get"), stored * 10; }
    static void unhandled_error(const fw::error &error) { note("error %d", error.code()); }
    static fw_final_policy final_suspend() { return note("end"), FW_RELEASE_NOW; }

    int stored = 0;
};

template <class Frame> static fw::task<int, Frame> seven(int frames = 0, int failure = 0) {
    co_await fw::frames(frames);
    if (failure) co_await fw::fail(failure, "as asked");
    co_return 7;
}

enum class reached { directly, as_a_branch, forked, as_a_joined_branch, late };
static constexpr reached every_way[] = {reached::directly, reached::as_a_branch, reached::forked,
                                        reached::as_a_joined_branch, reached::late};

/// It knows of no frame.
static fw::task<> ordinary_awaiter(reached way, fw::task<int> call) {
    int got = 0;
    if (way == reached::directly) {
        got = co_await std::move(call);
    } else if (way == reached::as_a_branch) {
        got = std::get<0>(co_await fw::all(std::move(call)));
    } else if (way == reached::forked) {
        got = co_await fw::fork(std::move(call));
    } else if (way == reached::as_a_joined_branch) {
        got = *co_await fw::timeout(9, fw::fork(std::move(call)));
    } else {
        auto handle = fw::fork(std::move(call));
        co_await fw::frames(3);
        got = co_await handle;
    }
    note("%d", got);
}

static std::string log_of(reached way, fw::task<int> call) {
    set_context("way %d", static_cast<int>(way));
    fw::start(ordinary_awaiter(way, std::move(call)));
    update(6);
    CHECK_INT(fw_runner_count(runner), 0);
    std::string log = take_log();
    // Whether the frame or the awaiter's line comes last depends on who holds the handle.
    std::size_t disposed = log.find(" disposed");
    if (disposed != std::string::npos) log = log.erase(disposed, 9) + " disposed";
    return log;
}

TEST(a_frame_stores_the_result_and_gives_it_to_any_awaiter) {
    for (reached way : every_way) {
        CHECK_TEXT(log_of(way, seven<talkative>(1)).c_str(), "begin store end get 70 disposed");
    }
}

TEST(a_frame_with_no_member_changes_nothing_and_one_without_get_only_sees_the_result) {
    struct empty {};
    struct onlooker {
        static void return_value(int value) { note("saw %d", value); }
    };
    for (reached way : every_way) {
        CHECK_TEXT(log_of(way, seven<empty>()).c_str(), "7");
        CHECK_TEXT(log_of(way, seven<onlooker>()).c_str(), "saw 7 7");
    }
}

TEST(a_frame_sees_a_failure_which_still_climbs) {
    for (reached way : every_way) {
        CHECK_TEXT(log_of(way, seven<talkative>(1, 404)).c_str(), "begin error 404 end disposed");
        CHECK_REPORT(404, nullptr);
    }
    auto kept = fw::start(seven<talkative>(0, 5));
    update(1);
    CHECK_REPORT(5, nullptr);
    CHECK_LOG("begin error 5 end");
    kept = {};
    CHECK_LOG("disposed");
}

struct forgiving {
    static int recover(const fw::error &error) { return -error.code(); }
};

TEST(a_frame_may_give_a_result_in_place_of_a_failure) {
    for (reached way : every_way) {
        CHECK_TEXT(log_of(way, seven<forgiving>(1, 404)).c_str(), "-404");
        CHECK_TEXT(log_of(way, seven<forgiving>(1)).c_str(), "7");
    }
}

TEST(a_frame_is_disposed_of_once_on_every_path) {
    { auto dropped = seven<talkative>(); }
    CHECK_LOG("disposed");
    fw::start(seven<talkative>()).stop();
    CHECK_LOG("begin disposed");
    fw::start([]() -> fw::task<> { co_await fw::race(seven<talkative>(9), fw::next_frame()); });
    update(3);
    CHECK_LOG("begin disposed");
    fw::start(seven<talkative>());
    update(1);
    CHECK_LOG("begin store end disposed");
    fw::start(seven<talkative>(9));
    destroy_runner();
    CHECK_LOG("begin disposed");
}

struct on_cue {
    static inline fw_waker cue;
    static fw_start_policy initial_suspend() {
        cue = fw_waker_make();
        return FW_START_PARKED;
    }
};

TEST(a_frame_decides_when_its_coroutine_begins) {
    struct at_once {
        static fw_start_policy initial_suspend() { return FW_START_EAGER; }
    };
    CHECK(!fw::start(seven<at_once>()).is_running());
    fw::start(ordinary_awaiter(reached::directly, seven<on_cue>()));
    update(5);
    CHECK_LOG("");
    fw_wake(on_cue::cue);
    update(1);
    CHECK_LOG("7");
}

struct holding_back {
    static inline fw_handle held;
    static fw_final_policy final_suspend() {
        held = fw_self();
        return FW_RELEASE_LATER;
    }
};

TEST(a_frame_decides_when_its_awaiter_goes_on_even_one_that_comes_late) {
    for (reached way : every_way) {
        fw::start(ordinary_awaiter(way, seven<holding_back>()));
        update(6);
        CHECK_LOG("");
        CHECK(fw_frame_release(holding_back::held));
        update(1);
        CHECK_LOG("7");
    }
    auto started = fw::start(seven<holding_back>());
    update(1);
    fw::start([&]() -> fw::task<> { note("%d", co_await started); });
    update(2);
    CHECK_LOG("");
    fw_frame_release(started.get());
    update(1);
    CHECK_LOG("7");
}

TEST(a_coroutine_and_its_host_can_reach_its_frame) {
    struct gauge {
        int percent = 0;
    };
    auto loading = fw::start([]() -> fw::task<void, gauge> {
        for (;;) {
            fw::frame_of<gauge>()->percent += 10;
            co_yield nullptr;
        }
    });
    auto plain = fw::start(holds("plain"));
    update(3);
    CHECK_INT(fw::frame_of<gauge>(loading.get())->percent, 30);
    CHECK(!fw::frame_of<talkative>(loading.get()) && !fw::frame_of<gauge>(plain.get()));
    loading.stop();
    CHECK(!fw::frame_of<gauge>(loading.get()));
    plain.stop();
    CHECK_LOG("~plain");
}

TEST(c_receives_what_a_frame_gives) {
    int results[2] = {};
    fw_handle forks[] = {fw::fork(seven<talkative>()).get(),
                         fw_fork(fw::to_task(seven<talkative>, 0, 0))};
    update(1);
    for (int i = 0; i < 2; i++) {
        CHECK_STATUS(fw_join(forks[i], FW_OUT(results[i]), nullptr), FW_OK);
        CHECK_INT(results[i], 70);
    }
    take_log();
}

TEST(a_c_frame_type_is_refused_for_a_task_that_needs_its_own) {
    static const fw_frame_type other = {};
    fw_start(fw_with_frame(fw::to_task(number, 1, 0), &other));
    CHECK_MISUSE("fw_with_frame", "needs the frame type that it has");
    update(1);
    CHECK_INT(fw_runner_count(runner), 0);
}

#ifdef __cpp_exceptions
TEST(a_frame_may_keep_an_exception_and_throw_it_or_another) {
    struct translating {
        void unhandled_error(const fw::error &, std::exception_ptr given) {
            kept = std::move(given);
        }
        int recover(const fw::error &) const {
            try {
                std::rethrow_exception(kept);
            } catch (const std::out_of_range &) {
                throw fw::error(416, "translated");
            }
        }
        std::exception_ptr kept;
    };
    for (reached way : every_way) {
        auto call = []() -> fw::task<int, translating> {
            co_return throw std::out_of_range(""), 0;
        };
        CHECK_TEXT(log_of(way, call()).c_str(), "");
        CHECK_REPORT(416, nullptr);
    }
}
#endif

#ifdef __cpp_exceptions
TEST(try_await_receives_what_a_frame_throws_in_place_of_a_failure) {
    struct translating {
        static int recover(const fw::error &) { throw std::out_of_range("translated"); }
    };
    fw::start([]() -> fw::task<> {
        auto got = co_await fw::try_await(seven<translating>(1, 3));
        CHECK(got.status() == FW_FAILED && got.exception());
        note("%s", got.error().what());
    });
    update(3);
    CHECK_LOG("translated");
}
#endif

// Memory

static void frames_in_every_way() {
    for (reached way : every_way) {
        fw::start(ordinary_awaiter(way, seven<forgiving>(1, 404)));
        fw::start(ordinary_awaiter(way, seven<holding_back>()));
        update(5);
        fw_frame_release(holding_back::held);
        update(1);
    }
    // A refused start is reported, and then whoever counted on it fails too. A frame that recovers
    // from a want of memory gives its code.
    for (fw_error error; take_report(&error, nullptr);) served(false);
    std::string log = take_log();
    served(log.find("1001") == std::string::npos);
    note("%s", log.c_str());
    CHECK_INT(fw_runner_count(runner), 0);
}

TEST(running_out_of_memory_for_a_frame_leaks_nothing_and_leaves_nobody_waiting) {
    sweep_memory(frames_in_every_way, stop_pooling);
}
