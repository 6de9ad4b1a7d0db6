# The WebAssembly inside the npm package. It runs only generators, so it needs neither Asyncify nor
# Emscripten's JavaScript. The library's own targets carry Asyncify: their sources are used instead.
add_executable(framewise_web binding/standalone.c binding/standalone_format.c)
_framewise_add_binding(framewise_web)

foreach(layer IN ITEMS framewise_core framewise_standard)
  get_target_property(directory ${layer} SOURCE_DIR)
  get_target_property(sources ${layer} SOURCES)
  # JavaScript has saves of its own.
  list(FILTER sources EXCLUDE REGEX "^progress/")
  list(TRANSFORM sources PREPEND ${directory}/)
  target_sources(framewise_web PRIVATE ${sources})
  target_include_directories(framewise_web PRIVATE ${directory}/include)
endforeach()

# The largest parts of libc are compiled from Emscripten's own sources. They are then optimised for
# size, and for the few ways in which the library calls them.
set(system ${EMSCRIPTEN_ROOT_PATH}/system/lib)
set(musl ${system}/libc/musl)
set(musl_sources ${musl}/src/string/memchr.c ${musl}/src/string/strstr.c)
add_library(framewise_web_libc OBJECT ${system}/emmalloc.c ${musl_sources})
target_compile_options(framewise_web_libc PRIVATE -Oz -flto -w -fno-builtin -fno-strict-aliasing)
set_source_files_properties(${musl_sources} PROPERTIES INCLUDE_DIRECTORIES
  "${musl}/src/internal;${musl}/src/include;${musl}/arch/emscripten;${system}/pthread")
target_link_libraries(framewise_web PRIVATE framewise_web_libc)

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
  -Oz -sMALLOC=emmalloc -sINITIAL_HEAP=256KB -Wl,--wrap=emscripten_resize_heap
  # Inline a function of another file only if that clearly makes the code smaller.
  -Wl,-mllvm=-inline-threshold=-20 -Wl,-mllvm=-enable-pre=false
  # tools/package/wasm.mjs splits this module by the names of its functions. So it needs those
  # names, and no two functions may have been merged under one of them.
  --profiling-funcs
  -sBINARYEN_EXTRA_PASSES=--skip-pass=duplicate-function-elimination,--gufa,--emit-target-features)
set_source_files_properties(binding/standalone.c binding/standalone_format.c
  PROPERTIES COMPILE_OPTIONS -fno-lto)
# The loop that resumes generators has to be inlined.
set_source_files_properties(${PROJECT_SOURCE_DIR}/lib/core/scheduler.c
  PROPERTIES COMPILE_OPTIONS -Os)

# tools/package/wasm.mjs reads from these which functions belong to the trace recorder.
file(GENERATE OUTPUT objects.txt
  CONTENT "$<JOIN:$<TARGET_OBJECTS:framewise_web>;$<TARGET_OBJECTS:framewise_web_libc>,\n>")
