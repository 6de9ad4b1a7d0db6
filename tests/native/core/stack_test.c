// Stacks: their sizes, their reuse, and the registers that survive a switch.
#include "actors.h"

static FW_COROUTINE(fills_its_stack, (size_t, bytes)) {
    volatile char *block = ON_THE_STACK(bytes);
    for (size_t i = 0; i < bytes; i += 64) block[i] = 7;
    fw_yield();
    note("%d", block[0]);
}

TEST(a_stack_is_at_least_as_large_as_the_option_or_the_task_asks) {
    CHECK(slot_of(fw_start(fw_eager(gives(1, 1)))).stack_size >= (size_t)48 * 1024);
    renew_runner((fw_runner_options){.stack_size = 200001});
    fw_handle usual = fw_start(fills_its_stack(190000));
    fw_handle large = fw_start(fw_with_stack(fills_its_stack(990000), 1000001));
    fw_handle tiny = fw_start(fw_with_stack(fills_its_stack(64), 1));
    update(1);
    CHECK(slot_of(usual).stack_size >= 200001 && slot_of(large).stack_size >= 1000001);
    CHECK(slot_of(tiny).stack_size < 200001);
    CHECK_NEAR((double)slot_of(usual).stack_used, 195000, 5000);
    update(1);
    CHECK_LOG("7 7 7");
}

TEST(a_stack_that_cannot_exist_is_a_refused_start) {
    const size_t sizes[] = {SIZE_MAX, SIZE_MAX - 5000, SIZE_MAX / 2};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        CHECK_INT(fw_start(fw_with_stack(says("never"), sizes[i])).id, 0);
        CHECK_REPORT(FW_ERROR_NO_MEMORY, NULL);
    }
}

static FW_COROUTINE(leaves_a_buffer_behind, (int, seed)) {
    char buffer[100 + 1];
    char *volatile escaped = memset(buffer, seed, sizeof buffer);
    if (seed % 2) fw_await(leaves_a_buffer_behind(0));
    volatile char *more = ON_THE_STACK((size_t)seed % 500 + 1);
    more[0] = escaped[100];
    yield_for_ever();
}

// Under ASan and Valgrind, what a stopped coroutine left on its stack must not trip the next one.
TEST(the_stacks_of_10000_stopped_coroutines_are_reused) {
    for (int round = 0; round < 100; round++) {
        for (int i = 0; i < 100; i++) fw_start(leaves_a_buffer_behind(round * 7 + i));
        update(1);
        fw_group_stop(fw_group_root(runner));
    }
    CHECK_INT(fw_inspect_runner(runner).stacks_in_use, 0);
    CHECK_INT(fw_inspect_runner(runner).stacks_pooled, 150);
}

TEST(after_a_spike_stacks_beyond_the_bound_go_back_to_the_system) {
    renew_runner((fw_runner_options){.pooled_stacks = 10});
    for (int i = 0; i < 2000; i++) fw_start(gives(i, 1));
    update(1);
    CHECK_INT(fw_inspect_runner(runner).stacks_in_use, 2000);
    size_t at_the_peak = memory.bytes + mapped_bytes();
    update(3);
    CHECK_INT(fw_inspect_runner(runner).stacks_pooled, 10);
#if defined(WRAP_SYSTEM_MEMORY) || defined(__EMSCRIPTEN__)
    CHECK(memory.bytes + mapped_bytes() < at_the_peak / 4);
#else
    (void)at_the_peak;
#endif
    for (int i = 0; i < 100; i++) fw_start(gives(i, 1));
    update(2);
    CHECK_INT(fw_runner_count(runner), 0);
}

static FW_COROUTINE(checks_its_alignment) {
    _Alignas(16) char local = 0;
    char *volatile address = &local;
    CHECK_INT((uintptr_t)address % 16, 0);
}

TEST(every_stack_is_aligned_as_the_compiler_assumes) {
    for (int i = 0; i < 100; i++) fw_start(checks_its_alignment());
    update(1);
}

/// Keeps more values alive across `pause` than there are registers that a call must preserve.
static double juggle(double seed, void (*volatile pause)(void)) {
    double a = seed, b = a * 3, c = b - 7, d = c * a, e = d + 1, f = e / 4, g = f - b, h = g * 2;
    uint64_t p = (uint64_t)seed, q = p * 3, r = q + 5, s = r * p, t = s ^ 9, u = t + q, v = u * 7;
    uint64_t w = v - r, x = w * 5, y = x ^ s;
    for (int i = 0; i < 5; i++) {
        pause();
        a += h, b -= a, c += b, d -= c, e += d, f -= e, g += f, h -= g;
        p += y, q ^= p, r += q, s ^= r, t += s, u ^= t, v += u, w ^= v, x += w, y ^= x;
    }
    return a + b + c + d + e + f + g + h + (double)((p + q + r + s + t + u + v + w + x + y) % 4096);
}

static void do_nothing(void) {}

static void update_once(void) {
    update(1);
}

static FW_COROUTINE(juggles, (double, seed)) {
    CHECK_NEAR(juggle(seed, fw_yield), juggle(seed, do_nothing), 0);
}

TEST(integer_and_floating_point_registers_survive_switches) {
    for (int i = 1; i <= 3; i++) fw_start(juggles(i));
    CHECK_NEAR(juggle(9, update_once), juggle(9, do_nothing), 0);
    update(1);
    CHECK_INT(fw_runner_count(runner), 0);
}

enum { ARENA_STACKS = 3, ARENA_STRIDE = 160 * 1024 };

/// A program's own memory for stacks. It is dirty, and its blocks are aligned to 8 only.
static struct {
    FW_ALIGNED_ char bytes[ARENA_STACKS * ARENA_STRIDE];
    size_t sizes[ARENA_STACKS]; ///< Zero for a block that is free.
} arena;

static void *take_from_arena(void *user, size_t size) {
    CHECK(user == &arena && size < ARENA_STRIDE - 8);
    for (size_t i = 0; i < ARENA_STACKS; i++) {
        if (arena.sizes[i]) continue;
        arena.sizes[i] = size;
        return memset(arena.bytes + i * ARENA_STRIDE + 8, 0xA5, size);
    }
    return NULL;
}

static void give_to_arena(void *user, void *block, size_t size) {
    size_t index = (size_t)((char *)block - (char *)user) / ARENA_STRIDE;
    CHECK(block == arena.bytes + index * ARENA_STRIDE + 8);
    CHECK_INT(size, arena.sizes[index]);
    arena.sizes[index] = 0;
}

static const fw_allocator arena_allocator = {take_from_arena, give_to_arena, &arena};

static FW_COROUTINE(says_where_it_runs) {
    uintptr_t local = (uintptr_t)ON_THE_STACK(16);
    fw_yield();
    note("%s", local - (uintptr_t)arena.bytes < sizeof arena.bytes ? "arena" : "elsewhere");
}

TEST(a_program_can_supply_the_memory_for_stacks) {
    bool supplies = fw_runner_set_stack_allocator(runner, arena_allocator);
    for (int i = 0; i < ARENA_STACKS; i++) fw_start(says_where_it_runs());
#ifdef _WIN32
    CHECK(!supplies);
    update(2);
    CHECK_LOG("elsewhere elsewhere elsewhere");
#else
    CHECK(supplies);
    CHECK_INT(mapped_bytes(), 0);
    CHECK_INT(fw_start(says_where_it_runs()).id, 0);
    CHECK_REPORT(FW_ERROR_NO_MEMORY, NULL);
    update(2);
    CHECK_LOG("arena arena arena");
#endif
    fw_start(checks_its_alignment());
    update(1);
    destroy_runner();
    for (int i = 0; i < ARENA_STACKS; i++) CHECK_INT(arena.sizes[i], 0);
}

TEST(a_stack_allocator_must_be_whole_and_come_before_the_first_stack) {
    CHECK(!fw_runner_set_stack_allocator(runner, (fw_allocator){take_from_arena, NULL, NULL}));
    CHECK_MISUSE("fw_runner_set_stack_allocator", "both");
    fw_start(gives(1, 1));
    CHECK(!fw_runner_set_stack_allocator(runner, arena_allocator));
    CHECK_MISUSE("fw_runner_set_stack_allocator", "before the first start");
}
