// C++ exceptions among coroutines: exceptions handlers | stack_after_catching |
// catching_after_a_restore | exit | throws_from <callback>
#include "portable.h"

#include <framewise/core.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>

namespace {

fw_runner *runner;

void update(int count) {
    for (int i = 0; i < count; i++) fw_runner_update(runner, 1);
}

[[noreturn]] void leave(const char *last_words, int status) {
    std::puts(last_words);
    std::fflush(stdout);
    std::_Exit(status);
}

void require(bool holds, const char *otherwise) {
    if (!holds) leave(otherwise, 1);
}

// Each stack has its own exceptions

int rethrown() {
    try {
        throw;
    } catch (int number) {
        return number;
    }
}

int handlers_finished;

// NOLINTBEGIN(bugprone-exception-escape): nothing does.
FW_COROUTINE(waits_in_a_handler, (int, number), (int, frames)) {
    require(!std::current_exception(), "a new coroutine has somebody's exception");
    try {
        throw int{number};
    } catch (int) {
        if (number == 1) fw_start(fw_eager(waits_in_a_handler(4, 2)));
        for (int i = 0; i < frames; i++) fw_yield();
        require(rethrown() == number, "a coroutine has another's exception");
        require(std::uncaught_exceptions() == 0, "a coroutine is unwinding for another");
    }
    handlers_finished++;
}

struct slow_to_destroy {
    ~slow_to_destroy() {
        for (int i = 0; i < 3; i++) fw_yield();
        require(std::uncaught_exceptions() == 1, "a coroutine has forgotten that it is unwinding");
    }
};

FW_COROUTINE(waits_while_unwinding) {
    try {
        slow_to_destroy local;
        throw 5;
    } catch (int number) {
        handlers_finished += number == 5;
    }
}

void handlers() {
    // Each next coroutine gets the stack of one that was stopped in a destructor, or in a handler.
    fw_stop(fw_start(fw_eager(waits_while_unwinding())));
    fw_stop(fw_start(fw_eager(waits_in_a_handler(9, 1))));
    for (int number = 1; number <= 3; number++) fw_start(waits_in_a_handler(number, number));
    fw_start(waits_while_unwinding());
    try {
        throw 100;
    } catch (int) {
        update(2);
        require(rethrown() == 100, "the host has a coroutine's exception");
    }
    require(!std::current_exception(), "the host has kept an exception");
    update(2);
    require(handlers_finished == 5, "a coroutine has not finished");
}

// Catching leaves the stack as it was

void wait_and_throw() {
    volatile char *room = static_cast<char *>(ON_THE_STACK(64));
    room[0] = 1;
    fw_yield();
    throw int{room[0]};
}

uintptr_t read_depth() {
    return reinterpret_cast<uintptr_t>(ON_THE_STACK(16));
}

void (*volatile thrower)() = wait_and_throw;
uintptr_t (*volatile depth)() = read_depth;

FW_COROUTINE(catches_for_ever) {
    for (uintptr_t first = depth();; handlers_finished++) {
        try {
            thrower();
        } catch (int) {
        }
        require(depth() == first, "catching has lost stack");
    }
}
// NOLINTEND(bugprone-exception-escape)

void stack_after_catching() {
    fw_start(catches_for_ever());
    fw_start(catches_for_ever());
    update(101);
    require(handlers_finished == 200, "a coroutine has not caught each time");
}

FW_COROUTINE(idles) {
    for (;;) fw_yield();
}

/// The body waits inside its `try`, and meanwhile another has had its stack.
void catching_after_a_restore() {
    fw_runner_destroy(runner);
    runner = fw_runner_create_rewindable(nullptr);
    fw_handle catcher = fw_start(catches_for_ever());
    update(1);
    fw_checkpoint *saved = fw_checkpoint_create(runner);
    require(fw_checkpoint_save(saved, runner), "out of memory");
    fw_stop(catcher);
    fw_start(idles());
    update(2);
    fw_checkpoint_restore(saved, runner);
    update(3);
    require(handlers_finished == 3, "the coroutine has not caught each time");
    fw_checkpoint_destroy(saved);
}

// An exit passes the host's handlers by

FW_COROUTINE(exits) {
    fw_yield();
    std::exit(3);
}

void exit_inside_a_try() {
    std::atexit([] { std::puts("at exit"); });
    fw_start(exits());
    try {
        update(2);
    } catch (int) {
        leave("caught by the host", 1);
    }
}

// An exception never unwinds the runner

const char *chosen_callback;

/// Throws if it is the chosen callback, and else gives the default answer.
template <const char *name, typename Result, typename... Parameters>
Result callback(Parameters... /*unused*/) {
    if (std::strcmp(name, chosen_callback) != 0) return Result();
    std::printf("throwing ");
    throw 1;
}

#define CALLBACK_NAME(name) constexpr char name[] = #name
CALLBACK_NAME(predicate);
CALLBACK_NAME(step);
CALLBACK_NAME(cleanup);
CALLBACK_NAME(hook);
CALLBACK_NAME(drop);
CALLBACK_NAME(initial_suspend);
CALLBACK_NAME(return_value);
CALLBACK_NAME(get);
CALLBACK_NAME(unhandled_error);
CALLBACK_NAME(final_suspend);
CALLBACK_NAME(destroy);

FW_COROUTINE(polls) {
    int state = 0;
    fw_yield_until(FW_PREDICATE((callback<predicate, bool, void *>), state));
}

/// It has no `noexcept` of its own, as an FW_COROUTINE has.
void fails(void * /*unused*/) {
    fw_fail(1, "as asked");
}

FW_COROUTINE_OF(int, answers) {
    return 42;
}

/// Meets the callbacks of a frame outside any update, and would catch what they throw.
FW_COROUTINE(meets_frames) {
    static fw_frame_type type;
    type.initial_suspend = callback<initial_suspend>;
    type.return_value = callback<return_value>;
    type.get = callback<get>;
    type.unhandled_error = callback<unhandled_error>;
    type.final_suspend = callback<final_suspend>;
    type.destroy = callback<destroy>;
    try {
        fw_join(fw_fork(fw_eager(fw_with_frame(answers(), &type))), FW_DISCARD, nullptr);
        fw_fork(fw_eager(fw_with_frame(fw_task_call(fails, nullptr), &type)));
        fw_start(fw_eager(fw_with_drop(answers(), callback<drop>)));
    } catch (int) {
        leave("caught by a body", 1);
    }
}

void throws_from() {
    std::set_terminate([] { leave("terminated", 3); });
    fw_hooks hooks{};
    hooks.started = callback<hook>;
    fw_runner_add_hooks(runner, &hooks, nullptr);
    try {
        fw_handle stepper = fw_start(fw_task_step(callback<step>, nullptr, 0));
        fw_defer_on(stepper, callback<cleanup>, nullptr);
        fw_start(polls());
        update(2);
        fw_stop(stepper);
        fw_start(fw_eager(meets_frames()));
    } catch (int) {
        leave("caught by the host", 1);
    }
}

} // namespace

int main(int argc, char **argv) {
    if (argc < 2) return EXIT_FAILURE;
    runner = fw_runner_create(nullptr);
    chosen_callback = argv[argc - 1];
    if (std::strcmp(argv[1], "handlers") == 0) {
        handlers();
    } else if (std::strcmp(argv[1], "stack_after_catching") == 0) {
        stack_after_catching();
    } else if (std::strcmp(argv[1], "catching_after_a_restore") == 0) {
        catching_after_a_restore();
    } else if (std::strcmp(argv[1], "exit") == 0) {
        exit_inside_a_try();
    } else {
        throws_from();
    }
    fw_runner_destroy(runner);
    std::puts("all is well");
}
