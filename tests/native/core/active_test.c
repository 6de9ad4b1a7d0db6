// Which runner is active once the active one has been destroyed.
#include "actors.h"

TEST(in_any_order_of_destruction_the_newest_runner_that_is_left_is_active) {
    static const int orders[][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
                                    {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        set_context("order %zu", i);
        fw_runner *made[3];
        for (int j = 0; j < 3; j++) made[j] = fw_runner_create(NULL);
        for (int j = 0; j < 3; j++) {
            fw_runner_destroy(made[orders[i][j]]);
            made[orders[i][j]] = NULL;
            fw_runner *newest = runner;
            for (int k = 0; k < 3; k++) newest = made[k] ? made[k] : newest;
            CHECK(fw_runner_active() == newest);
        }
    }
}

TEST(the_runner_that_comes_back_is_the_one_that_was_active_and_not_the_newest) {
    fw_runner *second = fw_runner_create(NULL), *third = fw_runner_create(NULL);
    fw_runner_activate(runner);
    fw_runner_activate(second);
    fw_runner_destroy(second);
    CHECK(fw_runner_active() == runner);
    fw_runner_destroy(third);
    CHECK(fw_runner_active() == runner);
}

TEST(two_runners_that_took_turns_leave_none_active) {
    fw_runner *other = fw_runner_create(NULL);
    fw_runner_activate(runner);
    destroy_runner();
    CHECK(fw_runner_active() == other);
    fw_runner_destroy(other);
    CHECK(fw_runner_active() == NULL);
}

TEST(a_runner_that_was_made_while_none_was_active_leaves_none) {
    fw_runner_activate(NULL);
    fw_runner_destroy(fw_runner_create(NULL));
    CHECK(fw_runner_active() == NULL);
}

static FW_COROUTINE(uses_a_runner_of_its_own) {
    fw_runner *inner = fw_runner_create(NULL);
    fw_runner_activate(inner);
    fw_start(says("inner"));
    fw_runner_update(inner, 1);
    fw_runner_destroy(inner);
    CHECK(fw_runner_active() == runner);
    fw_await(says("outer"));
}

TEST(a_coroutine_that_activates_a_runner_and_destroys_it_has_its_own_again) {
    fw_start(uses_a_runner_of_its_own());
    update(1);
    CHECK_LOG("inner outer");
}
