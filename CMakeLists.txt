cmake_minimum_required(VERSION 3.21)

file(READ package.json manifest)
string(JSON version GET "${manifest}" version)
project(framewise VERSION ${version} LANGUAGES C)

option(FW_PORTABLE_SWITCH "Switch stacks with swapcontext on every processor" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

add_library(framewise INTERFACE)
add_library(framewise::framewise ALIAS framewise)

add_subdirectory(lib)
target_link_libraries(framewise INTERFACE framewise_core)

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/lib/standard/CMakeLists.txt)
  add_subdirectory(lib/standard)
  target_link_libraries(framewise INTERFACE framewise_standard)
endif()

if(EMSCRIPTEN AND FW_BUILD_WEB)
  add_subdirectory(web)
endif()

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests and the examples" ON)
  if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests/native)
    add_subdirectory(examples)
  endif()
endif()
