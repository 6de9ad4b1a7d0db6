// Names and lines, in dumps, errors and recordings. The other files are built without the flag.
#define FW_WAIT_LINES
#include "support.hpp"

#include <framewise/trace.h>

static std::string dump() {
    std::string text;
    auto write = [](void *user, const char *piece, size_t length) {
        static_cast<std::string *>(user)->append(piece, length);
    };
    CHECK(fw_dump_to(runner, write, &text));
    return text;
}

// Names

static const char *name_of(fw_handle handle) {
    fw_slot_info slot;
    return fw_inspect(runner, handle, &slot) ? slot.name : "gone";
}

namespace {
struct Guard {
    fw::task<> live(int) const { co_await holds("guard"); }
};
} // namespace

TEST(a_coroutine_is_named_for_its_function) {
    Guard guard;
    auto member = fw::start(&Guard::live, &guard, 1);
#ifdef __cpp_lib_source_location
    CHECK_TEXT(name_of(member.get()), "Guard::live");
#else
    CHECK_TEXT(name_of(member.get()), "live");
#endif
    CHECK_TEXT(name_of(fw::start(number(1)).get()), "number");
    CHECK_CONTAINS(name_of(fw::start([]() -> fw::task<> { co_return; }).get()), "lambda");
    CHECK_TEXT(name_of(fw::start(fw::seconds(1)).get()), "delay");
    CHECK_TEXT(name_of(fw_start(fw::to_task(number, 1, 0))), "number");
    CHECK_TEXT(name_of(fw_start(fw_named(fw::to_task(number, 1, 0), "own"))), "own");
}

TEST(the_signatures_of_each_compiler_are_shortened) {
    const char *const cases[][2] = {
        {"fw::task<std::function<void(int)> > {anonymous}::a::B::run(int) const &", "a::B::run"},
        {"static fw::task<> Box<T>::open(T, U) [with U = double; T = int]", "Box::open"},
        {"main()::<lambda(auto:1)> mutable::<lambda()>", "main::lambda::lambda"},
        {"fw::task<> Walk::operator()()", "Walk"},
        {"fw::task<> (anonymous namespace)::Guard::live() [T = a::b]", "Guard::live"},
        {"auto main()::(anonymous class)::operator()(int) const", "main::lambda"},
        {"class fw::task<void> __cdecl `anonymous-namespace'::Guard::live(void)", "Guard::live"},
        {"auto __cdecl main::<lambda_1>::operator ()(void) const", "main::lambda"},
        {"operator()", "lambda"},
        {"void a_very_long_namespace_indeed::and_another_one_inside_it::Guard::live()",
         "and_another_one_inside_it::Guard::live"},
    };
    for (const auto &[signature, name] : cases) {
        CHECK_TEXT(fw::detail::shorten(signature).c_str(), name);
    }
}

static fw::task<> outer(fw::task<> inner) {
    co_await std::move(inner);
}

TEST(a_recording_has_the_names) {
    std::string text;
    auto write = [](void *user, const char *bytes, size_t size) {
        static_cast<std::string *>(user)->append(bytes, size);
        return true;
    };
    fw_trace *trace = fw_trace_stream(runner, write, &text, nullptr);
    fw::start(outer(fw::named(fw::frames(2), "a pause")));
    update(4);
    CHECK_STATUS(fw_trace_close(trace, nullptr), FW_OK);
    CHECK_CONTAINS(text.c_str(), "\"outer\"");
    CHECK_CONTAINS(text.c_str(), "\"a pause\"");
}

// Lines

static int latest_line;
#define AWAIT_HERE(...)     \
    latest_line = __LINE__; \
    co_await __VA_ARGS__

static fw::task<> waits_in_every_way() {
    fw::ticker beat(0.05);
    fw::budget none(0);
    fw::event bell;
    fw::semaphore gate(0);
    fw::channel<int> pipe;
    fw::future<> never;
    float value = 0;
    auto later = [] { return fw::timeout(0.05, fw::seconds(1)); };
    auto later_if = [](auto wait) { return fw::timeout(0.05, std::move(wait)); };
    AWAIT_HERE(fw::next_frame());
    AWAIT_HERE(fw::frames(2));
    AWAIT_HERE(fw::seconds(0.05));
    AWAIT_HERE(fw::seconds_unscaled(0.05));
    AWAIT_HERE(fw::until([] { return true; }));
    AWAIT_HERE(fw::phase(FW_PHASE_LATE));
    AWAIT_HERE(fw::tween(value, 1, 0.05));
    AWAIT_HERE(beat.tick());
    AWAIT_HERE(none.wait());
    AWAIT_HERE(fw_delay(0.05));
    AWAIT_HERE(fw::all(later(), later()));
    AWAIT_HERE(later_if(fw::race(bell.wait(), gate.hold(), pipe.receive(), never)));
    AWAIT_HERE(later_if(pipe.send(1)));
    AWAIT_HERE(later_if(fw::until([] { return false; })));
    auto one = fw::fork(fw::frames(3)), two = fw::fork(fw::frames(6));
    auto three = fw::fork(later());
    AWAIT_HERE(fw::wait_for(three));
    AWAIT_HERE(fw::join_any(one, two));
    AWAIT_HERE(two);
}

TEST(each_await_notes_its_own_line_and_none_of_the_headers) {
    auto top = fw::start(waits_in_every_way());
    int updates = 0;
    for (update(1); top.is_running(); update(1), updates++) {
        fw_wait_info waiting = fw_inspect_waiting(runner, top.get());
        CHECK_INT(waiting.line, latest_line);
        CHECK_TEXT(waiting.file ? waiting.file : "", __FILE__);
        CHECK(dump().find(".hpp") == std::string::npos);
        fw_run_phase(runner, FW_PHASE_LATE);
    }
    CHECK(updates > 30);
}

static fw::task<> times_out_a_condition() {
    AWAIT_HERE(fw::timeout(9, fw::until([] { return false; })));
}

TEST(a_condition_that_is_a_branch_has_the_line_of_its_combinator) {
    fw::start(times_out_a_condition());
    update(1);
    std::string expected =
        "a condition, for 0.0166667 s (1 update), at " __FILE__ ":" + std::to_string(latest_line);
    CHECK_CONTAINS(dump().c_str(), expected.c_str());
}

static fw::task<> level() {
    AWAIT_HERE(fails(404, 1));
}

TEST(a_dump_and_a_chain_have_the_names_and_the_lines) {
    fw::start(level());
    update(1);
    std::string place = "inspect_test.cpp:" + std::to_string(latest_line), text = dump();
    CHECK_CONTAINS(text.c_str(), "level");
    CHECK_CONTAINS(text.c_str(), "child `fails`");
    CHECK_CONTAINS(text.c_str(), place.c_str());
    update(1);
    CHECK_REPORT(404, ("fails <- level (" + place + ")").c_str());
}
