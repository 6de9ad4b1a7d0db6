/// The native peers: bare loops with no handles, results, timers or cancellation.
#include "enter.hpp"

#include <boost/context/fiber.hpp>
#include <lua.hpp>
#include <ucontext.h>

#include <array>
#include <cfenv>
#include <cstdlib>
#include <utility>
#include <vector>

namespace {

using boost::context::fiber;
using boost::context::stack_context;

/// Stacks from malloc, as Boost's default takes them, reused last in, first out.
struct pooled_stack {
    static inline std::vector<char *> idle;

    static stack_context allocate() {
        if (idle.empty()) idle.push_back(static_cast<char *>(std::malloc(PEER_STACK_SIZE)));
        stack_context stack;
        stack.size = PEER_STACK_SIZE;
        stack.sp = idle.back() + PEER_STACK_SIZE;
        idle.pop_back();
        return stack;
    }

    static void deallocate(stack_context &stack) {
        idle.push_back(static_cast<char *>(stack.sp) - PEER_STACK_SIZE);
    }
};

template <typename Body> fiber make_fiber(Body body) {
    return fiber(std::allocator_arg, pooled_stack(), body);
}

template <int kind> fiber counting_fiber(uint64_t *count) {
    return make_fiber([count](fiber &&loop) -> fiber {
        for (;;) {
            ++*count;
            __asm__ volatile("" : : "i"(kind));
            loop = std::move(loop).resume();
        }
    });
}

struct fiber_loop {
    std::vector<fiber> fibers;

    // A fiber made before the inexact flag is raised keeps an MXCSR that differs from the loop's,
    // and reloading that at every switch is several times slower.
    fiber_loop() {
        volatile double third = 1;
        third = third / 3;
        std::feraiseexcept(FE_INEXACT);
    }

    void run() {
        for (fiber &each : fibers) each = std::move(each).resume();
    }
};

struct boost_resume : fiber_loop {
    boost_resume(size_t n, uint64_t *count) {
        for (size_t i = 0; i < n; i++) fibers.push_back(counting_fiber<0>(count));
    }
};

struct boost_shuffled : fiber_loop {
    boost_shuffled(size_t n, uint64_t *count) {
        const std::array<fiber (*)(uint64_t *), BODY_KINDS> bodies = {
            counting_fiber<0>, counting_fiber<1>, counting_fiber<2>, counting_fiber<3>,
            counting_fiber<4>, counting_fiber<5>, counting_fiber<6>, counting_fiber<7>};
        uint64_t seed = 1;
        for (size_t i = 0; i < n; i++) {
            fibers.push_back(bodies[next_random(&seed) % BODY_KINDS](count));
        }
    }
};

struct boost_lifetime : fiber_loop {
    uint64_t *count;

    boost_lifetime(size_t n, uint64_t *total) : count(total) {
        fibers.resize(n);
    }

    void run() {
        for (fiber &each : fibers) {
            each = make_fiber([total = count](fiber &&loop) {
                loop = std::move(loop).resume();
                ++*total;
                return std::move(loop);
            });
        }
        fiber_loop::run();
        fiber_loop::run();
    }
};

struct swapcontext_resume {
    static inline swapcontext_resume *instance;
    ucontext_t loop{};
    std::vector<ucontext_t> contexts;
    ucontext_t *current = nullptr;
    uint64_t *count;

    static void body() {
        for (;;) {
            ++*instance->count;
            swapcontext(instance->current, &instance->loop);
        }
    }

    static void prepare(ucontext_t *context) {
        getcontext(context);
        context->uc_stack.ss_sp =
            static_cast<char *>(pooled_stack::allocate().sp) - PEER_STACK_SIZE;
        context->uc_stack.ss_size = PEER_STACK_SIZE;
        makecontext(context, body, 0);
    }

    swapcontext_resume(size_t n, uint64_t *total) : contexts(n), count(total) {
        instance = this;
        for (ucontext_t &each : contexts) prepare(&each);
    }

    void run() {
        for (ucontext_t &each : contexts) swapcontext(&loop, current = &each);
    }
};

/// The loop is in C, which is faster than calling coroutine.resume from Lua.
struct lua_resume_loop {
    lua_State *lua = luaL_newstate();
    std::vector<lua_State *> threads;
    uint64_t *count;

    lua_resume_loop(size_t n, uint64_t *total) : count(total) {
        luaL_openlibs(lua);
        luaL_loadstring(lua, "local yield, count = coroutine.yield, 0\n"
                             "while true do count = count + 1; yield() end");
        for (size_t i = 0; i < n; i++) {
            threads.push_back(lua_newthread(lua));
            luaL_ref(lua, LUA_REGISTRYINDEX);
            lua_pushvalue(lua, -1);
            lua_xmove(lua, threads.back(), 1);
        }
    }

    ~lua_resume_loop() {
        lua_close(lua);
    }

    void run() {
        int results = 0;
        for (lua_State *each : threads) *count += lua_resume(each, lua, 0, &results) == LUA_YIELD;
    }
};

} // namespace

const contender peer_contenders[] = {
    enter<boost_resume>("boost"),
    enter<boost_shuffled>("boost-shuffled"),
    enter<boost_lifetime>("boost-lifetime"),
    enter<swapcontext_resume>("swapcontext"),
    enter<lua_resume_loop>("lua"),
    {},
};
