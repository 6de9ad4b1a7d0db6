// Rewinding C++ coroutines: their locals and containers, what the layer itself keeps for them, and
// handles and scopes that lie outside state memory.
#include "support.hpp"

#include <map>
#include <stdexcept>

namespace rewinding {

/// Counts those that are alive in the present state.
struct counted {
    static inline int alive;
    counted() { alive++; }
    counted(const counted &) = delete;
    virtual ~counted() { alive--; }
};

/// A rewindable runner of the harness, with one checkpoint.
struct game {
    game() {
        renew_rewindable_runner();
        counted::alive = 0;
        fw_state_include(runner, &counted::alive, sizeof counted::alive);
        saved = fw_checkpoint_create(runner);
    }
    game(const game &) = delete;
    ~game() { fw_checkpoint_destroy(saved); }

    void save() const { CHECK(fw_checkpoint_save(saved, runner)); }
    void restore() const { fw_checkpoint_restore(saved, runner); }

    /// Saves, and checks that the next updates log the same three times over.
    void check_replays(int updates, const char *log) const {
        take_log();
        save();
        for (int round = 0; round < 3; round++) {
            restore();
            update_by(updates, 0.25);
            CHECK_LOG(log);
        }
    }

    fw_checkpoint *saved;
};

fw::task<> tells(const char *name) {
    for (int i = 1;; i++) {
        note("%s%d", name, i);
        co_await fw::next_frame();
    }
}

struct tagged {
    virtual ~tagged() = default;
};
struct alignas(64) derived : tagged, counted {};

fw::task<> hoards() {
    using entry = std::pair<const int, fw::state_string>;
    std::map<int, fw::state_string, std::less<>, fw::state_allocator<entry>> names;
    fw::state_vector<fw::state_ptr<counted>> things;
    fw::state_string text = "a text that is too long to lie inside the string";
    for (int i = 0; i < 4; i++) {
        things.push_back(fw::make_state<derived>());
        names[i] = text += text;
        co_await fw::next_frame();
    }
    note("%zu %zu %d", names[0].size(), names[3].size(), counted::alive);
}

TEST(containers_strings_and_objects_in_state_memory_go_back) {
    game played;
    fw::start(hoards());
    update(2);
    played.check_replays(3, "96 768 4");
    CHECK_INT(counted::alive, 0);
    played.restore();
    CHECK_INT(counted::alive, 2);
    destroy_runner();
    CHECK_INT(counted::alive, 0);
}

fw::task<> gathers() {
    std::vector<fw::task<int>> plain;
    plain.push_back(number(1, 3));
    plain.push_back(number(2, 2));
    note("won %d", (co_await fw::race(std::move(plain))).second);

    fw::state_vector<fw::handle<int>> forks = {fw::fork(number(3, 2)), fw::fork(number(4, 1))};
    note("first %d", (co_await fw::join_any(forks)).second);
    fw::state_vector<int> results = co_await fw::all(forks);
    co_await fw::next_frame();
    note("sum %d", results[0] + results[1]);
}

TEST(combinators_of_vectors_go_back_from_every_frame) {
    game played;
    fw::start(gathers());
    for (int frame = 0; frame < 6; frame++) {
        played.save();
        std::string whole;
        for (int round = 0; round < 2; round++) {
            update(6);
            whole += take_log();
            played.restore();
        }
        CHECK(whole.substr(0, whole.size() / 2) == whole.substr(whole.size() / 2));
        CHECK(whole.ends_with("sum 7"));
        update(1);
        take_log();
    }
}

fw::task<> passes_texts() {
    fw::channel<fw::state_string> texts(2);
    fw::semaphore door(1);
    auto permit = co_await door.hold();
    texts.try_send(fw::state_string(40, 'x'));
    co_await fw::next_frame();
    note("%zu %d", (co_await texts.receive())->size(), door.try_acquire());
}

TEST(a_channel_goes_back_with_the_items_in_it) {
    game played;
    fw::start(passes_texts());
    update(1);
    played.check_replays(1, "40 0");
}

#ifdef __cpp_exceptions

struct mutiny : std::runtime_error {
    static inline int alive;
    mutiny() : std::runtime_error("mutiny") { alive++; }
    mutiny(const mutiny &other) noexcept : std::runtime_error(other) { alive++; }
    ~mutiny() override { alive--; }
};

fw::task<> rebels() {
    co_await fw::frames(0);
    throw mutiny();
}

fw::task<> rethrows_late() {
    fw::handle<> early = fw::fork(rebels());
    fw::outcome<> kept = co_await fw::try_await(rebels());
    co_await fw::frames(2);
    try {
        std::rethrow_exception(kept.exception());
    } catch (const mutiny &) {
        note("kept");
    }
    try {
        co_await early;
    } catch (const mutiny &) {
        note("joined");
    }
}

TEST(an_exception_lasts_while_the_state_or_a_checkpoint_has_it) {
    if (!fw::detail::has_exceptions()) return skip("catch is not compiled");
    game played;
    fw::start(rethrows_late());
    update(2);
    played.check_replays(2, "kept joined");
    CHECK_INT(mutiny::alive, 2);
    played.save();
    CHECK_INT(mutiny::alive, 0);

    fw::start(rethrows_late());
    update(2);
    CHECK_INT(mutiny::alive, 2);
    played.restore();
    CHECK_INT(mutiny::alive, 0);
}

TEST(what_a_checked_frame_throws_comes_out_with_the_runner_put_back) {
    if (!fw::detail::has_exceptions()) return skip("catch is not compiled");
    fw::runner checked(fw::rewindable);
    try {
        static_cast<void>(fw::sync_check(checked, [&] { checked.update(1), throw mutiny(); }));
    } catch (const mutiny &) {
        note("frame %d", static_cast<int>(fw_runner_frame(checked.get())));
    }
    CHECK_LOG("frame 0");
}

fw::task<> catches_in_each_frame(int &caught) {
    for (;; co_await fw::next_frame()) {
        try {
            co_await rebels();
        } catch (const mutiny &thrown) {
            caught += thrown.what()[0] == 'm';
        }
    }
}

TEST(an_exception_that_is_caught_by_reference_passes_the_sync_check) {
    if (!fw::detail::has_exceptions()) return skip("catch is not compiled");
    fw::runner checked(fw::rewindable);
    int caught = 0;
    fw::include_state(checked, caught);
    checked.start(catches_in_each_frame(caught));
    auto play = [&] { checked.update(1); };
    for (int i = 0; i < 3; i++, play()) {
        std::optional<fw::error> difference = fw::sync_check(checked, play);
        CHECK_TEXT(difference ? difference->what() : "", "");
    }
    CHECK_INT(caught, 3);
}

#endif

// Handles and scopes

TEST(handles_and_scopes_in_state_memory_go_back) {
    game played;
    struct {
        fw::handle<int> loading;
        std::optional<fw::scope> level;
    } world;
    fw_state_include(runner, &world, sizeof world);
    world.level.emplace().start(tells("a"));
    world.loading = fw::start(number(7));
    update(1);
    played.save();
    world.level.reset();
    world.loading = fw::start(number(8));
    played.restore();
    auto reads = [&]() -> fw::task<> { note("got %d", co_await world.loading); };
    fw::start(reads);
    update(1);
    CHECK_LOG("a1 got 7 a2");
    world.level.reset();
    CHECK_INT(fw_runner_count(runner), 0);
}

TEST(a_handle_or_a_scope_from_a_future_that_was_taken_back_is_empty) {
    game played;
    played.save();
    std::optional<fw::scope> lost_scope(std::in_place);
    fw::handle<int> lost = lost_scope->start(number(1, 5));
    fw_handle id = lost.get();
    played.restore();

    fw::scope successor;
    fw::handle<> same_id = successor.start(tells("a"));
    CHECK(same_id.get().id == id.id && successor.get().id == lost_scope->get().id);
    fw::handle<int> copy = lost;
    CHECK(!lost && !copy && !lost.stop() && !*lost_scope && !lost_scope->start(tells("b")));
    lost = {};
    lost_scope.reset();
    update(1);
    CHECK_LOG("a1");
}

TEST(a_handle_outside_state_memory_may_be_copied_moved_and_dropped_around_restores) {
    game played;
    fw::handle<> inside = fw::start(tells("a")), steady = inside, dropped = inside;
    fw_state_include(runner, &inside, sizeof inside);
    played.save();
    fw::handle<> copied = inside, moved = std::move(inside);
    dropped = {};
    played.restore();
    // NOLINTNEXTLINE(bugprone-use-after-move): the restore has taken the move back.
    CHECK(inside.is_running() && steady.is_running() && !copied && !moved);
    copied = moved = {};
    CHECK(inside.stop());
    destroy_runner();
    CHECK(!steady.is_running());
}

/// Its memory is counted, so the harness finds a reference that is never released.
struct sound_runner : fw::runner {
    static fw_runner_options counted_memory() {
        fw_runner_options options = {};
        options.allocator = counting_allocator();
        return options;
    }
    sound_runner() : fw::runner(counted_memory()) {}

    /// Each result is a copy of `token`, whose count thus says how many of them are kept.
    fw::handle<std::shared_ptr<int>> play() const {
        auto sound = [](std::shared_ptr<int> own) -> fw::task<std::shared_ptr<int>> {
            co_return own;
        };
        auto playing = start(sound, token);
        update(1);
        return playing;
    }
    long kept() const { return token.use_count() - 1; }

    std::shared_ptr<int> token = std::make_shared<int>();
};

fw::task<> plays_a_sound(const fw::runner &sound, fw::scope &voices) {
    fw::scope voice(voices);
    fw::handle<int> playing = sound.start(number, 1, 100), copy = playing;
    co_await fw::frames(2);
    playing = {};
    note("stopped %d", std::exchange(copy, {}).stop());
}

TEST(a_coroutine_that_keeps_a_handle_or_a_scope_of_an_ordinary_runner_corrupts_nothing) {
    sound_runner sound;
    fw::scope voices;
    game played;
    fw::start(plays_a_sound(sound, voices));
    update(1);
    played.save();
    for (int round = 0; round < 3; round++) {
        played.restore();
        update(2);
    }
    CHECK_LOG("stopped 1 stopped 0 stopped 0");
    CHECK(voices && voices.start(tells, "a").is_running());
}

struct noisy {
    fw::handle<std::shared_ptr<int>> sound;
    std::optional<fw::scope> voice;
};

/// Stores a sound and a scope, and drops both after each of three restores.
void check_that_the_host_may_keep_sounds_in(noisy &entity, sound_runner &sound,
                                            const game &played) {
    entity.sound = sound.play();
    entity.voice.emplace(sound.root_scope());
    auto hosts_copy = entity.sound;
    played.save();
    for (int round = 0; round < 3; round++) {
        CHECK(entity.sound == hosts_copy && entity.sound);
        CHECK_INT(static_cast<bool>(*entity.voice), round == 0);
        entity.voice.reset();
        entity.sound = sound.play();
        CHECK_INT(sound.kept(), 2);
        played.restore();
        CHECK_INT(sound.kept(), 1);
    }
    hosts_copy = entity.sound = {};
    CHECK_INT(sound.kept(), 1);
    played.save();
    CHECK_INT(sound.kept(), 0);
}

TEST(the_host_may_keep_an_ordinary_runners_handle_or_scope_in_state_memory) {
    sound_runner sound;
    game played;
    check_that_the_host_may_keep_sounds_in(*fw::make_state<noisy>(), sound, played);

    // Parts that are included by themselves must not hide the rest.
    struct {
        int before, just_before;
        noisy entity;
    } world = {};
    fw_state_include(runner, &world.just_before, sizeof world.just_before);
    fw_state_include(runner, &world, sizeof world);
    fw_state_include(runner, &world.just_before, 1);
    check_that_the_host_may_keep_sounds_in(world.entity, sound, played);
}

TEST(an_ordinary_runners_handle_may_be_there_before_its_memory_is_included) {
    sound_runner sound;
    noisy dropped{sound.play(), {}}, moved{sound.play(), {}};
    game played;
    fw_state_include(runner, &dropped, sizeof dropped);
    fw_state_include(runner, &moved, sizeof moved);
    played.save();
    for (int round = 0; round < 3; round++) {
        played.restore();
        CHECK(dropped.sound && moved.sound);
        std::destroy_at(&dropped);
        std::construct_at(&dropped);
        CHECK(static_cast<bool>(std::exchange(moved.sound, {})));
        CHECK_INT(sound.kept(), 2);
    }
    destroy_runner();
    CHECK_INT(sound.kept(), 0);
}

TEST(an_ordinary_runners_scope_ends_once_neither_the_state_nor_a_checkpoint_has_it) {
    sound_runner sound;
    noisy entity;
    game played;
    fw_state_include(runner, &entity, sizeof entity);
    auto hums = [&] {
        entity.sound = sound.play();
        entity.voice.emplace(sound.root_scope()).start(tells, "hum");
        entity.voice->defer([&] { entity.sound = {}; });
    };
    played.save();
    hums();
    played.restore();
    CHECK_INT(sound.count(), 0);
    CHECK_INT(sound.kept(), 0);

    hums();
    played.save();
    played.restore();
    CHECK_INT(sound.count(), 1);
    destroy_runner();
    CHECK_INT(sound.count(), 0);
}

fw::task<> copies_a_sound(const noisy &hosts) {
    auto copy = hosts.sound;
    co_await fw::next_frame();
    note("%d", copy == hosts.sound);
}

TEST(a_coroutine_may_copy_the_hosts_handle_of_an_ordinary_runner) {
    sound_runner sound;
    noisy hosts{sound.play(), {}};
    game played;
    fw::start(copies_a_sound(hosts));
    update(1);
    played.check_replays(1, "1");
    hosts.sound = {};
    CHECK_INT(sound.kept(), 1);
    played.save();
    CHECK_INT(sound.kept(), 0);
}

// What is refused

struct other_library {
    static bool await_ready() noexcept { return true; }
    static void await_suspend(std::coroutine_handle<>) noexcept {}
    static void await_resume() noexcept { note("resumed"); }
};

fw::task<> awaits_another_library() {
    other_library awaitable;
    co_await awaitable;
}

TEST(futures_and_other_libraries_awaitables_are_refused_by_name) {
    game played;
    fw::start(awaits_another_library());
    update(1);
    CHECK_MISUSE("co_await", "another library's awaitable cannot go back with a rewindable runner");
    CHECK_REPORT(fw::misuse_code, nullptr);

    fw::future<int> loaded;
    fw::start(loaded);
    update(1);
    CHECK_MISUSE("fw_step_future_wait", "a future cannot go back");
    CHECK_REPORT(fw::misuse_code, nullptr);
    CHECK_LOG("");
}

TEST(a_task_that_was_made_for_another_runner_is_refused_by_name) {
    fw::runner rewound(fw::rewindable), menus;
    CHECK(!rewound.start(tells("a")));
    CHECK_MISUSE("fw::start", "tells\" was made while another runner was active");
    CHECK(!rewound.start(fw::timeout(1, tells("a"))));
    CHECK_MISUSE("fw::start", "activate its runner first, or pass the function and its arguments");
    CHECK(static_cast<bool>(rewound.start(tells, "a")));
    rewound.activate();
    CHECK(!menus.start(tells("a")));
    CHECK_MISUSE("fw::start", "another runner was active");
}

fw::task<> appends(fw::state_vector<int> &to) {
    to.push_back(1);
    co_return;
}

TEST(a_container_keeps_to_its_own_runner) {
    fw::state_vector<int> homeless, early;
    homeless.push_back(1);
    CHECK_MISUSE("fw::state_allocator", "no rewindable runner is active");

    fw::runner first(fw::rewindable);
    fw::state_vector<int> own, shared;
    early.push_back(1);
    fw::include_state(first, own);
    fw::runner second(fw::rewindable);
    own.push_back(1);
    fw::checkpoint saved(first);
    CHECK(saved.save());
    own[0] = 2;
    saved.restore();
    CHECK_INT(own[0], 1);

    second.start(appends(shared));
    second.update(1);
    CHECK_MISUSE("fw::state_allocator", "made while another rewindable runner was active");
}

// The classes

TEST(a_checkpoint_may_be_moved_and_may_outlive_its_runner) {
    std::vector<fw::checkpoint> history;
    {
        struct watched : fw::hooked_runner {
            watched() : hooked_runner(fw::rewindable) {}
            void on_started(fw::handle<>, fw::handle<>) override { note("started"); }
        } hooked;
        hooked.start(tells("a"));
        for (int i = 0; i < 3; i++) {
            CHECK(history.emplace_back(hooked).save());
            hooked.update(1);
        }
        history[1].restore();
        hooked.start(tells("b"));
        hooked.update(1);
        CHECK_LOG("started a1 a2 a3 started b1 a2");
        CHECK(history[0].size() > 0);
    }
    history[0].restore();
    CHECK_MISUSE("fw_checkpoint_restore", "runner has been destroyed");
}

fw::task<> draws(int &source) {
    fw::state_vector<fw::handle<int>> helpers;
    for (int sum = 0;; sum += source++) {
        helpers.push_back(fw::start(number(sum, 2)));
        co_await fw::race(fw::next_frame(), fw::seconds(5));
    }
}

TEST(the_sync_check_names_the_coroutine_that_uses_outside_state) {
    fw::runner checked(fw::rewindable);
    int source = 0;
    checked.start(draws(source));
    checked.update(1);
    auto play = [&] { checked.update(1); };
    std::optional<fw::error> difference = fw::sync_check(checked, play);
    CHECK_CONTAINS(difference ? difference->what() : "", "draws\" #0.1 (its locals)");

    fw::include_state(checked, source);
    for (int i = 0; i < 5; i++, play()) {
        difference = fw::sync_check(checked, play);
        CHECK_TEXT(difference ? difference->what() : "", "");
    }
}

} // namespace rewinding
