add_library(framewise_standard
  budget.c
  channel.c
  clock.c
  combinators.c
  contest.c
  easing.c
  event.c
  future.c
  heap.c
  loop.c
  phase.c
  platform.c
  scope.c
  scope_table.c
  semaphore.c
  service.c
  ticker.c
  time.c
  trace.c
  trace_coroutines.c
  trace_file.c
  trace_hooks.c
  trace_json.c
  trace_notes.c
  trace_scopes.c
  trace_sweep.c
  tween.c
  waitlist.c
  words.c)
fw_library(standard)
target_link_libraries(framewise_standard PUBLIC framewise_core)

# In Emscripten both are part of libc, and -pthread would ask for shared memory.
if(NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
  target_link_libraries(framewise_standard PRIVATE m Threads::Threads)
endif()
