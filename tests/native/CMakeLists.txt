# The C tests. Each layer is one program, because a WebAssembly link is slow, and each of its files
# is one CTest entry. A file named *_posix_test.c needs threads, signals or processes, and is left
# out of WebAssembly builds.

add_library(test_harness OBJECT harness/checks.c harness/fixture.c harness/main.c harness/memory.c)
target_include_directories(test_harness PUBLIC harness)
target_link_libraries(test_harness PUBLIC framewise::core m)
if(EMSCRIPTEN)
  target_link_options(test_harness PUBLIC
    -sEXIT_RUNTIME -sALLOW_MEMORY_GROWTH -sNODERAWFS -sSTACK_SIZE=1MB)
else()
  find_package(Threads REQUIRED)
  target_link_libraries(test_harness PUBLIC Threads::Threads)
  target_compile_definitions(test_harness PUBLIC _DEFAULT_SOURCE _DARWIN_C_SOURCE)
endif()

function(add_layer_tests layer)
  file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.c)
  if(EMSCRIPTEN)
    list(FILTER sources EXCLUDE REGEX "_posix(_test)?\\.c$")
  endif()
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
endif()
