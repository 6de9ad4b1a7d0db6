# The tests of the C++ layer, on the harness of the C tests. C++ is slow to compile, so they are left
# unoptimised here and built once for each system, and once with the sanitizers.
# tests/packaging/cpp.*.mjs have the other compilers and flags.
add_library(cpp_settings INTERFACE)
target_compile_features(cpp_settings INTERFACE cxx_std_20)
target_link_libraries(cpp_settings INTERFACE framewise::framewise)
if(NOT MSVC)
  target_compile_options(cpp_settings INTERFACE -O0 -g0)
endif()

set(names ending_test foreign_test frame_test handle_test inspect_test progress_test rewind_test
  safety_test stop_test task_test time_test traps_test tween_test wait_test)
list(TRANSFORM names APPEND .cpp OUTPUT_VARIABLE sources)
add_executable(cpp_tests ${sources})
target_link_libraries(cpp_tests PRIVATE test_harness cpp_settings)
# In one unit they share their templates. One file has a flag of its own.
set_target_properties(cpp_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(inspect_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# gcc takes a unit's included files for headers, where a coroutine should hold no lambda.
target_compile_options(cpp_tests PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
# It has more sections than a Windows object file holds by default.
target_compile_options(cpp_tests PRIVATE
  $<$<BOOL:${MINGW}>:-Wa,-mbig-obj> $<$<BOOL:${MSVC}>:/bigobj>)
foreach(name IN LISTS names)
  add_test(NAME cpp/${name} COMMAND cpp_tests ${name})
  set_tests_properties(cpp/${name} PROPERTIES TIMEOUT 300)
endforeach()

if(NOT CMAKE_CROSSCOMPILING AND NOT CMAKE_CXX_FLAGS MATCHES "sanitize")
  add_executable(cpp_model_test model_actors.cpp)
  target_include_directories(cpp_model_test PRIVATE ../model)
  target_link_libraries(cpp_model_test PRIVATE model cpp_settings)
  math(EXPR seeds "${FW_MODEL_SEEDS} / 5")
  add_test(NAME cpp/model COMMAND cpp_model_test 0 ${seeds})
  set_tests_properties(cpp/model PROPERTIES TIMEOUT 900)
endif()
