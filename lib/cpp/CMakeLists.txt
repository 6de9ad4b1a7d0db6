# The C++ layer is only headers, so the project needs no C++ compiler for it. They come with
# framewise::framewise. A program asks for C++20 itself, since one in C++17 can use the rest.
target_include_directories(framewise INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
if(FW_INSTALL)
  include(GNUInstallDirs)
  install(DIRECTORY include/ TYPE INCLUDE)
endif()

# framewise::stackless is for a program that has only C++ coroutines and steps. Natively that is the
# usual library. In WebAssembly it is another build of both layers, which needs no Asyncify.
if(EMSCRIPTEN)
  add_library(framewise_stackless STATIC)
  foreach(layer IN ITEMS framewise_core framewise_standard)
    get_target_property(directory ${layer} SOURCE_DIR)
    get_target_property(sources ${layer} SOURCES)
    list(TRANSFORM sources PREPEND ${directory}/)
    target_sources(framewise_stackless PRIVATE ${sources})
    target_include_directories(framewise_stackless PUBLIC $<BUILD_INTERFACE:${directory}/include>)
    # These choose what the system's headers declare, so they cannot follow other files.
    list(FILTER sources INCLUDE REGEX "/(context/(none|exceptions)|platform)\\.c$")
    set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endforeach()
  target_include_directories(framewise_stackless INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_compile_definitions(framewise_stackless PUBLIC FW_STACKLESS PRIVATE FW_OWN_SOURCE_)
  target_compile_features(framewise_stackless PRIVATE c_std_11)
  # Starting emcc takes longer than most of these files do. In a batch, one file's parameter may be
  # named like another's static function.
  set_target_properties(framewise_stackless PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(framewise_stackless PRIVATE -Wno-shadow)
  target_link_options(framewise_stackless INTERFACE -sALLOW_MEMORY_GROWTH)
  if(NOT FW_INSTALL)
    set_target_properties(framewise_stackless PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
else()
  add_library(framewise_stackless INTERFACE)
  target_link_libraries(framewise_stackless INTERFACE framewise)
endif()

add_library(framewise::stackless ALIAS framewise_stackless)
set_target_properties(framewise_stackless PROPERTIES EXPORT_NAME stackless)
if(FW_INSTALL)
  install(TARGETS framewise_stackless EXPORT framewise-targets
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endif()
