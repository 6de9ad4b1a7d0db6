add_library(framewise_core
  base/pool.c
  base/slots.c
  core/await.c
  core/cleanup.c
  core/drive.c
  core/ending.c
  core/errors.c
  core/frame.c
  core/group.c
  core/hooks.c
  core/inspect.c
  core/loans.c
  core/outcome.c
  core/overflow.c
  core/pause.c
  core/predicate.c
  core/queue.c
  core/runner.c
  core/scheduler.c
  core/site.c
  core/start.c
  core/stop.c
  core/task.c
  core/values.c
  core/wait.c
  core/waker.c
  core/watch.c
  # Each back end compiles to nothing unless context/context.h chooses it.
  context/emscripten.c
  context/none.c
  context/overflow.c
  context/registers.c
  context/sanitizers.c
  context/slabs.c
  context/stacks.c
  context/ucontext.c)
fw_library(core)

# Merging neighbouring fields into one wide load stalls on the narrow stores that just wrote them.
target_compile_options(framewise_core PRIVATE -fno-tree-slp-vectorize)

if(FW_PORTABLE_SWITCH)
  target_compile_definitions(framewise_core PRIVATE FW_PORTABLE_SWITCH)
endif()

if(EMSCRIPTEN)
  # Without the check, a fiber that overflows its stack writes over its neighbours.
  target_link_options(framewise_core INTERFACE
    -sASYNCIFY -sSTACK_OVERFLOW_CHECK=2 -sALLOW_MEMORY_GROWTH)
else()
  # The switch is beneath what sanitizers, link-time optimisation and shadow stacks can follow.
  set_source_files_properties(context/registers.c context/ucontext.c PROPERTIES
    COMPILE_OPTIONS "-fno-sanitize=all;-fno-lto")
  set_property(SOURCE context/registers.c APPEND PROPERTY COMPILE_OPTIONS -fcf-protection=none)
endif()
