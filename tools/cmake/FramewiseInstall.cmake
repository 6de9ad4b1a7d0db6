# What `cmake --install` puts in place. Nothing in it names the prefix, so it can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/framewise)
get_target_property(libraries framewise INTERFACE_LINK_LIBRARIES)

# Libraries and headers

install(TARGETS framewise ${libraries} EXPORT framewise-targets
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
foreach(library IN LISTS libraries)
  get_target_property(directory ${library} SOURCE_DIR)
  install(DIRECTORY ${directory}/include/ TYPE INCLUDE)
endforeach()

# A program's own run path does not help the standard layer to find the core.
if(TARGET framewise_standard AND NOT APPLE)
  set_property(TARGET framewise_standard APPEND PROPERTY INSTALL_RPATH $ORIGIN)
endif()

if(NOT EMSCRIPTEN)
  install(FILES ${PROJECT_SOURCE_DIR}/tools/gdb/framewise.py
    DESTINATION ${CMAKE_INSTALL_DATADIR}/framewise/gdb)
endif()

# find_package

# A program keeps compiling against later releases, though it may have to be compiled again.
write_basic_package_version_file(framewise-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT framewise-targets NAMESPACE framewise:: DESTINATION ${package_directory})
install(FILES
  ${CMAKE_CURRENT_LIST_DIR}/framewise-config.cmake
  ${PROJECT_BINARY_DIR}/framewise-config-version.cmake
  DESTINATION ${package_directory})

# pkg-config

set(pc_directory ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR
  BASE_DIRECTORY ${pc_directory} OUTPUT_VARIABLE pc_includedir)

list(REVERSE libraries)
list(TRANSFORM libraries PREPEND -l OUTPUT_VARIABLE pc_libs)
if(EMSCRIPTEN)
  get_target_property(needs framewise_core INTERFACE_LINK_OPTIONS)
elseif(NOT WIN32)
  set(needs -lm -pthread)
endif()
# These are not in Libs.private, so that linking the default, static, build needs no --static.
list(APPEND pc_libs ${needs})
list(JOIN pc_libs " " pc_libs)

get_property(pc_cflags TARGET framewise_core PROPERTY FW_PROBE_FLAG)
if(WIN32 AND BUILD_SHARED_LIBS)
  set(pc_cflags -DFW_DLL)
endif()

configure_file(${CMAKE_CURRENT_LIST_DIR}/framewise.pc.in framewise.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/framewise.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# framewise_add_wasm_module, and the sources that it compiles into each module

install(FILES ${CMAKE_CURRENT_LIST_DIR}/FramewiseWasm.cmake DESTINATION ${package_directory})
if(EMSCRIPTEN)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/web/binding DESTINATION ${package_directory}
    PATTERN standalone*.c EXCLUDE)
endif()
