# Tests of what compiles, and of what must not.

# GCC and Clang compile C++ when told to, so the project itself needs no C++ compiler.
set(c11 -x c -std=c11)
set(cpp17 -x c++ -std=c++17)
set(sample ${CMAKE_CURRENT_SOURCE_DIR}/uses_every_macro.c)
set(check ${CMAKE_C_COMPILER} -fsyntax-only -pedantic-errors -Wall -Wextra -Wshadow -Wconversion
  -I${PROJECT_SOURCE_DIR}/lib/include -I${PROJECT_SOURCE_DIR}/lib/standard/include)
file(GLOB_RECURSE headers
  ${PROJECT_SOURCE_DIR}/lib/include/*.h ${PROJECT_SOURCE_DIR}/lib/standard/include/*.h)
list(FILTER headers EXCLUDE REGEX "/macros\\.h$")

function(add_refusal name reason)
  add_test(NAME compile/${name} COMMAND ${check} ${ARGN} ${sample})
  set_tests_properties(compile/${name} PROPERTIES PASS_REGULAR_EXPRESSION "error.*${reason}")
endfunction()

set(languages c11)
execute_process(COMMAND ${CMAKE_C_COMPILER} ${cpp17} -E -include type_traits /dev/null
  RESULT_VARIABLE lacks_cpp OUTPUT_QUIET ERROR_QUIET)
if(NOT lacks_cpp)
  list(APPEND languages cpp17)
  add_refusal(cpp17_refuses_a_destructor "takes_an_owner must be trivially copyable"
    ${cpp17} -DREFUSE_A_DESTRUCTOR)
endif()

foreach(language IN LISTS languages)
  # Clang would otherwise call a header's inline functions unused.
  add_test(NAME compile/each_header_alone_as_${language}
    COMMAND ${check} -Werror -Wno-unused-function ${${language}} ${headers})
  add_test(NAME compile/every_macro_as_${language} COMMAND ${check} -Werror ${${language}} ${sample})
  add_refusal(${language}_refuses_65_bytes "takes_too_much exceed 64 bytes"
    ${${language}} -DREFUSE_65_BYTES)
endforeach()

if(TARGET framewise::standard)
  add_test(NAME compile/core_without_the_standard_layer
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DCOPY=${CMAKE_CURRENT_BINARY_DIR}/core_only
      -DCOMPILER=${CMAKE_C_COMPILER} -P ${CMAKE_CURRENT_SOURCE_DIR}/core_only.cmake)
  set_tests_properties(compile/core_without_the_standard_layer PROPERTIES TIMEOUT 600)
endif()
