// Saves from C++: each kind of work as a part, and the results that the combinators give. The C
// tests have the rules that both languages share.
#include "support.hpp"

#include <stdexcept>

namespace saves {

/// Saves after the runner's end, and loads into a new runner.
static void restart(fw::progress &progress) {
    std::string before = progress.save();
    renew_runner({});
    CHECK(progress.save() == before);
    progress = fw::progress(before);
}

template <class Script> static fw::handle<> play(Script script, const fw::progress &progress) {
    fw::handle<> playing = fw::start(fw::with_progress(std::move(script), progress));
    fw_runner_flush(runner);
    return playing;
}

static fw_step says_from_c(void *) {
    note("c");
    int result = 3;
    return fw_step_return(&result, sizeof result);
}

static fw::task<> quest(int luck) {
    note("again");
    co_await fw::once("plain", [] { note("plain"); });
    bool rich = co_await fw::once("choice", [luck] { return luck == 1; });
    int task = co_await fw::once("task", number(luck));
    int call = co_await fw::once(std::string("ca\0ll", 5), number, luck + 10, 0);
    auto lambda = [length = 40, luck]() -> fw::task<int> {
        note("lambda");
        co_await fw::next_frame();
        co_return length + luck;
    };
    int captured = co_await fw::once("ca", lambda);
    fw_task step = fw_with_result(fw_task_step(says_from_c, nullptr, 0), sizeof(int));
    int from_c = co_await fw::once("c", fw::returning<int>(step));
    note("%d %d %d %d %d", rich, task, call, captured, from_c);
    co_await fw::once("c wait", fw_delay(3));
    note("end@%g", fw::time());
}

TEST(each_kind_of_work_is_done_once_and_gives_its_recorded_result) {
    fw::progress progress;
    play(quest(1), progress);
    update_by(2, 1);
    CHECK_LOG("again plain lambda c 1 1 11 41 3");
    restart(progress);
    play(quest(2), progress);
    update_by(2, 1);
    CHECK_LOG("again 1 1 11 41 3 end@2");
    progress.forget("task");
    progress.forget(std::string("no"), "such");
    play(quest(3), progress);
    CHECK_LOG("again 1 3 11 41 3 end@2");
    progress.forget();
    CHECK(progress.save() == fw::progress().save());
}

struct spot {
    float x, y;
    spot operator+(spot other) const { return {x + other.x, y + other.y}; }
    spot operator-(spot other) const { return {x - other.x, y - other.y}; }
    spot operator*(float by) const { return {x * by, y * by}; }
};

struct stage {
    spot hero;
    double light, volume;
    int rounds, gold;
    bool is_over;
};

static fw::task<> round(stage &game) {
    co_await fw::once("rest", fw::seconds_unscaled(0.375));
    co_await fw::once("pay", [&] { game.gold += 1; });
    co_await fw::once("blink", fw::frames(3));
    co_await fw::once("breathe", fw::next_frame());
    game.rounds++;
}

static fw::task<> cutscene(stage &game) {
    auto steep = [](double progress) { return progress * progress; };
    auto fades = [&](double value) { game.volume = value; };
    co_await fw::all(fw::once("walk", fw::tween(game.hero, {8, 4}, 1.25, FW_EASE_IN_OUT_QUAD)),
                     fw::once("dawn", [&] { return fw::tween(game.light, 1, 2, steep); }),
                     fw::once("fade", fw::tween_each(game.volume, 0, 1, FW_EASE_LINEAR, fades)));
    fw::ticker bell(0.625);
    game.gold = 10 * co_await fw::once("bell", bell.tick());
}

static fw::task<> endless(stage &game) {
    for (;;) co_await fw::resumable("round", round(game));
}

static fw::task<> saga(stage &game) {
    co_await fw::once("cutscene", cutscene(game));
    co_await fw::once("siege", fw::timeout(3.0625, endless(game)));
    auto duel = fw::race(fw::once("long", fw::seconds(9)), fw::once("short", fw::seconds(1)));
    game.is_over = (co_await fw::once("duel", std::move(duel))).index() == 1;
}

TEST(a_script_that_is_reloaded_after_every_update_plays_as_an_unbroken_one) {
    std::string logs[2];
    for (int reloads = 0; reloads < 2; reloads++) {
        stage game = {{0, 0}, 0, 1, 0, 0, false};
        fw::progress progress;
        play(saga(game), progress);
        for (int frame = 0; frame < 100 && !game.is_over; frame++) {
            update_by(1, 0.125);
            for (double value : {double(game.hero.x), double(game.hero.y), game.light, game.volume})
                logs[reloads] += std::to_string(value) + " ";
            logs[reloads] += std::to_string(game.gold) + "\n";
            if (!reloads) continue;
            restart(progress);
            play(saga(game), progress);
        }
        CHECK(game.is_over && game.rounds > 2 && game.hero.x == 8);
    }
    CHECK_TEXT(logs[1].c_str(), logs[0].c_str());
}

static fw::task<> combines(int luck) {
    auto [a, none, b] = co_await fw::once("all", fw::all(number(luck), fw::frames(0), number(2)));
    auto won = co_await fw::once("race", fw::race(fw::seconds(9), number(luck + 2)));
    auto prompt = co_await fw::once("prompt", fw::timeout(9, number(luck + 3)));
    auto late = co_await fw::once("late", fw::timeout(0, number(0, 2 - luck / 5 * 2)));
    note("%d %d %d %d %d", a, b, std::get<1>(won), *prompt, late.has_value());
    (void)none;
}

TEST(the_results_of_combinators_are_the_same_bytes_with_every_standard_library) {
    fw::progress progress;
    play(combines(1), progress);
    update(1);
    restart(progress);
    play(combines(5), progress);
    CHECK_LOG("1 2 3 4 0 1 2 3 4 0");
    static const char records[] = "\1\4\3\0\0\0all\3\10\0\0\0\1\0\0\0\2\0\0\0"
                                  "\1\4\4\0\0\0race\3\5\0\0\0\1\3\0\0\0"
                                  "\1\4\6\0\0\0prompt\3\5\0\0\0\1\4\0\0\0"
                                  "\1\4\4\0\0\0late\3\5\0\0\0\0\0\0\0\0";
    std::string save = progress.save();
    CHECK(save.substr(12, save.size() - 16) == std::string(records, sizeof records - 1));
}

TEST(a_recorded_result_that_a_patched_type_cannot_hold_is_an_error) {
    fw::progress progress;
    play(fw::once("race", fw::race(fw::seconds(9), fw::seconds(9), fw::frames(0))), progress);
    play(fw::once("count", [] { return static_cast<unsigned char>(2); }), progress);
    play(fw::once("race", fw::race(fw::seconds(9), fw::seconds(9))), progress);
    play(fw::once("count", [] { return true; }), progress);
    play(fw::once("count", [] { return 2; }), progress);
    for (int i = 0; i < 3; i++) {
        fw_error failure = {};
        CHECK(take_report(&failure, nullptr) && failure.code == FW_ERROR_PART);
        CHECK_CONTAINS(failure.message, "was saved with another type of result");
    }
}

static fw::task<int> pays_and_pauses() {
    note("paid");
    fw_scope_pause(FW_ROOT_SCOPE);
    co_return 3;
}

static fw::task<> shops() {
    note("%d", co_await fw::once("pay", pays_and_pauses()));
    note("%d", *co_await fw::once("pay in time", fw::timeout(9, pays_and_pauses())));
}

TEST(a_part_has_finished_once_its_task_returns_though_a_pause_holds_the_awaiter) {
    fw::progress progress;
    for (int run = 0; run < 3; run++) {
        play(shops(), progress);
        restart(progress);
    }
    CHECK_LOG("paid 3 paid 3 3");
}

TEST(a_function_that_stops_its_own_script_has_still_finished) {
    fw::progress progress;
    auto quits = [] {
        note("paid");
        fw_scope_stop(FW_ROOT_SCOPE);
    };
    for (int run = 0; run < 2; run++) play(fw::once("quit", quits), progress);
    CHECK_LOG("paid");
}

static fw::task<> receives(fw::channel<int> &mail) {
    note("%d", (co_await fw::once("letter", mail.receive())).value_or(-1));
}

TEST(a_wait_on_a_closed_signal_has_not_finished) {
    fw::progress progress;
    fw::channel<int> closed(1), mail(1);
    closed.close();
    mail.try_send(7);
    play(receives(closed), progress);
    play(receives(mail), progress);
    play(receives(closed), progress);
    CHECK_LOG("-1 7 7");
}

static fw::task<> slides(float &x, double &y) {
    co_await fw::all(fw::once("x", fw::tween(x, 8, 4)),
                     fw::once("y", [&] { return fw::tween_unscaled(y, 16, 4, FW_EASE_IN_QUAD); }));
    note("end@%g", fw::time());
}

TEST(a_tween_of_a_number_with_a_built_in_curve_goes_on_after_a_load) {
    fw::progress progress;
    float x = 4;
    double y = 0;
    play(slides(x, y), progress);
    update_by(1, 1);
    restart(progress);
    y = x = 0;
    play(slides(x, y), progress);
    update_by(1, 1);
    CHECK(x == 6 && y == 4);
    update_by(3, 1);
    CHECK_LOG("end@3");
}

TEST(a_tween_that_loses_a_race_to_a_delay_in_a_part_shows_that_moments_value) {
    fw::progress progress;
    double a = 0, b = 0, c = 0;
    play(fw::race(fw::tween(a, 4, 4), fw::once("a", fw::seconds(1))), progress);
    play(fw::race(fw::tween(b, 4, 4), fw::once("b", fw::seconds_unscaled(1))), progress);
    play(fw::race(fw::tween(c, 4, 4), fw::once("c", fw_delay(1))), progress);
    update_by(1, 3);
    CHECK(a == 1 && b == 1 && c == 1);
}

static fw::task<> stumbles(bool has_fault) {
    noisy local("local");
    co_await fw::once("before", [] { note("before"); });
    if (has_fault) co_await fw::fail(3, "stumbled");
    co_await fw::once("wait", fw::seconds(2));
}

TEST(a_failure_or_a_stop_drops_nothing_and_a_script_outlives_its_progress) {
    fw::progress progress;
    play(fw::once("walk", stumbles(true)), progress);
    CHECK_REPORT(3, nullptr);
    fw::handle<> stopped = play(fw::once("walk", stumbles(false)), progress);
    update_by(1, 1);
    stopped.stop();
    CHECK_LOG("before ~local ~local");
    play(fw::once("walk", stumbles(false)), fw::progress(std::move(progress)));
    update_by(1, 1);
    CHECK_LOG("~local");
}

TEST(a_part_outside_any_progress_fails_and_calls_nothing) {
    fw::start(fw::once("lost", [] { note("called"); }));
    update(1);
    CHECK_REPORT(FW_ERROR_PART, "lost");
    CHECK_LOG("");
}

TEST(a_lambda_that_has_been_called_cannot_be_started_inside_a_part_either) {
    int captured = 0;
    auto lambda = [captured]() -> fw::task<int> { co_return captured; };
    if (!lambda().promise_->borrows_lambda) return skip("this compiler does not name lambdas");
    fw::start(fw::with_progress(fw::once("part", lambda()), fw::progress()));
    CHECK_MISUSE("fw::start", "capturing lambda");
}

TEST(a_refused_save_leaves_the_progress_false_if_the_cause_is_asked_for) {
    fw_error refusal;
    fw::progress cut(fw::progress().save().substr(0, 13), &refusal);
    CHECK(!cut && refusal.code == FW_ERROR_SAVE);
    CHECK_CONTAINS(refusal.message, "cut short");
    play(quest(1), cut);
    CHECK_REPORT(FW_ERROR_SAVE, "progress");
}

#ifdef __cpp_exceptions
static fw::task<> retries() {
    for (int attempt = 0; attempt < 2; attempt++) {
        auto roll = [attempt] { return attempt ? 6 : throw std::range_error("dropped"); };
        try {
            note("%d", co_await fw::once("roll", roll));
        } catch (const std::range_error &thrown) {
            note("%s", thrown.what());
        }
    }
}

TEST(an_exception_passes_through_a_part_and_a_refused_save_throws_its_cause) {
    if (!fw::detail::has_exceptions()) return skip("nothing can be caught in this build");
    play(retries(), fw::progress());
    try {
        fw::progress other("{}");
    } catch (const fw::error &refusal) {
        note("%d", refusal.code() == FW_ERROR_SAVE);
    }
    CHECK_LOG("dropped 6 1");
}
#endif

TEST(a_restore_takes_a_script_back_with_its_progress) {
    renew_rewindable_runner();
    fw::progress progress;
    play(quest(1), progress);
    std::string early = progress.save();
    fw_checkpoint *checkpoint = fw_checkpoint_create(runner);
    CHECK(fw_checkpoint_save(checkpoint, runner));
    CHECK_LOG("again plain lambda");
    for (int run = 0; run < 2; run++) {
        update_by(4, 1);
        CHECK_LOG("c 1 1 11 41 3 end@4");
        fw_checkpoint_restore(checkpoint, runner);
        CHECK(progress.save() == early);
    }
    fw_checkpoint_destroy(checkpoint);
}

static fw::task<> errand(double &x) {
    note("%d", co_await fw::once("roll", [] { return 4; }));
    co_await fw::once("both",
                      fw::all(fw::once("move", fw::tween(x, 1, 1)), fw::once("c", fw_delay(1))));
    note("%d", *co_await fw::resumable("timed", fw::timeout(9, number(5))));
}

TEST(with_any_request_for_memory_refused_a_script_fails_clearly_and_leaks_nothing) {
    auto scenario = [] {
        static const std::string save = fw::progress().save();
        static double x;
        fw_error refusal;
        fw::progress progress(save, &refusal);
        if (!served(static_cast<bool>(progress))) return;
        play(errand(x), progress);
        update_by(2, 1);
    };
    scenario();
    CHECK_LOG("4 5");
    sweep_memory(scenario, stop_pooling);
}

} // namespace saves
