# Tests of what compiles, and of what must not.

set(sample ${CMAKE_CURRENT_SOURCE_DIR}/uses_every_macro.c)
set(flags -fsyntax-only -pedantic-errors -Wall -Wextra -Wshadow -Wconversion
  -I${PROJECT_SOURCE_DIR}/lib/include -I${PROJECT_SOURCE_DIR}/lib/standard/include)
file(GLOB_RECURSE headers
  ${PROJECT_SOURCE_DIR}/lib/include/*.h ${PROJECT_SOURCE_DIR}/lib/standard/include/*.h)
list(FILTER headers EXCLUDE REGEX "/macros\\.h$")

function(add_refusal name reason)
  add_test(NAME compile/${name} COMMAND ${ARGN} ${sample})
  set_tests_properties(compile/${name} PROPERTIES PASS_REGULAR_EXPRESSION "error.*${reason}")
endfunction()

set(languages c11)
set(c11 ${CMAKE_C_COMPILER} -x c -std=c11 ${flags})

if(CMAKE_CXX_COMPILER_LOADED)
  list(APPEND languages cpp17)
  set(cpp17 ${CMAKE_CXX_COMPILER} -x c++ -std=c++17 ${flags})
  add_refusal(cpp17_refuses_a_destructor "takes_an_owner must be trivially copyable"
    ${cpp17} -DREFUSE_A_DESTRUCTOR)
  foreach(macro IN ITEMS FW_OUT FW_PREDICATE FW_AWAIT)
    add_refusal(cpp17_refuses_a_string_in_${macro} "copies this value as bytes"
      ${cpp17} -DREFUSE_A_STRING_IN_${macro})
  endforeach()

  add_executable(destructors destructors.cpp)
  target_compile_features(destructors PRIVATE cxx_std_17)
  target_link_libraries(destructors PRIVATE framewise::core)
  expect(destructors in_cpp DIES "^returns ~returns fails stays throws (~throws )?terminated")
endif()

foreach(language IN LISTS languages)
  # Clang would otherwise call a header's inline functions unused.
  add_test(NAME compile/each_header_alone_as_${language}
    COMMAND ${${language}} -Werror -Wno-unused-function ${headers})
  add_test(NAME compile/every_macro_as_${language} COMMAND ${${language}} -Werror ${sample})
  add_test(NAME compile/every_macro_with_wait_lines_as_${language}
    COMMAND ${${language}} -Werror -DFW_WAIT_LINES ${sample})
  add_refusal(${language}_refuses_65_bytes "takes_too_much exceed 64 bytes"
    ${${language}} -DREFUSE_65_BYTES)
  foreach(arguments IN ITEMS "int n, int m" "(int, n), int m" "(int n), (int, m)")
    string(MAKE_C_IDENTIFIER "${language}_explains ${arguments}" name)
    add_refusal(${name} "miswritten as \\(type, name\\): \\(int, n\\)"
      ${${language}} -Werror "-DREFUSE_ARGUMENTS=${arguments}")
    set_tests_properties(compile/${name} PROPERTIES FAIL_REGULAR_EXPRESSION "error:.*error:")
  endforeach()

  # gcc looks for ignored results only when it makes code.
  set(compile ${${language}} -Werror -S -o ${CMAKE_CURRENT_BINARY_DIR}/ignored.s)
  list(REMOVE_ITEM compile -fsyntax-only)
  set(calls "takes_none()" "declared_in_a_header(1)" "fw_eager(takes_none())")
  if(TARGET framewise::standard)
    list(APPEND calls "fw_delay(1)" "fw_event_task(NULL)")
  endif()
  foreach(call IN LISTS calls)
    string(MAKE_C_IDENTIFIER "${language}_warns_of_ignoring ${call}" name)
    add_refusal(${name} "ignoring return value" ${compile} "-DREFUSE_TO_IGNORE=${call}")
  endforeach()
endforeach()

if(TARGET framewise::standard)
  add_test(NAME compile/core_without_the_standard_layer
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DCOPY=${CMAKE_CURRENT_BINARY_DIR}/core_only
      -DCOMPILER=${CMAKE_C_COMPILER} -P ${CMAKE_CURRENT_SOURCE_DIR}/core_only.cmake)
  set_tests_properties(compile/core_without_the_standard_layer PROPERTIES TIMEOUT 600)
endif()
