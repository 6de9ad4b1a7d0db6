# framewise_add_wasm_module(<name> <source>...)
#
# Builds C coroutines into <name>.mjs, with the WebAssembly inside it, and <name>.d.mts. The default
# export is for `createRunner({ module })`. <name> is an ordinary executable target.
macro(framewise_add_wasm_module)
  # The binding is C, which a C++ project may not have enabled, and a function could not enable.
  if(NOT CMAKE_C_COMPILER_LOADED)
    enable_language(C)
  endif()
  _framewise_add_wasm_module(${ARGV})
endmacro()

function(_framewise_add_wasm_module name)
  if(NOT EMSCRIPTEN)
    message(FATAL_ERROR "framewise_add_wasm_module needs Emscripten: use `emcmake cmake`")
  endif()
  add_executable(${name} ${ARGN})
  _framewise_add_binding(${name})
  target_link_libraries(${name} PRIVATE framewise::framewise)
  set_target_properties(${name} PROPERTIES SUFFIX .mjs)
  target_link_options(${name} PRIVATE
    -sMODULARIZE -sEXPORT_ES6 -sEXPORTED_RUNTIME_METHODS=HEAPU8
    # With no file to find, the code for browsers serves everywhere, and bundlers meet no import of
    # Node's. Emscripten's assertions would refuse to run that code under Node.
    -sSINGLE_FILE -sENVIRONMENT=web -sASSERTIONS=0
    --pre-js=${CMAKE_CURRENT_BINARY_DIR}/framewise-binding/exports.js)
  file(GENERATE OUTPUT $<TARGET_FILE_DIR:${name}>/$<TARGET_FILE_BASE_NAME:${name}>.d.mts CONTENT
"import type { WasmModule } from \"framewise\";

declare const wasmModule: WasmModule;
export default wasmModule;
")
endfunction()

# Compiles the binding into a target. The npm package's own WebAssembly shares this part.
function(_framewise_add_binding target)
  # Beside this file once installed, and else in the source tree.
  set(binding ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/binding)
  if(NOT EXISTS ${binding})
    get_filename_component(binding ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../web/binding ABSOLUTE)
  endif()

  set(sources binding.h host.h
    children.c custom_frame.c fields.c generator.c interop.c library.c probe.c runner.c standard.c)
  list(TRANSFORM sources PREPEND ${binding}/)
  set(derived ${CMAKE_CURRENT_BINARY_DIR}/framewise-binding)
  _framewise_derive_interface(${derived} ${sources})

  target_sources(${target} PRIVATE ${sources} ${derived}/version.c)
  # Their static names would meet each other's, and the project's own. The module's FW_WAIT_LINES
  # is not for them.
  set_source_files_properties(${sources} PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS FW_OWN_SOURCE_)
  target_include_directories(${target} PRIVATE ${binding}/include)
  set_property(TARGET ${target} APPEND PROPERTY
    LINK_DEPENDS ${derived}/exports.txt ${derived}/exports.js ${derived}/imports.js)
  target_link_options(${target} PRIVATE
    --no-entry --js-library=${derived}/imports.js -sEXPORTED_FUNCTIONS=@${derived}/exports.txt
    # Stops nest through `finally` blocks, as deep as the JavaScript stack allows.
    -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB)
endfunction()

# Reads the binding's sources, and writes into `folder` what follows from them: the list of exports,
# an Emscripten library that takes each import from the settings that createRunner gives to a
# module's factory, and the version.
function(_framewise_derive_interface folder)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(text "")
  foreach(source IN LISTS ARGN)
    file(READ ${source} contents)
    string(APPEND text "${contents}")
  endforeach()
  # The line ends of a checkout must not change the version.
  string(REPLACE "\r" "" text "${text}")

  _framewise_list_marked(exports EXPORT "${text}" "_\\1\n")
  file(CONFIGURE OUTPUT ${folder}/exports.txt CONTENT "${exports}")
  # The package knows each export by its place in this list, which keeps the package small.
  _framewise_list_marked(names EXPORT "${text}" "  '\\1',\n")
  file(CONFIGURE OUTPUT ${folder}/exports.js CONTENT "Module['framewiseExports'] = [\n${names}];\n")

  _framewise_list_marked(imports IMPORT "${text}" "  \\1: '=Module[\"framewiseHost\"][\"\\1\"]',\n")
  file(CONFIGURE OUTPUT ${folder}/imports.js CONTENT "addToLibrary({\n${imports}});\n")

  string(SHA256 hash "${text}")
  string(SUBSTRING ${hash} 0 7 version)
  # It is compiled with the module's own flags, so it also refuses those that the package cannot load.
  file(CONFIGURE OUTPUT ${folder}/version.c CONTENT "\
#if defined(__EMSCRIPTEN_PTHREADS__) || defined(__EMSCRIPTEN_SHARED_MEMORY__)
#error \"framewise_add_wasm_module does not support -pthread or shared memory\"
#endif
#ifdef __wasm64__
#error \"framewise_add_wasm_module does not support MEMORY64\"
#endif
int fwjs_version(void);
int fwjs_version(void) { return 0x${version}; }
")
endfunction()

# Sets `result` to a `line` for each function in `text` that has the `mark`. \1 stands for its name.
function(_framewise_list_marked result mark text line)
  string(REGEX MATCHALL "\n${mark} [^(]+" declarations "${text}")
  list(TRANSFORM declarations REPLACE "^.*[ *\n]([A-Za-z0-9_]+)$" "${line}")
  list(JOIN declarations "" lines)
  set(${result} "${lines}" PARENT_SCOPE)
endfunction()
