# The WebAssembly inside the npm package. It runs only generators, so it needs neither Asyncify nor
# Emscripten's JavaScript. The library's own targets carry Asyncify: their sources are used instead.
add_executable(framewise_web binding/standalone.c)
_framewise_add_binding(framewise_web)

foreach(layer IN ITEMS framewise_core framewise_standard)
  get_target_property(directory ${layer} SOURCE_DIR)
  get_target_property(sources ${layer} SOURCES)
  list(TRANSFORM sources PREPEND ${directory}/)
  target_sources(framewise_web PRIVATE ${sources})
  target_include_directories(framewise_web PRIVATE ${directory}/include)
endforeach()

set_target_properties(framewise_web PROPERTIES OUTPUT_NAME framewise SUFFIX .wasm)
target_compile_definitions(framewise_web PRIVATE FW_STACKLESS)

# Size comes first, since the package's main entry must stay under 66 KB gzipped. The linker
# optimises across these objects anyway: given -flto too, Emscripten would first spend a minute on
# another build of its system libraries.
target_compile_options(framewise_web PRIVATE -Oz -flto -fno-builtin-fprintf
  -include ${CMAKE_CURRENT_SOURCE_DIR}/binding/standalone.h
  # An error's location must not name the folder in which the package was built.
  -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)
target_link_options(framewise_web PRIVATE
  -Oz -sMALLOC=emmalloc -sINITIAL_HEAP=256KB -sBINARYEN_EXTRA_PASSES=--flatten,--rereloop,-Oz,-Oz,--converge
  -Wl,--wrap=emscripten_resize_heap,--wrap=vsnprintf)
set_source_files_properties(binding/standalone.c PROPERTIES COMPILE_OPTIONS -fno-lto)
# The loop that resumes generators has to be inlined.
set_source_files_properties(${PROJECT_SOURCE_DIR}/lib/core/scheduler.c
  PROPERTIES COMPILE_OPTIONS -Os)
