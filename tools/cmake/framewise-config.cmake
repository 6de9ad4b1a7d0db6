# Read by find_package(framewise).
include(CMakeFindDependencyMacro)
if(NOT EMSCRIPTEN AND NOT WIN32)
  find_dependency(Threads)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/framewise-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/FramewiseWasm.cmake)
