# Each example checks its own result, and runs as a test.

# It loads on a thread, which a plain WebAssembly build does not have.
if(TARGET framewise::standard AND NOT EMSCRIPTEN)
  add_subdirectory(boss_fight)
endif()
