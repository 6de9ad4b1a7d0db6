add_executable(model_test accounts.c library.c main.c operands.c player.c program.c
  reference/combinators.c reference/lifetime.c reference/outcomes.c
  reference/machine.c reference/schedule.c reference/signals.c reference/waits.c
  ${PROJECT_SOURCE_DIR}/lib/core/validate.c)
target_link_libraries(model_test PRIVATE test_settings framewise::standard)

add_test(NAME model/10000_programs COMMAND model_test 0 10000)
set_tests_properties(model/10000_programs PROPERTIES TIMEOUT 900)
