# These only have to play to the end. tests/examples compares what they print.
add_executable(tower_defence_c tower_defence.c)
target_link_libraries(tower_defence_c PRIVATE framewise::framewise)
add_test(NAME examples/tower_defence_c COMMAND tower_defence_c)

if(TARGET cpp_settings)
  add_executable(tower_defence_cpp tower_defence.cpp)
  target_link_libraries(tower_defence_cpp PRIVATE cpp_settings)
  add_test(NAME examples/tower_defence_cpp COMMAND tower_defence_cpp)
endif()
