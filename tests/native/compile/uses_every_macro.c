// Valid as pedantic C11 and as C++17. Each REFUSE_ macro adds something that must not compile.
#include <framewise/core.h>

typedef struct point {
    double x, y;
} point;

static bool is_zero(void *state) {
    return *(int *)state == 0;
}

static fw_step finishes(void *state) {
    return state ? FW_STEP_DONE : fw_step_fail(1, "no state");
}

fw_task declared_in_a_header(int value);

FW_COROUTINE_OF(point, declared_in_a_header, (int, value)) {
    if (value < 0) fw_fail(1, "negative");
    if (value > 9) fw_fail(2, "%d is too large", value);
    point result = {1, 2};
    return result;
}

static FW_COROUTINE(takes_none) {
    int zero = 0;
    fw_yield_until(FW_PREDICATE(is_zero, zero));
}

static FW_COROUTINE(takes_eight, (double, a), (double, b), (double, c), (double, d), (double, e),
                    (double, f), (const double, g), (double *, sum)) {
    point result = FW_AWAIT(point, declared_in_a_header(1));
    fw_try_await(declared_in_a_header(2), FW_OUT(result), NULL);
    fw_join(FW_NO_HANDLE, FW_DISCARD, NULL);
    fw_await(takes_none());
    fw_await(fw_task_step(finishes, &result, sizeof result));
    *sum = a + b + c + d + e + f + g + result.y;
}

#ifdef REFUSE_65_BYTES
typedef struct sixty_four {
    char bytes[64];
} sixty_four;

FW_COROUTINE(takes_too_much, (sixty_four, most), (char, more)) {}
#endif

#ifdef REFUSE_ARGUMENTS
static FW_COROUTINE_OF(int, miswritten, REFUSE_ARGUMENTS) {
    fw_yield();
    return n + m;
}

FW_COROUTINE(calls_the_miswritten) {
    fw_await(miswritten(1, 2));
}
#endif

#ifdef REFUSE_A_DESTRUCTOR
struct owner {
    ~owner() {}
};

FW_COROUTINE(takes_an_owner, (owner, value)) {}
#endif

#if __has_include(<framewise/standard.h>)
#include <framewise/standard.h>

FW_COROUTINE(combines) {
    FW_ALL(fw_race_task(FW_TASKS(takes_none())), FW_TIMEOUT_TASK(1, fw_delay(2)));
    FW_RACE(takes_none(), takes_none());
}
#endif

#ifdef REFUSE_TO_IGNORE
FW_COROUTINE(ignores_a_task) {
    REFUSE_TO_IGNORE;
}
#endif

#ifdef __cplusplus
#include <string>
#include <utility>

FW_COROUTINE(copies_as_bytes) {
    std::pair<int, int> pairs[2];
    fw_join(FW_NO_HANDLE, FW_OUT(pairs), NULL);
    std::string text;
#if defined(REFUSE_A_STRING_IN_FW_OUT)
    fw_join(FW_NO_HANDLE, FW_OUT(text), NULL);
#elif defined(REFUSE_A_STRING_IN_FW_PREDICATE)
    fw_yield_until(FW_PREDICATE(is_zero, text));
#elif defined(REFUSE_A_STRING_IN_FW_AWAIT)
    text = FW_AWAIT(std::string, takes_none());
#endif
}
#endif

void start_summing(double *sum);

void start_summing(double *sum) {
    fw_start(takes_eight(1, 2, 3, 4, 5, 6, 7, sum));
}
