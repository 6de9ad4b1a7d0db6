cmake_minimum_required(VERSION 3.21)

# The version is written once, in package.json. CMake has no room for a suffix such as -beta.1.
file(READ package.json manifest)
string(JSON version GET "${manifest}" version)
string(REGEX MATCH "^[0-9.]+" version "${version}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS package.json)
project(framewise VERSION ${version}
  DESCRIPTION "Unity-style coroutines, advanced by one update a frame"
  LANGUAGES C)

option(FW_PORTABLE_SWITCH "Switch stacks with swapcontext on every processor" OFF)
option(FW_DIRECT_ENTRY "Enter stacks without makecontext with glibc too" OFF)
option(FW_INSTALL "Include Framewise in `cmake --install`" ${PROJECT_IS_TOP_LEVEL})

# As part of another project, Framewise is built that project's way.
if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_SHARED_LIBS "Build shared libraries instead of static ones" OFF)
  option(BUILD_TESTING "Build the tests and the examples" ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
  endif()
  if(MSVC)
    add_compile_options(/W3)
    add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
  else()
    # Emscripten's own macros are not pedantic C.
    add_compile_options(-Wall -Wextra -Wshadow $<$<NOT:$<BOOL:${EMSCRIPTEN}>>:-Wpedantic>)
  endif()
  # Windows looks for a DLL beside the program.
  if(WIN32)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  endif()
endif()

# What a program that calls <math.h> links.
if(NOT WIN32)
  set(math_library m)
endif()

include(tools/cmake/FramewiseLibrary.cmake)
include(tools/cmake/FramewiseWasm.cmake)

add_library(framewise INTERFACE)
add_library(framewise::framewise ALIAS framewise)

add_subdirectory(lib)
if(EXISTS ${PROJECT_SOURCE_DIR}/lib/standard/CMakeLists.txt)
  add_subdirectory(lib/standard)
  if(EXISTS ${PROJECT_SOURCE_DIR}/lib/cpp/CMakeLists.txt)
    add_subdirectory(lib/cpp)
  endif()
endif()

if(EMSCRIPTEN AND FW_BUILD_WEB)
  add_subdirectory(web)
endif()

if(FW_INSTALL)
  include(tools/cmake/FramewiseInstall.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests/native)
  add_subdirectory(examples)
endif()
