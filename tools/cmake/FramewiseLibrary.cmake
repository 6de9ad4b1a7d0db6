# Gives the target framewise_<layer> what both layers have in common, and makes it part of
# framewise::framewise.
function(fw_library layer)
  set(target framewise_${layer})
  add_library(framewise::${layer} ALIAS ${target})
  set_property(TARGET framewise APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${target})

  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  # Were it PUBLIC, a parent project that enables only C++ would fail to configure.
  target_compile_features(${target} PRIVATE c_std_11)
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${layer}
    # The public headers make their own declarations visible.
    C_VISIBILITY_PRESET hidden
    VERSION ${PROJECT_VERSION}
    # Structs are passed by value, so a minor release may change the binary interface.
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endfunction()
