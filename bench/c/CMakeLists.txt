cmake_minimum_required(VERSION 3.21)
project(framewise_bench LANGUAGES C CXX)

add_subdirectory(../.. framewise)

add_executable(bench main.c yields.c bulk.c)
target_link_libraries(bench PRIVATE framewise::framewise)
target_compile_options(bench PRIVATE -Wall -Wextra -Werror)

if(EMSCRIPTEN)
  target_sources(bench PRIVATE wasm_peers.c)
  set_target_properties(bench PROPERTIES SUFFIX .mjs)
  target_link_options(bench PRIVATE -sEXIT_RUNTIME)
else()
  add_executable(recording EXCLUDE_FROM_ALL recording.c)
  target_link_libraries(recording PRIVATE framewise::framewise)

  find_package(Lua 5.4 EXACT)
  set(Boost_USE_STATIC_LIBS ON)
  find_package(Boost CONFIG COMPONENTS context)
  if(NOT LUA_FOUND OR NOT Boost_FOUND)
    message(FATAL_ERROR "The benchmarks need Boost.Context and Lua 5.4 "
      "(Debian: sudo apt-get install libboost-context-dev liblua5.4-dev).")
  endif()
  target_sources(bench PRIVATE gameplay.c coroutines.cpp floors.cpp native_peers.cpp)
  target_compile_features(bench PRIVATE cxx_std_20)
  target_include_directories(bench SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
  target_link_libraries(bench PRIVATE Boost::context ${LUA_LIBRARIES} ${CMAKE_DL_LIBS})
endif()
