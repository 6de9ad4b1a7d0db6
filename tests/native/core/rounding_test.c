// Floating-point controls stay with their coroutine. WebAssembly has none.
#include "actors.h"

#include <fenv.h>

static double a_tenth(void) {
    volatile double ten = 10;
    volatile double result = 1 / ten;
    return result;
}

static FW_COROUTINE(rounds, (int, mode)) {
    CHECK_INT(fegetround(), FE_TONEAREST);
    fesetround(mode);
    double expected = a_tenth();
    for (;;) {
        fw_yield();
        CHECK_INT(fegetround(), mode);
        CHECK_NEAR(a_tenth(), expected, 0);
    }
}

TEST(each_coroutine_and_the_host_keep_their_own_rounding_mode) {
    double nearest = a_tenth();
    // The second round is on pooled stacks, whose former tenants changed the mode.
    for (int round = 0; round < 2; round++) {
        fw_start(fw_eager(rounds(FE_DOWNWARD)));
        fw_start(fw_eager(rounds(FE_UPWARD)));
        fw_start(rounds(FE_TOWARDZERO));
        fw_start(rounds(FE_TONEAREST));
        update(3);
        CHECK_INT(fegetround(), FE_TONEAREST);
        CHECK_NEAR(a_tenth(), nearest, 0);
        fw_group_stop(fw_group_root(runner));
    }
}

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>

static FW_COROUTINE(rounds_in_sse_alone, (unsigned, mode)) {
    _MM_SET_ROUNDING_MODE(mode);
    for (;;) {
        fw_yield();
        CHECK_INT(_MM_GET_ROUNDING_MODE(), mode);
    }
}

// fesetround changes the x87 control word too, which would hide a miss of the SSE one.
TEST(a_change_to_the_sse_controls_alone_stays_with_its_coroutine) {
    fw_start(rounds_in_sse_alone(_MM_ROUND_UP));
    fw_start(rounds_in_sse_alone(_MM_ROUND_DOWN));
    update(3);
    CHECK_INT(_MM_GET_ROUNDING_MODE(), _MM_ROUND_NEAREST);
}
#endif
