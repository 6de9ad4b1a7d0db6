add_library(framewise_core
  base/pool.c
  core/await.c
  core/cleanup.c
  core/drive.c
  core/ending.c
  core/errors.c
  core/forks.c
  core/frame.c
  core/group.c
  core/hooks.c
  core/host_call.c
  core/inspect.c
  core/loans.c
  core/notes.c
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
  rewind/arena.c
  rewind/bodies.c
  rewind/checkpoint.c
  rewind/finder.c
  rewind/packing.c
  rewind/rewinder.c
  rewind/sync.c
  rewind/tickets.c
  # Each back end compiles to nothing unless context/context.h chooses it.
  context/emscripten.c
  context/exceptions.c
  context/last_words.c
  context/none.c
  context/overflow.c
  context/registers.c
  context/sanitizers.c
  context/slabs.c
  context/stacks.c
  context/supplied.c
  context/ucontext.c
  context/windows.c)
fw_library(core)

foreach(option IN ITEMS FW_PORTABLE_SWITCH FW_DIRECT_ENTRY)
  target_compile_definitions(framewise_core PRIVATE $<$<BOOL:${${option}}>:${option}>)
endforeach()

# These choose what the system's headers declare, so they cannot follow other files in a unity build.
get_target_property(back_ends framewise_core SOURCES)
list(FILTER back_ends INCLUDE REGEX "^context/")
set_source_files_properties(${back_ends} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(MSVC)
  target_compile_options(framewise_core PUBLIC
    $<$<OR:$<COMPILE_LANG_AND_ID:C,MSVC>,$<COMPILE_LANG_AND_ID:CXX,MSVC>>:/Zc:preprocessor>)
else()
  # Merging neighbouring fields into one wide load stalls on the narrow stores that just wrote them.
  target_compile_options(framewise_core PRIVATE -fno-tree-slp-vectorize)
endif()

if(EMSCRIPTEN)
  # Without the check, a fiber that overflows its stack writes over its neighbours.
  target_link_options(framewise_core INTERFACE
    -sASYNCIFY -sSTACK_OVERFLOW_CHECK=2 -sALLOW_MEMORY_GROWTH)
elseif(WIN32)
  if(BUILD_SHARED_LIBS)
    target_compile_definitions(framewise_core PUBLIC FW_DLL)
  endif()
else()
  fw_probe_stacks(framewise_core)
  # The switch is beneath what sanitizers, link-time optimisation and shadow stacks can follow.
  set_source_files_properties(context/registers.c context/ucontext.c PROPERTIES
    COMPILE_OPTIONS "-fno-sanitize=all;-fno-lto")
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$" AND NOT APPLE)
    set(no_shadow_stack -mbranch-protection=pac-ret+bti)
  else()
    set(no_shadow_stack -fcf-protection=none)
  endif()
  set_property(SOURCE context/registers.c APPEND PROPERTY COMPILE_OPTIONS ${no_shadow_stack})
endif()
