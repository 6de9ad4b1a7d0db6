# Runs COMMAND, and checks how it ends and what it prints. CTest alone cannot expect a crash.
#
#   LIVES   a pattern for the output if it exits with 0; without one, that is a failure
#   DIES    likewise for any other end; the output is followed by "ended with <code or signal>"
#   NEVER   a pattern that the output must not contain

execute_process(COMMAND ${COMMAND} RESULT_VARIABLE result OUTPUT_VARIABLE output ERROR_VARIABLE output)
string(APPEND output "ended with ${result}")

if(result STREQUAL "0")
  set(expected "${LIVES}")
else()
  set(expected "${DIES}")
endif()

if(NOT expected OR NOT output MATCHES "${expected}" OR (NEVER AND output MATCHES "${NEVER}"))
  message(FATAL_ERROR "Expected: lives \"${LIVES}\", dies \"${DIES}\", never \"${NEVER}\"\n${output}")
endif()
