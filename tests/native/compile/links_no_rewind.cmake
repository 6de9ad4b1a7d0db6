# Checks that PLAIN, a program that does not rewind, has nothing that the files of lib/rewind define
# in the library CORE. REWINDING, which does rewind, shows that the search can find such a thing.

function(defined_in file result)
  execute_process(COMMAND ${NM} -A -g ${file} OUTPUT_VARIABLE symbols ERROR_QUIET
    COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[^\n]* T [^\n]+" lines "${symbols}")
  set(${result} "${lines}" PARENT_SCOPE)
endfunction()

file(GLOB files RELATIVE ${FOLDER} ${FOLDER}/*.c)
list(JOIN files "|" files)
defined_in(${CORE} own)
list(FILTER own INCLUDE REGEX ":(${files})\\.o:")
list(TRANSFORM own REPLACE ".* T " "")
list(JOIN own "|" own)

foreach(program IN LISTS PLAIN REWINDING)
  # A hidden function is local in a program, so each kind of symbol is listed.
  execute_process(COMMAND ${NM} ${program} OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL " (${own})\n" found "${symbols}")
  if(program STREQUAL REWINDING AND NOT found MATCHES "fw__arena_take")
    message(FATAL_ERROR "The search does not find lib/rewind in ${program}")
  elseif(found AND NOT program STREQUAL REWINDING)
    message(FATAL_ERROR "${program} does not rewind, but links: ${found}")
  endif()
endforeach()
