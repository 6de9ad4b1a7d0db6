# Tests that watch a whole process, because it may die.

function(add_program name source)
  add_executable(${name} ${source} $<$<BOOL:${WIN32}>:crash_filter.c>)
  target_link_libraries(${name} PRIVATE test_settings)
  target_compile_options(${name} PRIVATE ${ARGN})
  if(NOT MSVC)
    target_link_options(${name} PRIVATE ${ARGN})
  endif()
endfunction()

# expect(<program> <argument>... [LIVES pattern] [DIES pattern] [NEVER pattern]): see expect.cmake.
function(expect program)
  cmake_parse_arguments(PARSE_ARGV 1 "" "" "LIVES;DIES;NEVER" "")
  string(JOIN "_" name ${_UNPARSED_ARGUMENTS})
  set(command ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:${program}> ${_UNPARSED_ARGUMENTS})
  add_test(NAME ${program}/${name}
    COMMAND ${CMAKE_COMMAND} "-DCOMMAND=${command}" "-DLIVES=${_LIVES}" "-DDIES=${_DIES}"
      "-DNEVER=${_NEVER}" -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/expect.cmake)
  set_tests_properties(${program}/${name} PROPERTIES TIMEOUT 120)
endfunction()

# In WebAssembly the engine's own call stack may run out first.
set(names_diver "\"diver\".*( (65536|49152) bytes.*fw_with_stack|engine.*--stack-size)")
foreach(level O0 O2)
  set(flag -${level})
  # MSVC's levels clash with the checks of its debug builds.
  if(MSVC)
    set(flag "")
  endif()
  add_program(deep_${level} deep.c ${flag})
  expect(deep_${level} 10 0 LIVES "from 10 calls.*from 10 calls")
  expect(deep_${level} 100 0 LIVES "from 100 calls.*from 100 calls")
  expect(deep_${level} 5000 0 LIVES "from 5000 calls.*from 5000 calls" DIES ${names_diver})
  expect(deep_${level} 1000 1000000 LIVES "from 1000 calls.*from 1000 calls")
  expect(deep_${level} 5000 1000000 LIVES "from 5000 calls.*from 5000 calls"
    DIES "\"diver\".*engine.*--stack-size")
endforeach()

if(CMAKE_CXX_COMPILER_LOADED AND NOT CMAKE_C_FLAGS MATCHES "sanitize|coverage")
  add_program(exceptions exceptions.cpp)
  target_compile_features(exceptions PRIVATE cxx_std_17)
  expect(exceptions handlers LIVES "^all is well")
  expect(exceptions stack_after_catching LIVES "^all is well")
  expect(exceptions exit DIES "^at exit.*ended with 3$")
  foreach(thrower IN ITEMS predicate step cleanup hook drop initial_suspend return_value get
      unhandled_error final_suspend destroy)
    expect(exceptions throws_from ${thrower} DIES "^throwing terminated" NEVER "caught")
  endforeach()
endif()

if(EMSCRIPTEN)
  add_program(web_host web_host.c)
  expect(web_host status DIES "^step step .at exit.ended with 7$")
  expect(web_host export LIVES "^step 41 step 42 .at exit")
  expect(web_host nested LIVES "^step 41 outer step 42 outer .at exit")
  expect(web_host sleep LIVES "^inner 5 outer 5 step host inner 5 outer 5 step host .at exit")
  expect(web_host sleep_on_host_stack LIVES "^inner 5 outer step host .at exit")
  foreach(when IN ITEMS at_once when_resumed after_a_sleep)
    expect(web_host exit_${when} DIES "leaving.at exit.ended with 3$")
  endforeach()
  expect(web_host eager_chain LIVES "^3000 deep .at exit")
elseif(NOT WIN32 AND NOT CMAKE_C_FLAGS MATCHES "sanitize")
  add_program(faults faults.c)
  foreach(case IN ITEMS recovered displaced)
    expect(faults ${case} DIES "^recovered.recovered.[^\n]*\"glutton\"[^\n]*.not ours")
  endforeach()
  # It is built as by someone who has left our flags out.
  if(NOT APPLE)
    set_source_files_properties(faults.c PROPERTIES COMPILE_OPTIONS -fno-stack-clash-protection)
  endif()
  expect(faults large_local DIES "\"glutton\".* 65536 bytes" NEVER "went on")
endif()

# A shared library hides the seams of lib/core/testing.h.
if(BUILD_SHARED_LIBS)
  return()
endif()

# These two link a copy of one file of the library, compiled as for a system that is not at hand.
set(back_ends ${CMAKE_CURRENT_SOURCE_DIR}/../../../lib/context)
if(MINGW AND NOT TWO_FILES)
  add_program(fiber_reuse "fiber_reuse.c;${back_ends}/windows.c")
  target_compile_definitions(fiber_reuse PRIVATE FW_OWN_SOURCE_ FW_MICROSOFT_RUNTIME_)
  foreach(case IN ITEMS plain catch destructor)
    expect(fiber_reuse ${case} LIVES "^all is well")
  endforeach()
elseif(NOT WIN32 AND NOT CMAKE_CROSSCOMPILING AND NOT CMAKE_C_FLAGS MATCHES "sanitize|coverage")
  add_program(spike spike.c)
  expect(spike own_system LIVES "^all is well")
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT TWO_FILES AND NOT FW_PORTABLE_SWITCH)
    add_program(spike_elsewhere "spike.c;${back_ends}/slabs.c" -U__linux__)
    target_compile_definitions(spike_elsewhere PRIVATE FW_OWN_SOURCE_ madvise=ignore_advice)
    expect(spike_elsewhere advice_ignored LIVES "^all is well")
  endif()
endif()

add_program(mishaps mishaps.c)
set(names_glutton DIES "\"glutton\".* 32768 bytes.*fw_with_stack" NEVER "went on")
expect(mishaps overflow ${names_glutton})
expect(mishaps overflow_in_a_cleanup DIES "overflow.*\"stopper\"")
expect(mishaps misuse DIES "fw_yield: .*outside a coroutine")
expect(mishaps misuse_with_the_default_restored DIES "fw_yield: " NEVER "handled fw_yield")
expect(mishaps misused_fail DIES "handled fw_fail: ")
expect(mishaps unhandled_error LIVES "no map.*load <- level|load <- level.*no map"
  NEVER "no map.*no map")
expect(mishaps warning LIVES "spins" NEVER "spins.*spins")

# A dot stands for each backslash and bracket, which CMake's lists would not carry.
set(escaped_name "a.x1b.2J.x0a.x9bb")
string(ASCII 27 escape)
expect(mishaps control_characters_in_an_error
  LIVES "404 in ${escaped_name}: no.x1b.2J m..?p.x7f .file.x0d.c:3" NEVER ${escape})
expect(mishaps control_characters_in_a_warning LIVES ${escaped_name} NEVER ${escape})
expect(mishaps control_characters_in_a_misuse DIES ${escaped_name} NEVER ${escape})
if(NOT EMSCRIPTEN)
  expect(mishaps control_characters_in_an_overflow DIES "a[?].2J[?][?]b" NEVER ${escape})
endif()

# An older clang cannot probe the stack on every processor.
get_target_property(probes framewise::core FW_PROBE_FLAG)
if((probes OR APPLE OR EMSCRIPTEN OR WIN32) AND NOT CMAKE_C_FLAGS MATCHES "sanitize")
  expect(mishaps huge_local DIES "overflow in coroutine \"glutton\"" NEVER "wrote|went on")
endif()

if(NOT EMSCRIPTEN)
  expect(mishaps overflow_unasked DIES "ended with" NEVER "glutton|went on")
endif()

if(NOT EMSCRIPTEN AND NOT WIN32)
  expect(mishaps overflow_on_an_old_kernel ${names_glutton})
  expect(mishaps other_fault DIES "ended with 7" NEVER "overflow")
  # Under a sanitizer stacks are larger than asked for, so a slight overflow is none.
  if(NOT CMAKE_C_FLAGS MATCHES "sanitize")
    expect(mishaps overflow_among_40000 ${names_glutton})
    expect(mishaps overflow_with_no_guard ${names_glutton})
    expect(mishaps overflow_of_a_supplied_stack ${names_glutton})
  endif()
endif()
