# Takes the place of a release's top CMakeLists.txt. Whatever the release's tests ask of their own
# library, they get from today's: tree.mjs links it into today/.
cmake_minimum_required(VERSION 3.21)
project(released LANGUAGES C)

if(NOT PROJECT_IS_TOP_LEVEL)
  file(REAL_PATH today/checkout checkout)
  add_subdirectory(${checkout} framewise)
  return()
endif()

if(EMSCRIPTEN)
  file(REAL_PATH today/wasm prefix)
else()
  file(REAL_PATH today/static prefix)
endif()
install(DIRECTORY ${prefix}/ DESTINATION .)

option(BUILD_TESTING "Build the tests and the examples" ON)
if(BUILD_TESTING)
  # A program may ask for the version that it was written against.
  find_package(framewise @RELEASED_VERSION@ REQUIRED
    PATHS ${prefix} NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
  enable_testing()
  add_subdirectory(tests/native)
  add_subdirectory(examples)
endif()
