add_library(framewise_standard
  combinators/combinators.c
  combinators/contest.c
  combinators/loads.c
  combinators/sleep.c
  debug/deadlock.c
  debug/dump.c
  loop/loop.c
  loop/phase.c
  progress/format.c
  progress/lineage.c
  progress/once.c
  progress/parts.c
  progress/records.c
  signals/channel.c
  signals/event.c
  signals/future.c
  signals/semaphore.c
  signals/waitlist.c
  skip/skip.c
  support/heap.c
  support/platform.c
  time/clock.c
  time/easing.c
  time/motion.c
  time/scope.c
  time/ticker.c
  time/time.c
  time/timer_queue.c
  time/timers.c
  time/tween.c
  time/update.c
  # The recorder uses no private header of this layer, but is linked as part of it.
  ../trace/coroutines.c
  ../trace/deadlocks.c
  ../trace/file.c
  ../trace/json.c
  ../trace/recorder.c
  ../trace/restores.c
  ../trace/sweep.c)
fw_library(standard)
target_link_libraries(framewise_standard PUBLIC framewise_core)

# It chooses what the system's headers declare, so it cannot follow other files in a unity build.
set_source_files_properties(support/platform.c PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Windows has neither. In Emscripten both are part of libc, and -pthread would ask for shared memory.
if(NOT EMSCRIPTEN AND NOT WIN32)
  find_package(Threads REQUIRED)
  target_link_libraries(framewise_standard PRIVATE m Threads::Threads)
endif()
