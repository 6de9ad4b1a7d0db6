// A stop and a failure skip destructors, and an exception that escapes a body terminates.
#include <framewise/core.h>

#include <cstdio>
#include <cstdlib>
#include <exception>

namespace {

struct witness {
    const char *name;
    ~witness() {
        std::printf("~%s ", name);
    }
};

enum class ending { returns, stays, fails, throws };

// NOLINTNEXTLINE(bugprone-exception-escape): that escape is what is tested.
FW_COROUTINE(ends, (const char *, name), (ending, how)) {
    witness local{name};
    try {
        fw_yield();
        throw 1;
    } catch (int) {
        std::printf("%s ", name);
    }
    if (how == ending::stays) fw_yield();
    if (how == ending::fails) fw_fail(1, "as asked");
    if (how == ending::throws) throw 2;
}

FW_COROUTINE(tries, (const char *, name), (ending, how)) {
    fw_try_await(ends(name, how), FW_DISCARD, nullptr);
}

} // namespace

int main() {
    std::set_terminate([] {
        std::puts("terminated");
        std::fflush(stdout);
        std::_Exit(3);
    });
    fw_runner *runner = fw_runner_create(nullptr);
    fw_start(tries("returns", ending::returns));
    fw_start(tries("fails", ending::fails));
    fw_handle stays = fw_start(tries("stays", ending::stays));
    for (int i = 0; i < 2; i++) fw_runner_update(runner, 1);
    fw_stop(stays);
    try {
        fw_start(tries("throws", ending::throws));
        for (int i = 0; i < 2; i++) fw_runner_update(runner, 1);
    } catch (...) {
        std::puts("reached the host");
    }
}
