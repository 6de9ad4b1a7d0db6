add_executable(rollback_duel duel.c main.c peer.c)
target_link_libraries(rollback_duel PRIVATE framewise::framewise ${math_library})
add_test(NAME examples/rollback_duel COMMAND rollback_duel)
set_tests_properties(examples/rollback_duel PROPERTIES
  PASS_REGULAR_EXPRESSION " [1-9][0-9]+ hits.* [1-9][0-9]+ rollbacks of up to 8 frames\nin sync\n$")
