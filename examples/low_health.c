/// A wait condition of your own: "health below a threshold". It is a function and its captured
/// state; there is nothing to register.
#include <framewise/framewise.h>

#include <stdio.h>

typedef struct health_below {
    const int *health;
    int threshold;
} health_below;

static bool is_below(void *state) {
    const health_below *condition = state;
    return *condition->health < condition->threshold;
}

static void wait_for_health_below(const int *health, int threshold) {
    health_below condition = {health, threshold};
    fw_yield_until(FW_PREDICATE(is_below, condition));
}

static FW_COROUTINE(moods, (const int *, health)) {
    wait_for_health_below(health, 50);
    printf("enraged at %d\n", *health);
    wait_for_health_below(health, 20);
    printf("fleeing at %d\n", *health);
}

int main(void) {
    int health = 100;
    fw_runner *runner = fw_runner_create(NULL);
    fw_handle boss = fw_start(moods(&health));
    while (fw_is_running(boss)) {
        health -= 15;
        fw_runner_update(runner, 1.0 / 60);
    }
    fw_runner_destroy(runner);
}
