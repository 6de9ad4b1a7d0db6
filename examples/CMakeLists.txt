# Every example runs as a test.

# A unity build is for the library: the files of an example share names as they please.
set(CMAKE_UNITY_BUILD OFF)

# A higher level would go over the library again for each example, which doubles the time of its link.
if(EMSCRIPTEN)
  add_link_options(-O1)
endif()

# Passes if the program prints exactly these lines.
function(add_example path library)
  get_filename_component(name ${path} NAME_WE)
  # An example in C++ may have a twin in C.
  if(TARGET ${name})
    string(APPEND name _cpp)
  endif()
  add_executable(${name} ${path})
  target_link_libraries(${name} PRIVATE ${library})
  add_test(NAME examples/${name} COMMAND ${name})
  list(JOIN ARGN "\n" output)
  set_tests_properties(examples/${name} PROPERTIES PASS_REGULAR_EXPRESSION "^${output}\n$")
endfunction()

add_example(custom_frames/own_storage.c framewise::core "got 7")
add_example(custom_frames/heap_result.c framewise::core
  "showing \"Level 1\"" "nobody took \"Level 2\"")
add_example(custom_frames/priorities.c framewise::core
  "frame 1: path 1 path 2" "frame 2: path 3 scenery 1" "frame 3: autosave 1 autosave 2")
if(NOT EMSCRIPTEN AND NOT WIN32)
  add_example(custom_frames/poll_loop.c framewise::core
    "read 'h'" "read 'i'" "the other end has closed")
endif()

if(TARGET framewise::standard)
  add_example(low_health.c framewise::framewise "enraged at 40" "fleeing at 10")
  add_example(own_wait.c framewise::framewise
    "one takes the stairs" "the cook rides at 3 s" "the guard rides at 3 s")
  add_example(select.c framewise::framewise "runs to room 13" "walks to post 2" "dozes off")
  add_example(entity_tags.c framewise::framewise
    "a spark of the goblin" "a spark of the goblin" "a spark of the dragon" "a spark of the dragon"
    "stopped 2 of the goblin's" "2 still run")
endif()

# Wherever the tests of C++20 are built.
if(TARGET cpp_settings)
  enable_language(CXX)
  add_example(entities.cpp cpp_settings
    "2.0 s: Ada drops the lantern" "2.0 s: Ada runs to the vault" "3.0 s: Ada finds nobody"
    "4.0 s: the thief strikes" "4.0 s: Bo drops the lantern"
    "4.5 s: the thief drops the lantern" "5.0 s: Ada drops the lantern")
  add_example(custom_frames/own_storage.cpp cpp_settings "got 7")
  add_example(low_health.cpp cpp_settings "enraged at 40" "fleeing at 10")
  add_example(entity_tags.cpp cpp_settings
    "a spark of the goblin" "a spark of the goblin" "a spark of the dragon" "a spark of the dragon"
    "stopped 2 of the goblin's" "2 still run")
endif()

if(TARGET framewise::standard)
  add_subdirectory(tower_defence)
endif()

# Its coroutines have stacks, which cannot be rewound on Windows.
if(TARGET framewise::standard AND NOT WIN32)
  add_subdirectory(rollback_duel)
endif()

# It loads on a POSIX thread, which MSVC and a plain WebAssembly build do not have.
if(TARGET framewise::standard AND NOT EMSCRIPTEN AND NOT MSVC)
  add_subdirectory(boss_fight)
endif()

# Only a static library of separate objects lets the linker leave files out.
if(TARGET rollback_duel AND NOT (BUILD_SHARED_LIBS OR EMSCRIPTEN OR TWO_FILES
    OR "$CACHE{CMAKE_UNITY_BUILD}"))
  foreach(plain IN ITEMS tower_defence_c tower_defence_cpp)
    if(TARGET ${plain})
      add_test(NAME examples/${plain}_links_no_rewinding
        COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DFOLDER=${PROJECT_SOURCE_DIR}/lib/rewind
          -DCORE=$<TARGET_FILE:framewise_core> -DPLAIN=$<TARGET_FILE:${plain}>
          -DREWINDING=$<TARGET_FILE:rollback_duel>
          -P ${PROJECT_SOURCE_DIR}/tests/native/compile/links_no_rewind.cmake)
    endif()
  endforeach()
endif()
