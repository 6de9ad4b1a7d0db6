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
    -sSINGLE_FILE -sENVIRONMENT=web -sASSERTIONS=0)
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

  set(sources children.c custom_frame.c fields.c generator.c interop.c probe.c runner.c standard.c)
  list(TRANSFORM sources PREPEND ${binding}/)
  target_sources(${target} PRIVATE ${sources})
  target_include_directories(${target} PRIVATE ${binding}/include)

  file(STRINGS ${binding}/exports.txt exports)
  list(JOIN exports , exports)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${binding}/exports.txt)
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${binding}/host.js)
  target_link_options(${target} PRIVATE
    --no-entry --js-library=${binding}/host.js -sEXPORTED_FUNCTIONS=${exports}
    # Stops nest through `finally` blocks, as deep as the JavaScript stack allows.
    -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB)
endfunction()
