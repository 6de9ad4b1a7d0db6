# All but the library's stackless actors. tests/cpp links it with C++ coroutines for those.
add_library(model OBJECT accounts.c detours.c library.c main.c operands.c player.c program.c stops.c
  reference/combinators.c reference/lifetime.c reference/outcomes.c
  reference/machine.c reference/schedule.c reference/signals.c reference/time.c
  reference/tweens.c reference/waits.c validate.c)
target_link_libraries(model PUBLIC test_settings framewise::standard)

add_executable(model_test steps.c)
target_link_libraries(model_test PRIVATE model)

set(FW_MODEL_SEEDS 10000 CACHE STRING "How many random programs the model test plays")
add_test(NAME model/${FW_MODEL_SEEDS}_programs COMMAND model_test 0 ${FW_MODEL_SEEDS})
set_tests_properties(model/${FW_MODEL_SEEDS}_programs PROPERTIES TIMEOUT 900)
# A rare case: a failing branch stops its sibling from a cleanup, in a combinator that is a branch.
add_test(NAME model/stop_outruns_failure COMMAND model_test 773762 1)
