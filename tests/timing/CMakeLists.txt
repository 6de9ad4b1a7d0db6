add_executable(timing_tests promise_test.c troupe.c ../model/validate.c)
target_link_libraries(timing_tests PRIVATE test_harness framewise::standard)

add_test(NAME timing/promise_test COMMAND timing_tests promise_test)
set_tests_properties(timing/promise_test PROPERTIES TIMEOUT 900)
