# The C tests. Each layer is one program, because a WebAssembly link is slow, and each of its files
# is one CTest entry. A file named *_posix_test.c needs threads, signals or processes, and is left
# out for WebAssembly and Windows. One named *_windows_test.c is for Windows alone.

# Each file of the tests has its own helpers, under the same few names.
set(CMAKE_UNITY_BUILD OFF)

add_library(test_settings INTERFACE)
target_link_libraries(test_settings INTERFACE framewise::core ${math_library})
target_include_directories(test_settings INTERFACE harness)
# Only for quoted names: some of lib/'s headers, such as wait.h, are named like the system's.
if(MSVC)
  target_include_directories(test_settings INTERFACE ../../lib/base ../../lib/core)
else()
  target_compile_options(test_settings INTERFACE
    -iquote${CMAKE_CURRENT_SOURCE_DIR}/../../lib/base -iquote${CMAKE_CURRENT_SOURCE_DIR}/../../lib/core)
endif()
# The host's stack has room for the tests of fw_call_on_host_stack.
if(EMSCRIPTEN)
  target_link_options(test_settings INTERFACE -sEXIT_RUNTIME -sNODERAWFS -sSTACK_SIZE=2MB)
  # Emscripten writes CommonJS, which Node would take for modules anywhere below our package.json.
  file(WRITE ${PROJECT_BINARY_DIR}/package.json "{ \"type\": \"commonjs\" }\n")
elseif(WIN32)
  target_link_options(test_settings INTERFACE $<IF:$<BOOL:${MSVC}>,/STACK:8388608,LINKER:--stack=8388608>)
  if(NOT MSVC)
    target_link_libraries(test_settings INTERFACE pthread)
  endif()
else()
  find_package(Threads REQUIRED)
  target_link_libraries(test_settings INTERFACE Threads::Threads)
  target_compile_definitions(test_settings INTERFACE _DEFAULT_SOURCE _DARWIN_C_SOURCE)
endif()

add_library(test_harness OBJECT
  harness/checks.c harness/fixture.c harness/main.c harness/memory.c harness/sweep.c harness/system.c)
target_link_libraries(test_harness PUBLIC test_settings)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT BUILD_SHARED_LIBS)
  target_compile_definitions(test_harness PUBLIC WRAP_SYSTEM_MEMORY)
  target_link_options(test_harness PUBLIC LINKER:--wrap=malloc,--wrap=calloc,--wrap=mmap,--wrap=munmap)
endif()

set(FW_TEST_FILES "_test" CACHE STRING "A pattern for the files of core/ and standard/ to test")

function(add_layer_tests layer)
  file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.c)
  if(EMSCRIPTEN OR WIN32)
    list(FILTER sources EXCLUDE REGEX "_posix(_test)?\\.c$")
  endif()
  if(EMSCRIPTEN)
    list(FILTER sources EXCLUDE REGEX "/rounding_test\\.c$")
  endif()
  if(NOT WIN32)
    list(FILTER sources EXCLUDE REGEX "_windows_test\\.c$")
  elseif(MINGW AND layer STREQUAL "standard")
    list(APPEND sources standard/future_posix_test.c) # MinGW has the threads that it needs.
  endif()
  foreach(source IN LISTS sources)
    if(source MATCHES "_test\\.c$" AND NOT source MATCHES "${FW_TEST_FILES}")
      list(REMOVE_ITEM sources ${source})
    endif()
    # A shared library hides what its private headers declare.
    file(STRINGS ${source} uses_private_header REGEX "^#include \"(testing\\.h|.*standard/)")
    if(BUILD_SHARED_LIBS AND uses_private_header)
      list(REMOVE_ITEM sources ${source})
    endif()
  endforeach()
  if(NOT sources)
    return()
  endif()
  add_executable(${layer}_tests ${sources})
  target_link_libraries(${layer}_tests PRIVATE test_harness framewise::${layer})

  list(FILTER sources INCLUDE REGEX "_test\\.c$")
  foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    add_test(NAME ${layer}/${name} COMMAND ${layer}_tests ${name})
    set_tests_properties(${layer}/${name} PROPERTIES TIMEOUT 300)
  endforeach()
endfunction()

add_layer_tests(core)
if(TARGET framewise::standard)
  add_layer_tests(standard)
  add_subdirectory(../model ${PROJECT_BINARY_DIR}/tests/model)
  add_subdirectory(../timing ${PROJECT_BINARY_DIR}/tests/timing)
endif()

# The project itself needs no C++ compiler. Emscripten would first spend minutes on its C++ library.
include(CheckLanguage)
if(NOT EMSCRIPTEN AND (CMAKE_CXX_COMPILER OR NOT CMAKE_CROSSCOMPILING))
  check_language(CXX)
  if(CMAKE_CXX_COMPILER)
    enable_language(CXX)
  endif()
endif()

add_subdirectory(programs)

# These are slow to compile, so they are in the plainest build of each system only, and in one that
# gives C++ its sanitizers too. gcc has had coroutines without a further flag since 11.
if(CMAKE_CXX_COMPILER_LOADED AND cxx_std_20 IN_LIST CMAKE_CXX_COMPILE_FEATURES
    AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 11
    AND TARGET framewise::stackless AND (CMAKE_CXX_FLAGS MATCHES "sanitize" OR
    NOT (BUILD_SHARED_LIBS OR FW_PORTABLE_SWITCH OR FW_DIRECT_ENTRY OR "$CACHE{CMAKE_UNITY_BUILD}"
      OR CMAKE_C_FLAGS MATCHES "sanitize|coverage")))
  add_subdirectory(../cpp ${PROJECT_BINARY_DIR}/tests/cpp)
endif()

# These give the same answer in every kind of build, so they run in the plainest one only.
if(NOT CMAKE_CROSSCOMPILING AND NOT MSVC AND NOT FW_PORTABLE_SWITCH AND NOT CMAKE_C_FLAGS MATCHES "sanitize|coverage")
  add_subdirectory(compile)
endif()
