add_executable(timing_tests promise_test.c troupe.c ${PROJECT_SOURCE_DIR}/lib/core/validate.c)
target_link_libraries(timing_tests PRIVATE test_harness framewise::standard)

add_test(NAME timing/promise_test COMMAND timing_tests promise_test)
set_tests_properties(timing/promise_test PROPERTIES TIMEOUT 900)
