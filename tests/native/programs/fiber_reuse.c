// Reusing fibers under Microsoft's runtime: fiber_reuse plain | catch | destructor
//
// Wine's runtime differs from Microsoft's in two ways that matter, so this program stands in for
// it. Microsoft's keeps the state of C++ exceptions for each fiber, and under /guard:cf its longjmp
// ends the process if it is told not to unwind.
#include <framewise/core.h>

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

static void require(bool holds, const char *otherwise) {
    if (holds) return;
    puts(otherwise);
    exit(EXIT_FAILURE);
}

// The stand-in

typedef struct fiber_state {
    void *caught;
    int unwinding;
} fiber_state;

static DWORD state_index;
static int fibers_made, fibers_deleted;

static void WINAPI free_state(void *state) {
    fibers_deleted++;
    free(state);
}

static fiber_state *own_state(void) {
    if (!FlsGetValue(state_index)) {
        FlsSetValue(state_index, calloc(1, sizeof(fiber_state)));
        fibers_made++;
    }
    return FlsGetValue(state_index);
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the runtime's names
void **__current_exception(void) {
    return &own_state()->caught;
}

int *__processing_throw(void) {
    return &own_state()->unwinding;
}

static void guarded_longjmp(jmp_buf target, int value) {
    (void)value;
    require(((_JUMP_BUFFER *)(void *)target)->Frame, "a longjmp with no frame has failed fast");
    require(false, "a longjmp would run the destructors of a stopped coroutine");
}

void (*__imp_longjmp)(jmp_buf, int) = guarded_longjmp;
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

// The test

enum { ROUNDS = 100 };

static int begun;

static FW_COROUTINE(waits_in, (const char *, place)) {
    fiber_state *state = own_state();
    require(!state->caught && !state->unwinding, "a new coroutine has somebody's exception");
    begun++;
    if (strcmp(place, "catch") == 0) state->caught = &state;
    if (strcmp(place, "destructor") == 0) state->unwinding++;
    for (;;) fw_yield();
}

int main(int argc, char **argv) {
    if (argc != 2) return EXIT_FAILURE;
    state_index = FlsAlloc(free_state);
    fw_runner *runner = fw_runner_create(NULL);
    for (int i = 0; i < ROUNDS; i++) {
        fw_handle handle = fw_start(waits_in(i % 2 ? "plain" : argv[1]));
        fw_runner_update(runner, 1);
        fw_runner_update(runner, 1);
        fw_stop(handle);
    }
    fw_runner_destroy(runner);
    int replaced = strcmp(argv[1], "plain") == 0 ? 0 : ROUNDS / 2;
    require(begun == ROUNDS, "a coroutine has not begun");
    require(fibers_made == 1 + replaced, "a fiber was replaced for no reason");
    require(fibers_deleted == fibers_made, "a fiber has leaked");
    puts("all is well");
}
