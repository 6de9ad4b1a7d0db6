# The C tests. Each layer is one program, because a WebAssembly link is slow, and each of its files
# is one CTest entry. A file named *_posix_test.c needs threads, signals or processes, and is left
# out of WebAssembly builds.

add_library(test_settings INTERFACE)
target_link_libraries(test_settings INTERFACE framewise::core m)
# Only for quoted names: some of lib/'s headers, such as wait.h, are named like the system's.
target_compile_options(test_settings INTERFACE 
  -iquote${PROJECT_SOURCE_DIR}/lib/base -iquote${PROJECT_SOURCE_DIR}/lib/core)
if(EMSCRIPTEN)
  target_link_options(test_settings INTERFACE -sEXIT_RUNTIME -sNODERAWFS -sSTACK_SIZE=1MB)
  # Emscripten writes CommonJS, which Node would take for modules anywhere below our package.json.
  file(WRITE ${PROJECT_BINARY_DIR}/package.json "{ \"type\": \"commonjs\" }\n")
else()
  find_package(Threads REQUIRED)
  target_link_libraries(test_settings INTERFACE Threads::Threads)
  target_compile_definitions(test_settings INTERFACE _DEFAULT_SOURCE _DARWIN_C_SOURCE)
endif()

add_library(test_harness OBJECT
  harness/checks.c harness/fixture.c harness/main.c harness/memory.c harness/sweep.c harness/system.c)
target_include_directories(test_harness PUBLIC harness)
target_link_libraries(test_harness PUBLIC test_settings)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT BUILD_SHARED_LIBS)
  target_compile_definitions(test_harness PUBLIC WRAP_SYSTEM_MEMORY)
  target_link_options(test_harness PUBLIC LINKER:--wrap=malloc,--wrap=calloc,--wrap=mmap,--wrap=munmap)
endif()

function(add_layer_tests layer)
  file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.c)
  if(EMSCRIPTEN)
    list(FILTER sources EXCLUDE REGEX "_posix(_test)?\\.c$")
  endif()
  # A shared library hides what its private headers declare.
  foreach(source IN LISTS sources)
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

add_subdirectory(programs)

# These give the same answer in every kind of build, so they run in the plainest one only.
if(NOT CMAKE_CROSSCOMPILING AND NOT FW_PORTABLE_SWITCH AND NOT CMAKE_C_FLAGS MATCHES "sanitize|coverage")
  add_subdirectory(compile)
endif()
