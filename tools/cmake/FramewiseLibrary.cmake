# Gives the target framewise_<layer> what both layers have in common, and makes it part of
# framewise::framewise.
function(fw_library layer)
  set(target framewise_${layer})
  add_library(framewise::${layer} ALIAS ${target})
  set_property(TARGET framewise APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${target})

  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_compile_definitions(${target} PRIVATE FW_OWN_SOURCE_)
  # A fused multiply-add rounds once, so times and tweens would differ between processors.
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -ffp-contract=off)
  endif()
  # The gdb script reads the runner by its types, and must work with a release that is installed.
  if(PROJECT_IS_TOP_LEVEL AND NOT MSVC AND NOT EMSCRIPTEN)
    target_compile_options(${target} PRIVATE -g)
  endif()
  # The headers need C11 too, which is not MSVC's default. A project that enables only C++ has no C
  # compiler to ask, and would fail to configure.
  target_compile_features(${target} PUBLIC $<$<BOOL:$<C_COMPILER_ID>>:c_std_11>)
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${layer}
    # The public headers make their own declarations visible.
    C_VISIBILITY_PRESET hidden
    VERSION ${PROJECT_VERSION}
    # Structs are passed by value, so a minor release may change the binary interface.
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  if(WIN32 AND BUILD_SHARED_LIBS)
    _fw_export_declared(${target} ${CMAKE_CURRENT_SOURCE_DIR}/include)
  endif()
endfunction()

# Makes a DLL export just what the headers in `folder` declare. They are clang-formatted, so each
# such declaration begins a line.
function(_fw_export_declared target folder)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${folder}/*.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
  set(exports "EXPORTS\n")
  foreach(header IN LISTS headers)
    file(READ ${header} text)
    string(REPLACE ";" "!" text "${text}")
    string(REGEX MATCHALL "\n[A-Za-z][A-Za-z0-9_ *]*[ *]fw_[a-z0-9_]+[(!]" declarations "${text}")
    list(FILTER declarations EXCLUDE REGEX "^\n(static|typedef|struct) ")
    list(TRANSFORM declarations REPLACE "^.*[ *](fw_[a-z0-9_]+)[(]$" "  \\1\n")
    list(TRANSFORM declarations REPLACE "^.*[ *](fw_[a-z0-9_]+)!$" "  \\1 DATA\n")
    string(APPEND exports ${declarations})
  endforeach()
  file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${target}.def CONTENT "${exports}")
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${target}.def)
endfunction()

# Makes the users of `target` touch each page of a large local in turn, so that none steps over the
# guard of a stack. Apple's and Windows's compilers always do. A user's compiler need not be ours,
# and an older clang warns of the flag.
function(fw_probe_stacks target)
  if(APPLE)
    return()
  endif()
  set(first_clang 18)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64|AMD64|i.86)$")
    set(first_clang 11)
  endif()
  foreach(language IN ITEMS C CXX)
    set(is_new "$<VERSION_GREATER_EQUAL:$<${language}_COMPILER_VERSION>,${first_clang}>")
    set(is_clang "$<AND:$<COMPILE_LANG_AND_ID:${language},Clang>,${is_new}>")
    target_compile_options(${target} INTERFACE
      "$<$<OR:$<COMPILE_LANG_AND_ID:${language},GNU>,${is_clang}>:-fstack-clash-protection>")
  endforeach()
  # For pkg-config, which can only suppose that the compiler is ours.
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU" OR
      (CMAKE_C_COMPILER_ID STREQUAL "Clang" AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL first_clang))
    set_property(TARGET ${target} PROPERTY FW_PROBE_FLAG -fstack-clash-protection)
  endif()
endfunction()
