/// The WebAssembly peer: a bare loop that swaps between a scheduler fiber and each fiber.
#include "contender.h"

#include <emscripten/fiber.h>
#include <stdlib.h>

enum { C_STACK_SIZE = 32 * 1024, BUFFER_SIZE = 16 * 1024 };

typedef struct fiber {
    emscripten_fiber_t context;
    uint64_t *count;
    _Alignas(16) char c_stack[C_STACK_SIZE];
    char buffer[BUFFER_SIZE];
} fiber;

static emscripten_fiber_t scheduler;
static size_t fiber_count;

static void body(void *argument) {
    fiber *own = argument;
    for (;;) {
        ++*own->count;
        emscripten_fiber_swap(&own->context, &scheduler);
    }
}

static void *set_up(size_t n, uint64_t *count) {
    static char scheduler_buffer[BUFFER_SIZE];
    emscripten_fiber_init_from_current_context(&scheduler, scheduler_buffer, BUFFER_SIZE);
    fiber *fibers = aligned_alloc(_Alignof(fiber), n * sizeof(fiber));
    if (!fibers) abort();
    fiber_count = n;
    for (fiber *each = fibers; each < fibers + n; each++) {
        each->count = count;
        emscripten_fiber_init(&each->context, body, each, each->c_stack, C_STACK_SIZE, each->buffer,
                              BUFFER_SIZE);
    }
    return fibers;
}

static void run(void *state) {
    fiber *fibers = state;
    for (size_t i = 0; i < fiber_count; i++) emscripten_fiber_swap(&scheduler, &fibers[i].context);
}

const contender peer_contenders[] = {{"fibers", set_up, run, free}, {0}};
