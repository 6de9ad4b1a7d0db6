// Timed waits, fixed steps, timed pauses and skips.
#include "support.hpp"

TEST(each_timed_wait_ends_when_that_of_c_would) {
    fw::scope slow;
    slow.set_time_scale(0.5);
    fw_waker waker{};
    slow.start([&]() -> fw::task<> {
        fw::ticker beat(0.25);
        fw::budget none(0);
        co_await fw::seconds(0.75);
        note("%g %g", fw::time_unscaled(), fw::delta_time());
        co_await fw::seconds_unscaled(1);
        int periods = co_await beat.tick();
        note("%g %d", fw::time_unscaled(), periods);
        co_await none.wait();
        fw_status status = co_await fw::step([] { return fw_step_frames(2); });
        note("%g %s", fw::time_unscaled(), fw_status_name(status));
        co_await fw::park(waker = fw_waker_make());
        co_await fw::phase(FW_PHASE_FIXED);
        note("%g %g %g", fw::time(), fw::delta_time(), fw::delta_time_unscaled());
    });
    update_by(10, 1);
    CHECK_LOG("1.5 0.25 2.5 5 6 FW_OK");
    fw_wake(waker);
    update_by(1, 1);
    CHECK_LOG("5.02 0.02 0.04");
}

TEST(the_frame_rate_makes_no_difference) {
    for (int updates : {1, 1440}) {
        fw::runner own;
        fw::start([]() -> fw::task<> {
            double value = 0;
            for (int i = 0; i < 200; i++) co_await fw::seconds(0.02);
            co_await fw::timeout(0.5, fw::tween(value, 8, 2));
            note("%.5f %.5f", fw::time(), value);
        });
        for (int i = 0; i < updates; i++) own.update(10.0 / updates);
        CHECK_LOG("4.50000 2.00000");
    }
}

// Fixed steps

static fw::task<> takes_steps(int count) {
    for (int i = 0; i < count; i++) {
        co_await fw::phase(FW_PHASE_FIXED);
        note("%g:%g", fw::time(), fw::delta_time());
    }
}

TEST(a_plain_update_takes_fixed_steps_of_a_fiftieth) {
    CHECK_NEAR(fw::fixed_seconds(), 0.02, 0);
    fw::start(takes_steps(9));
    update_by(1, 0.07);
    CHECK_LOG("0.02:0.02 0.04:0.02 0.06:0.02");
}

TEST(configure_sets_the_step_of_its_own_runner_and_a_scale_leaves_its_length) {
    fw::runner own;
    fw_runner_activate(runner);
    fw_loop_options options{};
    options.fixed_seconds = 0.25;
    CHECK(own.configure(options));
    CHECK_NEAR(fw::fixed_seconds(), 0.02, 0);
    own.activate();
    CHECK_NEAR(fw::fixed_seconds(), 0.25, 0);
    own.root_scope().set_time_scale(2);
    own.start(takes_steps(9));
    own.update(0.4);
    CHECK_LOG("0.25:0.25 0.5:0.25 0.75:0.25");
}

TEST(configure_can_leave_the_fixed_phase_to_the_host) {
    fw::runner own;
    fw_loop_options options{};
    options.fixed_seconds = FW_FIXED_BY_HOST;
    CHECK(own.configure(options));
    own.root_scope().set_time_scale(0.5);
    own.start(takes_steps(9));
    own.update(1);
    CHECK_LOG("");
    CHECK(own.run_phase(FW_PHASE_FIXED, 4));
    CHECK_LOG("0.5:2");
    CHECK_NEAR(fw::fixed_seconds(), 4, 0);
}

TEST(configure_gives_run_frame_its_clock) {
    static double now;
    now = 0;
    fw_loop_options options{};
    options.now = [](void *) { return now; };
    fw::runner own;
    CHECK(own.configure(options));
    own.start([]() -> fw::task<> {
        co_await fw::next_frame();
        note("%g", fw::delta_time());
    });
    while (own.run_frame()) now += 0.0625;
    CHECK_LOG("0.0625");
}

// Timed pauses

static fw::task<> wakes_after(double seconds) {
    co_await fw::seconds(seconds);
    note("%g, outside %g", fw::time(), fw::scope_ref(FW_ROOT_SCOPE).info()->time);
}

TEST(overlapping_timed_pauses_hold_until_the_latest_end_at_any_frame_rate) {
    for (int updates : {1, 7, 1440}) {
        fw::runner own;
        fw::scope enemy;
        enemy.start(wakes_after(2));
        fw::start([&]() -> fw::task<> {
            co_await fw::seconds(1);
            CHECK(enemy.pause_for(3));
            co_await fw::seconds(0.5);
            CHECK(enemy.pause_for(1));
            note("%g left,", enemy.info()->paused_for);
        });
        for (int i = 0; i < updates; i++) own.update(10.0 / updates);
        CHECK_LOG("2.5 left, 2, outside 5");
    }
}

TEST(a_timed_pause_is_independent_of_pause_and_resume) {
    fw::scope resumed, paused;
    resumed.start(wakes_after(1));
    paused.start(wakes_after(1));
    resumed.pause_for(2);
    resumed.resume();
    paused.pause_for(2);
    paused.pause();
    CHECK(!resumed.info()->paused);
    update_by(5, 1);
    CHECK_LOG("1, outside 3");
    paused.resume();
    update_by(1, 1);
    CHECK_LOG("1, outside 6");
}

TEST(a_timed_pause_keeps_to_its_own_runner_and_is_refused_once_that_is_gone) {
    std::optional<fw::runner> other(std::in_place);
    fw::scope theirs;
    fw_runner_activate(runner);
    fw::scope ours;
    CHECK(theirs.pause_for(2));
    note("%g %g", theirs.info()->paused_for, ours.info()->paused_for);
    CHECK_LOG("2 0");
    other.reset();
    CHECK(!theirs.pause_for(2));
}

// Skips

TEST(a_skip_plays_a_scope_to_its_end) {
    fw::scope cutscene;
    float door = 0;
    cutscene.start([&]() -> fw::task<> {
        co_await fw::all(fw::tween(door, 90, 3), fw::seconds(5));
        co_await takes_steps(2);
        note("%d", fw::is_fast_forwarding());
    });
    update(1);
    CHECK(cutscene.fast_forward());
    CHECK_LOG("5.02:0.02 5.04:0.02 1");
    CHECK_NEAR(door, 90, 0);
}

TEST(a_member_ends_a_skip_before_a_choice) {
    fw::scope cutscene;
    cutscene.start([]() -> fw::task<> {
        co_await fw::seconds(2.005);
        fw::stop_fast_forward();
        note("asks");
        co_await fw::seconds(1);
        note("%g %d", fw::time(), fw::is_fast_forwarding());
    });
    update_by(1, 0);
    CHECK(cutscene.fast_forward());
    CHECK_LOG("asks");
    CHECK_NEAR(cutscene.info()->time, 2.005, 1e-9);
    update_by(1, 1);
    CHECK_LOG("3.005 0");
}

TEST(a_skip_does_not_time_out_a_future) {
    fw::scope cutscene;
    fw::future<int> load;
    fw::completer<int> done = load.completer();
    cutscene.start([&]() -> fw::task<> {
        co_await fw::seconds(1);
        std::optional<int> loaded = co_await fw::timeout(30, load);
        note("%d", loaded.value_or(-1));
    });
    update_by(1, 0);
    CHECK(cutscene.fast_forward());
    CHECK_NEAR(cutscene.info()->time, 1, 1e-9);
    done.complete(7);
    update(1);
    CHECK_LOG("7");
}
