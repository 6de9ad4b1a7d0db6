// What a stop destroys, and when; scopes; and memory.
#include "support.hpp"

#include <array>

/// Counts itself, and is on the heap for the sanitizers.
struct counted {
    static inline int alive;
    counted() { alive++; }
    counted(counted &&other) noexcept : mark(std::move(other.mark)) { alive++; }
    ~counted() { alive--; }
    std::unique_ptr<int> mark{new (std::nothrow) int};
};

static fw::task<counted> errand(counted argument) {
    counted local;
    co_await fw::next_frame();
    co_return std::move(argument);
}

static fw::task<> partner(fw::channel<counted> &in, fw::channel<counted> &out, fw::event &bell) {
    for (;;) {
        co_await fw::frames(2);
        bell.fire();
        auto item = co_await fw::timeout(0.01, in.receive());
        if (item) co_await out.send(std::move(*item));
    }
}

static fw::task<> timed_waits() {
    counted local;
    float value = 0;
    int tests = 0;
    fw::ticker beat(0.02);
    co_await fw::next_frame();
    co_await fw::frames(2);
    co_await fw::seconds(0.02);
    co_await fw::seconds_unscaled(0.02);
    co_await fw::until([&] { return ++tests == 2; });
    co_await beat.tick();
    co_await fw::phase(FW_PHASE_LATE);
    co_await fw::all(fw::tween(value, 1, 0.03), fw::wait_while([&] { return value < 1; }));
}

/// Goes through every kind of suspension point, with a local alive at each.
static fw::task<> tour(counted) {
    fw::channel<counted> there, back;
    fw::event bell;
    fw::semaphore gate(1);
    fw::future<counted> future;
    co_await timed_waits();
    counted awaited = co_await errand(counted());
    auto fork = fw::fork(errand, counted());
    auto both = co_await fw::all(errand(counted()), fw::timeout(1, fork));
    auto first = co_await fw::race(errand(counted()), errand(counted()), fw::seconds(1));
    auto tried = co_await fw::try_await(errand(counted()));
    auto any = co_await fw::join_any(fw::fork(errand(counted())), fw::fork(errand(counted())));
    auto held = co_await gate.hold();
    fw::spawn(partner(there, back, bell));
    co_await bell.wait();
    co_await there.send(counted());
    co_await fw::next_frame();
    auto echo = co_await fw::race(fw::timeout(1, back.receive()), gate.acquire());
    fw::spawn([done = future.completer()]() mutable -> fw::task<> { co_return done.complete(); });
    counted promised = co_await future;
    co_await fw_delay(0.01);
    note("toured");
}

static void play_frames(int count) {
    for (int i = 0; i < count; i++) {
        update(1);
        fw_run_phase(runner, FW_PHASE_LATE);
    }
}

/// Stops the tour, or else whichever coroutine has the turn, at the nth edge of a turn.
struct saboteur {
    int edges_left;
    bool stops_the_top;
    fw::handle<> top;

    static void on_edge(void *user, fw_handle current) {
        saboteur &self = *static_cast<saboteur *>(user);
        if (self.edges_left-- == 0) fw_stop(self.stops_the_top ? self.top.get() : current);
    }
};

TEST(a_stop_between_updates_destroys_every_local_before_it_returns) {
    int frames = 0;
    for (; std::string(take_log()) != "toured" && frames < 100; frames++) {
        set_context("after %d frames", frames);
        auto top = fw::start(tour(counted()));
        play_frames(frames);
        top.stop();
        CHECK_INT(counted::alive, 0);
    }
    CHECK(frames > 20 && frames < 100);
}

TEST(a_stop_at_either_edge_of_any_turn_destroys_each_local_once) {
    for (bool stops_the_top : {true, false}) {
        saboteur meddler{0, stops_the_top, {}};
        fw_hooks hooks{};
        hooks.resumed = hooks.suspended = saboteur::on_edge;
        uint32_t id = fw_runner_add_hooks(runner, &hooks, &meddler);
        int edges = 0;
        do {
            set_context("at edge %d, top %d", edges, stops_the_top);
            meddler.edges_left = edges++;
            meddler.top = fw::start(tour(counted()));
            play_frames(40);
            meddler.top.stop();
            meddler.top = {};
            CHECK_INT(counted::alive, 0);
            // Stopping a helper may fail the tour, as when its completer goes unused.
            for (fw_error error; take_report(&error, nullptr);) CHECK(!stops_the_top);
            take_log();
        } while (meddler.edges_left < 0);
        CHECK(edges > 100);
        fw_runner_remove_hooks(runner, id);
    }
}

// Order

static fw::task<> parent(bool returns) {
    noisy first("first");
    fw_defer(note_cleanup, const_cast<char *>("cleanup"));
    fw::spawn(holds("spawned"));
    noisy second("second");
    co_await fw::next_frame();
    fw_defer(note_cleanup, const_cast<char *>("popped"));
    fw_defer_pop(true);
    if (!returns) co_await holds("awaited");
}

static fw::task<> awaits(fw::task<> inner) {
    noisy outer("outer");
    co_await std::move(inner);
}

TEST(on_a_stop_the_children_go_first_and_on_a_return_the_locals) {
    auto stopped = fw::start(awaits(parent(false)));
    update(2);
    stopped.stop();
    CHECK_LOG("popped ~awaited ~spawned cleanup ~second ~first ~outer");
    fw::start(parent(true));
    update(2);
    CHECK_LOG("popped ~second ~first ~spawned cleanup");
}

TEST(a_stopped_child_is_destroyed_at_once_and_fails_its_awaiter) {
    for (bool tries : {false, true}) {
        auto top = fw::start([tries]() -> fw::task<> {
            noisy outer("outer");
            if (!tries) co_await holds("child");
            auto got = co_await fw::try_await(holds("child"));
            note("%s", fw_status_name(got.status()));
        });
        update(1);
        fw_stop(fw_frame_handle(fw_frame_child(fw_frame_of(top.get()))));
        CHECK_LOG("~child");
        update(1);
        CHECK_LOG(tries ? "FW_STOPPED ~outer" : "~outer");
        if (!tries) CHECK_REPORT(FW_ERROR_STOPPED, nullptr);
    }
}

TEST(a_stop_before_the_first_turn_destroys_the_arguments_even_with_a_joiner) {
    fw::handle<> late = fw::start([kept = noisy("capture")]() -> fw::task<> { co_return; });
    fw::start(fw::eager([&]() -> fw::task<> { co_await late; }));
    late.stop();
    CHECK_LOG("~capture");
}

static fw::task<noisy> stops_itself(int frames, bool waits, fw::channel<int> &items) {
    noisy local("local");
    if (frames > 0) co_await fw::frames(frames);
    fw_stop(fw_self());
    note("%s", local.name());
    if (waits) co_await items.receive();
    co_return noisy("result");
}

TEST(a_coroutine_that_stops_itself_keeps_its_locals_until_its_next_await) {
    fw::channel<int> items(1);
    items.try_send(1);
    for (int variant = 0; variant < 8; variant++) {
        set_context("variant %d", variant);
        auto call = stops_itself(variant & 1, variant & 2, items);
        if (variant & 4) {
            fw::start([&]() -> fw::task<> { co_await std::move(call); });
        } else {
            fw::start(std::move(call));
        }
        update(2);
        CHECK_LOG(variant & 2 ? "local ~local" : "local ~local ~result");
        CHECK_INT(items.count(), 1);
        if (variant & 4) CHECK_REPORT(FW_ERROR_STOPPED, nullptr);
    }
}

// Scopes

struct entity {
    enum class way { in_its_own, in_a_child, in_a_condition, in_a_branch, in_a_tween };

    fw::task<> die() {
        noisy inner("inner");
        delete this;
        note("deleted with %s", inner.name());
        co_await fw::next_frame();
        note("went on");
    }

    fw::task<> live(way how) {
        noisy outer("outer");
        auto test = [this, text = std::string("deleted by a lambda that is on the heap")](auto...) {
            delete this;
            note("%s", text.substr(0, 7).c_str());
            return false;
        };
        if (how == way::in_a_child) co_await die();
        if (how == way::in_a_condition) co_await fw::until(test);
        if (how == way::in_a_branch) co_await fw::timeout(1, fw::until(test));
        if (how == way::in_a_tween) co_await fw::tween_each(0, 1, 1, FW_EASE_LINEAR, test);
        delete this;
        note("deleted");
    }

    noisy member{"member"};
    fw::scope scope;
};

TEST(an_owner_may_be_deleted_from_its_own_coroutine) {
    using enum entity::way;
    const std::pair<entity::way, const char *> cases[] = {
        {in_its_own, "~other ~member deleted ~outer"},
        {in_a_child, "~outer ~other ~member deleted with inner ~inner"},
        {in_a_condition, "~other ~member deleted ~outer"},
        {in_a_branch, "~outer ~other ~member deleted"},
        {in_a_tween, "~other ~member deleted ~outer"},
    };
    for (auto [how, expected] : cases) {
        auto *wasp = new entity;
        wasp->scope.start(holds("other"));
        wasp->scope.start(wasp->live(how));
        update(3);
        CHECK_LOG(expected);
        CHECK_INT(fw_runner_count(runner), 0);
    }
}

TEST(a_destructor_may_stop_its_own_awaiter) {
    fw::handle<> top;
    top = fw::start(awaits(fw::call([&]() -> fw::task<> {
        std::shared_ptr<void> stopper(nullptr, [&](void *) { top.stop(); });
        noisy inner("inner");
        co_await fw::next_frame();
    })));
    update(2);
    CHECK_LOG("~inner ~outer");
}

TEST(a_scope_pauses_scales_nests_and_defers) {
    std::optional<fw::scope> owner(std::in_place);
    fw::scope &level = *owner;
    fw::scope room(level);
    room.set_name("room");
    room.defer([last = noisy("deferred")] { note("closing"); });
    room.start([]() -> fw::task<> {
        co_await fw::seconds(4);
        note("%s at %g", fw::current_scope().info()->name, fw::time());
        co_await holds("member");
    });
    update_by(1, 0);
    level.pause();
    update_by(9, 1);
    level.resume();
    level.set_time_scale(2);
    update_by(2, 1);
    CHECK_LOG("room at 4");
    owner.emplace();
    CHECK_LOG("~member closing ~deferred");
    CHECK(*owner && !room && !room.info() && !room.defer([] {}) && !room.child());
    CHECK(!room.start([kept = noisy("unstarted")]() -> fw::task<> { co_return; }));
    CHECK_LOG("~unstarted");
}

TEST(a_scope_keeps_to_its_own_runner_and_may_outlive_it) {
    std::optional<fw::runner> other(std::in_place);
    std::optional<fw::scope> kept(std::in_place);
    fw::scope &theirs = *kept;
    fw_runner_activate(runner);
    fw::scope ours;
    ours.start(holds("ours"));
    theirs.start(holds("theirs"));
    update(1);
    other->update(1);
    CHECK_INT(other->count(), 1);
    other.reset();
    CHECK_LOG("~theirs");
    CHECK(!theirs && !theirs.pause() && !theirs.start(number(1)));
    kept.reset();
    CHECK_LOG("");
    ours.stop();
    CHECK_LOG("~ours");
}

// Memory

static fw::task<> busy(fw::channel<std::string> &pipe) {
    for (;;) {
        co_await fw::race(number(1, 1), fw::seconds(5));
        co_await fw::all(pipe.send("short"), fw::timeout(1, pipe.receive()));
        co_await fw::fork(number, 2, 1);
        co_await fw::until([] { return true; });
    }
}

TEST(frames_come_from_the_pool_and_a_warm_update_allocates_nothing) {
    if (!can_warm_up()) return;
    fw::channel<std::string> pipe;
    size_t cold = memory.bytes;
    auto unstarted = fw::call([](const auto &) { return number(1); }, std::array<char, 30000>());
    CHECK(memory.bytes > cold + 30000);
    for (int i = 0; i < 20; i++) fw::start(busy(pipe));
    update(20);
    size_t requests = memory.requests;
    update(50);
    CHECK_INT(memory.requests, requests);
    CHECK_INT(fw_runner_count(runner) >= 20, true);
    destroy_runner();
}

static void tour_in_a_scope() {
    auto play = [] {
        fw::scope scope;
        scope.start(fw::named(fw::call(tour, counted()), "tour"));
        fw_start(fw::to_task(number, 1, 1));
        play_frames(40);
    };
    bool lacked_memory = static_cast<bool>(fw::detail::catching(play)), had_sequel = false;
    // A refused start is reported, and then whoever counted on it fails too.
    for (fw_error error; take_report(&error, nullptr);) {
        bool is_sequel = error.code == FW_ERROR_STALE || error.code == fw::abandoned_code;
        if (!is_sequel) CHECK_INT(error.code, FW_ERROR_NO_MEMORY);
        (is_sequel ? had_sequel : lacked_memory) = true;
    }
    CHECK(lacked_memory || !had_sequel);
    served(!lacked_memory);
    CHECK_INT(counted::alive, 0);
}

TEST(running_out_of_memory_anywhere_is_a_failure) {
    sweep_memory(tour_in_a_scope, stop_pooling);
}
